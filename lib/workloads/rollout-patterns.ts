import type { Wait } from '../model/workloads/waits';

// The provider's own rollout wait hangs if the rollout ended before it began to watch, and `wait_for` cannot compare
// two fields. It can match a map as Go prints it, `map[a:1 b:2]` with sorted keys, so these patterns do the comparing.

export interface FieldPattern {
  /** `[0]` is the whole object, as the provider's query library ignores an index on a map. */
  readonly key: string;
  readonly value: string;
}

const DIGITS = [...'0123456789'];

/** Matches where two numbers have the same digit at a position from the right. RE2 has no back-references. */
function sameDigit(first: string, between: string, second: string, position: number): string {
  const tail = position > 0 ? `\\d{${position}}\\b` : '\\b';
  const alike = DIGITS.map((digit) => `${digit}${tail}${between}${second}:\\d*${digit}${tail}`).join('|');
  // Both are too short to have this digit. Kubernetes leaves some counts out when they are zero.
  const absent =
    position > 0 ? `${first}:\\d{1,${position}}\\b${between}${second}:\\d{1,${position}}\\b` : `${first}:0\\b`;
  return `${first}:\\d*(${alike})|${absent}`;
}

/** Two counts in the status are equal, up to 9,999. `zero` matches a status in which there is nothing to count. */
function equalCounts(first: string, second: string, zero: string): FieldPattern[] {
  return [0, 1, 2, 3].map((position) => ({
    key: 'status',
    value: `${zero}|${sameDigit(`\\b${first}`, '.* ', second, position)}`,
  }));
}

/** The controller has seen this spec. It is never ten generations behind, so the last digit tells. */
const OBSERVED: FieldPattern = {
  key: '[0]',
  value: `(?s)${sameDigit('[ \\[]generation', '.* status:map\\[.*', 'observedGeneration', 0)}`,
};

/** The patterns that all match once a rollout is complete. */
export function rolloutPatterns({ rollout, staged }: Extract<Wait, { rollout: string }>): FieldPattern[] {
  const status = (value: string): FieldPattern => ({ key: 'status', value });
  if (rollout === 'Deployment') {
    // `unavailableReplicas` would stand just before `updatedReplicas`, and is left out when it is zero.
    const available = String.raw` replicas:\d+ (terminatingReplicas:\d+ )?updatedReplicas:|observedGeneration:\d+( terminatingReplicas:\d+)?\]$`;
    return [OBSERVED, status('reason:NewReplicaSetAvailable'), status(available)];
  }
  if (rollout === 'DaemonSet') {
    // Likewise `numberUnavailable`, before `observedGeneration`.
    const available = status(String.raw`numberReady:\d+ observedGeneration:`);
    const updated = equalCounts('desiredNumberScheduled', 'updatedNumberScheduled', 'desiredNumberScheduled:0 ');
    return [OBSERVED, available, ...(staged ? [] : updated)];
  }
  const none = String.raw` replicas:0\b`;
  const ready = equalCounts('readyReplicas', 'replicas', none);
  return [OBSERVED, ...ready, ...(staged ? [] : equalCounts('replicas', 'updatedReplicas', none))];
}
