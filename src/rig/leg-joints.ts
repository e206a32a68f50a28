import { greatest, radians } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import type { FoundLeg } from './anatomy.ts';
import { type BodyJoint, type BodyTree, COINCIDENT, isUnder, positions } from './body.ts';
import { across, bendAt, best, lateral, lengthAlong, likeness, type Plane } from './geometry.ts';
import type { Limb } from './limbs.ts';

// Heights are shares of the leg's height, and lengths shares of its length.
/** Any joint below this is an ankle. */
const ANKLE_HEIGHT = 0.22;
/** Up to here it is an ankle too, as on short cartoon legs, unless it is a hock. */
const BOOT_HEIGHT = 0.45;
/** The bone under a hock is steeper than this, where a foot lies flatter. */
const HOCK_SLOPE = radians(52);
const HOCK_BEND = radians(30);
/** And it is at least this long against the shin. */
const HOCK_LENGTH = 0.55;
/** A bone steeper than this, with a foot below it, is part of the leg however straight it goes on. */
const CANNON_SLOPE = radians(75);
/** The most of a sprawled leg that is foot. */
const SPRAWLED_FOOT = 0.2;
/** A shorter bone is a link to the body or a double knee, not a long bone. */
const LONG_BONE = 0.1;
/** A joint that bends less is the middle of a split bone. Four legs stand straighter than two. */
const STRAIGHT = { biped: radians(16), other: radians(1.5) };
/** A split bone runs on within this angle, and is long or is cut into halves this alike. */
const SPLIT = radians(3);
const EQUAL_HALVES = 0.98;
const MOST_UPRIGHT_HINGES = 3;
/** A joint this near the middle of the body is on the spine. */
const SPINE_WIDTH = 0.06;
/** A foot further out from its hip than this share of the hip's height is sprawled. */
const SPRAWL = 0.75;
/** Legs with as many joints, and this alike in length, are built alike. */
const TWINS = 0.8;

/** One joint for each place along a limb: the first that is solid, since turning it turns the rest. */
export function distinctJoints(body: BodyTree, joints: readonly BodyJoint[]): BodyJoint[] {
  const kept: BodyJoint[] = [];
  for (const joint of joints) {
    const last = kept.at(-1);
    if (!last || last.at.distanceTo(joint.at) > COINCIDENT * body.size) kept.push(joint);
    else if (!last.solid || !body.hasMesh) kept[kept.length - 1] = joint;
  }
  return kept;
}

/** The weightless joint at the end of a limb's last bone: its own child, or an IK target. */
function endMarker(body: BodyTree, last: BodyJoint): BodyJoint | undefined {
  const length = last.at.distanceTo(last.end);
  const within = (joints: BodyJoint[], share: number): BodyJoint | undefined => {
    const gap = ({ at }: BodyJoint): number => at.distanceTo(last.end);
    const near = joints.filter((joint) => gap(joint) < share * length && joint.isBone);
    return best(near, (joint) =>
      joint.solid || joint.branches.length || isUnder(last, joint) ? -Infinity : -gap(joint),
    );
  };
  return within(last.children, 0.5) ?? within(body.joints, 0.25);
}

/** Whether a leg stands out to the side, as an insect's does. */
export const isSprawled = (hip: Vector3, foot: Vector3, low: number): boolean =>
  across(hip, foot).length() > SPRAWL * (hip.y - low);

/** Radians by which a bone points below the level. */
const slope = (from: Vector3, to: Vector3): number => Math.atan2(from.y - to.y, across(from, to).length());

