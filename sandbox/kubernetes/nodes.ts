import { randomBytes } from 'node:crypto';
import type { KubernetesClient } from './client';
import { corePath, type Pod, type Resource, type Taint } from './objects';

const GROUP_LABEL = 'eks.amazonaws.com/nodegroup';
const ZONE_LABEL = 'topology.kubernetes.io/zone';

/** The nodes that one node group should have. */
export interface NodeSet {
  readonly group: string;
  readonly size: number;
  /** Nodes of any other revision are replaced. */
  readonly revision: string;
  readonly version: string;
  readonly architecture: string;
  readonly zones: readonly string[];
  readonly labels: Readonly<Record<string, string>>;
  readonly taints: readonly Taint[];
}

/** Adds the missing nodes before it removes any. `removedLabels` are taken off the nodes that stay. */
export async function syncNodes(client: KubernetesClient, set: NodeSet, removedLabels: string[] = []): Promise<void> {
  const nodes = await listNodes(client, set.group);
  const kept = nodes.filter(({ metadata }) => metadata.name.startsWith(`node-${set.revision}-`)).slice(0, set.size);
  for (const node of kept) {
    const labels = { ...Object.fromEntries(removedLabels.map((key) => [key, null])), ...set.labels };
    await client.send('PATCH', corePath('nodes', node), { metadata: { labels }, spec: { taints: set.taints } }, [404]);
  }
  for (let index = kept.length; index < set.size; index++) {
    await client.send('POST', '/api/v1/nodes', newNode(set, set.zones[index % set.zones.length]));
  }
  for (const node of nodes) if (!kept.includes(node)) await removeNode(client, node);
}

export async function removeNodes(client: KubernetesClient, group: string): Promise<void> {
  for (const node of await listNodes(client, group)) await removeNode(client, node);
}

async function listNodes(client: KubernetesClient, group: string): Promise<Resource[]> {
  const { items }: { items: Resource[] } = await client.send('GET', '/api/v1/nodes');
  return items.filter(({ metadata }) => metadata.labels?.[GROUP_LABEL] === group);
}

/** Its pods go with it, since Kubernetes would take a minute to collect them. */
async function removeNode(client: KubernetesClient, node: Resource): Promise<void> {
  await client.send('DELETE', corePath('nodes', node), undefined, [404]);
  const selector = encodeURIComponent(`spec.nodeName=${node.metadata.name}`);
  const { items }: { items: Pod[] } = await client.send('GET', `/api/v1/pods?fieldSelector=${selector}`);
  for (const pod of items) await client.send('DELETE', corePath('pods', pod), { gracePeriodSeconds: 0 }, [404]);
}

function newNode(set: NodeSet, zone?: string): object {
  const name = `node-${set.revision}-${randomBytes(3).toString('hex')}`;
  const now = new Date().toISOString();
  // Roomy whatever the instance type: the sandbox does not judge capacity.
  const capacity = { cpu: '64', memory: '256Gi', 'ephemeral-storage': '1Ti', pods: '250' };
  return {
    metadata: {
      name,
      labels: {
        'kubernetes.io/hostname': name,
        'kubernetes.io/os': 'linux',
        'kubernetes.io/arch': set.architecture,
        [ZONE_LABEL]: zone,
        ...set.labels,
        [GROUP_LABEL]: set.group,
      },
    },
    spec: { taints: set.taints },
    status: {
      capacity,
      allocatable: capacity,
      conditions: [{ type: 'Ready', status: 'True', reason: 'KubeletReady', lastTransitionTime: now }],
      nodeInfo: {
        kubeletVersion: `v${set.version}.0-sandbox`,
        operatingSystem: 'linux',
        architecture: set.architecture,
      },
    },
  };
}
