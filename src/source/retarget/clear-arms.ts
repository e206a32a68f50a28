import type { HangingArm } from '../../body/arm-fit.ts';
import type { Body } from '../../body/body.ts';
import { depthIn, type Hull } from '../../body/hulls.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import type { Posture } from '../../core/posture.ts';
import { radians, range, square } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { UP } from '../../math/vector.ts';
import type { Actor } from './actor.ts';
import { type Give, GivingChain } from './give-way.ts';
import type { Sequence } from './sequence.ts';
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
export const PROBES = [0, 0.5, 1, 1.3];
const REACH = PROBES[PROBES.length - 1];

const [POINT, NORMAL, ELBOW, FOREARM, FROM, ALONG] = range(6, () => new Vector3());
const ROTATION = new Quaternion();
/** By probe: how deep it is in the body, and in which hull. */
const DEPTHS = new Float64Array(PROBES.length);
const DEEPEST = new Uint16Array(PROBES.length);

/** The axis about which an elbow bends, in the neutral pose. */
export const elbowAxisOf = ({ left }: Body, { upperArm }: HangingArm): Vector3 =>
  left.clone().negate().applyQuaternion(upperArm.clone().conjugate());

/** Sets `ELBOW` and `FOREARM`. An arm of one piece has its far half for a forearm. */
function readForearm(posture: Posture, { arm, upperBone, lowerBone }: HangingArm): void {
  const joint = arm.elbow ?? arm.shoulder;
  if (arm.elbow === undefined) FOREARM.copy(upperBone).divideScalar(1 + REACH);
  else FOREARM.copy(lowerBone);
  FOREARM.applyQuaternion(posture.rotationOf(joint, ROTATION));
  posture.positionOf(joint, ELBOW);
  if (arm.elbow === undefined) ELBOW.add(FOREARM);
}

/** Fills `DEPTHS` and `DEEPEST`. */
function probe(body: Body, hulls: readonly Hull[], posture: Posture, arm: HangingArm): void {
  readForearm(posture, arm);
  const radius = FIRM * arm.radius;
  const half = (REACH / 2) * FOREARM.length();
  for (let i = 0; i < PROBES.length; i++) DEPTHS[i] = 0;
  for (let at = 0; at < hulls.length; at++) {
    const hull = hulls[at];
    FROM.subVectors(ELBOW, posture.positionOf(hull.joint, FROM));
    POINT.copy(FROM).addScaledVector(FOREARM, REACH / 2);
    if (POINT.lengthSq() > square(hull.radius + radius + half)) continue;
    FROM.applyQuaternion(posture.rotationOf(hull.joint, ROTATION).conjugate());
    ALONG.copy(FOREARM).applyQuaternion(ROTATION);
    for (let i = 0; i < PROBES.length; i++) {
      if (POINT.copy(FROM).addScaledVector(ALONG, PROBES[i]).lengthSq() > square(hull.radius + radius)) continue;
      const depth = depthIn(body, hull, POINT, radius);
      if (!(depth > DEPTHS[i])) continue;
      DEPTHS[i] = depth;
      DEEPEST[i] = at;
    }
  }
}

/** Leaves a probe of the arm that was last probed in `POINT`, and its way out of a hull in `NORMAL`. */
function findWayOut(body: Body, hull: Hull, posture: Posture, arm: HangingArm, share: number): void {
  POINT.copy(ELBOW).addScaledVector(FOREARM, share);
  FROM.subVectors(POINT, posture.positionOf(hull.joint, FROM));
  FROM.applyQuaternion(posture.rotationOf(hull.joint, ROTATION).conjugate());
  depthIn(body, hull, FROM, FIRM * arm.radius, NORMAL);
  NORMAL.applyQuaternion(ROTATION.conjugate());
}

