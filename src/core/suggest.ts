import { closest } from 'fastest-levenshtein';

/** The candidate that is spelt most like `word`, whatever the letter case. */
export function nearestMatch(word: string, candidates: readonly string[]): string | undefined {
  const lowered = candidates.map((candidate) => candidate.toLowerCase());
  return candidates[lowered.indexOf(closest(word.toLowerCase(), lowered))];
}

/** A remedy for a misspelt name. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const match = nearestMatch(word, candidates);
  return match === undefined ? 'There is none to choose from.' : `Did you mean "${match}"?`;
}
