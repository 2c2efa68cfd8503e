import { DataAwsEksNodeGroup } from '@cdktf/provider-aws/lib/data-aws-eks-node-group';
import { EksNodeGroup } from '@cdktf/provider-aws/lib/eks-node-group';
import type { LaunchTemplate } from '@cdktf/provider-aws/lib/launch-template';
import { Token, type ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import type { LiveCluster } from '../cluster/live-cluster';
import { Role, trustService } from '../identity/role';
import type { ClusterModel } from '../model/cluster';
import type { NodeGroupModel } from '../model/node-groups';
import { addressOf, declare, nameIn } from '../terraform/addresses';
import { forEach } from '../terraform/blocks';
import { expression, textMap } from '../terraform/text';
import { holdBack } from './hold-back';
import { addLaunchTemplate, versionInUse, watchContent } from './launch-template';

const TAINT_EFFECTS = { NoSchedule: 'NO_SCHEDULE', PreferNoSchedule: 'PREFER_NO_SCHEDULE', NoExecute: 'NO_EXECUTE' };

interface Placement {
  /** A reference to the cluster resource. */
  readonly clusterName: string;
  readonly subnetIds: string[];
  readonly dependsOn: ITerraformDependable[];
  readonly live: LiveCluster;
}

/** A managed node group with its own role and launch template. */
export class ManagedNodeGroup extends Construct {
  readonly resource: EksNodeGroup;
  readonly role: Role;
  readonly launchTemplate: LaunchTemplate;

  constructor(scope: Construct, cluster: ClusterModel, group: NodeGroupModel, placement: Placement) {
    super(scope, `NodeGroup.${group.name}`);
    const id = nameIn(this, 'nodes', group.name);
    this.role = new Role(this, id, {
      label: `${cluster.name}-${group.name}`,
      trust: trustService('ec2.amazonaws.com'),
      partition: cluster.partition,
      managedPolicies: ['AmazonEKSWorkerNodePolicy', 'AmazonEC2ContainerRegistryPullOnly'],
      tags: group.tags,
    });
    this.launchTemplate = addLaunchTemplate(this, id, cluster, group);

    const { version, amiType, instanceTypes, minSize, maxSize } = group;
    const capacityType = group.spot ? 'SPOT' : 'ON_DEMAND';
    const rolledBy = { version, amiType, instanceTypes, capacityType };
    const liveGroups = this.liveGroups(id, group.namePrefix, cluster.name, placement.live);
    const templateVersion = versionInUse(this, this.launchTemplate, rolledBy);
    const held =
      version === cluster.version
        ? undefined
        : holdBack(this, cluster, group, { id, liveGroups, templateVersion, template: this.launchTemplate });
    // The live size, kept within the limits: this undoes no autoscaling, and a replacement starts as large as the old.
    const sizes = `coalescelist([for group in ${liveGroups} : group.scaling_config[0].desired_size], [${group.initialSize}])`;
    const desiredSize = Token.asNumber(expression(`min(${maxSize}, max(${minSize}, ${sizes}...))`));
    this.resource = declare(this, EksNodeGroup, id, {
      clusterName: placement.clusterName,
      nodeGroupNamePrefix: group.namePrefix,
      nodeRoleArn: this.role.role.arn,
      subnetIds: group.subnetIds ?? placement.subnetIds,
      ...rolledBy,
      releaseVersion: group.releaseVersion,
      launchTemplate: { id: this.launchTemplate.id, version: expression(templateVersion) },
      scalingConfig: { minSize, maxSize, desiredSize },
      labels: group.labels,
      taint: group.taints.map(({ key, value, effect }) => ({ key, value, effect: TAINT_EFFECTS[effect] })),
      tags: textMap(group.tags),
      dependsOn: [...placement.dependsOn, ...this.role.attachments],
      lifecycle: {
        createBeforeDestroy: true,
        precondition: held,
        replaceTriggeredBy: group.releaseVersion ? [watchContent(this, this.launchTemplate)] : undefined,
      },
    });
  }

  /** A map: empty before the first deploy, and of two after a replacement that was cut short. */
  private liveGroups(id: string, prefix: string, clusterName: string, live: LiveCluster): string {
    const groups = declare(this, DataAwsEksNodeGroup, id, { clusterName, nodeGroupName: expression('each.key') });
    forEach(
      groups,
      `toset([for name in ${live.nodeGroupNames} : name if can(regex("^${prefix}[0-9]{18}[0-9a-f]{8}$", name))])`,
    );
    return addressOf(groups);
  }
}
