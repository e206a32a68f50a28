import type { HangingArm } from '../../body/arm-fit.ts';
import type { Body } from '../../body/body.ts';
import type { Hull } from '../../body/hulls.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import type { Posture } from '../../core/posture.ts';
import { clamp, lerp, radians, range, square } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { UP } from '../../math/vector.ts';
import type { Actor } from './actor.ts';
import { type Give, giveWay, type Sequence } from './give-way.ts';
import { lowOf } from './surface.ts';
import type { Touch, Touches } from './touches.ts';

/** The most that each joint turns to keep an arm out of the body or the floor. */
const GIVE = { shoulder: radians(50), elbow: radians(30), wrist: radians(50) };
/** Flesh gives, and a hull is only an ellipse, so an arm counts for this share of its thickness. */
const FIRM = 0.6;
/** In arm lengths: a shallower overlap is left. */
const SLIGHT = 0.01;
/** In arm lengths: so much more is left where hands would have to part for it. */
const BRUSHING = 0.05;
/** The points that are kept clear, as shares of the way from the elbow to the wrist. The last is in the hand. */
const PROBES = [0, 0.5, 1, 1.3];

const [POINT, OFFSET, NORMAL] = range(3, () => new Vector3());
const ROTATION = new Quaternion();

/** The axis about which an elbow bends, in the neutral pose. */
export const elbowAxisOf = ({ left }: Body, { upperArm }: HangingArm): Vector3 =>
  left.clone().negate().applyQuaternion(upperArm.clone().conjugate());

/** An arm of one piece has its far half for a forearm. */
function probeIn(posture: Posture, { arm, upperBone, lowerBone }: HangingArm, share: number): Vector3 {
  const joint = arm.elbow ?? arm.shoulder;
  if (arm.elbow === undefined) POINT.copy(upperBone).multiplyScalar((1 + share) / (1 + PROBES[PROBES.length - 1]));
  else POINT.copy(lowerBone).multiplyScalar(share);
  return POINT.applyQuaternion(posture.rotationOf(joint, ROTATION)).add(posture.positionOf(joint, OFFSET));
}

/**
 * How deep a ball is in a hull, if deeper than `least`, with the way out in `NORMAL`. The trunk is a stack of hulls, so
 * that way is across the hull, and never along it into the next.
 */
function depthAcross({ left, forward }: Body, posture: Posture, hull: Hull, radius: number, least: number): number {
  const { joint, bottom, top, rings } = hull;
  if (posture.positionOf(joint, OFFSET).distanceToSquared(POINT) > square(hull.radius + radius)) return least;
  OFFSET.subVectors(POINT, OFFSET).applyQuaternion(posture.rotationOf(joint, ROTATION).conjugate());
  const within = radius + Math.min(OFFSET.y - bottom, top - OFFSET.y);
  if (within <= least) return least;
  const at = clamp((rings.length * (OFFSET.y - bottom)) / (top - bottom || 1) - 0.5, 0, rings.length - 1);
  const below = Math.min(Math.floor(at), rings.length - 2);
  const [a, b, share] = [rings[below], rings[below + 1], at - below];
  const width = lerp(a.width, b.width, share) + radius;
  const depth = lerp(a.depth, b.depth, share) + radius;
  const x = (OFFSET.dot(left) - lerp(a.left, b.left, share)) / width;
  const z = (OFFSET.dot(forward) - lerp(a.ahead, b.ahead, share)) / depth;
  const inside = Math.min(within, (1 - Math.sqrt(x * x + z * z)) * Math.min(width, depth));
  if (!(inside > least)) return least;
  NORMAL.copy(left)
    .multiplyScalar(x / width)
    .addScaledVector(forward, z / depth);
  NORMAL.normalize().applyQuaternion(ROTATION.conjugate());
  return inside;
}

/** How deep one probe is in the body. It leaves the probe in `POINT`. */
function depthOf(body: PreparedBody, posture: Posture, arm: HangingArm, probe: number): number {
  probeIn(posture, arm, PROBES[probe]);
  let deepest = 0;
  for (const hull of body.hulls) deepest = depthAcross(body, posture, hull, FIRM * arm.radius, deepest);
  return deepest;
}

/** Writes how deep each probe of an arm is in its own body, in arm lengths, for the pose at `index`. */
export function noteOverlaps(body: PreparedBody, posture: Posture, arm: HangingArm, index: number, into: number[]) {
  for (let probe = 0; probe < PROBES.length; probe++)
    into[PROBES.length * index + probe] = depthOf(body, posture, arm, probe) / arm.length;
}

function givesOf(body: Body, fit: HangingArm): Give[] {
  const { shoulder, elbow, wrist } = fit.arm;
  return [
    { joint: shoulder, limit: GIVE.shoulder },
    ...(elbow === undefined ? [] : [{ joint: elbow, limit: GIVE.elbow, axis: elbowAxisOf(body, fit) }]),
    ...(elbow === undefined || wrist === undefined ? [] : [{ joint: wrist, limit: GIVE.wrist }]),
  ];
}

/**
 * Takes an arm out of a body or a head that is larger than the source's.
 *
 * @param allowed The source's own overlaps, as where its hands rest on its hips.
 */
export function clearBody(body: PreparedBody, frames: Sequence, arm: HangingArm, allowed: readonly number[]): void {
  const gives = givesOf(body, arm).slice(0, 2);
  giveWay(frames, gives, (posture, frame, push) => {
    for (let probe = 0; probe < PROBES.length; probe++) {
      const depth = depthOf(body, posture, arm, probe) - arm.length * (allowed[PROBES.length * frame + probe] ?? 0);
      if (depth > SLIGHT * arm.length) push(POINT, NORMAL, depth, probe ? gives.length : 1);
    }
  });
}

/** Parts hands that could meet only by going deep through a large head. */
export function clearHead(body: PreparedBody, frames: Sequence, arm: HangingArm, allowed: readonly number[]): void {
  const hulls = body.hulls.filter(({ joint }) => joint === body.rig.head);
  clearBody(
    { ...body, hulls },
    frames,
    arm,
    allowed.map((overlap) => overlap + BRUSHING),
  );
}

/** Turns a wrist so that a long hand, or what it holds, points less deeply into the floor. */
export function raiseTip({ body, surface }: Actor, frames: Sequence, i: number, { floors }: Touch, step: number): void {
  const { wrist } = body.arms[i].arm;
  if (wrist === undefined) return;
  giveWay(frames, [{ joint: wrist, limit: GIVE.wrist }], (posture, frame, push) => {
    const floor = Math.min(floors[step * frame], posture.positionOf(wrist, POINT).y - body.arms[i].radius);
    const depth = floor - lowOf(posture, surface.hands[i], floor, POINT);
    if (depth > SLIGHT * body.size) push(POINT, UP, depth);
  });
}

/** Takes an arm, and what it holds, out of the floor. `step` is the samples in a frame. */
export function clearFloor({ body, surface }: Actor, frames: Sequence, i: number, touches: Touches, step: number) {
  const gives = givesOf(body, body.arms[i]);
  const slight = (SLIGHT * body.size) / 2;
  const parts = [
    { part: surface.elbows[i], touch: touches.elbows[i], joints: Math.min(2, gives.length) },
    { part: surface.hands[i], touch: touches.hands[i], joints: gives.length },
  ];
  giveWay(frames, gives, (posture, frame, push) => {
    for (const { part, touch, joints } of parts) {
      const floor = touch.floors[step * frame];
      const depth = floor - lowOf(posture, part, floor, POINT);
      if (depth > slight) push(POINT, UP, depth, joints);
    }
  });
}
