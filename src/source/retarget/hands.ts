// Keeps what the source's hands touch: the floor, and each other.
import type { HangingArm } from '../../body/arm-fit.ts';
import type { Body } from '../../body/body.ts';
import { PosedLimb } from '../../body/posed-limb.ts';
import type { Posture } from '../../core/posture.ts';
import { max, range, smoothstep, tabulate } from '../../math/scalar.ts';
import { smooth } from '../../math/smooth.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { between, centroid } from '../../math/vector.ts';
import { spansOf } from '../../metrics/spans.ts';
import { solveLeg } from '../../solve/leg-ik.ts';
import type { Actor } from './actor.ts';
import { elbowAxisOf } from './clear-arms.ts';
import { EASE, type Sequence } from './give-way.ts';
import type { Pairing } from './pairing.ts';
import { lowOf } from './surface.ts';
import type { Touch } from './touches.ts';

/** In leg lengths: wrists within the first distance meet or share something, and past the second they are free. */
const [TOGETHER, APART] = [0.3, 0.48];
/** Hands that are this many times as large for their body as the source's are held farther apart, or they would merge. */
const LARGE_HANDS = 1.6;
/** An elbow snaps at the least change past this share of the arm's length. */
const SOFT_REACH = 0.985;
/** A hand that is this sure to touch the floor leans on it. */
export const LEANING = 0.9;
/** In leg lengths: a hand that sinks less is left. */
const SLIGHT = 0.003;

const [POINT, SHOULDER, GAP] = range(3, () => new Vector3());
const HAND = new Quaternion();

/** Where an arm's forearm ends. */
export function wristIn(posture: Posture, { arm, upperBone, lowerBone }: HangingArm, target: Vector3): Vector3 {
  if (arm.wrist !== undefined) return posture.positionOf(arm.wrist, target);
  const joint = arm.elbow ?? arm.shoulder;
  target.copy(arm.elbow === undefined ? upperBone : lowerBone).applyQuaternion(posture.rotationOf(joint, HAND));
  return target.add(posture.positionOf(joint, SHOULDER));
}

/** The function that takes a wrist to a place, or as near as it reaches, and leaves the hand turned as it is. */
function reacherOf(body: Body, fit: HangingArm): (posture: Posture, place: Vector3) => void {
  const { shoulder, elbow, wrist } = fit.arm;
  const limb = new PosedLimb(elbow === undefined ? [shoulder] : [shoulder, elbow], [elbowAxisOf(body, fit)]);
  const aim = new Vector3();
  return (posture, place) => {
    const { span, length } = limb.read(posture, wristIn(posture, fit, aim));
    if (wrist !== undefined) posture.rotationOf(wrist, HAND);
    aim.subVectors(place, posture.positionOf(shoulder, SHOULDER));
    aim.clampLength(elbow === undefined ? 1.001 * length : 0, Math.max(span, SOFT_REACH * length));
    solveLeg(posture, limb, aim.add(SHOULDER));
    if (wrist !== undefined) posture.setRotation(wrist, HAND);
  };
}

/**
 * Puts a hand on the floor while the source's is, where it stays as still as that does, and else keeps it above.
 *
 * @param wrists The source's at each frame, scaled and turned as the target's travel is. Without them it is only
 *   kept above.
 */
