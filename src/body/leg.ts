import type { Armature } from '../core/armature.ts';
import type { Posture } from '../core/posture.ts';
import type { Leg, Rig } from '../core/rig.ts';
import { placePoint, type SkinPoint } from '../core/skinning.ts';
import { max, mean, min, radians, square, sum } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { between, centroid, leftOf, UP } from '../math/vector.ts';
import { extentAlong } from './extent.ts';
import { Limb } from './limb.ts';
import { leftwardOf, linkAbove } from './links.ts';

/** A leg as the solvers need it. Positions are world positions in the neutral pose. */
export interface BodyLeg {
  leg: Leg;
  limb: Limb;
  /** Where the limb starts: `raise` above its first joint. */
  hip: Vector3;
  /**
   * 0, but for a leg that is too short for its foot. That moves as one piece under the body, as animators move such
   * feet, and is planned as if it hung by a straight leg of this length.
   */
  raise: number;
  /** The share of the leg's motion that its sole follows: 1, unless it is weighted to the body too. */
  hold: number;
  /** Where the limb ends: the ankle, or the tip of a leg that has no foot. */
  end: Vector3;
  /** Absent on a leg whose last bone meets the ground itself. */
  foot?: { ankle: number; toe?: number };
  /** A shoulder blade: a bone that hangs down to the hip and swings with the leg. */
  blade?: number;
  sole: SkinPoint[];
  /** Its hindmost and its foremost point. */
  soleEnds: SkinPoint[];
  /** For each point of the sole, how much of it the foot carries, 0 to 1. */
  grip: number[];
  /** The joints that carry the sole. */
  soleJoints: number[];
  /** Radians by which the foot is modelled turned to the left. */
  heading: number;
  /** How far the sole reaches from `end`, along the foot's own axes. */
  extent: { back: number; front: number; left: number; right: number };
  /** From `end` forwards to where the foot pivots as the heel lifts. */
  lever: number;
  /** Of `end` above the sole. */
  endHeight: number;
  /** From the hip along the bones to the sole. */
  length: number;
  /** 1 on the left, -1 on the right, 0 on the centre line. */
  leftward: number;
  /** `upright` legs vault like a person's, `bent` ones stand under the body, and `sprawled` ones reach out from it. */
  build: 'upright' | 'bent' | 'sprawled';
}

interface Ending extends Pick<BodyLeg, 'foot' | 'end' | 'grip'> {
  /** The joint at the top of each bone. */
  joints: readonly number[];
  /** The height of the sole's lowest point. */
  bottom: number;
  isSprawled: boolean;
}

/** A leg whose foot is farther than this from straight below the hip is sprawled. */
const SPRAWL = radians(38);
/** A biped's knee that is bent more than this was meant to be. */
const UPRIGHT_FLEX = radians(55);
/** Points within this share of the leg's length of the lowest make up the tip. */
const TIP_BAND = 0.02;
/** Heels do not rise about the very ball of the foot: the toes take this share of their length into the roll. */
const TOE_SHARE = 0.35;

/** An ankle farther than this from the tip, as a share of the leg's length, is the top of a bone. */
const LONG_BONE = 0.16;
/** A link that starts this far above the hip, in leg lengths, is a shoulder blade. */
const BLADE_HEIGHT = 0.12;
/** A sole whose long axis is farther than this from forward is a wide one, not a turned one. */
const MAX_HEADING = radians(50);

/** A leg is a stump if its bones are shorter than this share of its foot's length or height. */
const STUMP = 0.6;
/** The leg that a stump is planned with is this share of its foot's length, and at least as long as it is high. */
const RAISE = 0.9;
/** A sole with less weight than this on its leg follows it only in part. */
const FIRM = 0.7;

