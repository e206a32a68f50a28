import { square } from './scalar.ts';
import { type Quaternion, Vector3 } from './three.ts';

/** Points as x, y, z, x, y, z… A bake handles some 100,000, and each `Vector3` is four objects to the collector. */
export type Points = number[];

export function lowestHeight(points: Points): number {
  let lowest = Infinity;
  for (let at = 1; at < points.length; at += 3) lowest = Math.min(lowest, points[at]);
  return lowest;
}

/** Moves each point `share` of the way to its counterpart. */
export function lerpPoints(points: Points, towards: Points, share: number): void {
  for (let at = 0; at < points.length; at++) points[at] += (towards[at] - points[at]) * share;
}

export function turnPoints(points: Points, turn: Quaternion): void {
  const point = new Vector3();
  for (let at = 0; at < points.length; at += 3) point.fromArray(points, at).applyQuaternion(turn).toArray(points, at);
}

/** The greatest distance between a point and its counterpart, of those among `points` that are not above `ceiling`. */
export function farthestApart(points: Points, others: Points, ceiling = Infinity): number {
  let farthest = 0;
  for (let at = 0; at < points.length; at += 3) {
    if (points[at + 1] > ceiling) continue;
    const level = square(points[at] - others[at]) + square(points[at + 2] - others[at + 2]);
    farthest = Math.max(farthest, level + square(points[at + 1] - others[at + 1]));
  }
  return Math.sqrt(farthest);
}
