import { formatPlace, type Place } from '../../files/problems';
import type { Report } from '../../files/report';
import { privateRegistryOf } from './chart-source';
import type { ChartModel } from './charts';
import type { ManifestModel } from './manifests';
import { describeObject } from './objects';
import { afterBases, checkOrder, type Need, type Step } from './order';
import { isClusterScoped, joinScopes, scopesDefinedBy } from './scopes';

export interface Workloads {
  readonly charts: readonly ChartModel[];
  readonly manifests: readonly ManifestModel[];
}

/** The rules across all entries of a stack. `unresolved` names entries that had mistakes of their own. */
export function checkWorkloads(workloads: Workloads, report: Report, unresolved: readonly string[] = []): void {
  const { charts, manifests } = workloads;
  const objects = manifests.flatMap((manifest) => manifest.objects);
  refuseTwins(
    objects.filter(({ implied }) => !implied),
    describeObject,
    report,
  );
  refuseTwins(charts, ({ namespace, releaseName }) => `The release ${namespace}/${releaseName}`, report);
  checkOrder([...stepsOf(workloads), ...unresolved.map((id) => ({ id, after: [] }))], report);

  checkOneLogin(charts, report);

  const scopes = joinScopes([...charts, ...manifests]);
  for (const { groupKind, namespace, place } of objects) {
    if (!namespace || !isClusterScoped(groupKind, scopes)) continue;
    const cause = `${groupKind} was given a namespace before its CRD showed that it has none.`;
    report
      .within(() => place)
      .error(cause, 'Create the construct with the CRD first, or list the kind in clusterScoped.');
  }
}

/** Every entry with all that it waits for. CRDs come first, unless their entry waits: then their objects wait for it. */
export function stepsOf({ charts, manifests }: Workloads): Step[] {
  const lateDefinitions = new Map(
    manifests
      .filter(({ after }) => after.length > 0)
      .flatMap(({ id, objects }) =>
        [...scopesDefinedBy(objects.map(({ body }) => body)).keys()].map((kind) => [kind, id] as const),
      ),
  );
  const withDefinitions = manifests.map(({ id, after, base, objects }) => {
    const implied = new Map<string, Need>();
    for (const { groupKind, place } of objects) {
      const definer = lateDefinitions.get(groupKind);
      if (definer && definer !== id) implied.set(definer, { id: definer, place });
    }
    return { id, base, after: [...after, ...implied.values()] };
  });
  return afterBases([...charts, ...withDefinitions]);
}

/** Each login of the helm provider replaces the one before it. */
function checkOneLogin(charts: readonly ChartModel[], report: Report): void {
  const loginOf = ({ source }: ChartModel): string =>
    JSON.stringify([privateRegistryOf(source), 'credentials' in source && source.credentials]);
  const [first, ...others] = charts.filter(({ source }) => privateRegistryOf(source));
  for (const chart of others) {
    if (!first || loginOf(chart) === loginOf(first)) continue;
    const cause = `The helm provider keeps one OCI login, and ${first.id} has another.`;
    report
      .within(() => chart.place)
      .error(cause, 'Serve both charts from one registry with one login, or use a local copy.');
  }
}

function refuseTwins<T extends { readonly place: Place }>(
  items: readonly T[],
  describe: (item: T) => string,
  report: Report,
): void {
  const seen = new Map<string, Place>();
  for (const item of items) {
    const identity = describe(item);
    const first = seen.get(identity);
    if (!first) seen.set(identity, item.place);
    else
      report
        .within(() => item.place)
        .error(`${identity} is also declared at ${formatPlace(first)}.`, 'Keep one of them.');
  }
}
