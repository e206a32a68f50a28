import { range } from '../../math/scalar.ts';
import { Quaternion } from '../../math/three.ts';
import { storeRotation } from '../../math/vector.ts';
import { type Sequence, smoothOver } from './sequence.ts';

/** A joint whose change has no larger a part has only been rounded. */
const UNCHANGED = 1e-9;

const [BEND, CHANGE] = [new Quaternion(), new Quaternion()];

/** The bends of some joints, pose after pose, as x, y, z, w. */
export function bendsIn({ poses, count }: Sequence, joints: readonly number[]): Float64Array {
  const bends = new Float64Array(4 * joints.length * count);
  for (let index = 0, at = 0; index < count; index++) {
    const posture = poses.load(index);
    for (let i = 0; i < joints.length; i++, at += 4) storeRotation(bends, at, posture.bendOf(joints[i], BEND));
  }
  return bends;
}

const bendAt = (bends: Float64Array, at: number): Quaternion =>
  BEND.set(bends[at], bends[at + 1], bends[at + 2], bends[at + 3]);

/** By joint and axis, the vector part of its change, which is as good as a rotation vector for turns of this size. */
function changesSince({ poses, count }: Sequence, joints: readonly number[], before: Float64Array): Float64Array[] {
  const changes = range(3 * joints.length, () => new Float64Array(count));
  for (let index = 0, at = 0; index < count; index++) {
    const posture = poses.load(index);
    for (let i = 0; i < joints.length; i++, at += 4) {
      const { x, y, z, w } = posture.bendOf(joints[i], CHANGE).premultiply(bendAt(before, at).conjugate());
      changes[3 * i][index] = Math.sign(w) * x;
      changes[3 * i + 1][index] = Math.sign(w) * y;
      changes[3 * i + 2][index] = Math.sign(w) * z;
    }
  }
  return changes;
}

const isChange = (part: number): boolean => Math.abs(part) > UNCHANGED;

/**
 * Smooths what has been done to some joints since they had the bends `before`, and says whether anything has. The
 * motion that they had keeps all its sharpness, and corrections that pull against each other leave no jitter.
 */
export function smoothChanges(sequence: Sequence, joints: readonly number[], before: Float64Array): boolean {
  const { poses, count } = sequence;
  const changes = changesSince(sequence, joints, before);
  if (!changes.some((values) => values.some(isChange))) return false;
  const curves = changes.map((values) => (values.some(isChange) ? smoothOver(sequence, { values }) : values));
  for (let index = 0, at = 0; index < count; index++) {
    const posture = poses.load(index);
    for (let i = 0; i < joints.length; i++, at += 4) {
      const x = curves[3 * i][index];
      const y = curves[3 * i + 1][index];
      const z = curves[3 * i + 2][index];
      CHANGE.set(x, y, z, Math.sqrt(Math.max(0, 1 - x * x - y * y - z * z)));
      posture.setBend(joints[i], bendAt(before, at).multiply(CHANGE));
    }
    poses.save(index);
  }
  return true;
}
