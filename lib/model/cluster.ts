import { z } from 'zod';
import type { Report } from '../files/report';
import { minorOf } from '../versions/kubernetes';
import { partitionOf } from '../versions/regions';
import { accessShape, resolveAccess, type AccessModel } from './access';
import { addonsSchema, resolveAddons, type AddonModel } from './addons';
import { checkCompute } from './compute-rules';
import { controlPlaneShape, resolveControlPlane, type ControlPlaneModel } from './control-plane';
import { entriesOf, kubernetesVersion } from './fields';
import { currentPins } from './lock';
import { networkSchema, resolveNetwork, type NetworkModel } from './network';
import { nodeGroupsSchema, resolveNodeGroups, type NodeGroupModel } from './node-groups';
import { checkSupport } from './support';
import { resolveTags, tagsSchema, type Tags } from './tags';
import { Target, targetShape, type Context } from './target';

/** All that lives in AWS. */
export const clusterSchema = z.strictObject({
  ...targetShape,
  rollbackFrom: kubernetesVersion
    .optional()
    .describe('Allows a rollback from this version, one minor above `version`.'),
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
export class ClusterModel extends Target {
  readonly rollbackFrom?: string;
  readonly partition: string;
  readonly tags: Tags;
  readonly network: NetworkModel;
  readonly controlPlane: ControlPlaneModel;
  readonly access: AccessModel;
  readonly nodeGroups: readonly NodeGroupModel[];
  readonly addons: readonly AddonModel[];

  constructor(props: z.output<typeof clusterSchema>, context: Context, report: Report) {
    super(props, context, report);
    const { region, version, rollbackFrom } = props;
    checkSupport(version, context.today, report.at('version'));
    if (this.existing) refuseOwnerKeys(props, report);
    if (rollbackFrom && minorOf(rollbackFrom) !== minorOf(version) + 1) {
      const cause = `EKS rolls back by exactly one minor, so not from ${rollbackFrom} to ${version}.`;
      report.at('rollbackFrom').error(cause, 'Set version one minor below it, or remove it.');
    }
    this.rollbackFrom = rollbackFrom;
    this.partition = partitionOf(region);
    this.tags = resolveTags({}, props.tags, report.at('tags'));
    const addonNames = entriesOf(props.addons).map(([name]) => name);
    this.network = resolveNetwork(props.network, region, addonNames, report.at('network'));
    this.controlPlane = resolveControlPlane(props, region, this.network, report);
    this.access = resolveAccess(props, this.identity, report);

    const { lock } = context;
    const pins = currentPins(context.name, version, lock?.pins, report.at('version'));
    // A stale lock has been reported; the versions that it lacks need no errors of their own.
    const pinning = lock?.beingWritten === true || pins !== lock?.pins;
    const surroundings = {
      key: context.name,
      version,
      existing: this.existing,
      tags: this.tags,
      network: this.network,
      pins,
      pinning,
    };
    this.nodeGroups = resolveNodeGroups(props.nodeGroups, surroundings, report.at('nodeGroups'));
    this.addons = resolveAddons(props.addons, surroundings, report.at('addons'));
    if (!this.existing && !report.isMuted('existing'))
      checkCompute(this.nodeGroups, this.addons, this.network.ipv6, report);
    if (lock && !pinning && this.protect && this.addons.some(({ versionFrom }) => versionFrom === 'table')) {
      report.warn(
        'This cluster is protected but not locked, so updating the kit may move its add-on versions.',
        'Run "eks-kit lock", and commit eks.lock.json.',
      );
    }
  }
}

/** Keys about what the kit creates, and so about nothing on a cluster that was made elsewhere. */
function refuseOwnerKeys(props: z.output<typeof clusterSchema>, report: Report): void {
  const { network, logging, encryption, clusterRoleArn, deployerAdmin, rollbackFrom } = props;
  const given = {
    ...{ network, logging, encryption, clusterRoleArn, deployerAdmin, rollbackFrom },
    endpoint: Object.keys(props.endpoint ?? {}).find((key) => key !== 'proxyUrl'),
    access: entriesOf(props.access)[0],
    nodeGroups: entriesOf(props.nodeGroups)[0],
  };
  for (const [key, value] of Object.entries(given)) {
    if (value === undefined) continue;
    report
      .at(key)
      .error(
        `With existing: true, the kit does not manage ${key}.`,
        'Remove it, or move it into a preset that this cluster does not extend.',
      );
  }
}
