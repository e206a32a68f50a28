import { max, min, radians } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between } from '../../math/vector.ts';
import { type BodyTree, hinted } from '../body-tree.ts';
import { footSwingsIn } from '../clips/relative-motion.ts';
import { alongOf, bendAt, type Plane } from '../geometry.ts';
import { similarity } from '../score.ts';
import { isCalled } from './false-legs.ts';
import { type LimbLine, limbOf, tipOf } from './limbs.ts';
import { isLiftedPair } from './pitched-pairs.ts';
import { withFeetJoined } from './split-feet.ts';
import { FIRST_PAIR_LIFT, feetOf, hasFoot, type Pair } from './weigh-pairs.ts';

// Lengths are shares of a leg's length.
/** How far off the floor a further pair may stand, and how much more for each unit of mismatch in a posed body. */
const FLOOR_TOLERANCE = { mesh: 0.065, bare: 0.2, posed: 2, max: 0.5 };
/** Upright pairs nearer than this along the body are legs and their skirt, cape, hair, arms or second chain. */
const MIN_WHEELBASE = 0.3;
/** The shortest pair against the first: feelers and fangs are shorter. */
const MIN_LIKENESS = 0.4;
/** A leg has this much of its length to itself. */
const MIN_OWN = 0.65;
/** Sprawled feet nearer than this along the body belong to one leg. */
const MIN_SPREAD = 0.05;
/** How far twins lie from each other's mirror images at most, unless they are built alike. The first pair may be posed. */
const MAX_MISMATCH = { first: 0.2, further: 0.1 };
/** Limbs with as many joints, and this alike in length, are built alike: as twins, and as one body's pairs of legs. */
const ALIKE = { twins: 0.9, pairs: 0.7 };
/** A limb that starts, or has its hip, this much higher than another's hip is not in a row with it. */
const ABOVE = { start: 1 / 4, hip: 1 / 3 };
/** Soles nearer in height than this are level. */
export const LEVEL = 0.02;
/** A foot turns from its shin by more than a hand does from its forearm. */
const TOE_BEND = radians(40);
/** In a walk, a leg swings this share as far as the liveliest, and comes down to within this of the lowest. */
const STEPPING = { swing: 1 / 4, lift: 1 / 4 };

/** Whether a pair ends in feet with toes, which makes it legs whatever hangs lower. */
const hasToes = ({ legs }: Pair): boolean =>
  legs.every(
    ({ hinges, ankle, toe }) => ankle && toe && bendAt(hinges[hinges.length - 1].at, ankle.at, toe.at) > TOE_BEND,
  );

/** Limbs that are not built alike must lie alike, to within `most`. */
const areTwins = ({ limbs: [a, b], mismatch }: Pair, most: number): boolean =>
  mismatch < most || (a.joints.length === b.joints.length && similarity(a.length, b.length) > ALIKE.twins);

/** Whether most of a limb is its own, and not a flap or a toe on one of `others`. */
function isOwnLimb(limb: LimbLine, others: readonly LimbLine[]): boolean {
  const taken = new Set(others.flatMap(({ joints }) => joints));
  const own = limb.joints.filter((joint) => !taken.has(joint));
  return own.length > 0 && limbOf(own).length > MIN_OWN * limb.length;
}

/** Whether two pairs are named as legs and built alike, with feet that lie apart. They may be off the floor. */
const areNamedAlike = (a: Pair, b: Pair): boolean =>
  [a, b].every(
    ({ isNamed, limbs }) => isNamed && !hinted(limbs[0].joints, 'hand') && !hinted(limbs[0].joints, 'trimming'),
  ) &&
  a.limbs.every(
    ({ joints }) =>
      !b.limbs.some((other) => other.joints.some((joint) => joint.hints.has('leg') && joints.includes(joint))),
  ) &&
  a.limbs[0].joints.length === b.limbs[0].joints.length &&
  similarity(a.limbs[0].length, b.limbs[0].length) > ALIKE.pairs &&
  Math.min(a.foot.distanceTo(b.foot), a.hip.distanceTo(b.hip)) > MIN_SPREAD * a.length;

/** Beside legs that are named so, a pair that starts far above them is a cape or arms, unless it is further ahead. */
function hangsOver(pair: Pair, legs: Pair, along: Vector3): boolean {
  if (pair.isNamed || !legs.isNamed) return false;
  const offset = between(legs.hip, pair.hip);
  const isLimb = isCalled(pair, 'arm', 'shoulder', 'front', 'hind');
  return offset.y > Math.max(ABOVE.hip * legs.length, isLimb ? Math.abs(offset.dot(along)) : 0);
}