/** Which way a long foot points, from its heel to its toes; 0 for a round one. */
function headingOf(points: readonly Vector3[], forward: Vector3): number {
  const left = leftOf(forward);
  const middle = centroid(points);
  let [along, across, mixed] = [0, 0, 0];
  for (const point of points) {
    const offset = between(middle, point);
    along += square(offset.dot(forward));
    across += square(offset.dot(left));
    mixed += offset.dot(forward) * offset.dot(left);
  }
  const isLong = Math.sqrt(square(along - across) + square(2 * mixed)) > 0.5 * (along + across);
  const heading = Math.atan2(2 * mixed, along - across) / 2;
  return isLong && Math.abs(heading) < MAX_HEADING ? heading : 0;
}

/** A sprawled leg is an arch. From where it bends back out again it is a foot, which keeps its shape. */
function withoutTarsus(joints: readonly number[], points: readonly Vector3[]): readonly number[] {
  const bendAt = (i: number): Vector3 => between(points[i - 1], points[i]).cross(between(points[i], points[i + 1]));
  const across = UP.clone().cross(between(points[0], points[joints.length]));
  const knee = joints.findIndex((_, i) => i > 0 && bendAt(i).dot(across) > 0);
  const tarsus = joints.findIndex((_, i) => i > knee && knee > 0 && bendAt(i).dot(across) < 0);
  return tarsus < 0 ? joints : joints.slice(0, tarsus);
}

/** For each point, how much of it some joints carry, 0 to 1. */
const weightsOn = (joints: ReadonlySet<number>, points: readonly SkinPoint[]): number[] =>
  points.map((point) => point.reduce((total, { joint, weight }) => (joints.has(joint) ? total + weight : total), 0));

/** How a leg ends, from the points of its sole in the neutral pose. */
function footOf(leg: Leg, sole: SkinPoint[], points: Vector3[], rig: Rig, armature: Armature): Ending {
  const { hinges, ankle, toe } = leg;
  const hip = armature.origins[hinges[0]];
  const reach = hip.distanceTo(centroid(points));
  const bottom = extentAlong(points, UP).low;
  const isTip = points.map(({ y }) => y <= bottom + TIP_BAND * reach);
  const tip = centroid(points.filter((_, i) => isTip[i])).setY(bottom);
  // A long foot reaches out too, but from right under the hip.
  const isUnderHip = ankle !== undefined && between(armature.origins[ankle], hip).angleTo(UP) < SPRAWL / 4;
  const isSprawled = rig.legs.length > 2 && between(tip, hip).angleTo(UP) > SPRAWL && !isUnderHip;
  const footless = { joints: hinges, end: tip, bottom, isSprawled, grip: sole.map(() => 1) };
  if (ankle === undefined) return footless;

  const grip = weightsOn(armature.carriedBy(ankle), sole);
  const end = armature.origins[ankle];
  if (!isSprawled && grip.some((share, i) => isTip[i] && share > 0.5))
    return { ...footless, end, grip, foot: { ankle, toe } };
  // With no foot, an ankle well up the leg is one more hinge, and one at the tip only rides along.
  const isHinge = grip.some(Boolean) && end.distanceTo(tip) > LONG_BONE * reach;
  return isHinge ? { ...footless, joints: [...hinges, ankle] } : footless;
}

function limbOf({ joints, end, isSprawled }: Ending, leg: Leg, rig: Rig, { origins }: Armature): Limb {
  const pointsOf = (chain: readonly number[]): Vector3[] => [...chain.map((joint) => origins[joint]), end];
  if (isSprawled) {
    const arch = withoutTarsus(joints, pointsOf(joints));
    return new Limb(arch, pointsOf(arch), UP.clone());
  }
  // A foreleg's first bend is an elbow. An insect's is a knee, unless there is a third bone.
  const hasElbow = leg.pair === 0 && rig.legs.length > 2 && (rig.legs.length === 4 || joints.length > 2);
  const { kneeDirection, bends: [first = 0, ...rest] = [] } = leg;
  const asked =
    kneeDirection === undefined || joints.length < 2
      ? 0
      : Math.sign(between(origins[joints[1]], origins[kneeDirection]).dot(rig.forward));
  const jut = (way: number): Vector3 => rig.forward.clone().multiplyScalar(way);
  const shown = [asked ? 0 : first, ...rest].map((way) => (way ? jut(way) : undefined));
  return new Limb(joints, pointsOf(joints), jut(asked || first || (hasElbow ? -1 : 1)), shown);
}

