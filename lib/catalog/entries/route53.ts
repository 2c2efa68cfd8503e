import type { EntryContext, Finding } from '../entry';
import { needsKnownLists } from './needs';

export function zoneArns({ partition, options }: EntryContext): string[] {
  return (options.hostedZoneIds ?? []).map((id) => `arn:${partition}:route53:::hostedzone/${id}`);
}

export function checkZones(context: EntryContext): Finding[] {
  const findings = needsKnownLists(context, 'hostedZoneIds');
  if (context.isolated && context.options.hostedZoneIds) {
    findings.push({
      key: 'hostedZoneIds',
      warning: true,
      cause: 'With nat: none, pods cannot reach Route 53, and the kit makes no endpoint for it.',
      fix: 'Give the VPC an endpoint for com.amazonaws.route53, or the pods a proxy.',
    });
  }
  return findings;
}
