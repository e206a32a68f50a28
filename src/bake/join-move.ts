import { type Body, bearingJoints } from '../body/body.ts';
import type { ClipMetadata } from '../core/clip.ts';
import type { Poses } from '../core/poses.ts';
import { JOINT_SIZE } from '../core/posture.ts';
import type { Motion } from '../keys/sample-motion.ts';
import { lerp, smoothstep } from '../math/scalar.ts';
import { Quaternion } from '../math/three.ts';
import { storeRotation } from '../math/vector.ts';
import { slotOf } from '../plan/timeline.ts';

/** What is left to make up at a join is eased out over this share of a cycle, or of the move if that is shorter. */
const EASE_SHARE = 0.25;
/** Of a joint's numbers, those of its rotation and its offset. */
const [ROTATION_SIZE, POSE_SIZE] = [4, 7];

const ROTATION = new Quaternion();

/** 1 or -1, whichever makes the rotation at `at` in one posture's values the nearer to that in another's. */
const signAt = (a: Float64Array, b: Float64Array, at: number): number =>
  a[at] * b[at] + a[at + 1] * b[at + 1] + a[at + 2] * b[at + 2] + a[at + 3] * b[at + 3] < 0 ? -1 : 1;

/** A loop's posture at a phase, as an engine shows what is keyed on whole frames only. */
function postureAt({ timeline, poses, layers }: Motion, phase: number): Float64Array {
  const { count, samplesPerFrame } = timeline;
  const frame = Math.round(phase * count) / samplesPerFrame;
  const [shown, after] = [Math.floor(frame), Math.ceil(frame)].map((whole) => {
    const posture = poses.load((whole * samplesPerFrame) % count);
    layers?.poses.load(whole % layers.poses.count);
    return posture.values.slice();
  });
  for (let at = 0; at < shown.length; at += JOINT_SIZE) {
    const sign = signAt(shown, after, at);
    for (let k = 0; k < JOINT_SIZE; k++)
      shown[at + k] = lerp(shown[at + k], (k < ROTATION_SIZE ? sign : 1) * after[at + k], frame % 1);
    storeRotation(shown, at, ROTATION.fromArray(shown, at).normalize());
  }
  return shown;
}

/** Makes some joints exactly `target`'s at one slot, and eases the change out over `reach` slots on either side. */
export function easeInto(
  poses: Poses,
  joints: readonly number[],
  slot: number,
  reach: number,
  target: Float64Array,
): void {
  const { values } = poses.load(slot);
  const gaps = values.map((value, at) => {
    const part = at % JOINT_SIZE;
    return (part < ROTATION_SIZE ? signAt(values, target, at - part) : 1) * target[at] - value;
  });
  for (let near = Math.max(0, slot - reach + 1); near < Math.min(poses.count, slot + reach); near++) {
    const weight = smoothstep(reach, 0, Math.abs(near - slot));
    poses.load(near);
    for (const joint of joints) {
      const at = JOINT_SIZE * joint;
      for (let k = at; k < at + POSE_SIZE; k++) values[k] += weight * gaps[k];
      storeRotation(values, at, ROTATION.fromArray(values, at).normalize());
    }
    poses.save(near);
  }
}

/**
 * Makes what bears no weight meet a loop exactly at one of a move's samples. The solver has joined the rest, but a tail
 * still swings from what went before, and arms are kept clear of the body over a whole clip.
 */
export function joinUnweighted(
  body: Body,
  move: Motion & { metadata: ClipMetadata },
  sample: number,
  loop: Motion,
  phase: number,
): void {
  const { timeline, poses, layers } = move;
  const { last, samplesPerFrame } = timeline;
  const [target, bearing] = [postureAt(loop, phase), new Set(bearingJoints(body))];
  const slot = slotOf(timeline, sample);
  const frames = Math.ceil((EASE_SHARE * last) / move.metadata.cycles / samplesPerFrame);
  const free = poses.joints.filter((joint) => !bearing.has(joint));
  easeInto(poses, free, slot, frames * samplesPerFrame, target);
  if (layers) easeInto(layers.poses, layers.poses.joints, slot / samplesPerFrame, frames, target);
}
