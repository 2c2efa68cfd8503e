import { type Taint, tolerates } from '../kubernetes/objects';
import { namespaceOf } from './addon-identity';
import { parseConfiguration } from './addon-rules';
import { corednsTolerations } from './addon-workloads';
import { BUILT_IN_TAINTS } from './auto-mode-nodes';
import { matchingProfile } from './fargate-pods';
import { nodeTaints } from './node-groups';
import type { Addon, Cluster } from './state';

/** Add-ons that run a Deployment, and so are not healthy without a node. */
const NEEDS_NODES = /^(coredns|metrics-server|snapshot-controller|aws-e[bf]s-csi-driver)$/;

/** Whether the cluster has compute of any kind that can run the add-on. */
export function hasRoom(cluster: Cluster, { addonName, configurationValues }: Addon['description']): boolean {
  if (!NEEDS_NODES.test(addonName)) return true;
  const machines = taintsOfMachines(cluster);
  if (addonName !== 'coredns') {
    const labels = { 'app.kubernetes.io/name': addonName };
    return machines.length > 0 || matchingProfile(cluster, namespaceOf(addonName), labels) !== undefined;
  }
  const tolerations = corednsTolerations(parseConfiguration(addonName, configurationValues));
  return (
    machines.some((taints) => tolerates(tolerations, taints)) ||
    [...cluster.pods.values()].some(({ profile, labels }) => profile && labels['k8s-app'] === 'kube-dns')
  );
}

/** One list for each group, instance or pool that has nodes or would launch them. */
function taintsOfMachines({ nodeGroups, instances, description }: Cluster): (readonly Taint[])[] {
  const groups = [...nodeGroups.values()].filter(
    ({ description: { status, scalingConfig } }) =>
      ['ACTIVE', 'UPDATING'].includes(status) && scalingConfig.desiredSize > 0,
  );
  return [
    ...groups.map(nodeTaints),
    ...[...instances.values()].filter(({ joined }) => joined).map(({ taints }) => taints),
    ...(description.computeConfig?.nodePools ?? []).map((pool) => BUILT_IN_TAINTS[pool] ?? []),
  ];
}