/** Drops the bones that lead from the spine out to the hip. */
function withoutLinks(joints: BodyJoint[], { length, low, line }: Limb, plane: Plane): BodyJoint[] {
  const out = ({ at }: BodyJoint): number => Math.abs(lateral(plane, at));
  let first = 0;
  for (; first < joints.length - 2; first++) {
    const [joint, next] = [joints[first], joints[first + 1]];
    const span = joint.at.distanceTo(next.at);
    const fromSpine = out(joint) < Math.min(0.6 * out(next), SPINE_WIDTH * length) && span < length / 3;
    const drop = joint.at.y - next.at.y;
    const foot =
      joints.slice(first + 1).find(({ at }) => at.y - low < ANKLE_HEIGHT * (joint.at.y - low))?.at ??
      line[line.length - 1];
    const stands = !isSprawled(joint.at, foot, low);
    const level = stands && drop < span / 2 && span < length / 5;
    if (!fromSpine && !level && !(joint.at.y < low + (next.at.y - low) / 2 && !joint.solid)) break;
  }
  return joints.slice(first);
}

const farthestFlesh = ({ at, flesh }: BodyJoint): Vector3 => best(flesh, (point) => point.distanceTo(at)) ?? at;

/** The place in `joints` of the ankle, or -1. */
function findAnkle(joints: BodyJoint[], { low, line }: Limb): number {
  const end = line[line.length - 1];
  const points = positions(joints);
  const length = lengthAlong([...points, end]);
  const peak = greatest(points.map(({ y }) => y)) - low;
  const height = (index: number): number => (points[index].y - low) / peak;
  const rest = (index: number): number => lengthAlong([...points.slice(index), end]) / length;
  const firstUnder = (limit: number): Vector3 => points.find((_, index) => index && height(index) < limit) ?? end;
  // A big boot reaches as far out as a sprawled leg, but from right under the hip.
  const isBooted = slope(points[0], firstUnder(BOOT_HEIGHT)) > HOCK_SLOPE;
  if (isSprawled(points[0], firstUnder(ANKLE_HEIGHT), low) && !isBooted) {
    const isFlat = peak < length / 5;
    const isFoot = (index: number): boolean =>
      isFlat ? rest(index) < SPRAWLED_FOOT : height(index) < ANKLE_HEIGHT && rest(index) < 1.5 * SPRAWLED_FOOT;
    return points.findIndex((_, index) => index > 0 && isFoot(index));
  }
  return joints.findIndex((joint, index) => {
    if (!index || height(index) > BOOT_HEIGHT) return false;
    const [above, next] = [points[index - 1], points[index + 1] ?? farthestFlesh(joint)];
    const [bend, span] = [bendAt(above, joint.at, next), joint.at.distanceTo(next)];
    const leadsOn = joints[index + 1]?.solid;
    // The lower half of a split bone is low too.
    const isHalf = span > LONG_BONE * length || likeness(span, joint.at.distanceTo(above)) > EQUAL_HALVES;
    if (leadsOn && bend < SPLIT && isHalf) return false;
    if (height(index) < ANKLE_HEIGHT) return true;
    if (slope(joint.at, next) < HOCK_SLOPE)
      return index > 1 || rest(index) < 0.5 || slope(joint.at, next) < HOCK_SLOPE / 2;
    const isLong = span > HOCK_LENGTH * joint.at.distanceTo(above);
    const isHock = isLong && slope(above, joint.at) < CANNON_SLOPE && bend > HOCK_BEND;
    const isCannon = leadsOn && slope(joint.at, next) > CANNON_SLOPE && height(index + 1) > ANKLE_HEIGHT / 6;
    return index > 1 && !isHock && !isCannon;
  });
}

