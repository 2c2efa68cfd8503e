import { distance } from 'fastest-levenshtein';

/** Folds away letter case and separators, so that `ON_DEMAND` and `on-demand` compare equal. */
export function fold(word: string): string {
  return word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{Pd}_\s]/gu, '');
}

/** The candidate that `word` is most likely a misspelling of. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = fold(word);
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.max(1, Math.floor((typed.length + 1) / 3))) + 1;
  for (const candidate of candidates) {
    const known = fold(candidate);
    const extended = typed.length >= 4 && (known.startsWith(typed) || known.endsWith(typed));
    const apart = Math.min(distance(typed, known), extended ? 2 : Infinity);
    if (apart < bestDistance) [best, bestDistance] = [candidate, apart];
  }
  return best;
}

/** The fix for a word that is not among the candidates. */
export function suggest(word: string, candidates: readonly string[]): string {
  const match = closest(word, candidates);
  if (match !== undefined) return `Did you mean "${match}"?`;
  return candidates.length > 0 ? `Use one of: ${candidates.join(', ')}.` : 'Remove it.';
}