export function leanOnFloor(
  { body, surface }: Actor,
  frames: Sequence,
  i: number,
  { weights: near, heights, floors }: Touch,
  step: number,
  wrists?: readonly Vector3[],
): void {
  const fit = body.arms[i];
  const hand = wrists && surface.palms[i].length ? surface.palms[i] : surface.hands[i];
  const part = hand.length ? hand : surface.elbows[i];
  const leans = range(frames.count, (frame) => wrists !== undefined && near[step * frame] > LEANING);
  if (!part.length) return;
  const depths = new Float64Array(frames.count);
  const shifts = range(frames.count, (frame) => {
    const posture = frames.load(frame);
    const low = lowOf(posture, part, leans[frame] ? Infinity : floors[step * frame] + body.size / 2);
    depths[frame] = Number.isFinite(low) ? floors[step * frame] - low : -Infinity;
    return between(wristIn(posture, fit, POINT), wrists?.[frame] ?? POINT).setY(heights[step * frame] - low);
  });
  if (!leans.includes(true) && !(max(depths) > SLIGHT * body.size)) return;
  // Each touch is made where the hand comes down by itself, on average.
  for (const { first, length } of spansOf(leans, frames.cyclic)) {
    const own = range(length, (k) => shifts[(first + k) % frames.count]);
    const usual = centroid(own).setY(0);
    for (const shift of own) shift.sub(usual);
  }
  const [x, y, z] = range(3, (axis) => {
    const boundOf = (free: (frame: number) => number): Float64Array =>
      tabulate(frames.count, (frame) => (leans[frame] ? shifts[frame].getComponent(axis) : free(frame)));
    const bounds = {
      floors: boundOf((frame) => (axis === 1 ? depths[frame] : -Infinity)),
      ceilings: boundOf(() => Infinity),
    };
    return smooth({ values: new Float64Array(frames.count), ...bounds }, (2 * EASE) / frames.interval, frames.cyclic);
  });
  const reach = reacherOf(body, fit);
  for (let frame = 0; frame < frames.count; frame++) {
    const posture = frames.load(frame);
    reach(posture, wristIn(posture, fit, POINT).add(GAP.set(x[frame], y[frame], z[frame])));
    frames.save(frame);
  }
}

/** How far a bare hand reaches from its wrist, in leg lengths. 0 where no mesh shows it. */
function handSizeOf({ body, surface, character }: Actor): number {
  const bare = body.arms.flatMap(({ load }, i) => (load || !character.parts.length ? [] : surface.hands[i]));
  return max([0, ...bare.map(({ radius }) => radius)]) / body.size;
}

/**
 * Keeps two hands as far apart as the source's, and the same way, while those are together. Says whether they ever are.
 *
 * @param gaps From the source's first wrist to its second at each frame, turned as the target faces.
 */
export function keepTogether({ source, target, scale }: Pairing, frames: Sequence, gaps: readonly Vector3[]): boolean {
  const { body } = target;
  const arms = body.arms.slice(0, 2);
  const needs = tabulate(frames.count, (frame) => smoothstep(APART, TOGETHER, gaps[frame].length() / source.body.size));
  if (!needs.some(Boolean)) return false;
  // Hands that fly together are drawn in from a little earlier.
  const ones = new Float64Array(frames.count).fill(1);
  const weights = smooth({ values: needs, floors: needs, ceilings: ones }, EASE / frames.interval, frames.cyclic);
  const [theirs, ours] = [handSizeOf(source), handSizeOf(target)];
  const spread = scale * Math.max(1, theirs && ours / theirs / LARGE_HANDS);
  const reachers = arms.map((fit) => reacherOf(body, fit));
  const [first, second] = range(2, () => new Vector3());
  weights.forEach((weight, frame) => {
    if (weight < 1e-3) return;
    const posture = frames.load(frame);
    GAP.subVectors(wristIn(posture, arms[1], second), wristIn(posture, arms[0], first));
    POINT.copy(gaps[frame]).multiplyScalar(spread).sub(GAP).multiplyScalar(weight);
    GAP.add(POINT);
    // Each hand goes half of the way. Where one falls short, the other makes up for it.
    first.addScaledVector(POINT, -0.5);
    for (let round = 0; round < 3; round++) {
      reachers[0](posture, first);
      reachers[1](posture, wristIn(posture, arms[0], first).add(GAP));
      const miss = wristIn(posture, arms[1], second).distanceTo(first);
      if (miss < 1e-3 * body.size) break;
      first.subVectors(second, GAP);
    }
    frames.save(frame);
  });
  return true;
}