/** Writes how deep each probe of an arm is in its own body, in arm lengths, for the pose at `frame`. */
export function noteOverlaps(body: PreparedBody, posture: Posture, arm: HangingArm, frame: number, into: Float64Array) {
  probe(body, body.hulls, posture, arm);
  for (let i = 0; i < PROBES.length; i++) into[PROBES.length * frame + i] = DEPTHS[i] / arm.length;
}

function givesOf(body: Body, fit: HangingArm): Give[] {
  const { shoulder, elbow, wrist } = fit.arm;
  return [
    { joint: shoulder, limit: GIVE.shoulder },
    ...(elbow === undefined ? [] : [{ joint: elbow, limit: GIVE.elbow, axis: elbowAxisOf(body, fit) }]),
    ...(elbow === undefined || wrist === undefined ? [] : [{ joint: wrist, limit: GIVE.wrist }]),
  ];
}

function clearHulls(
  body: Body,
  hulls: readonly Hull[],
  frames: Sequence,
  arm: HangingArm,
  overlaps: Float64Array,
  more: number,
): void {
  const gives = givesOf(body, arm).slice(0, 2);
  const chain = new GivingChain(frames, gives);
  for (const frame of chain.rounds()) {
    for (let i = 0, isStale = true; i < PROBES.length; i++) {
      if (isStale) probe(body, hulls, chain.posture, arm);
      const depth = DEPTHS[i] - arm.length * (overlaps[PROBES.length * frame + i] + more);
      isStale = depth > SLIGHT * arm.length;
      if (!isStale) continue;
      findWayOut(body, hulls[DEEPEST[i]], chain.posture, arm, PROBES[i]);
      chain.push(POINT, NORMAL, depth, i ? gives.length : 1);
    }
  }
}

/**
 * Takes an arm out of a body or a head that is larger than the source's.
 *
 * @param overlaps The source's own, which are allowed, as where its hands rest on its hips.
 */
export function clearBody(body: PreparedBody, frames: Sequence, arm: HangingArm, overlaps: Float64Array): void {
  clearHulls(body, body.hulls, frames, arm, overlaps, 0);
}

/** Parts hands that could meet only by going deep through a large head. */
export function clearHead(body: PreparedBody, frames: Sequence, arm: HangingArm, overlaps: Float64Array): void {
  const hulls = body.hulls.filter(({ joint }) => joint === body.rig.head);
  clearHulls(body, hulls, frames, arm, overlaps, BRUSHING);
}

/** Turns a wrist so that a long hand, or what it holds, points less deeply into the floor. */
export function raiseTip({ body, surface }: Actor, frames: Sequence, i: number, { floors }: Touch, step: number): void {
  const { wrist } = body.arms[i].arm;
  if (wrist === undefined) return;
  const chain = new GivingChain(frames, [{ joint: wrist, limit: GIVE.wrist }]);
  for (const frame of chain.rounds()) {
    const floor = Math.min(floors[step * frame], chain.posture.positionOf(wrist, POINT).y - body.arms[i].radius);
    const depth = floor - lowOf(chain.posture, surface.hands[i], floor, POINT);
    if (depth > SLIGHT * body.size) chain.push(POINT, UP, depth);
  }
}

/** Takes an arm, and what it holds, out of the floor. `step` is the samples in a frame. */
export function clearFloor({ body, surface }: Actor, frames: Sequence, i: number, touches: Touches, step: number) {
  const gives = givesOf(body, body.arms[i]);
  const slight = (SLIGHT * body.size) / 2;
  const parts = [
    { part: surface.elbows[i], touch: touches.elbows[i], joints: Math.min(2, gives.length) },
    { part: surface.hands[i], touch: touches.hands[i], joints: gives.length },
  ];
  const chain = new GivingChain(frames, gives);
  for (const frame of chain.rounds()) {
    for (const { part, touch, joints } of parts) {
      const floor = touch.floors[step * frame];
      const depth = floor - lowOf(chain.posture, part, floor, POINT);
      if (depth > slight) chain.push(POINT, UP, depth, joints);
    }
  }
}
