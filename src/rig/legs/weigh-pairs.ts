import { clamp, max, mean, min } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, centroid } from '../../math/vector.ts';
import { type FoundLeg, lineOfLeg } from '../anatomy.ts';
import { type BodyJoint, type BodyTree, heightOf, hinted } from '../body-tree.ts';
import { type TracedFoot, tracedTip } from '../clips/relative-motion.ts';
import { lateral, lengthAlong, mirrored, type Plane } from '../geometry.ts';
import { scoreOf, similarity } from '../score.ts';
import { isSprawled } from './find-ankle.ts';
import { shapePair } from './leg-joints.ts';
import { isCalledLeg, type LimbLine, tipOf } from './limbs.ts';
import { mismatch } from './symmetry.ts';

// Lengths are shares of a leg's length.
/** How far above the body's lowest point the first pair may stand: a tail can reach under the floor. */
export const FIRST_PAIR_LIFT = 0.3;
/** Nearer to the plane of symmetry than this is on neither side. */
const ON_MIDDLE = 0.015;
/** A foot sticks out at least this far from the line of its leg. */
const MIN_FOOT = 0.05;
/** Against its upper half, how much a whole limb counts in telling its side. */
const WHOLE_LIMB = 1 / 4;
/** In finding a limb's twin, a difference in length counts this many times as much as one in place. */
const UNLIKE_COST = 3;
/** What speaks for a pair being legs, or against it. Hair, capes and arms start higher up. */
const VIRTUES = {
  lift: -3,
  hipHeight: -3,
  feet: 1,
  knees: 1,
  length: 2,
  mismatch: -4,
  unlikeLengths: -8,
  sameJoints: 0.5,
  calledLeg: 1,
  calledArm: -1,
  calledDeforming: 0.5,
  calledTrimming: -4,
};

/** Two limbs that mirror each other, weighed up as legs. */
export interface Pair {
  limbs: [LimbLine, LimbLine];
  legs: FoundLeg[];
  length: number;
  low: number;
  /** Of `low` over the lowest that the body reaches, as a share of `length`. */
  lift: number;
  /** One leg, averaged with the other's mirror image: its hip, and the end of its last long bone. */
  hip: Vector3;
  foot: Vector3;
  sprawled: boolean;
  /** Whether both limbs are called legs. */
  isNamed: boolean;
  mismatch: number;
  score: number;
}

export const feetOf = ({ limbs }: Pair): TracedFoot[] => limbs.map((limb) => tracedTip(limb.joints[0], tipOf(limb)));

const unlikeness = ([a, b]: readonly LimbLine[]): number => 1 - similarity(a.length, b.length);

/** 1 or -1, or 0 on the middle. The upper half tells the side, since feet cross in a stride. */
function sideOf(plane: Plane, { line, length }: LimbLine): number {
  const upper = line.slice(0, Math.max(1, Math.ceil(line.length / 2) - 1));
  const out = lateral(plane, centroid(upper)) + WHOLE_LIMB * lateral(plane, centroid(line));
  return Math.abs(out) > ON_MIDDLE * length ? Math.sign(out) : 0;
}

/** Whether a leg ends in something that lies along the floor. */
export function hasFoot({ ankle, toe }: FoundLeg, limb: LimbLine): boolean {
  if (!ankle) return false;
  const shin = between(limb.line[0], ankle.at).normalize();
  const offShin = (point: Vector3): number => between(ankle.at, point).cross(shin).length();
  return max([toe?.at ?? ankle.at, tipOf(limb).end].map(offShin)) > MIN_FOOT * limb.length;
}

/** The lowest height that both sides of the body reach, so that a sword under the floor does not count. */
function floorOf(body: BodyTree, plane: Plane): number {
  const solids = body.joints.filter(({ solid }) => solid);
  const reached = (side: number): number =>
    min(solids.filter(({ end }) => side * lateral(plane, end) > -ON_MIDDLE * body.size).map(({ low }) => low));
  return Math.max(reached(1), reached(-1));
}

function weigh(body: BodyTree, plane: Plane, floor: number, limbs: [LimbLine, LimbLine]): Pair {
  const legs = shapePair(body, limbs, plane, false);
  const [a, b] = legs.map(lineOfLeg);
  const hip = centroid([a[0], mirrored(plane, b[0])]);
  const foot = centroid([a[a.length - 1], mirrored(plane, b[b.length - 1])]);
  const low = Math.min(limbs[0].low, limbs[1].low);
  const length = mean([a, b].map(lengthAlong)) + Math.max(0, foot.y - low);
  const joints = limbs.flatMap((limb) => limb.joints);
  const gap = mismatch(plane, limbs);
  const lift = (low - floor) / length;
  const score = scoreOf(VIRTUES, {
    lift: clamp(lift / FIRST_PAIR_LIFT, 0, 1),
    hipHeight: (hip.y - body.bottom) / heightOf(body),
    feet: mean(legs.map((leg, side) => Number(hasFoot(leg, limbs[side])))),
    knees: mean(legs.map(({ hinges }) => Number(hinges.length > 1))),
    length: length / body.size,
    mismatch: gap,
    unlikeLengths: unlikeness(limbs),
    sameJoints: limbs[0].joints.length === limbs[1].joints.length,
    calledLeg: hinted(joints, 'leg'),
    calledArm: hinted(joints, 'arm') && !hinted(joints, 'leg'),
    calledDeforming: hinted(joints, 'deforming'),
    calledTrimming: hinted(joints, 'trimming'),
  });
  const sprawled = isSprawled(hip, foot, low);
  const isNamed = limbs.every(isCalledLeg);
  return { limbs, legs, isNamed, length, low, lift, hip, foot, sprawled, mismatch: gap, score };
}

/** The candidates that lie on opposite sides of the plane, the most leg-like first. */
export function weighPairs(body: BodyTree, plane: Plane, candidates: readonly [LimbLine, LimbLine][]): Pair[] {
  const floor = floorOf(body, plane);
  const opposite = candidates
    .filter(([a, b]) => sideOf(plane, a) * sideOf(plane, b) < 0)
    .map((limbs) => ({ limbs, cost: mismatch(plane, limbs) + UNLIKE_COST * unlikeness(limbs) }));
  // Each limb is weighed with its closest twin only, which keeps a millipede's cost down.
  const paired = new Set<BodyJoint>();
  const pairs: Pair[] = [];
  for (const { limbs } of opposite.sort((a, b) => a.cost - b.cost)) {
    if (limbs.every((limb) => paired.has(tipOf(limb)))) continue;
    for (const limb of limbs) paired.add(tipOf(limb));
    pairs.push(weigh(body, plane, floor, limbs));
  }
  return pairs.sort((a, b) => b.score - a.score);
}
