import { clamp, radians, range, square } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { angleAbout } from '../math/vector.ts';
import { MAX_BEND } from './limb.ts';

/** What IK needs of a pose, whether it is a `Posture` or a game's own bones. All is in one space, such as the world. */
export interface Joints {
  positionOf(joint: number, target: Vector3): Vector3;
  rotationOf(joint: number, target: Quaternion): Quaternion;
  /** Turns a joint further, with all that it carries. */
  rotate(joint: number, rotation: Quaternion): void;
  setPosition(joint: number, position: Vector3): void;
}

/** A hinge folds as if it were bent this much more about its anatomical axis, so that a straight one folds that way. */
const BIAS = radians(20);
const MOST_ROUNDS = 40;

const [ROTATION, POINT, REACH] = [new Quaternion(), new Vector3(), new Vector3()];

/** The turn from one bone to the next, as its axis times its angle. */
export const bendBetween = (upper: Vector3, lower: Vector3, target: Vector3 = new Vector3()): Vector3 =>
  target.crossVectors(upper, lower).setLength(upper.angleTo(lower));

/**
 * A limb in a pose that someone else made. Where `Limb` gives a leg its shape, this only scales the bends that it
 * has, so that a small correction is a small change. At `flex` 0 it is as posed, and at -1 straight.
 */
export class PosedLimb {
  readonly joints: readonly number[];
  /** Along the bones, and straight from the top to the end. */
  length = 0;
  span = 0;
  /** World unit normal of the plane in which it folds. */
  readonly normal = new Vector3();
  /** From each joint to the next, and the bend of each hinge, in the world. */
  readonly bends: Vector3[];
  readonly bones: Vector3[];
  private readonly folds: Vector3[];
  private readonly axes: readonly Vector3[];
  private maxFlex = 0;

  /** @param axes Unit vectors, before each joint's rotation: the axis of each hinge, and for a limb that has none, any across it. */
  constructor(joints: readonly number[], axes: readonly Vector3[]) {
    this.joints = joints;
    this.axes = axes;
    this.bones = joints.map(() => new Vector3());
    [this.bends, this.folds] = range(2, () => joints.slice(1).map(() => new Vector3()));
  }

  /** Takes on the limb's shape in a pose, in which it ends at `end`. */
  read(pose: Joints, end: Vector3): this {
    const { joints, bones, bends, folds } = this;
    this.length = 0;
    this.maxFlex = bends.length ? Infinity : 0;
    for (let i = 0; i < joints.length; i++) {
      if (i + 1 < joints.length) pose.positionOf(joints[i + 1], bones[i]);
      else bones[i].copy(end);
      this.length += bones[i].sub(pose.positionOf(joints[i], POINT)).length();
    }
    this.span = end.distanceTo(pose.positionOf(joints[0], POINT));
    for (let i = 0; i < bends.length; i++) {
      this.axisIn(pose, i, folds[i])
        .multiplyScalar(BIAS)
        .add(bendBetween(bones[i], bones[i + 1], bends[i]));
      const room = Math.max(0, MAX_BEND - bends[i].length()) / Math.max(BIAS, folds[i].length());
      this.maxFlex = Math.min(this.maxFlex, room);
    }
    if (folds.length) this.normal.copy(folds[0]).normalize();
    else this.axisIn(pose, 0, this.normal);
    return this;
  }

  axisIn(pose: Joints, hinge: number, target: Vector3): Vector3 {
    return target.copy(this.axes[hinge]).applyQuaternion(pose.rotationOf(this.joints[hinge], ROTATION));
  }

  /** How far the hinge after bone `index` turns away from the pose, about the world's axes. */
  hingeRotation(index: number, flex: number, target: Quaternion): Quaternion {
    const way = (flex < 0 ? this.bends : this.folds)[index];
    return target.setFromAxisAngle(POINT.copy(way).normalize(), flex * way.length());
  }

  /** From the top to the end, with the first bone as posed. */
  reachAt(flex: number, target: Vector3): Vector3 {
    target.copy(this.bones[this.bends.length]);
    for (let i = this.bends.length - 1; i >= 0; i--)
      target.applyQuaternion(this.hingeRotation(i, flex, ROTATION)).add(this.bones[i]);
    return target;
  }

  fold(pose: Joints, flex: number, rotation: Quaternion): void {
    // From the bottom up, so that each hinge's axis is still where it was read.
    for (let i = this.bends.length - 1; i >= 0; i--)
      pose.rotate(this.joints[i + 1], this.hingeRotation(i, flex, ROTATION));
    pose.rotate(this.joints[0], rotation);
  }

  /** The nearest that the end can come to the top. */
  minSpan(): number {
    return this.bends.length ? this.reachAt(this.maxFlex, REACH).length() : 0;
  }

  flexFor(span: number): number {
    if (!this.bends.length || Math.abs(span - this.span) <= 1e-9 * this.length) return 0;
    const limit = span > this.span ? -1 : this.maxFlex;
    if (this.bends.length === 1) return clamp(this.flexOfKnee(span), Math.min(0, limit), Math.max(0, limit));
    // The Illinois method: secants that keep the answer between them, with the stale end's error halved.
    let kept = 0;
    let keptError = this.span - span;
    let flex = limit;
    let error = this.reachAt(limit, REACH).length() - span;
    if (error * keptError >= 0) return limit;
    for (let round = 0; round < MOST_ROUNDS && Math.abs(error) > 1e-9 * this.length; round++) {
      const next = flex - (error * (flex - kept)) / (error - keptError);
      const nextError = this.reachAt(next, REACH).length() - span;
      if (nextError * error > 0) keptError /= 2;
      else {
        kept = flex;
        keptError = error;
      }
      flex = next;
      error = nextError;
    }
    return flex;
  }

  /** The law of cosines, in the plane across the one hinge. */
  private flexOfKnee(span: number): number {
    const upper = this.bones[0];
    const lower = this.bones[1];
    const way = span > this.span ? this.bends[0] : this.folds[0];
    const axis = POINT.copy(way).normalize();
    const across = Math.sqrt(
      (upper.lengthSq() - square(upper.dot(axis))) * (lower.lengthSq() - square(lower.dot(axis))),
    );
    const along = upper.dot(axis) * lower.dot(axis);
    const cosine = ((square(span) - upper.lengthSq() - lower.lengthSq()) / 2 - along) / across;
    return (Math.acos(clamp(cosine, -1, 1)) - angleAbout(axis, upper, lower)) / way.length() || 0;
  }
}
