import type { Nodegroup } from '@aws-sdk/client-eks';
import { fail, pass, plural, warn, type Finding, type Hop } from '../hop';
import { liveNodeGroups } from '../node-groups';
import { Sources } from '../sources';
import { authentication } from './authentication';
import { cluster } from './cluster';

const FIX = 'See the routes and addons hops first, then "kubectl describe node" and the log of the kubelet.';

export interface Node {
  readonly metadata: { readonly name: string; readonly labels?: Readonly<Record<string, string>> };
  readonly spec?: { readonly providerID?: string };
  readonly status?: { readonly conditions?: readonly { type: string; status: string; message?: string }[] };
}

export const GROUP_LABEL = 'eks.amazonaws.com/nodegroup';

export const nodes: Hop = {
  id: 'nodes',
  seconds: 8,
  needs: [cluster],
  uses: [authentication],
  async probe(context) {
    const sources = new Sources(context);
    const [groups = [], joined] = await Promise.all([
      sources.read('the node groups', () => liveNodeGroups(context)),
      sources.readKubernetes('the nodes', (api) => api.list<Node>('/api/v1/nodes')),
    ]);
    return sources.qualify(judgeNodes(groups, joined));
  },
};

/** `joined` is absent if Kubernetes could not be asked. */
export function judgeNodes(groups: readonly Nodegroup[], joined: readonly Node[] | undefined): Finding {
  const broken: string[] = [];
  const unsettled: string[] = [];
  for (const { nodegroupName: name, status = '', health, scalingConfig } of groups) {
    const issues = health?.issues?.map(({ code, message }) => `; ${code}: ${message}`).join('') ?? '';
    const wanted = scalingConfig?.desiredSize ?? 0;
    const count = joined?.filter(({ metadata }) => metadata.labels?.[GROUP_LABEL] === name).length ?? wanted;
    if (issues || /FAILED|DEGRADED/.test(status)) broken.push(`group ${name} is ${status}${issues}`);
    else if (status !== 'ACTIVE') unsettled.push(`group ${name} is ${status}`);
    else if (count < wanted) (count === 0 ? broken : unsettled).push(`group ${name} has ${count} of ${wanted} nodes`);
  }
  for (const { metadata, status } of joined ?? []) {
    const ready = status?.conditions?.find(({ type }) => type === 'Ready');
    if (ready?.status !== 'True') broken.push(`node ${metadata.name} is not ready: ${ready?.message ?? 'no status'}`);
  }
  if (broken.length > 0) return fail('Some nodes are unhealthy.', FIX, [...broken, ...unsettled]);
  if (unsettled.length > 0) return warn('Node groups are changing.', 'Run doctor again in a few minutes.', unsettled);
  if (joined?.length === 0) return warn('There are no nodes.', 'Add a node group, unless nodes come on demand.');
  return pass(`${plural(joined?.length ?? 0, 'node')}, all ready; ${plural(groups.length, 'managed group')}.`);
}
