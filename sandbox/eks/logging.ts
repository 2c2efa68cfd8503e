import type { Logging, LogType } from '@aws-sdk/client-eks';
import { check } from './errors';
import type { Cluster, Eks } from './state';

const LOG_TYPES: readonly LogType[] = ['api', 'audit', 'authenticator', 'controllerManager', 'scheduler'];

/** A change names only the types that it switches; a description lists them all. */
export function mergeLogging(current: Logging | undefined, change: Logging | undefined): Logging {
  const on = new Set<LogType>();
  for (const { enabled, types = [] } of [...(current?.clusterLogging ?? []), ...(change?.clusterLogging ?? [])]) {
    for (const type of types) {
      check(LOG_TYPES.includes(type), `"${type}" is not a log type.`);
      if (enabled) on.add(type);
      else on.delete(type);
    }
  }
  const setups = [true, false].map((enabled) => ({ enabled, types: LOG_TYPES.filter((t) => on.has(t) === enabled) }));
  return { clusterLogging: setups.filter(({ types }) => types.length > 0) };
}

/** EKS makes the log group if it is missing and never deletes it, so one that is declared too late collides. */
export async function ensureLogGroup(eks: Eks, cluster: Cluster): Promise<void> {
  if (!cluster.description.logging?.clusterLogging?.some(({ enabled }) => enabled)) return;
  await eks.accountOf(cluster).call('logs', 'CreateLogGroup', { logGroupName: `/aws/eks/${cluster.name}/cluster` });
}
