// Keeps what the source's hands touch: the floor, and each other.
import type { HangingArm } from '../../body/arm-fit.ts';
import type { Body } from '../../body/body.ts';
import { PosedLimb } from '../../body/posed-limb.ts';
import type { Posture } from '../../core/posture.ts';
import { max, range, smoothstep } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { spansOf } from '../../metrics/spans.ts';
import { solveLeg } from '../../solve/leg-ik.ts';
import type { Actor } from './actor.ts';
import { elbowAxisOf } from './clear-arms.ts';
import type { Pairing } from './pairing.ts';
import { EASE, type Sequence, smoothOver } from './sequence.ts';
import { lowOf } from './surface.ts';
import type { Touch } from './touches.ts';

/** In leg lengths: wrists within the first distance meet or share something, and past the second they are free. */
const [TOGETHER, APART] = [0.3, 0.48];
/** Hands that are this many times as large for their body as the source's are held farther apart, or they would merge. */
const LARGE_HANDS = 1.6;
/** An elbow snaps at the least change past this share of the arm's length. */
const SOFT_ARM_REACH = 0.985;
/** A hand that is this sure to touch the floor leans on it. */
export const LEANING = 0.9;
/** In leg lengths: a hand that sinks less is left. */
const SLIGHT = 0.003;

const [POINT, SHOULDER, GAP, AIM, FIRST, SECOND] = range(6, () => new Vector3());
const HAND = new Quaternion();

/** Where an arm's forearm ends. */
export function wristIn(posture: Posture, { arm, upperBone, lowerBone }: HangingArm, target: Vector3): Vector3 {
  if (arm.wrist !== undefined) return posture.positionOf(arm.wrist, target);
  const joint = arm.elbow ?? arm.shoulder;
  target.copy(arm.elbow === undefined ? upperBone : lowerBone).applyQuaternion(posture.rotationOf(joint, HAND));
  return target.add(posture.positionOf(joint, SHOULDER));
}

/** An arm, with the limb that IK reads it into. */
interface Reacher {
  fit: HangingArm;
  limb: PosedLimb;
}

function reacherOf(body: Body, fit: HangingArm): Reacher {
  const { shoulder, elbow } = fit.arm;
  return { fit, limb: new PosedLimb(elbow === undefined ? [shoulder] : [shoulder, elbow], [elbowAxisOf(body, fit)]) };
}

/** Takes a wrist to a place, or as near as it reaches, and leaves the hand turned as it is. */
function reach(posture: Posture, { fit, limb }: Reacher, place: Vector3): void {
  const { shoulder, elbow, wrist } = fit.arm;
  const { span, length } = limb.read(posture, wristIn(posture, fit, AIM));
  if (wrist !== undefined) posture.rotationOf(wrist, HAND);
  AIM.subVectors(place, posture.positionOf(shoulder, SHOULDER));
  AIM.clampLength(elbow === undefined ? 1.001 * length : 0, Math.max(span, SOFT_ARM_REACH * length));
  solveLeg(posture, limb, AIM.add(SHOULDER));
  if (wrist !== undefined) posture.setRotation(wrist, HAND);
}

/** Makes each touch where the hand comes down by itself, on average. `shifts` are along one level axis. */
function centreTouches(shifts: Float64Array, leans: readonly boolean[], cyclic: boolean): void {
  for (const { first, length } of spansOf(leans, cyclic)) {
    let total = 0;
    for (let frame = first; frame < first + length; frame++) total += shifts[frame % shifts.length];
    for (let frame = first; frame < first + length; frame++) shifts[frame % shifts.length] -= total / length;
  }
}

/**
 * Puts a hand on the floor while the source's is, where it stays as still as that does, and else keeps it above.
 *
 * @param wrists The source's at each frame. Without them it is only kept above.
 */
