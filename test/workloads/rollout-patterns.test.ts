import fc from 'fast-check';
import { rolloutPatterns } from '../../lib/workloads/rollout-patterns';

/** A value as Go's %v prints it. */
function printed(value) {
  if (Array.isArray(value)) return `[${value.map(printed).join(' ')}]`;
  if (typeof value !== 'object') return String(value);
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return `map[${entries
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, inner]) => `${key}:${printed(inner)}`)
    .join(' ')}]`;
}

function isDone(rollout, generation, status) {
  const object = { kind: rollout, metadata: { generation, name: 'a' }, spec: { script: 'one\ntwo' }, status };
  return rolloutPatterns({ rollout, staged: false }).every(({ key, value }) =>
    new RegExp(value.replace('(?s)', ''), 's').test(printed(key === 'status' ? status : object)),
  );
}

// Kubernetes leaves these counts out when they are zero.
const optional = (count) => count || undefined;
const count = fc.oneof(fc.nat(12), fc.nat(9999));
const shortfall = fc.constantFrom(0, 0, 1, 10, 100, 1000);
const rollouts = fc
  .record({
    generation: fc.integer({ min: 2, max: 500 }),
    lag: fc.constantFrom(0, 0, 1),
    wanted: count,
    stale: shortfall,
    unready: shortfall,
  })
  .filter(({ wanted, stale, unready }) => stale <= wanted && unready <= wanted);

test.each([
  [
    'Deployment',
    ({ wanted, stale, unready }) => ({
      conditions: [{ reason: stale ? 'ReplicaSetUpdated' : 'NewReplicaSetAvailable', type: 'Progressing' }],
      replicas: optional(wanted),
      readyReplicas: optional(wanted - unready),
      updatedReplicas: optional(wanted - stale),
      unavailableReplicas: optional(unready),
    }),
  ],
  [
    'DaemonSet',
    ({ wanted, stale, unready }) => ({
      desiredNumberScheduled: wanted,
      numberReady: wanted - unready,
      numberUnavailable: optional(unready),
      updatedNumberScheduled: optional(wanted - stale),
    }),
  ],
  [
    'StatefulSet',
    ({ wanted, stale, unready }) => ({
      replicas: wanted,
      readyReplicas: optional(wanted - unready),
      updateRevision: 'a-1',
      updatedReplicas: optional(wanted - stale),
    }),
  ],
])('a %s is done exactly when its spec is seen and every pod is updated and ready', (kind, statusOf) => {
  const agrees = (rollout) => {
    const { generation, lag, stale, unready } = rollout;
    return (
      isDone(kind, generation, { ...statusOf(rollout), observedGeneration: generation - lag }) ===
      (lag + stale + unready === 0)
    );
  };
  fc.assert(fc.property(rollouts, agrees), { seed: 1, numRuns: 1000 });
});
