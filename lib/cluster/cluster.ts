import type { EksAddon } from '@cdktf/provider-aws/lib/eks-addon';
import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { addAddon } from '../addons/addon';
import { warnOfUnfinishedAddons } from '../addons/unfinished';
import { ManagedNodeGroup } from '../compute/managed-node-group';
import { fail } from '../files/problems';
import { ClusterModel, clusterSchema, type ClusterProps as ClusterSettings } from '../model/cluster';
import { NewVpc } from '../network/new-vpc';
import { SuppliedSubnets } from '../network/supplied-subnets';
import { declare, nameIn, setAddressPrefix } from '../terraform/addresses';
import { TerraformData } from '../terraform/blocks';
import { checkProps, prepareStack } from '../terraform/stack';
import { Access } from './access';
import { ControlPlane } from './control-plane';
import { guardOrigin } from './guards';
import { LiveCluster } from './live-cluster';

export type ClusterProps = Omit<ClusterSettings, 'existing'> & {
  /** What Terraform names start with. A second cluster in one stack needs its own. Default: eks. */
  readonly addressPrefix?: string;
};

/** All of a cluster that lives in AWS. It uses the stack's AWS provider, and never needs the Kubernetes API. */
export class Cluster extends Construct {
  readonly clusterName: string;
  readonly network: NewVpc | SuppliedSubnets;
  readonly controlPlane: ControlPlane;
  readonly access: Access;
  readonly nodeGroups: Readonly<Record<string, ManagedNodeGroup>>;
  readonly addons: Readonly<Record<string, EksAddon>>;

  constructor(scope: Construct, id: string, props: ClusterProps | ClusterModel) {
    super(scope, id);
    const model = props instanceof ClusterModel ? props : this.check(props);
    prepareStack(this, model.protect, 'cluster');
    guardOrigin(this, model);
    this.clusterName = model.name;

    const live = new LiveCluster(this, model.name);
    this.network =
      model.network.kind === 'new'
        ? new NewVpc(this, model, model.network, live)
        : new SuppliedSubnets(this, model, model.network, live);
    this.controlPlane = new ControlPlane(this, model, this.network, live);
    const clusterName = this.controlPlane.resource.name;
    this.access = new Access(this, model, clusterName);

    const addons = (beforeNodes: boolean, dependsOn: ITerraformDependable[]): [string, EksAddon][] =>
      model.addons
        .filter((addon) => addon.beforeNodes === beforeNodes)
        .map((addon) => {
          const configuration = {
            ...addon.configuration,
            ...(addon.name === 'vpc-cni' && this.network.cniConfiguration),
          };
          return [addon.name, addAddon(this, model, { ...addon, configuration }, { clusterName, dependsOn })];
        });
    const early = addons(true, []);
    warnOfUnfinishedAddons(this, model, live);
    const dependsOn = [...early.map(([, addon]) => addon), ...this.network.egress];
    const groups = model.nodeGroups.map((group) => {
      const placement = { clusterName, subnetIds: this.network.nodeSubnetIds, dependsOn, live };
      return [group.name, new ManagedNodeGroup(this, model, group, placement)] as const;
    });
    const resources = groups.map(([, group]) => group.resource);
    const late = addons(false, resources);
    // A removed group is deleted only after all that depended on it is updated, and so after a new group is ready.
    declare(this, TerraformData, nameIn(this, 'node_groups'), {
      input: groups.map(([name]) => name),
      dependsOn: resources,
    });
    this.nodeGroups = Object.fromEntries(groups);
    this.addons = Object.fromEntries([...early, ...late]);
  }

  private check({ addressPrefix = 'eks', ...settings }: ClusterProps): ClusterModel {
    if (!/^[A-Za-z][\w-]*$/.test(addressPrefix)) {
      const place = { file: this.node.path, path: ['addressPrefix'] };
      fail(
        place,
        `"${addressPrefix}" cannot start a Terraform name.`,
        'Use letters, digits, - and _, starting with a letter.',
      );
    }
    setAddressPrefix(this, addressPrefix);
    return checkProps(
      this,
      this.node.id,
      clusterSchema.omit({ existing: true }),
      settings,
      (...input) => new ClusterModel(...input),
    );
  }
}
