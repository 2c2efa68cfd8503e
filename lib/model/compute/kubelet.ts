import { z } from 'zod';
import { quote } from '../../files/problems';
import type { Report } from '../../files/report';
import { closest } from '../../files/suggest';
import { KUBELET_FIELDS } from '../../versions/kubelet';
import { checkValue } from '../check';
import { isMap, isToken } from '../fields';

export type Settings = Readonly<Record<string, unknown>>;

/** Fields that have a key of their own, which the kit checks. */
const OWN_KEYS = new Map([
  ['maxPods', 'maxPods'],
  ['registerWithTaints', 'taints'],
]);

/** The kubelet takes only text as their values, and does not start on `cpu: 1`. */
const TEXT_MAPS = /^(eviction(Hard|Soft|SoftGracePeriod|MinimumReclaim)|(kube|system|qos)Reserved|.*PolicyOptions)$/;

const GC_THRESHOLDS = z.object({
  imageGCHighThresholdPercent: z.int().min(0).max(100).default(85),
  imageGCLowThresholdPercent: z.int().min(0).max(100).default(80),
});

/** Refuses what the kubelet would ignore, and the usual reasons why it does not start. */
export function resolveKubelet(given: Settings, report: Report): Settings {
  const settings = Object.entries(given).flatMap(([field, value]) => {
    if (!isField(field, report.at(field))) return [];
    if (!TEXT_MAPS.test(field) || !isMap(value)) return [[field, value] as const];
    const asText = (inner: unknown): unknown => (/number|boolean/.test(typeof inner) ? String(inner) : inner);
    return [[field, Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, asText(inner)]))] as const];
  });
  if (!Object.values(given).some(isToken)) checkTogether(given, report);
  return Object.fromEntries(settings);
}

function isField(field: string, report: Report): boolean {
  const key = OWN_KEYS.get(field);
  if (key) report.error(`The group has a key for ${field}.`, `Set ${key} beside kubelet.`);
  if (KUBELET_FIELDS.includes(field)) return !key;
  const meant = closest(field, KUBELET_FIELDS);
  const cause = `${quote(field)} is not a known field of KubeletConfiguration.`;
  if (meant) report.error(cause, `Did you mean "${meant}"?`);
  else report.warn(cause, "Check it in the kubelet's reference; the kubelet ignores unknown fields.");
  return !meant;
}

function checkTogether(settings: Settings, report: Report): void {
  const { evictionSoft, evictionSoftGracePeriod: periods } = settings;
  for (const signal of Object.keys(isMap(evictionSoft) ? evictionSoft : {})) {
    if (isMap(periods) && Object.hasOwn(periods, signal)) continue;
    const fix = `Add ${signal} to evictionSoftGracePeriod.`;
    report
      .at('evictionSoft', signal)
      .error('The kubelet does not start with a soft limit that has no grace period.', fix);
  }
  checkValue(GC_THRESHOLDS, settings, report);
  const { data } = GC_THRESHOLDS.safeParse(settings);
  if (data && data.imageGCLowThresholdPercent >= data.imageGCHighThresholdPercent) {
    const cause = `imageGCLowThresholdPercent (${data.imageGCLowThresholdPercent}) is not below imageGCHighThresholdPercent (${data.imageGCHighThresholdPercent}).`;
    report.error(cause, 'Set both; the kubelet does not start otherwise.');
  }
}
