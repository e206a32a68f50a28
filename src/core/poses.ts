import { JOINT_SIZE, type Posture } from './posture.ts';

/** The postures of a whole clip in one flat array. It holds the joints that move; the others stay in `posture`. */
export class Poses {
  /** The one sample that is being worked on. */
  readonly posture: Posture;
  readonly joints: readonly number[];
  readonly count: number;
  private readonly values: Float64Array;
  /** Where each of `joints` starts among the posture's values. */
  private readonly starts: Int32Array;

  constructor(posture: Posture, joints: Iterable<number>, count: number) {
    this.posture = posture;
    this.joints = [...new Set(joints)];
    this.count = count;
    this.values = new Float64Array(JOINT_SIZE * this.joints.length * count);
    this.starts = new Int32Array(this.joints.map((joint) => JOINT_SIZE * joint));
  }

  /** Makes `posture` this sample's, and returns it. */
  load(slot: number): Posture {
    const { starts, values, posture } = this;
    for (let i = 0, at = JOINT_SIZE * starts.length * slot; i < starts.length; i++, at += JOINT_SIZE)
      copyJoint(values, at, posture.values, starts[i]);
    posture.invalidate();
    return posture;
  }

  /** Keeps `posture` as this sample. */
  save(slot: number): void {
    const { starts, values, posture } = this;
    for (let i = 0, at = JOINT_SIZE * starts.length * slot; i < starts.length; i++, at += JOINT_SIZE)
      copyJoint(posture.values, starts[i], values, at);
  }
}

/** Spelt out, since a loop over so few numbers takes twice as long. */
function copyJoint(source: Float64Array, from: number, target: Float64Array, to: number): void {
  target[to] = source[from];
  target[to + 1] = source[from + 1];
  target[to + 2] = source[from + 2];
  target[to + 3] = source[from + 3];
  target[to + 4] = source[from + 4];
  target[to + 5] = source[from + 5];
  target[to + 6] = source[from + 6];
  target[to + 7] = source[from + 7];
  target[to + 8] = source[from + 8];
  target[to + 9] = source[from + 9];
}
