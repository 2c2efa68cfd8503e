import { minorOf, versionOf } from '../../lib/versions/kubernetes';
import type { KubernetesApi } from '../live/kubernetes';

export interface LiveNode {
  readonly name: string;
  /** The kubelet's minor, like 1.36. */
  readonly version: string;
  readonly ready: boolean;
  readonly osImage: string;
  /** Its managed node group, if it has one. */
  readonly group?: string;
}

interface NodeObject {
  readonly metadata: { name: string; labels?: Record<string, string> };
  readonly status?: {
    conditions?: { type: string; status: string }[];
    nodeInfo?: { kubeletVersion?: string; osImage?: string };
  };
}

export async function readNodes(api: KubernetesApi): Promise<LiveNode[]> {
  const nodes: LiveNode[] = [];
  for await (const { metadata, status } of api.each<NodeObject>('/api/v1/nodes')) {
    const minor = minorOf(status?.nodeInfo?.kubeletVersion ?? '');
    nodes.push({
      name: metadata.name,
      version: Number.isNaN(minor) ? 'an unknown version' : versionOf(minor),
      ready: status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True') ?? false,
      osImage: status?.nodeInfo?.osImage ?? '',
      group: metadata.labels?.['eks.amazonaws.com/nodegroup'],
    });
  }
  return nodes;
}