export function leanOnFloor(
  { target: { body, surface }, facing, stride }: Pairing,
  frames: Sequence,
  i: number,
  { weights, heights, floors }: Touch,
  step: number,
  wrists?: Float64Array,
): void {
  const { poses, count } = frames;
  const fit = body.arms[i];
  const hand = wrists && surface.palms[i].length ? surface.palms[i] : surface.hands[i];
  const part = hand.length ? hand : surface.elbows[i];
  if (!part.length) return;
  const leans: boolean[] = [];
  /** By axis, the least that the wrist must shift. While it leans, that is also the most. */
  const least = range(3, () => new Float64Array(count).fill(-Infinity));
  for (let frame = 0; frame < count; frame++) {
    const posture = poses.load(frame);
    const k = step * frame;
    leans.push(wrists !== undefined && weights[k] > LEANING);
    if (wrists && leans[frame]) {
      GAP.fromArray(wrists, 3 * frame)
        .applyQuaternion(facing)
        .multiplyScalar(stride)
        .sub(wristIn(posture, fit, POINT));
      least[0][frame] = GAP.x;
      least[1][frame] = heights[k] - lowOf(posture, part);
      least[2][frame] = GAP.z;
    } else if (floors[k] > -Infinity) least[1][frame] = floors[k] - lowOf(posture, part, floors[k] + body.size / 2);
  }
  if (!leans.includes(true) && !(max(least[1]) > SLIGHT * body.size)) return;
  for (const axis of [0, 2]) centreTouches(least[axis], leans, frames.cyclic);
  const [x, y, z] = least.map((shifts) => {
    const ceilings = shifts.map((shift, frame) => (leans[frame] ? shift : Infinity));
    return smoothOver(frames, { values: new Float64Array(count), floors: shifts, ceilings }, 2 * EASE);
  });
  const arm = reacherOf(body, fit);
  for (let frame = 0; frame < count; frame++) {
    const posture = poses.load(frame);
    reach(posture, arm, wristIn(posture, fit, POINT).add(GAP.set(x[frame], y[frame], z[frame])));
    poses.save(frame);
  }
}

/** How far a bare hand reaches from its wrist, in leg lengths. 0 where no mesh shows it. */
function handSizeOf({ body, surface, character }: Actor): number {
  const bare = body.arms.flatMap(({ load }, i) => (load || !character.parts.length ? [] : surface.hands[i]));
  return max([0, ...bare.map(({ radius }) => radius)]) / body.size;
}

const gapAt = (from: Float64Array, to: Float64Array, frame: number): Vector3 =>
  POINT.fromArray(to, 3 * frame).sub(GAP.fromArray(from, 3 * frame));

/** Takes two wrists `weight` of the way to having the gap `wanted` from the first to the second. */
function closeGap(posture: Posture, [one, other]: readonly Reacher[], wanted: Vector3, weight: number): void {
  GAP.subVectors(wristIn(posture, other.fit, SECOND), wristIn(posture, one.fit, FIRST));
  GAP.add(wanted.sub(GAP).multiplyScalar(weight));
  // Each hand goes half of the way. Where one falls short, the other makes up for it.
  FIRST.addScaledVector(wanted, -0.5);
  for (let round = 0; round < 3; round++) {
    reach(posture, one, FIRST);
    reach(posture, other, wristIn(posture, one.fit, FIRST).add(GAP));
    if (wristIn(posture, other.fit, SECOND).distanceTo(FIRST) < 1e-3 * one.fit.length) break;
    FIRST.subVectors(SECOND, GAP);
  }
}

/**
 * Keeps two hands as far apart as the source's, and the same way, while those are together. Says whether they ever are.
 *
 * @param from The source's first wrist at each frame, and `to` its second.
 */
export function keepTogether(pairing: Pairing, frames: Sequence, from: Float64Array, to: Float64Array): boolean {
  const { source, target, scale, facing } = pairing;
  const { poses, count } = frames;
  const needs = new Float64Array(count);
  for (let frame = 0; frame < count; frame++)
    needs[frame] = smoothstep(APART, TOGETHER, gapAt(from, to, frame).length() / source.body.size);
  if (!needs.some(Boolean)) return false;
  // Hands that fly together are drawn in from a little earlier.
  const weights = smoothOver(frames, { values: needs, floors: needs, ceilings: new Float64Array(count).fill(1) });
  const [theirs, ours] = [handSizeOf(source), handSizeOf(target)];
  const spread = scale * Math.max(1, theirs && ours / theirs / LARGE_HANDS);
  const arms = target.body.arms.slice(0, 2).map((fit) => reacherOf(target.body, fit));
  for (let frame = 0; frame < count; frame++) {
    if (weights[frame] < 1e-3) continue;
    const wanted = gapAt(from, to, frame).applyQuaternion(facing).multiplyScalar(spread);
    closeGap(poses.load(frame), arms, wanted, weights[frame]);
    poses.save(frame);
  }
  return true;
}
