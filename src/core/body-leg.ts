import { turnAbout, UP } from '../math/rotation.ts';
import { greatest, least, radians, square, sum } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { Limb } from './limb.ts';
import type { Armature } from './posture.ts';
import type { Leg, Rig } from './rig.ts';
import { placePoint, type SkinPoint } from './skinning.ts';

/** A leg as the solvers need it. Positions are world positions in the stance. */
export interface BodyLeg {
  leg: Leg;
  limb: Limb;
  hip: Vector3;
  /** Where the limb ends: the ankle, or the tip of a leg that has no foot. */
  end: Vector3;
  /** Absent on a leg whose last bone meets the ground itself. */
  foot?: { ankle: number; toe?: number };
  /** A shoulder blade: a bone that hangs down to the hip and swings with the leg. */
  blade?: number;
  sole: SkinPoint[];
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

/** A leg whose foot is farther than this from straight below the hip is sprawled. */
const SPRAWL = radians(38);
/** A biped's knee that is bent more than this was meant to be. */
const UPRIGHT_FLEX = radians(55);
/** Points within this share of the leg's length of the lowest make up the tip. */
const TIP_BAND = 0.02;
/** Heels do not rise about the very ball of the foot: the toes take this share of their length into the roll. */
const TOE_SHARE = 0.35;

function centroid(points: readonly Vector3[]): Vector3 {
  return points.reduce((total, point) => total.add(point), new Vector3()).divideScalar(points.length);
}

/** Which way a long foot points, from its heel to its toes; 0 for a round one. */
function headingOf(points: readonly Vector3[], forward: Vector3): number {
  const left = UP.clone().cross(forward);
  const middle = centroid(points);
  const offsets = points.map((point) => point.clone().sub(middle));
  const moment = (a: Vector3, b: Vector3): number => sum(offsets.map((offset) => offset.dot(a) * offset.dot(b)));
  const [along, across, mixed] = [moment(forward, forward), moment(left, left), moment(forward, left)];
  const isLong = Math.sqrt(square(along - across) + square(2 * mixed)) > 0.5 * (along + across);
  const heading = Math.atan2(2 * mixed, along - across) / 2;
  return isLong && Math.abs(heading) < radians(50) ? heading : 0;
}

function bladeOf(leg: Leg, rig: Rig, armature: Armature, length: number): number | undefined {
  const link = armature.carriers[leg.hinges[0]];
  if (link < 0 || [rig.pelvis, ...rig.spine, ...rig.neck].includes(link)) return undefined;
  const carried = armature.carriedBy(link);
  const isOwn = rig.legs.every((other) => other === leg || !carried.has(other.hinges[0]));
  return isOwn && armature.origins[link].y - armature.origins[leg.hinges[0]].y > 0.12 * length ? link : undefined;
}

/** A sprawled leg is an arch. From where it bends back out again it is a foot, which keeps its shape. */
function withoutTarsus(joints: readonly number[], points: readonly Vector3[]): readonly number[] {
  const bendAt = (i: number): Vector3 =>
    points[i]
      .clone()
      .sub(points[i - 1])
      .cross(points[i + 1].clone().sub(points[i]));
  const across = UP.clone().cross(points[joints.length].clone().sub(points[0]));
  const knee = joints.findIndex((_, i) => i > 0 && bendAt(i).dot(across) > 0);
  const tarsus = joints.findIndex((_, i) => i > knee && knee > 0 && bendAt(i).dot(across) < 0);
  return tarsus < 0 ? joints : joints.slice(0, tarsus);
}

export function measureLeg(leg: Leg, sole: SkinPoint[], rig: Rig, armature: Armature): BodyLeg {
  const { origins, world } = armature;
  const hip = origins[leg.hinges[0]];
  const points = sole.map((point) => placePoint(point, world));
  const bottom = least(points.map(({ y }) => y));
  const band = TIP_BAND * hip.distanceTo(centroid(points));
  const isTip = points.map(({ y }) => y <= bottom + band);
  const tip = centroid(points.filter((_, i) => isTip[i])).setY(bottom);
  const isSprawled = rig.legs.length > 2 && hip.clone().sub(tip).angleTo(UP) > SPRAWL;

  const footJoints = leg.ankle === undefined ? new Set() : armature.carriedBy(leg.ankle);
  const carried = sole.map((point) => sum(point.map(({ joint, weight }) => (footJoints.has(joint) ? weight : 0))));
  const hasFoot = !isSprawled && carried.some((share, i) => isTip[i] && share > 0.5);
  const foot = hasFoot && leg.ankle !== undefined ? { ankle: leg.ankle, toe: leg.toe } : undefined;
  // With no foot, an ankle well up the leg is one more hinge, and one at the tip only rides along.
  const isHinge = (joint?: number): joint is number =>
    !foot && joint !== undefined && carried.some(Boolean) && origins[joint].distanceTo(tip) > 8 * band;
  const chain = isHinge(leg.ankle) ? [...leg.hinges, leg.ankle] : leg.hinges;
  const end = foot ? origins[foot.ankle] : tip;
  const joints = isSprawled ? withoutTarsus(chain, [...chain.map((joint) => origins[joint]), end]) : chain;

  const heading = foot && rig.legs.length === 2 ? headingOf(points, rig.forward) : 0;
  const ahead = rig.forward.clone().applyQuaternion(turnAbout(UP, heading));
  const left = UP.clone().cross(ahead);
  const kneeward = isSprawled ? UP.clone() : rig.forward.clone();
  // The first bend of a foreleg of three bones is an elbow.
  if (!isSprawled && joints.length > 2 && leg.pair === 0 && rig.legs.length > 2) kneeward.negate();
  const limb = new Limb(joints, [...joints.map((joint) => origins[joint]), end], kneeward);

  const reachAlong = (axis: Vector3): number => greatest(points.map((point) => point.clone().sub(end).dot(axis)));
  const extent = {
    front: reachAlong(ahead),
    back: reachAlong(ahead.clone().negate()),
    left: reachAlong(left),
    right: reachAlong(left.clone().negate()),
  };
  const ball = foot?.toe === undefined ? extent.front : origins[foot.toe].clone().sub(end).dot(ahead);
  const length = limb.length + end.y - bottom;
  const kneeIsForward = limb.normal.dot(left) > 0;
  const isUpright = rig.legs.length <= 2 && joints.length <= 2 && limb.baseFlex < UPRIGHT_FLEX && kneeIsForward;
  const build = isUpright ? 'upright' : isSprawled ? 'sprawled' : 'bent';
  return {
    leg,
    limb,
    hip,
    end,
    foot,
    blade: build === 'bent' ? bladeOf(leg, rig, armature, length) : undefined,
    sole,
    grip: foot ? carried : sole.map(() => 1),
    soleJoints: [...new Set(sole.flat().map(({ joint }) => joint))],
    heading,
    extent,
    lever: ball + TOE_SHARE * (extent.front - ball),
    endHeight: end.y - bottom,
    length,
    leftward: { left: 1, right: -1, centre: 0 }[leg.side],
    build,
  };
}
