import { UP } from '../math/rotation.ts';
import { clamp, greatest, least, mean, radians } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { type FoundLeg, lineOfLeg } from './anatomy.ts';
import { type BodyJoint, type BodyTree, below, forkOf, hinted, pathTo } from './body.ts';
import {
  across,
  bendAt,
  best,
  between,
  centroid,
  lateral,
  lengthAlong,
  likeness,
  mirrored,
  type Plane,
} from './geometry.ts';
import { shapePair } from './leg-joints.ts';
import { type Limb, limbOf } from './limbs.ts';
import { mismatch } from './symmetry.ts';

// Lengths are shares of a leg's length.
/** How far above the body's lowest point the first pair may stand: a tail or a sword can reach under the floor. */
const FIRST_PAIR_LIFT = 0.3;
/** How far off that floor a further pair may stand, and how much more for each unit of mismatch in a posed body. */
const FLOOR_TOLERANCE = { mesh: 0.065, bare: 0.2, posed: 2 };
/** Upright pairs nearer than this along the body are legs and their skirt, cape, hair, arms or second chain. */
const LEAST_WHEELBASE = 0.3;
/** The shortest pair against the first: feelers and fangs are shorter. */
const LEAST_LIKENESS = 0.4;
/** A pair whose feet are further out than this share of its hips' height is sprawled. */
const SPRAWL = 0.7;
/** Nearer to the plane of symmetry than this is on neither side. */
const ON_MIDDLE = 0.015;
const MOST_MISMATCH = 0.1;
const ALIKE = 0.9;
/** Soles nearer in height than this are level. */
const LEVEL = 0.02;
/** A foot turns from its shin by more than a hand does from its forearm. */
const TOE_BEND = radians(40);
/** A sprawled limb that bends less is a fin. */
const LEAST_KNEE = radians(25);

/** Two limbs that mirror each other, weighed up as legs. */
export interface Pair {
  limbs: [Limb, Limb];
  legs: FoundLeg[];
  length: number;
  low: number;
  /** One leg, averaged with the other's mirror image: its hip, and the end of its last long bone. */
  hip: Vector3;
  foot: Vector3;
  sprawled: boolean;
  mismatch: number;
  score: number;
}

const tipOf = ({ joints }: Limb): BodyJoint => joints[joints.length - 1];

/** 1 or -1, or 0 on the middle. The upper half tells the side, since feet cross in a stride. */
function sideOf(plane: Plane, { line, length }: Limb): number {
  const upper = line.slice(0, Math.max(1, Math.ceil(line.length / 2) - 1));
  const out = lateral(plane, centroid(upper)) + lateral(plane, centroid(line)) / 4;
  return Math.abs(out) > ON_MIDDLE * length ? Math.sign(out) : 0;
}

/** Whether a leg ends in something that lies along the floor. */
function hasFoot({ ankle, toe }: FoundLeg, limb: Limb): boolean {
  if (!ankle) return false;
  const shin = between(limb.line[0], ankle.at).normalize();
  const offShin = (point: Vector3): number => between(ankle.at, point).cross(shin).length();
  return greatest([toe?.at ?? ankle.at, tipOf(limb).end].map(offShin)) > 0.05 * limb.length;
}

/** The lowest height that both sides of the body reach, so that a sword under the floor does not count. */
function floorOf(body: BodyTree, plane: Plane): number {
  const solids = body.joints.filter(({ solid }) => solid);
  const reached = (side: number): number =>
    least(solids.filter(({ end }) => side * lateral(plane, end) > -ON_MIDDLE * body.size).map(({ low }) => low));
  return Math.max(reached(1), reached(-1));
}

/** Whether a pair is legs beyond doubt, whatever hangs lower. */
const hasToes = ({ legs }: Pair): boolean =>
  legs.every(
    ({ hinges, ankle, toe }) => ankle && toe && bendAt(hinges[hinges.length - 1].at, ankle.at, toe.at) > TOE_BEND,
  );

