import { square } from './scalar.ts';

/** Points as x, y, z, x, y, z… A bake handles some 100,000, and each `Vector3` is four objects to the collector. */
export type Points = number[];

export function lowestHeight(points: ArrayLike<number>): number {
  let lowest = Infinity;
  for (let at = 1; at < points.length; at += 3) lowest = Math.min(lowest, points[at]);
  return lowest;
}

/** The greatest distance between a point and its counterpart, of those among `points` that are not above `ceiling`. */
export function farthestApart(points: ArrayLike<number>, others: ArrayLike<number>, ceiling = Infinity): number {
  let farthest = 0;
  for (let at = 0; at < points.length; at += 3) {
    if (points[at + 1] > ceiling) continue;
    const level = square(points[at] - others[at]) + square(points[at + 2] - others[at + 2]);
    farthest = Math.max(farthest, level + square(points[at + 1] - others[at + 1]));
  }
  return Math.sqrt(farthest);
}
