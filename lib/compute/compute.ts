import type { ITerraformDependable, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import type { ControlPlane } from '../cluster/control-plane';
import type { LiveCluster } from '../cluster/live-cluster';
import type { ClusterModel } from '../model/cluster';
import type { Network } from '../network/network';
import { declare, nameIn } from '../terraform/addresses';
import { TerraformData } from '../terraform/blocks';
import { ManagedNodeGroup } from './managed-node-group';

interface Surroundings {
  readonly controlPlane: ControlPlane;
  readonly network: Network;
  readonly live: LiveCluster;
  /** What the first node should find in place. */
  readonly dependsOn: ITerraformDependable[];
}

/** All that runs a cluster's pods. */
export class Compute extends Construct {
  readonly nodeGroups: Readonly<Record<string, ManagedNodeGroup>>;
  /** What add-ons that need a node wait for. */
  readonly resources: TerraformResource[];

  constructor(scope: Construct, cluster: ClusterModel, { controlPlane, network, live, dependsOn }: Surroundings) {
    super(scope, 'Compute');
    const placement = { clusterName: controlPlane.resource.name, subnetIds: network.nodeSubnetIds, dependsOn, live };
    const groups = cluster.nodeGroups.map(
      (group) => [group.name, new ManagedNodeGroup(this, cluster, group, placement)] as const,
    );
    this.nodeGroups = Object.fromEntries(groups);
    this.resources = groups.map(([, group]) => group.resource);
    // A removed group is deleted only after all that depended on it is updated, and so after a new group is ready.
    declare(this, TerraformData, nameIn(this, 'node_groups'), {
      input: groups.map(([name]) => name),
      dependsOn: this.resources,
    });
  }
}