/** Whether `pair` is a further pair of legs on a body that has the `chosen` ones. */
function belongsWith(body: BodyTree, plane: Plane, pair: Pair, chosen: readonly Pair[]): boolean {
  const [first] = chosen;
  const limbs = chosen.flatMap((other) => other.limbs);
  if (!pair.limbs.every((limb) => isOwnLimb(limb, limbs))) return false;
  if (similarity(pair.length, first.length) < MIN_LIKENESS) return false;
  const along = alongOf(plane);
  const lift = Math.abs(pair.low - min(chosen.map(({ low }) => low))) / Math.min(pair.length, first.length);
  if (lift < 1 && chosen.every((other) => areNamedAlike(pair, other))) return true;
  if (!areTwins(pair, MAX_MISMATCH.further) || hangsOver(pair, first, along)) return false;
  const tolerance =
    FLOOR_TOLERANCE[body.hasMesh ? 'mesh' : 'bare'] + FLOOR_TOLERANCE.posed * Math.max(first.mismatch, pair.mismatch);
  if (lift > Math.min(tolerance, FLOOR_TOLERANCE.max)) return false;
  const [a] = pair.limbs;
  return chosen.every((other) => {
    const apart = (point: Vector3): number => Math.abs(between(point, other.hip).dot(along)) / other.length;
    // A wing's tip may touch the floor far from any leg, so a limb that starts high is placed by where it starts.
    const startsAbove = a.line[0].y - other.hip.y > ABOVE.start * other.length;
    const wheelbase = Math.min(apart(pair.hip), startsAbove ? apart(a.line[0]) : Infinity);
    const isAbove = Math.abs(pair.hip.y - other.hip.y) > ABOVE.hip * other.length;
    if (other.sprawled && !isAbove)
      return Math.abs(between(pair.foot, other.foot).dot(along)) > MIN_SPREAD * other.length;
    const isTwin =
      similarity(pair.length, other.length) > ALIKE.twins &&
      a.joints.length === other.limbs[0].joints.length &&
      hasFoot(pair.legs[0], a) === hasFoot(other.legs[0], other.limbs[0]) &&
      lift < LEVEL;
    return wheelbase > (isTwin ? MIN_WHEELBASE / 2 : MIN_WHEELBASE);
  });
}

/** Drops the unnamed pairs that the file's own walk holds still or keeps off the floor, such as arms and pincers. */
function stepping(body: BodyTree, plane: Plane, pairs: Pair[]): Pair[] {
  if (pairs.length < 2 || pairs.every(({ isNamed }) => isNamed)) return pairs;
  const [walk] = body.clips.clips('walk', 'run');
  if (!walk) return pairs;
  const all = footSwingsIn(body, walk, pairs.flatMap(feetOf), alongOf(plane));
  const strides = pairs.map((_, at) => all.slice(2 * at, 2 * at + 2));
  const swings = strides.map((own) => max(own.map(({ swing }) => swing)));
  // With the height of a tip over its own sole taken off.
  const soles = strides.map((own, at) =>
    min(own.map(({ lowest }, side) => lowest - tipOf(pairs[at].limbs[side]).end.y + pairs[at].limbs[side].low)),
  );
  const kept = pairs.filter(
    ({ isNamed, length }, at) =>
      isNamed || (swings[at] >= STEPPING.swing * max(swings) && soles[at] - min(soles) < STEPPING.lift * length),
  );
  return kept.length ? kept : pairs;
}

/** Of the `pairs`, which are the most leg-like first, those that are this body's legs. The surest comes first. */
export function choosePairs(body: BodyTree, plane: Plane, pairs: readonly Pair[]): Pair[] {
  const twins = pairs.filter((pair) => areTwins(pair, MAX_MISMATCH.first));
  const isPlain = (pair: Pair): boolean => pair === pairs[0] && (hasToes(pair) || pair.isNamed);
  const lowest = twins.find((pair) => pair.lift < FIRST_PAIR_LIFT || isPlain(pair));
  // Jointed limbs that are named as legs are legs, even where a cape, a tail or a hand hangs lower.
  const named = twins.find(({ isNamed, limbs }) => isNamed && limbs[0].joints.length > 1);
  const first = lowest?.isNamed ? lowest : (named ?? lowest);
  if (!first) return [];
  const chosen = [first];
  for (const pair of pairs) if (pair !== first && belongsWith(body, plane, pair, chosen)) chosen.push(pair);
  const isLifted = (pair: Pair): boolean =>
    areTwins(pair, MAX_MISMATCH.further) &&
    pair.limbs.every((limb) => isOwnLimb(limb, first.limbs)) &&
    Math.abs(between(pair.hip, first.hip).dot(alongOf(plane))) > MIN_WHEELBASE * first.length &&
    similarity(pair.length, first.length) > MIN_LIKENESS &&
    isLiftedPair(body, plane, pair, first);
  const lifted = chosen.length === 1 ? pairs.find(isLifted) : undefined;
  return lifted ? [first, lifted] : withFeetJoined(body, plane, stepping(body, plane, chosen));
}