/** For a leg that is too short for its foot, the length of the one that it is planned with. Otherwise 0. */
function raiseOf(
  { joints, foot, end, bottom, isSprawled }: Ending,
  points: Vector3[],
  rig: Rig,
  { origins }: Armature,
): number {
  if (isSprawled) return 0;
  const hip = origins[joints[0]];
  const height = hip.y - bottom;
  const flat = points.filter(({ y }) => y < bottom + height / 4);
  const lever = max(flat.map((point) => Math.abs(between(foot ? end : hip, point).dot(rig.forward))));
  const bones = sum(joints.map((joint, i) => origins[joint].distanceTo(origins[joints[i + 1]] ?? end)));
  // A beast with knees may well have long claws.
  const share = rig.legs.length > 2 && joints.length > 1 ? STUMP / 2 : STUMP;
  const isStump = foot ? bones < share * Math.max(lever, end.y - bottom) : height < lever;
  return isStump ? Math.max(RAISE * lever, height) : 0;
}

/** Where a leg's limb starts in a posture. */
export function hipIn(posture: Posture, { limb, raise }: BodyLeg, target = new Vector3()): Vector3 {
  posture.positionOf(limb.joints[0], target).y += raise;
  return target;
}

export function measureLeg(leg: Leg, sole: SkinPoint[], rig: Rig, armature: Armature): BodyLeg {
  const { origins, world } = armature;
  const [top] = leg.hinges;
  const points = sole.map((point) => placePoint(point, world));
  const ending = footOf(leg, sole, points, rig, armature);
  const raise = raiseOf(ending, points, rig, armature);
  const hip = origins[top].clone().addScaledVector(UP, raise);
  const { bottom } = ending;
  const onLeg = weightsOn(armature.carriedBy(top), sole);
  const { foot, end, grip }: Pick<Ending, 'foot' | 'end' | 'grip'> = raise
    ? { foot: { ankle: top }, end: origins[top], grip: onLeg }
    : ending;
  const limb = raise ? new Limb([top], [hip, end], rig.forward) : limbOf(ending, leg, rig, armature);
  const hold = mean(onLeg.filter((_, i) => points[i].y <= bottom + TIP_BAND * (hip.y - bottom)));
  const length = limb.length + end.y - bottom;

  const heading = foot && rig.legs.length === 2 ? headingOf(points, rig.forward) : 0;
  const ahead = rig.forward.clone().applyAxisAngle(UP, heading);
  const left = leftOf(ahead);
  const reach = (way: Vector3): number => extentAlong(points, way).high - end.dot(way);
  const [back, right] = [ahead, left].map((way) => reach(way.clone().negate()));
  const extent = { front: reach(ahead), back, left: reach(left), right };
  const forwards = points.map((point) => point.dot(rig.forward));
  const ball = foot?.toe === undefined ? extent.front : between(end, origins[foot.toe]).dot(ahead);

  const hasHumanKnee = limb.joints.length <= 2 && limb.baseFlex < UPRIGHT_FLEX && limb.normal.dot(left) > 0;
  const build = ending.isSprawled ? 'sprawled' : rig.legs.length <= 2 && hasHumanKnee ? 'upright' : 'bent';
  const link = build === 'bent' ? linkAbove(leg.hinges[0], rig, armature) : undefined;
  return {
    leg,
    limb,
    hip,
    raise,
    hold: hold < FIRM ? hold : 1,
    end,
    foot,
    blade: link !== undefined && origins[link].y - hip.y > BLADE_HEIGHT * length ? link : undefined,
    sole,
    soleEnds: [min, max].map((pick) => sole[forwards.indexOf(pick(forwards))]),
    grip,
    soleJoints: [...new Set(sole.flat().map(({ joint }) => joint))],
    heading,
    extent,
    lever: ball + TOE_SHARE * (extent.front - ball),
    endHeight: end.y - bottom,
    length,
    leftward: leftwardOf(leg.side),
    build,
  };
}