function weigh(body: BodyTree, plane: Plane, floor: number, limbs: [Limb, Limb]): Pair {
  const legs = shapePair(body, limbs, plane, false);
  const [a, b] = legs.map(lineOfLeg);
  const hip = centroid([a[0], mirrored(plane, b[0])]);
  const foot = centroid([a[a.length - 1], mirrored(plane, b[b.length - 1])]);
  const low = Math.min(limbs[0].low, limbs[1].low);
  const length = mean([a, b].map(lengthAlong)) + Math.max(0, foot.y - low);
  const joints = limbs.flatMap((limb) => limb.joints);
  const gap = mismatch(plane, limbs);
  const virtues = [
    -3 * clamp((low - floor) / length / FIRST_PAIR_LIFT, 0, 1),
    // Hair, capes and arms start higher up.
    (-3 * (hip.y - body.bottom)) / (body.top - body.bottom),
    mean(legs.map((leg, side) => Number(hasFoot(leg, limbs[side])) + Number(leg.hinges.length > 1))),
    (2 * length) / body.size,
    -4 * gap - 8 * (1 - likeness(limbs[0].length, limbs[1].length)),
    limbs[0].joints.length === limbs[1].joints.length ? 0.5 : 0,
    hinted(joints, 'leg') ? 1 : hinted(joints, 'arm') ? -1 : 0,
    hinted(joints, 'deforming') ? 0.5 : 0,
    hinted(joints, 'trimming') ? -4 : 0,
  ];
  const sprawled = across(hip, foot).length() > SPRAWL * (hip.y - low);
  return { limbs, legs, length, low, hip, foot, sprawled, mismatch: gap, score: virtues.reduce((x, y) => x + y) };
}

/** Limbs that are not built alike must lie alike, to within `leeway` times the usual mismatch. */
const areTwins = ({ limbs: [a, b], mismatch }: Pair, leeway: number): boolean =>
  mismatch < leeway * MOST_MISMATCH || (a.joints.length === b.joints.length && likeness(a.length, b.length) > ALIKE);

/** Whether most of a limb is its own, and not a flap or a toe on one of `others`. */
function isOwnLimb(limb: Limb, others: readonly Limb[]): boolean {
  const taken = new Set(others.flatMap(({ joints }) => joints));
  const own = limb.joints.filter((joint) => !taken.has(joint));
  return own.length > 0 && limbOf(own).length > 0.65 * limb.length;
}

/** Whether `pair` is a further pair of legs on a body that has the `chosen` ones. */
function belongsWith(body: BodyTree, plane: Plane, pair: Pair, chosen: readonly Pair[]): boolean {
  const [first] = chosen;
  const limbs = chosen.flatMap((other) => other.limbs);
  const joints = pair.limbs.flatMap((limb) => limb.joints);
  if (!pair.limbs.every((limb) => isOwnLimb(limb, limbs))) return false;
  if (hinted(joints, 'trimming') && !hinted(joints, 'leg')) return false;
  if (likeness(pair.length, first.length) < LEAST_LIKENESS) return false;
  const [a] = pair.limbs;
  if (!areTwins(pair, 1)) return false;
  const tolerance =
    FLOOR_TOLERANCE[body.hasMesh ? 'mesh' : 'bare'] + FLOOR_TOLERANCE.posed * Math.max(first.mismatch, pair.mismatch);
  const lift = Math.abs(pair.low - least(chosen.map(({ low }) => low))) / Math.min(pair.length, first.length);
  if (lift > Math.min(tolerance, 0.5)) return false;
  const along = UP.clone().cross(plane.normal);
  return chosen.every((other) => {
    const apart = (point: Vector3): number => Math.abs(between(point, other.hip).dot(along)) / other.length;
    // A wing can reach the floor anywhere, but it starts over a leg.
    const startsAbove = a.line[0].y - other.hip.y > other.length / 4;
    const wheelbase = Math.min(apart(pair.hip), startsAbove ? apart(a.line[0]) : Infinity);
    const isAbove = Math.abs(pair.hip.y - other.hip.y) > other.length / 3;
    if (other.sprawled && !isAbove) return Math.abs(between(pair.foot, other.foot).dot(along)) > 0.05 * other.length;
    const isTwin =
      likeness(pair.length, other.length) > ALIKE &&
      pair.limbs[0].joints.length === other.limbs[0].joints.length &&
      hasFoot(pair.legs[0], pair.limbs[0]) === hasFoot(other.legs[0], other.limbs[0]) &&
      lift < LEVEL;
    return wheelbase > (isTwin ? LEAST_WHEELBASE / 2 : LEAST_WHEELBASE);
  });
}

