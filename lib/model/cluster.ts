import { z } from 'zod';
import type { Report } from '../files/report';
import { partitionOf } from '../versions/regions';
import { accessShape, resolveAccess, type AccessModel } from './access';
import { addonsSchema, resolveAddons, type AddonModel } from './addons';
import { checkCompute } from './compute-rules';
import { controlPlaneShape, resolveControlPlane, type ControlPlaneModel } from './control-plane';
import type { Identity } from './identity';
import { networkSchema, resolveNetwork, type NetworkModel } from './network';
import { nodeGroupsSchema, resolveNodeGroups, type NodeGroupModel } from './node-groups';
import { checkSupport } from './support';
import { resolveTags, tagsSchema, type Tags } from './tags';
import { resolveTarget, targetShape, type Context } from './target';

/** All that lives in AWS. */
export const clusterSchema = z.strictObject({
  ...targetShape,
  tags: tagsSchema.optional().describe('AWS tags for everything. Editing them rolls no nodes.'),
  network: networkSchema.optional().describe('A new VPC, or subnets that you supply.'),
  ...controlPlaneShape,
  ...accessShape,
  nodeGroups: nodeGroupsSchema.optional().describe('Managed node groups.'),
  addons: addonsSchema
    .optional()
    .describe('Managed add-ons. vpc-cni, kube-proxy and coredns are on without being named.'),
});

export type ClusterProps = z.input<typeof clusterSchema>;

/** A cluster that passed every check, with all defaults and versions filled in. */
export class ClusterModel {
  readonly name: string;
  readonly version: string;
  readonly protect: boolean;
  readonly identity: Identity;
  readonly partition: string;
  readonly tags: Tags;
  readonly network: NetworkModel;
  readonly controlPlane: ControlPlaneModel;
  readonly access: AccessModel;
  readonly nodeGroups: readonly NodeGroupModel[];
  readonly addons: readonly AddonModel[];

  constructor(props: z.output<typeof clusterSchema>, context: Context, report: Report) {
    const { region, version } = props;
    ({
      name: this.name,
      version: this.version,
      protect: this.protect,
      identity: this.identity,
    } = resolveTarget(props, context, report));
    checkSupport(version, context.today, report.at('version'));
    this.partition = partitionOf(region);
    this.tags = resolveTags({}, props.tags, report.at('tags'));
    this.network = resolveNetwork(props.network, region, report.at('network'));
    this.controlPlane = resolveControlPlane(props, region, report);
    this.access = resolveAccess(props, this.identity, report);
    this.nodeGroups = resolveNodeGroups(props.nodeGroups, this, report.at('nodeGroups'));
    this.addons = resolveAddons(props.addons, version, report.at('addons'));
    checkCompute(this.nodeGroups, this.addons, report);
  }
}
