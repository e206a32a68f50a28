// Why a pair of limbs that reaches the floor is no pair of legs. Each reason follows the limbs' names in a refusal.

import { extentAlong } from '../../body/extent.ts';
import { max, radians, sum } from '../../math/scalar.ts';
import { between, UP } from '../../math/vector.ts';
import { lineOfLeg } from '../anatomy.ts';
import { type BodyJoint, type BodyTree, forkOf, heightOf, hinted, longestLine, pathTo } from '../body-tree.ts';
import { across, alongOf, bendAt, lateral, type Plane } from '../geometry.ts';
import { branchOf, isVane } from '../legless/twins.ts';
import type { Hint } from '../names.ts';
import { similarity } from '../score.ts';
import { type LimbLine, limbOf, tipOf } from './limbs.ts';
import { FIRST_PAIR_LIFT, hasFoot, type Pair } from './weigh-pairs.ts';

/** Two legs alone stand under the body if their feet are no further out than this share of their height. */
const MAX_STRADDLE = 0.7;
/** Straight, footless limbs are flippers under a body this many times as long as they are, and as it is high. */
const FISH = { overLimb: 3, overHeight: 2 };
/** A sprawled limb that bends less is a fin. */
const MIN_KNEE = radians(25);
/** Two sprawled legs hold a body up if they bend this much, and their shins lean less than this from the upright. */
const ARCH = { bend: radians(45), lean: radians(35) };
/** A mesh turns about its middle if its joint is within this share of its size of there. */
const CENTRED = 0.15;
/** A track link points within this of the body's length. */
const ALONG_BODY = radians(20);
/** A wheel or a track link is less than this many times as high as it is long. */
const SQUAT = 1.25;

/** A sitting figure has joints this many leg lengths up, and its legs are this share of its height at least. */
const SEATED = { top: 0.6, leg: 0.15 };
/** A belt has this many links at least, within this share of their distance from the middle, and this share is down. */
const BELT = { links: 8, width: 0.15, down: 2 / 3 };
/** Fingers are this alike in length, and point within this of one way. A thumb is within this of them. */
const DIGITS = { alike: 0.6, spread: radians(40), thumb: radians(100) };

/** The ray of a fin owns fewer vertices than a box has, and is shorter than this share of the body's size. */
const RAY = { vertices: 6, size: 0.12 };

/** Whether a pair's names have one of `hints`, and none of them names a part of a leg. */
export function isCalled({ limbs, isNamed }: Pair, ...hints: Hint[]): boolean {
  return !isNamed && limbs.some(({ joints }) => hints.some((hint) => hinted(joints, hint)));
}

/** Whether a limb is one squat part that turns about its own middle. */
function isWheel({ joints }: LimbLine, plane: Plane): boolean {
  const [part, another] = joints.filter(({ vertexSamples }) => vertexSamples.length);
  if (!part || another) return false;
  const [high, long] = [UP, alongOf(plane)].map((axis) => {
    const { low, high } = extentAlong(part.vertexSamples, axis);
    return { size: high - low, offset: Math.abs((high + low) / 2 - part.at.dot(axis)) };
  });
  return Math.max(high.offset, long.offset) < CENTRED * Math.max(high.size, long.size) && high.size < SQUAT * long.size;
}

/** Whether a limb is one part that points ahead or behind, and neither down nor out. */
function isTrackLink({ joints }: LimbLine, plane: Plane): boolean {
  const [part, another] = joints.filter(({ solid }) => solid);
  const reach = between(part.at, part.end);
  return !another && Math.abs(reach.dot(alongOf(plane))) > Math.cos(ALONG_BODY) * reach.length();
}

/** Whether two limbs lie along the floor from under a body that is upright, and has a head or arms above them. */
function isSitting(body: BodyTree, plane: Plane, { limbs, hip, foot, low, length, lift }: Pair): boolean {
  const along = alongOf(plane);
  const own = limbs.flatMap(({ joints }) => joints);
  const others = body.joints.filter((joint) => joint.solid && !own.includes(joint));
  const isAbove = ({ at }: BodyJoint): boolean =>
    at.y - low > SEATED.top * length && Math.abs(between(hip, at).dot(along)) < (at.y - low) / 2;
  const isAside = (joint: BodyJoint): boolean =>
    !joint.branches.length &&
    joint.at.y < hip.y + length / 4 &&
    Math.abs(lateral(plane, joint.at)) > Math.abs(lateral(plane, hip)) / 2;
  return (
    lift < FIRST_PAIR_LIFT &&
    Math.abs(between(hip, foot).dot(along)) > across(hip, foot).length() * Math.SQRT1_2 &&
    length > SEATED.leg * heightOf(body) &&
    others.filter(isAbove).length > 1 &&
    !others.some(isAside)
  );
}

/** What a pair is by its own names and shape, if it is something other than legs. */
export function otherUse(body: BodyTree, pair: Pair, plane: Plane): string | undefined {
  if (pair.isNamed) return undefined;
  if (isCalled(pair, 'wheel')) return 'are named as wheels or tracks';
  if (isCalled(pair, 'trimming')) return 'are named as fins, hair, clothes or the like';
  if (pair.limbs.every(({ joints }) => joints[0].hints.has('finger'))) return 'are named as fingers';
  if (pair.limbs.every((limb) => isWheel(limb, plane))) return 'turn about their own middles, as wheels do';
  if (pair.limbs.every((limb) => isTrackLink(limb, plane)) && !isSitting(body, plane, pair))
    return 'lie along the floor, as track links do';
  return undefined;
}