/** Fins stick out straight. So do an insect's legs when they lie flat, but it has six. */
export function canStand(pairs: readonly Pair[], plane: Plane): boolean {
  if (pairs.length > 2) return true;
  return pairs.some(({ hip, foot, low, legs }) => {
    const out = Math.abs(lateral(plane, foot)) - Math.abs(lateral(plane, hip));
    const line = lineOfLeg(legs[0]);
    const bends = line.slice(2).some((point, index) => bendAt(line[index], line[index + 1], point) > LEAST_KNEE);
    const stands = out < SPRAWL * (hip.y - low) && hip.y - low > across(hip, foot).length() / 2;
    return stands || (pairs.length > 1 && bends);
  });
}

/** The pairs of limbs that reach the floor as legs do, the surest first. */
export function choosePairs(body: BodyTree, plane: Plane, candidates: readonly [Limb, Limb][]): Pair[] {
  const opposite = candidates.filter(([a, b]) => sideOf(plane, a) * sideOf(plane, b) < 0);
  // Each limb is weighed with its closest twin only, which keeps a millipede's cost down.
  const floor = floorOf(body, plane);
  const paired = new Set<BodyJoint>();
  const unlikeness = (pair: [Limb, Limb]): number =>
    mismatch(plane, pair) + 3 * (1 - likeness(pair[0].length, pair[1].length));
  const pairs: Pair[] = [];
  for (const { limbs } of opposite
    .map((limbs) => ({ limbs, cost: unlikeness(limbs) }))
    .sort((a, b) => a.cost - b.cost)) {
    if (limbs.every((limb) => paired.has(tipOf(limb)))) continue;
    for (const limb of limbs) paired.add(tipOf(limb));
    pairs.push(weigh(body, plane, floor, limbs));
  }
  pairs.sort((a, b) => b.score - a.score);
  const first = pairs.find(
    (pair) =>
      areTwins(pair, 2) &&
      (pair.low - floor < FIRST_PAIR_LIFT * pair.length ||
        (pair === pairs[0] && (hasToes(pair) || hinted(pair.limbs[0].joints, 'leg')))),
  );
  if (!first) return [];
  const chosen = [first];
  for (const pair of pairs) if (pair !== first && belongsWith(body, plane, pair, chosen)) chosen.push(pair);
  return chosen;
}

/** The legs of the chosen pairs, each cut off where it parts from the others. */
export function legsOf(body: BodyTree, plane: Plane, pairs: readonly Pair[]): FoundLeg[] {
  const tips = pairs.flatMap(({ limbs }) => limbs.map(tipOf));
  const cut = (tip: BodyJoint): Limb => {
    const forks = tips.flatMap((other) => (other === tip ? [] : (forkOf(tip, other) ?? [])));
    return limbOf(
      pathTo(
        tip,
        best(forks, ({ depth }) => depth),
      ),
    );
  };
  return pairs.flatMap(({ limbs }) => shapePair(body, limbs.map(tipOf).map(cut), plane, pairs.length === 1));
}

/** A limb that stands on the floor as the legs do, and is built like them, but has no twin. */
export function oddLeg(pairs: readonly Pair[]): BodyJoint | undefined {
  const [{ limbs, low, length }] = pairs;
  const taken = new Set(pairs.flatMap((pair) => pair.limbs.flatMap(({ joints }) => joints)));
  const bones = ({ line }: Limb): number[] => line.slice(1).map((point, index) => point.distanceTo(line[index]));
  const model = bones(limbs[0]);
  const tops = pairs.flatMap((pair) => pair.limbs[0].joints[0].parent?.branches ?? []);
  return tops.find((top) => {
    const joints = below(top, 'branches');
    if (taken.has(top) || joints.length !== limbs[0].joints.length || joints.length < 2) return false;
    if (hinted(joints, 'tail') || hinted(joints, 'trimming')) return false;
    const limb = limbOf(joints);
    const isAlike = bones(limb).every((bone, index) => Math.abs(bone - model[index]) < 0.03 * length);
    const isApart = [...taken].every(({ at }) => at.distanceTo(tipOf(limb).at) > 0.1 * length);
    return isAlike && isApart && Math.abs(limb.low - low) < 0.02 * length;
  });
}
