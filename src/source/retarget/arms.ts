import { Poses } from '../../core/poses.ts';
import { range } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { between } from '../../math/vector.ts';
import type { Frames } from '../../pose/frames.ts';
import { clearBody, clearFloor, clearHead, noteOverlaps, raiseTip } from './clear-arms.ts';
import { EASE, type Sequence, smoothly } from './give-way.ts';
import { keepTogether, leanOnFloor, wristIn } from './hands.ts';
import type { Pairing } from './pairing.ts';
import type { Take } from './read-take.ts';
import { lowOf } from './surface.ts';
import type { Touches } from './touches.ts';

/** In leg lengths: an arm that stays higher has nothing to do with the floor. */
const NEAR_THE_FLOOR = 0.15;

/** By arm and frame, where the source's wrists are, turned as the target faces, and how deep its arms are in its body. */
function readArms({ source: { body }, facing }: Pairing, { poses, samplesPerFrame }: Take, count: number) {
  const arms = body.arms.map(() => ({ overlaps: [] as number[], wrists: [] as Vector3[] }));
  for (let frame = 0; frame < count; frame++) {
    const posture = poses.load(samplesPerFrame * frame);
    body.arms.forEach((arm, i) => {
      noteOverlaps(body, posture, arm, frame, arms[i].overlaps);
      arms[i].wrists.push(wristIn(posture, arm, new Vector3()).applyQuaternion(facing));
    });
  }
  return arms;
}

/** Corrects arms that have the source's angles, so that they touch what the source's touch and go through nothing. */
export function correctArms(pairing: Pairing, take: Take, touches: Touches, whole: Frames): void {
  const { target, stride } = pairing;
  const { body, surface } = target;
  if (!body.arms.length) return;
  const { count, interval, plan } = whole;
  const step = take.samplesPerFrame;
  const corrected = body.rig.arms.flatMap(({ shoulder, elbow = [], wrist = [] }) => [shoulder, elbow, wrist].flat());
  // The many passes over the frames are spared the fingers and the feet.
  const poses = new Poses(
    whole.load(0),
    body.armature.carriersOf([...corrected, ...body.hulls.map(({ joint }) => joint)]),
    count,
  );
  const frames: Sequence = {
    posture: poses.posture,
    count,
    interval,
    cyclic: plan.timeline.cyclic,
    load: (frame) => poses.load(frame),
    save: (frame) => poses.save(frame),
  };
  const near = body.rig.floor + NEAR_THE_FLOOR * body.size;
  const parts = body.arms.map((_, i) => [...surface.elbows[i], ...surface.hands[i]]);
  const isLow = touches.hands.map(({ weights }) => weights.some(Boolean));
  for (let frame = 0; frame < count; frame++) {
    const posture = whole.load(frame);
    poses.save(frame);
    for (let i = 0; i < parts.length; i++) isLow[i] ||= lowOf(posture, parts[i], near) < near;
  }
  const low = [...isLow.keys()].filter((i) => isLow[i]);
  const read = readArms(pairing, take, count);
  const twins = pairing.arms.map((twin) => (twin === undefined ? undefined : read[twin]));

  smoothly(frames, corrected, EASE, () => {
    twins.forEach((twin, i) => {
      if (twin) clearBody(body, frames, body.arms[i], twin.overlaps);
    });
    for (const i of low) {
      raiseTip(target, frames, i, touches.hands[i], step);
      const wrists = twins[i]?.wrists.map((wrist) => wrist.clone().multiplyScalar(stride));
      leanOnFloor(target, frames, i, touches.hands[i], step, wrists);
    }
    const [first, second] = twins;
    if (first && second && first !== second) {
      const gaps = range(count, (frame) => between(first.wrists[frame], second.wrists[frame]));
      if (keepTogether(pairing, frames, gaps))
        for (const [i, { overlaps }] of [first, second].entries()) clearHead(body, frames, body.arms[i], overlaps);
    }
    for (const i of low) clearFloor(target, frames, i, touches, step);
  });
  // Smoothing may have let a hand that strikes the floor go through it.
  for (const i of low) leanOnFloor(target, frames, i, touches.hands[i], step);

  for (let frame = 0; frame < count; frame++) {
    whole.load(frame);
    poses.load(frame);
    whole.save(frame);
  }
}
