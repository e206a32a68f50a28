import { max, min } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { type BodyJoint, type BodyTree, forkOf, pathTo, pointsAlong } from '../body-tree.ts';
import { lengthAlong } from '../geometry.ts';
import { similarity } from '../score.ts';

/** A way from a fork of the skeleton out to one tip. */
export interface LimbLine {
  joints: BodyJoint[];
  /** The joints, and where the last one's mesh ends. */
  line: Vector3[];
  length: number;
  /** The lowest height that it reaches. */
  low: number;
}

/** A fork below this share of the height of what carries it is a foot with toes. */
const FOOT_HEIGHT = 0.45;
/** Limbs of a pair are at least this alike in length. A peg leg has no foot. */
const MIN_LIKENESS = 0.7;
/** On one of two limbs as alike as `TWINS`, a branch under `DIGIT` of its length is a finger. */
const TWINS = 0.95;
const DIGIT = 0.35;
/** The shortest leg, as a share of the body's size. */
const MIN_LENGTH = 0.05;
/** The most that a sole lies over the body's lowest point and over the lowest pair, as shares of the leg's length. */
const MAX_LIFT = { overBottom: 1.2, overPair: 0.7 };
/** Only the lowest tips are tried: every two of them are compared. */
export const MAX_TIPS = 100;
/** No leg has more joints than this. */
const MAX_JOINTS = 64;

export function limbOf(joints: BodyJoint[]): LimbLine {
  const line = pointsAlong(joints);
  const low = min(joints.filter(({ solid }) => solid).map((joint) => joint.low));
  return { joints, line, length: lengthAlong(line), low };
}

export const tipOf = ({ joints }: LimbLine): BodyJoint => joints[joints.length - 1];

/** Whether a limb's names say that it is a leg. A control, or a strap called after one, does not count. */
export const isCalledLeg = ({ joints }: LimbLine): boolean =>
  joints.some(({ hints }) => hints.has('leg') && !hints.has('marker') && !hints.has('trimming') && !hints.has('wheel'));

/** The ends of everything that might stand on the floor, with one toe standing for each foot. */
function lowTips(body: BodyTree): BodyJoint[] {
  const height = ({ at }: BodyJoint): number => at.y - body.bottom;
  const highest = new Map<BodyJoint | undefined, number>();
  for (const joint of body.joints)
    highest.set(joint, Math.max(highest.get(joint.parent) ?? 0, joint.solid ? height(joint) : 0));

  // From the tips up, each joint learns its one tip, if it has only one, and how far off and how high that way goes.
  const ways = new Map<BodyJoint, { tip: BodyJoint; length: number; peak: number }>();
  const tips = new Set<BodyJoint>();
  for (const joint of body.joints.toReversed()) {
    if (joint.solid && !joint.branches.length) {
      ways.set(joint, { tip: joint, length: joint.at.distanceTo(joint.end), peak: height(joint) });
      tips.add(joint);
    }
    const onward = joint.branches.flatMap((branch) => {
      const way = ways.get(branch);
      return way ? [{ tip: way.tip, length: way.length + branch.at.distanceTo(joint.at), peak: way.peak }] : [];
    });
    if (!onward.length || onward.length < joint.branches.length) continue;
    const peak = Math.max(height(joint), max(onward.map((way) => way.peak)));
    if (onward.length > 1 && peak > FOOT_HEIGHT * (highest.get(joint) ?? 0)) continue;
    const [longest, ...others] = onward.sort((a, b) => b.length - a.length);
    for (const { tip } of others) tips.delete(tip);
    ways.set(joint, { tip: longest.tip, length: longest.length, peak });
  }
  return [...tips].sort((a, b) => a.low - b.low).slice(0, MAX_TIPS);
}

/** Drops pairs of fingers, which are as alike as legs and, on a short-legged body, may hang as low as the feet. */
function withoutDigits(pairs: [LimbLine, LimbLine][]): [LimbLine, LimbLine][] {
  const longestThrough = new Map<BodyJoint | undefined, number>();
  for (const [a, b] of pairs) {
    if (a.joints.length !== b.joints.length || similarity(a.length, b.length) < TWINS) continue;
    for (const joint of [...a.joints, ...b.joints])
      longestThrough.set(joint, Math.max(longestThrough.get(joint) ?? 0, a.length));
  }
  return pairs.filter(([{ joints, length }]) => length > DIGIT * (longestThrough.get(joints[0].parent) ?? 0));
}

/** Every two limbs that are alike, and are called legs or reach down far enough to be. */
export function limbPairs(body: BodyTree): [LimbLine, LimbLine][] {
  const tips = lowTips(body);
  const known = new Map<string, LimbLine | undefined>();
  const limbTo = (tip: BodyJoint, fork: BodyJoint): LimbLine | undefined => {
    const key = `${tip.index} ${fork.index}`;
    if (!known.has(key)) {
      const limb = tip.depth - fork.depth > MAX_JOINTS ? undefined : limbOf(pathTo(tip, fork));
      const reaches =
        limb &&
        limb.length > MIN_LENGTH * body.size &&
        (isCalledLeg(limb) || limb.low - body.bottom < MAX_LIFT.overBottom * limb.length);
      known.set(key, reaches ? limb : undefined);
    }
    return known.get(key);
  };
  const pairs: [LimbLine, LimbLine][] = [];
  for (const [index, first] of tips.entries()) {
    for (const second of tips.slice(index + 1)) {
      const fork = forkOf(first, second);
      if (!fork) continue;
      const [a, b] = [limbTo(first, fork), limbTo(second, fork)];
      if (a && b && similarity(a.length, b.length) > MIN_LIKENESS) pairs.push([a, b]);
    }
  }
  const floor = min(pairs.map(([a, b]) => Math.max(a.low, b.low)));
  const isLow = ({ low, length }: LimbLine): boolean => low - floor < MAX_LIFT.overPair * length;
  return withoutDigits(pairs).filter((pair) => pair.every(isLow) || pair.every(isCalledLeg));
}
