import type { KeyPath, Place } from './problems';
import type { Locate } from './report';

/** YAML with aliases and merge keys expanded. Scalars stay text, as their type depends on who reads them. */
export type Tree = Scalar | List | Mapping;

export interface Scalar {
  readonly kind: 'scalar';
  readonly place: Place;
  readonly text: string;
  /** Written without quotes, so it may be a number, a boolean or null. */
  readonly plain: boolean;
}

export interface List {
  readonly kind: 'list';
  readonly place: Place;
  readonly items: readonly Tree[];
}

export interface Mapping {
  readonly kind: 'map';
  readonly place: Place;
  readonly entries: ReadonlyMap<string, Tree>;
  /** The keys that were written without quotes. */
  readonly plainKeys: ReadonlySet<string>;
}

export function emptyMapping(place: Place): Mapping {
  return { kind: 'map', place, entries: new Map(), plainKeys: new Set() };
}

export function isNull(tree: Tree): boolean {
  return tree.kind === 'scalar' && tree.plain && /^(|~|null|Null|NULL)$/.test(tree.text);
}

export function child(tree: Tree | undefined, key: string | number): Tree | undefined {
  if (tree?.kind === 'map') return tree.entries.get(String(key));
  return tree?.kind === 'list' && typeof key === 'number' ? tree.items[key] : undefined;
}

/** Finds where a key was written; for a key that is absent, the line of its nearest parent. */
export function locator(root: Tree): Locate {
  return (path: KeyPath): Place => {
    let tree = root;
    for (const [index, key] of path.entries()) {
      const next = child(tree, key);
      if (!next) return { ...tree.place, path: [...tree.place.path, ...path.slice(index)] };
      tree = next;
    }
    return tree.place;
  };
}
