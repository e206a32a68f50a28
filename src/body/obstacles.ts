// What a hanging arm must keep out of. It may brush through long hair, and pass behind what is carried across the body.
import { min } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import type { Body } from './body.ts';
import type { Chain } from './chains.ts';
import type { Outline } from './outline.ts';

export interface Obstacles {
  /** A sample of the trunk and the thighs, with what they wear and carry. */
  points: Vector3[];
  /** The top joints of long hair and capes. */
  hair: number[];
  /** False for a point of what is only carried. */
  isTrunk(point: Vector3): boolean;
}

/** In body sizes: the height of a slice of the trunk, and how much wider its front may be than its back. */
const SLICE = 0.2;
const SLACK = 0.06;
const HAIR_VERTICES = 40;

/** The tops of what hangs on bones of its own from the head or the shoulders, to below the shoulders. */
function hairOf({ rig, armature, size }: Body, outline: Outline, chains: readonly Chain[]): number[] {
  const { origins, loads } = armature;
  const under = min(rig.arms.map(({ shoulder }) => origins[shoulder].y)) - SLICE * size;
  const onHead = [...rig.neck, rig.head ?? []].flat().flatMap((joint) => loads[joint]);
  const isBody = (top: number): boolean =>
    [rig.head, ...rig.arms.map(({ shoulder }) => shoulder)].some((joint) => armature.carriedBy(top).has(joint ?? -1));
  const tops = [...onHead, ...chains.map(({ joints }) => joints[0]).filter((top) => origins[top].y > under)];
  return tops.filter((top) => !isBody(top) && outline.below(top, HAIR_VERTICES).some(({ y }) => y < under));
}

/**
 * A test for the points of the trunk itself. A trunk is about as wide before the shoulders as behind them, so what
 * sticks out on one face only, such as a guitar or a rifle, is carried.
 */
function trunkTestOf(
  { rig, armature, centre, forward, left, size }: Body,
  points: readonly Vector3[],
): (point: Vector3) => boolean {
  const plane = armature.origins[rig.arms[0].shoulder].dot(forward);
  const middle = centre.dot(left);
  // Each slice has two cells: an even one behind the shoulders, and the next before them.
  const cellOf = (point: Vector3): number =>
    2 * Math.floor((point.y - centre.y) / (SLICE * size)) + (point.dot(forward) > plane ? 1 : 0);
  const widths = new Map<number, number>();
  for (let at = 0; at < points.length; at++) {
    const cell = cellOf(points[at]);
    const out = Math.abs(points[at].dot(left) - middle);
    if (out > (widths.get(cell) ?? -1)) widths.set(cell, out);
  }
  return (point) => {
    const opposite = cellOf(point) ^ 1;
    const width = widths.get(opposite);
    // A body that leans, or that has few vertices, may have none there.
    if (width === undefined) return true;
    const widest = Math.max(width, widths.get(opposite - 2) ?? 0, widths.get(opposite + 2) ?? 0);
    return Math.abs(point.dot(left) - middle) < widest + SLACK * size;
  };
}

export function obstaclesOf(body: Body, outline: Outline, chains: readonly Chain[]): Obstacles {
  const { arms, legs } = body.rig;
  if (!arms.length) return { points: [], hair: [], isTrunk: () => true };
  const hair = hairOf(body, outline, chains);
  // Legs that are modelled apart come in under the hips, so below the knees they are not in the way.
  const points = outline.outside([
    ...arms.map(({ shoulder }) => shoulder),
    ...legs.flatMap(({ hinges }) => hinges.slice(1, 2)),
    ...hair,
  ]);
  return { points, hair, isTrunk: trunkTestOf(body, points) };
}
