import type { Arm } from '../core/rig.ts';
import { max, median } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import type { Hang } from './arm-hang.ts';
import type { Body } from './body.ts';
import { distanceToLine, widthAlong } from './extent.ts';
import type { Outline } from './outline.ts';

/** A ball that moves with a joint. Its centre is a world position in the neutral pose. */
interface Ball {
  joint: number;
  centre: Vector3;
  radius: number;
}

/** The room that an arm takes up. */
export interface ArmShape {
  /** From the shoulder to the fingertips. */
  length: number;
  /** Of the arm itself, with the gap that it keeps. */
  radius: number;
  /** Collision spheres for the forearm, the hand and what it holds. */
  balls: Ball[];
  /** What it holds: something `long`, as a sword is, or `broad`, as a shield is. */
  load?: 'long' | 'broad';
}

/** A hand adds this share to an arm's length. */
const HAND_SHARE = 0.3;
/**
 * In arm lengths: the most that its radius is believed to be, the gap that it keeps, and how far from the forearm's
 * line no hand reaches.
 */
const THICKEST = 0.2;
const GAP = 0.03;
const HAND_REACH = 0.45;
/** A broad load lies along the forearm for this share of the arm's length, and of its own reach from the forearm. */
const BROAD = 0.6;
/** A median needs fewer vertices than an extreme does. */
const GIRTH_VERTICES = 250;
const HAND_VERTICES = 400;
/** How many points outline a bare hand, and one with a load. */
const [BARE_POINTS, LADEN_POINTS] = [5, 16];

/** Lowers each point's squared gap to that from `latest`, and gives the index of the widest. */
function farthestFrom(latest: Vector3, points: readonly Vector3[], gaps: Float64Array): number {
  let farthest = 0;
  for (let at = 0; at < points.length; at++) {
    gaps[at] = Math.min(gaps[at], points[at].distanceToSquared(latest));
    if (gaps[at] > gaps[farthest]) farthest = at;
  }
  return farthest;
}

/** `count` of the points, each as far as can be from `start` and from those before it. */
function outermost(points: readonly Vector3[], start: Vector3, count: number): Vector3[] {
  const gaps = new Float64Array(points.length).fill(Infinity);
  const chosen: Vector3[] = [];
  while (chosen.length < Math.min(count, points.length))
    chosen.push(points[farthestFrom(chosen.at(-1) ?? start, points, gaps)]);
  return chosen;
}

export function armShapeOf(arm: Arm, { upperBone, lowerBone }: Hang, { armature }: Body, outline: Outline): ArmShape {
  const { shoulder, elbow = shoulder, wrist = elbow } = arm;
  const top = armature.origins[shoulder];
  const length = (upperBone.length() + lowerBone.length()) * (arm.wrist === undefined ? 1 : 1 + HAND_SHARE);
  // An arm of one piece has its far half for a forearm.
  const forearm = arm.elbow === undefined ? upperBone.clone().multiplyScalar(0.5) : lowerBone;
  const middle = top.clone().add(arm.elbow === undefined ? forearm : upperBone);
  const [upperAxis, foreAxis] = [upperBone, forearm].map((bone) =>
    (bone.lengthSq() ? bone : upperBone.clone().add(forearm)).clone().normalize(),
  );
  const girths = outline
    .below(shoulder, GIRTH_VERTICES)
    .map((point) => Math.min(distanceToLine(point, top, upperAxis), distanceToLine(point, middle, foreAxis)))
    .filter((girth) => girth < HAND_REACH * length);
  const radius = Math.min(girths.length ? median(girths) : 0, THICKEST * length) + GAP * length;

  const onWrist = outline.below(wrist, HAND_VERTICES);
  const hand = wrist === shoulder ? onWrist.filter((point) => point.distanceTo(top) > length / 2) : onWrist;
  const beyond = hand.filter((point) => distanceToLine(point, middle, foreAxis) > HAND_REACH * length);
  const reach = max(beyond.map((point) => distanceToLine(point, middle, foreAxis)));
  const isBroad = widthAlong(beyond, foreAxis) > BROAD * Math.max(length, reach);
  // An arm with no elbow is taken to hold nothing, since its large hand would pass for a load.
  const load = arm.elbow === undefined || !beyond.length ? undefined : isBroad ? 'broad' : 'long';
  const grip = middle.clone().add(forearm);
  const points = outermost(hand, grip, load ? LADEN_POINTS : BARE_POINTS);
  // A blade may have no vertex between its hilt and its tip.
  const halfways = points
    .filter((point) => point.distanceTo(grip) > length)
    .map((point) => point.clone().lerp(grip, 0.45));
  const balls = [
    ...[0.5, 1].map((share) => ({ joint: elbow, centre: middle.clone().addScaledVector(forearm, share), radius })),
    ...[...points, ...halfways].map((centre) => ({ joint: wrist, centre, radius: GAP * length })),
  ];
  return { length, radius, balls, load };
}
