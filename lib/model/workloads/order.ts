import { z } from 'zod';
import { quote, type Place } from '../../files/problems';
import type { Report } from '../../files/report';
import { suggest } from '../../files/suggest';

export const afterSchema = z
  .array(z.string())
  .optional()
  .describe('Entries to install first and remove last, like charts.argocd, manifests.crds or catalog.karpenter.');

export interface Need {
  readonly id: string;
  readonly place: Place;
}

/** A chart or a manifest, as far as order goes. */
export interface Step {
  /** As `after` names it. */
  readonly id: string;
  readonly after: readonly Need[];
  /** Others wait for it without saying so. */
  readonly base?: boolean;
}

export function needsOf(after: readonly string[] = [], report: Report): Need[] {
  return after.map((id, index) => ({ id, place: report.at('after', index).place }));
}

/** Refuses unknown names and cycles. */
export function checkOrder(steps: readonly Step[], report: Report): void {
  const byId = new Map(steps.map((step) => [step.id, step]));
  const finished = new Set<string>();
  const visit = (step: Step, trail: readonly string[]): void => {
    for (const { id, place } of step.after) {
      const here = report.within(() => place);
      const next = byId.get(id);
      if (!next) {
        const others = [...byId.keys()].filter((other) => other !== step.id);
        here.error(`There is no entry ${quote(id)}.`, suggest(id, others));
      } else if (trail.includes(id)) {
        const cycle = [...trail.slice(trail.indexOf(id)), id].join(' after ');
        here.error(`These wait for each other: ${cycle}.`, 'Remove one "after", or split an entry in two.');
      } else if (!finished.has(id)) {
        visit(next, [...trail, id]);
      }
    }
    finished.add(step.id);
  };
  for (const step of steps) if (!finished.has(step.id)) visit(step, [step.id]);
}

/**
 * Puts every step after the base steps, so that an Ingress is deleted while its controller still runs. What a base
 * step itself waits for is put only after those that wait for nothing.
 */
export function afterBases(steps: readonly Step[]): Step[] {
  const bases = steps.filter(({ base }) => base);
  const byId = new Map(steps.map((step) => [step.id, step]));
  const awaited = new Set(bases.map(({ id }) => id));
  // A set's iterator also visits what is added meanwhile.
  for (const id of awaited) for (const need of byId.get(id)?.after ?? []) awaited.add(need.id);
  return steps.map((step) => {
    const earlier = step.base ? [] : bases.filter(({ after }) => after.length === 0 || !awaited.has(step.id));
    return { ...step, after: [...step.after, ...earlier.map(({ id }) => ({ id, place: { path: [] } }))] };
  });
}
