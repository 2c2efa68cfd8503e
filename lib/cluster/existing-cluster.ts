import { DataAwsEksCluster } from '@cdktf/provider-aws/lib/data-aws-eks-cluster';
import type { EksAddon } from '@cdktf/provider-aws/lib/eks-addon';
import { Construct } from 'constructs';
import type { z } from 'zod';
import { addAddon } from '../addons/addon';
import { ClusterModel, clusterSchema } from '../model/cluster';
import { declare, nameIn } from '../terraform/addresses';
import { checkProps, prepareStack } from '../terraform/stack';
import { guardOrigin, sameVersion } from './guards';

const schema = clusterSchema.pick({
  clusterName: true,
  region: true,
  version: true,
  protect: true,
  tags: true,
  addons: true,
});

export type ExistingClusterProps = z.input<typeof schema>;

/** The declared add-ons of a cluster that was made elsewhere. Destroying it leaves the core components running. */
export class ExistingCluster extends Construct {
  readonly clusterName: string;
  readonly data: DataAwsEksCluster;
  readonly addons: Readonly<Record<string, EksAddon>>;

  constructor(scope: Construct, id: string, props: ExistingClusterProps | ClusterModel) {
    super(scope, id);
    const model =
      props instanceof ClusterModel
        ? props
        : checkProps(
            this,
            id,
            schema,
            props,
            (settings, context, report) => new ClusterModel({ ...settings, existing: true }, context, report),
          );
    prepareStack(this, model.protect, 'cluster');
    guardOrigin(this, model);
    this.clusterName = model.name;
    this.data = declare(this, DataAwsEksCluster, nameIn(this, 'existing'), {
      name: model.name,
      lifecycle: { postcondition: [sameVersion(model)] },
    });
    const placement = { clusterName: this.data.name, dependsOn: [] };
    this.addons = Object.fromEntries(
      model.addons.map((addon) => [addon.name, addAddon(this, model, addon, placement)]),
    );
  }
}
