import { CLUSTER_SCOPED, CRD, groupOf, joinKind } from '../../versions/kinds';
import type { Body } from './documents';
import { fieldOf } from './stripping';

/** For each custom kind that an entry knows about, as `Kind.group`: whether it has no namespace. */
export type Scopes = ReadonlyMap<string, boolean>;

export function scopesDefinedBy(bodies: readonly Body[]): Scopes {
  const definitions = bodies.filter(
    ({ apiVersion, kind }) => joinKind(String(kind), groupOf(String(apiVersion), '')) === CRD,
  );
  return new Map(
    definitions.map(({ spec }) => [
      joinKind(String(fieldOf(spec, 'names', 'kind')), String(fieldOf(spec, 'group'))),
      fieldOf(spec, 'scope') === 'Cluster',
    ]),
  );
}

export function joinScopes(entries: readonly { readonly scopes: Scopes }[]): Scopes {
  return new Map(entries.flatMap(({ scopes }) => [...scopes]));
}

/** Nothing, for a custom kind that nothing tells about. */
export function isClusterScoped(groupKind: string, scopes: Scopes): boolean | undefined {
  return scopes.get(groupKind) ?? (CLUSTER_SCOPED.has(groupKind) || undefined);
}
