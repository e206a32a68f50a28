/** Weighs up evidence: each measure times the weight of its name. True counts as 1. */
export function scoreOf<Name extends string>(
  weights: Record<Name, number>,
  measures: Record<Name, number | boolean>,
): number {
  let score = 0;
  for (const name in weights) score += weights[name] * Number(measures[name]);
  return score;
}

/** The first item with the highest score, if any scores above minus infinity. */
export function best<T>(items: Iterable<T>, score: (item: T) => number): T | undefined {
  let winner: T | undefined;
  let highest = -Infinity;
  for (const item of items) {
    const value = score(item);
    if (!(value > highest)) continue;
    winner = item;
    highest = value;
  }
  return winner;
}

/** The smaller of two lengths as a share of the greater. */
export const similarity = (a: number, b: number): number => Math.min(a, b) / Math.max(a, b) || 0;