/** Of the joints from hip to ankle, those at which the leg really bends. */
function findHinges(joints: BodyJoint[], end: Vector3, isBiped: boolean, sprawled: boolean): BodyJoint[] {
  const hinges = [...joints];
  const length = lengthAlong([...positions(joints), end]);
  const after = (index: number): Vector3 => hinges[index + 1]?.at ?? end;
  const bend = (index: number): number => bendAt(hinges[index - 1].at, hinges[index].at, after(index));
  const span = (index: number): number => hinges[index].at.distanceTo(after(index)) / length;
  const inner = (): number[] => [...hinges.keys()].slice(1);

  while (hinges.length > 2 && span(0) < LONG_BONE && bend(1) > HOCK_BEND) hinges.shift();
  const hip = hinges[0];
  const offMiddle = ({ at }: BodyJoint): number => Math.abs(at.distanceTo(hip.at) - at.distanceTo(end)) / length;
  const knee = best(hinges.slice(1), (joint) => (joint.hints.has('knee') ? 0.02 : 0) - offMiddle(joint));
  if (isBiped && knee && inner().every((index) => bend(index) < HOCK_BEND)) return [hip, knee];
  const straight = isBiped ? STRAIGHT.biped : STRAIGHT.other;
  while (hinges.length > 2) {
    const isIdle = (index: number): boolean => bend(index) < straight || span(index - 1) < LONG_BONE / 2;
    // The straightest goes first, but a leg that is straight throughout keeps its middle joint.
    const idle = best(inner().filter(isIdle), (index) => -bend(index) - (hinges[index] === knee ? STRAIGHT.biped : 0));
    if (idle === undefined) break;
    hinges.splice(idle, 1);
  }
  return sprawled ? hinges : hinges.slice(-MOST_UPRIGHT_HINGES);
}

/** The ball of the foot: the first joint well on from the ankle that moves anything. */
function findToe(ankle: BodyJoint, beyond: BodyJoint[], end: Vector3): BodyJoint | undefined {
  const foot = ankle.at.distanceTo(end);
  const toes = beyond.filter(({ solid, at }) => solid && at.distanceTo(ankle.at) > foot / 8);
  return toes.find(({ at }) => at.distanceTo(ankle.at) > foot / 3) ?? toes.at(-1);
}

/** Names the joints along a limb that is taken to be a leg. */
function shapeLeg(body: BodyTree, limb: Limb, plane: Plane, isBiped: boolean): FoundLeg {
  const tip = limb.joints[limb.joints.length - 1];
  const marker = endMarker(body, tip);
  const joints = withoutLinks(distinctJoints(body, marker ? [...limb.joints, marker] : limb.joints), limb, plane);
  const place = findAnkle(joints, limb);
  const ankle = place < 0 ? undefined : joints[place];
  const upper = place < 0 ? joints.filter((joint) => joint !== marker) : joints.slice(0, place);
  const end = ankle?.at ?? tip.end;
  const hinges = findHinges(upper, end, isBiped, isSprawled(upper[0].at, end, limb.low));
  return { hinges, ankle, toe: ankle && findToe(ankle, joints.slice(place + 1), tip.end) };
}

/** Names the joints of two legs. Twins are named alike, after the one whose pose shows them better. */
export function shapePair(body: BodyTree, limbs: readonly Limb[], plane: Plane, isBiped: boolean): FoundLeg[] {
  const legs = limbs.map((limb) => shapeLeg(body, limb, plane, isBiped));
  const [a, b] = limbs;
  if (a.joints.length !== b.joints.length || likeness(a.length, b.length) < TWINS) return legs;
  const clarity = (side: number): number => {
    const { hinges, ankle, toe } = legs[side];
    const lift = (limbs[side].low - Math.min(a.low, b.low)) / a.length;
    return 2 * Number(!!ankle) + Number(!!toe) + 2 * Math.min(hinges.length, 2) + hinges.length / 10 - 5 * lift;
  };
  const model = clarity(0) >= clarity(1) ? 0 : 1;
  const twin = (joint?: BodyJoint): BodyJoint | undefined =>
    joint &&
    (limbs[1 - model].joints[limbs[model].joints.indexOf(joint)] ??
      endMarker(body, limbs[1 - model].joints[a.joints.length - 1]));
  const { hinges, ankle, toe } = legs[model];
  legs[1 - model] = { hinges: hinges.flatMap((hinge) => twin(hinge) ?? []), ankle: twin(ankle), toe: twin(toe) };
  return legs;
}
