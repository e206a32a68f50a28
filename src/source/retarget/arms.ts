import { Poses } from '../../core/poses.ts';
import { Vector3 } from '../../math/three.ts';
import { store } from '../../math/vector.ts';
import type { Frames } from '../../pose/frames.ts';
import { memoize } from '../../support/memoize.ts';
import type { Actor } from './actor.ts';
import { clearBody, clearFloor, clearHead, noteOverlaps, PROBES, raiseTip } from './clear-arms.ts';
import { keepTogether, leanOnFloor, wristIn } from './hands.ts';
import type { Pairing } from './pairing.ts';
import type { Take } from './read-take.ts';
import type { Sequence } from './sequence.ts';
import { bendsIn, smoothChanges } from './smooth-changes.ts';
import { lowOf } from './surface.ts';
import type { Touches } from './touches.ts';

/** In leg lengths: an arm that stays higher has nothing to do with the floor. */
const NEAR_THE_FLOOR = 0.15;

const POINT = new Vector3();

/** An arm of the source, frame after frame: how deep each probe is in its body, and its wrist as x, y, z. */
interface SourceArm {
  overlaps: Float64Array;
  wrists: Float64Array;
}

function readArms({ body }: Actor, { poses, samplesPerFrame }: Take, count: number): SourceArm[] {
  const arms = body.arms.map(() => ({
    overlaps: new Float64Array(PROBES.length * count),
    wrists: new Float64Array(3 * count),
  }));
  for (let frame = 0; frame < count; frame++) {
    const posture = poses.load(samplesPerFrame * frame);
    for (let i = 0; i < arms.length; i++) {
      noteOverlaps(body, posture, body.arms[i], frame, arms[i].overlaps);
      store(arms[i].wrists, 3 * frame, wristIn(posture, body.arms[i], POINT));
    }
  }
  return arms;
}

const sourceArms = new WeakMap<Take, SourceArm[]>();

/** The arms that come near the floor, by index. */
function findLowArms({ body, surface }: Actor, touches: Touches, { poses, count }: Sequence): number[] {
  const near = body.rig.floor + NEAR_THE_FLOOR * body.size;
  const parts = body.arms.map((_, i) => [...surface.elbows[i], ...surface.hands[i]]);
  const isLow = touches.hands.map(({ weights }) => weights.some(Boolean));
  for (let frame = 0; frame < count; frame++) {
    const posture = poses.load(frame);
    for (let i = 0; i < parts.length; i++) isLow[i] ||= lowOf(posture, parts[i], near) < near;
  }
  return [...isLow.keys()].filter((i) => isLow[i]);
}

function copyOut(whole: Frames, joints: Iterable<number>): Poses {
  const poses = new Poses(whole.load(0), joints, whole.count);
  for (let frame = 0; frame < whole.count; frame++) {
    whole.load(frame);
    poses.save(frame);
  }
  return poses;
}

function copyBack(poses: Poses, whole: Frames): void {
  for (let frame = 0; frame < whole.count; frame++) {
    whole.load(frame);
    poses.load(frame);
    whole.save(frame);
  }
}

/** Corrects arms that have the source's angles, so that they touch what the source's touch and go through nothing. */
export function correctArms(pairing: Pairing, take: Take, touches: Touches, whole: Frames): void {
  const { source, target } = pairing;
  const { body } = target;
  if (!body.arms.length) return;
  const { count, interval, plan } = whole;
  const step = take.samplesPerFrame;
  const joints = body.rig.arms.flatMap(({ shoulder, elbow = [], wrist = [] }) => [shoulder, elbow, wrist].flat());
  // The many passes over the frames are spared the fingers and the feet.
  const poses = copyOut(whole, body.armature.carriersOf([...joints, ...body.hulls.map(({ joint }) => joint)]));
  const frames: Sequence = { poses, count, interval, cyclic: plan.timeline.cyclic };
  const read = memoize(sourceArms, take, () => readArms(source, take, count));
  const twins = pairing.arms.map((twin) => (twin === undefined ? undefined : read[twin]));

  const before = bendsIn(frames, joints);
  for (const [i, twin] of twins.entries()) if (twin) clearBody(body, frames, body.arms[i], twin.overlaps);
  // Turning an arm out of the body may have pointed its sword at the floor.
  const low = findLowArms(target, touches, frames);
  for (const i of low) {
    raiseTip(target, frames, i, touches.hands[i], step);
    leanOnFloor(pairing, frames, i, touches.hands[i], step, twins[i]?.wrists);
  }
  const [first, second] = twins;
  if (first && second && first !== second && keepTogether(pairing, frames, first.wrists, second.wrists))
    for (const [i, { overlaps }] of [first, second].entries()) clearHead(body, frames, body.arms[i], overlaps);
  for (const i of low) clearFloor(target, frames, i, touches, step);
  if (!smoothChanges(frames, joints, before)) return;
  // Smoothing may have let a hand that strikes the floor go through it.
  for (const i of low) leanOnFloor(pairing, frames, i, touches.hands[i], step);
  copyBack(poses, whole);
}