function sharpestBend({ legs }: Pair): number {
  const line = lineOfLeg(legs[0]);
  return max(line.slice(2).map((point, index) => bendAt(line[index], line[index + 1], point)));
}

function isUnderBody({ hip, foot, low }: Pair, plane: Plane): boolean {
  const out = Math.abs(lateral(plane, foot)) - Math.abs(lateral(plane, hip));
  return out < MAX_STRADDLE * (hip.y - low) && hip.y - low > across(hip, foot).length() / 2;
}

/** Whether two legs go out and then down, as a walking machine's do. */
function isArch(pair: Pair): boolean {
  const [knee, foot] = lineOfLeg(pair.legs[0]).slice(-2);
  return sharpestBend(pair) > ARCH.bend && between(foot, knee).angleTo(UP) < ARCH.lean && pair.hip.y > pair.foot.y;
}

/** Whether the file's clips move a thing that has no part named as a creature's, but never these one-piece limbs. */
function arePosts({ clips, joints }: BodyTree, pairs: readonly Pair[]): boolean {
  if ((['head', 'face', 'arm', 'tail'] as const).some((hint) => hinted(joints, hint))) return false;
  if (pairs.some(({ legs }) => legs[0].hinges.length > 1 || legs[0].ankle)) return false;
  const turned = clips.turned('walk', 'run', 'unknown');
  return turned.size > 0 && pairs.every(({ limbs }) => !limbs[0].joints.some(({ index }) => turned.has(index)));
}

/** Whether one-piece limbs are the lowest few of a long row of such parts. A centipede stands on its whole row. */
function areLinks({ joints }: BodyTree, plane: Plane, pairs: readonly Pair[]): boolean {
  if (pairs.some(({ limbs }) => limbs[0].joints.filter(({ solid }) => solid).length > 1)) return false;
  const out = lateral(plane, pairs[0].hip);
  const row = joints.filter(
    ({ solid, branches, at }) => solid && !branches.length && Math.abs(lateral(plane, at) / out - 1) < BELT.width,
  );
  return row.length >= BELT.links && pairs.length < BELT.down * row.length;
}

/** Whether two limbs are among four or more that all point one way from a joint, with no trunk the other way. */
function areFingers({ limbs: [a, b] }: Pair): boolean {
  const hub = forkOf(tipOf(a), tipOf(b));
  if (!hub) return false;
  const way = between(a.line[0], tipOf(a).end);
  const others = hub.branches.map((top) => limbOf(longestLine(top)));
  const turn = (limb: LimbLine): number => between(limb.line[0], tipOf(limb).end).angleTo(way);
  const alike = others.filter((limb) => similarity(limb.length, a.length) > DIGITS.alike && turn(limb) < DIGITS.spread);
  const isOnlyPart = pathTo(hub).every((joint) => joint === hub || joint.branches.length === 1);
  return isOnlyPart && alike.length > 2 && others.length > 3 && others.every((limb) => turn(limb) < DIGITS.thumb);
}

/** Why the chosen pairs could not hold the body up, if they could not. */
export function cannotStand(body: BodyTree, plane: Plane, pairs: readonly Pair[]): string | undefined {
  const [first] = pairs;
  const isNamed = pairs.some((pair) => pair.isNamed);
  if (!isNamed) {
    if (body.joints.some(({ hints, solid, low }) => solid && hints.has('wheel') && low <= first.low))
      return 'belong to something that stands on wheels or tracks';
    if (areLinks(body, plane, pairs)) return 'are two of a long row of parts, as track links are';
    const vertices = sum(first.limbs[0].joints.map((joint) => joint.vertices));
    if (pairs.length === 1 && vertices < RAY.vertices && first.length < RAY.size * body.size)
      return 'are tiny and have no flesh, as the rays of a fin';
    if (arePosts(body, pairs)) return "have no knees, and stay still in the file's own clips";
    // On a model with no legs, such as a bust or a pair of first-person hands, the arms are the lowest limbs.
    if (pairs.length === 1 && isCalled(first, 'arm', 'wing')) return 'are named as arms or wings';
    if (pairs.length === 1 && first.legs[0].hinges[0].hints.has('claw')) return 'are named as claws';
    if (pairs.length === 1 && areFingers(first)) return 'lie among others like them, as fingers do';
  }
  // An insect's legs are often modelled straight and flat, but no fish has six fins that reach the floor.
  if (pairs.length > 2) return undefined;
  const stands = pairs.some((pair) => isUnderBody(pair, plane));
  if (!stands && !isNamed && body.clips.has('swim') && !body.clips.has('walk', 'run'))
    return 'stick out to the sides of something that only swims';
  const isFlat = ({ limbs }: Pair): boolean => limbs.every(({ joints }) => isVane(branchOf(joints[0])));
  if (pairs.length > 1 && !stands && !isNamed && !body.clips.has('walk', 'run') && pairs.every(isFlat))
    return 'are flat and stick out to the sides, as flippers do';
  const bends = pairs.some((pair) => sharpestBend(pair) > MIN_KNEE);
  const fins = 'stick out straight, as fins do';
  if (pairs.length > 1) return stands || bends ? undefined : fins;
  if (isNamed && (bends || first.legs[0].ankle || hinted(first.limbs[0].joints, 'foot'))) return undefined;
  if (!stands) return isArch(first) || isSitting(body, plane, first) ? undefined : 'do not stand under the body';
  const isFish = body.size > Math.max(FISH.overLimb * first.length, FISH.overHeight * heightOf(body));
  return isFish && !bends && !isNamed && !hasFoot(first.legs[0], first.limbs[0]) ? fins : undefined;
}
