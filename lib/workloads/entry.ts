/** A chart or manifest that others can wait for. */
export interface Entry {
  /** Its name in `after`, such as `charts.argocd`. */
  readonly entryId: string;
}

/** Entries to install first and remove last: constructs, or names like `charts.argocd`. */
export type After = readonly (Entry | string)[];

export function namesOf(after: After | undefined): unknown {
  return Array.isArray(after)
    ? after.map((entry: Entry | string) => (typeof entry === 'string' ? entry : entry.entryId))
    : after;
}
