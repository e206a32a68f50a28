import type { Vector3 } from '../../math/three.ts';
import { centroid } from '../../math/vector.ts';
import { memoize } from '../../support/memoize.ts';
import { type Facing, type FoundLeg, hipsOf, meanLength } from '../anatomy.ts';
import { type BodyJoint, type BodyTree, below, endsOf, longestLine, pointsAlong, positions } from '../body-tree.ts';
import { lateral, lengthAlong, mirrored } from '../geometry.ts';

/** A branch is to one side if it leans by this share of its length: by itself, or opposite a twin. */
const LEANING = { alone: 0.36, twin: 0.03 };
/** Twin branches differ in length by no more than this share. */
const TWIN_REACH = 0.1;
/** Or one starts within this share of the way between them from the other's mirror image. */
const TWIN_START = 1 / 4;
/** A spine or a tail is followed no further. */
const MAX_JOINTS = 100;
/** No more siblings than this are searched for a twin. */
const MAX_SIBLINGS = 200;

/** A body whose legs and facing are known, while its other branches are sorted out. */
export interface Standing extends Facing {
  body: BodyTree;
  isBiped: boolean;
  /** Every joint of a leg, with the links that lead to it from the spine. */
  inLegs: Set<BodyJoint>;
  /** Midway between the hips of the last pair, and of the first. */
  hips: Vector3;
  foreHips: Vector3;
  legLength: number;
  /** What `leaning` has worked out so far. */
  leanings: Map<BodyJoint, number>;
}

/** `legs` are from front to back. */
export function standingOn(body: BodyTree, legs: readonly FoundLeg[], facing: Facing, pelvis: BodyJoint): Standing {
  const hips = hipsOf(legs);
  const inLegs = new Set(hips.flatMap((hip) => below(hip)));
  const isLink = (joint: BodyJoint): boolean => joint !== pelvis && joint.branches.every((next) => inLegs.has(next));
  for (const hip of hips) for (let link = hip.parent; link && isLink(link); link = link.parent) inLegs.add(link);
  return {
    ...facing,
    body,
    isBiped: legs.length <= 2,
    inLegs,
    leanings: new Map(),
    hips: centroid(positions(hips.slice(-2))),
    foreHips: centroid(positions(hips.slice(0, 2))),
    legLength: meanLength(legs),
  };
}

export const lineLength = (line: BodyJoint[]): number => lengthAlong(pointsAlong(line));

/** The joints after `start`, going on for as long as `next` picks one. */
export function follow(start: BodyJoint, next: (joint: BodyJoint) => BodyJoint | undefined): BodyJoint[] {
  const line: BodyJoint[] = [];
  for (let at = next(start); at && line.length < MAX_JOINTS; at = next(at)) line.push(at);
  return line;
}

/** How far to the left a branch lies, as a share of its length. */
export function leaning({ plane, leanings }: Standing, top: BodyJoint): number {
  return memoize(leanings, top, () => {
    const middle = centroid(endsOf(below(top, 'branches')));
    return lateral(plane, middle) / (lineLength(longestLine(top)) + (top.parent?.at.distanceTo(top.at) ?? 0)) || 0;
  });
}

/** Whether a branch belongs to one side of the body. A posed spine leans too, but has no twin leaning the other way. */
export function isSided(standing: Standing, top: BodyJoint): boolean {
  const lean = leaning(standing, top);
  const isAlike = (other: BodyJoint): boolean =>
    Math.abs(other.reach - top.reach) <= TWIN_REACH * top.reach ||
    mirrored(standing.plane, top.at).distanceTo(other.at) < TWIN_START * top.at.distanceTo(other.at);
  const isTwin = (other: BodyJoint): boolean => leaning(standing, other) * lean < 0 && isAlike(other);
  return (
    Math.abs(lean) > LEANING.alone ||
    (Math.abs(lean) > LEANING.twin && !!top.parent?.branches.slice(0, MAX_SIBLINGS).some(isTwin))
  );
}
