import type { DescribeUpdateRequest, ListUpdatesRequest } from '@aws-sdk/client-eks';
import { found } from './errors';
import { awaitJob } from './jobs';
import { type Context, findCluster, operation, page } from './operation';
import type { Worked } from './state';

export const updateOperations = [
  operation('ListUpdates', 'GET /clusters/{name}/updates', (context, input: ListUpdatesRequest) =>
    page(context, 'updateIds', findSubject(context, input).updates.keys(), input),
  ),
  operation('DescribeUpdate', 'GET /clusters/{name}/updates/{updateId}', describeUpdate),
];

async function describeUpdate(context: Context, input: DescribeUpdateRequest): Promise<object> {
  const subject = findSubject(context, input);
  const update = found(subject.updates.get(input.updateId ?? ''), `update found for ID: ${input.updateId}`);
  if (update.status === 'InProgress') await awaitJob(subject);
  return { update };
}

function findSubject(context: Context, { name, nodegroupName, addonName }: ListUpdatesRequest): Worked {
  const cluster = findCluster(context, name);
  if (nodegroupName) return found(cluster.nodeGroups.get(nodegroupName), `node group named ${nodegroupName}`);
  return addonName ? found(cluster.addons.get(addonName), `add-on named ${addonName}`) : cluster;
}
