import { clonePose, type Pose, positionOf, type Skeleton, worldMatrices } from '../core/skeleton.ts';
import { turnBetween } from '../math/rotation.ts';
import { Matrix4, Quaternion, Vector3 } from '../math/three.ts';
import { type BodyJoint, below } from './body.ts';
import { between } from './geometry.ts';

/** Turns (in radians) and moves (as shares of a length) smaller than this are rounding. */
const UNCHANGED = 1e-6;

/** Reposes a body in world space. Joints carry what anatomy hangs from them, wherever the file hangs it. */
export class Poser {
  readonly world: Matrix4[];
  readonly #skeleton: Skeleton;
  readonly #start: Pose;
  readonly #startWorld: Matrix4[];

  constructor(skeleton: Skeleton, pose: Pose) {
    this.#skeleton = skeleton;
    this.#start = pose;
    this.#startWorld = worldMatrices(skeleton, pose);
    this.world = [...this.#startWorld];
  }

  at(joint: BodyJoint): Vector3 {
    return positionOf(this.world[joint.index]);
  }

  /** Where a point that `joint` carried at the start is now. */
  carried(joint: BodyJoint, point: Vector3): Vector3 {
    return point.clone().applyMatrix4(this.#motionOf(joint));
  }

  /** How `joint` has turned since the start. */
  turnOf(joint: BodyJoint): Quaternion {
    return new Quaternion().setFromRotationMatrix(this.#motionOf(joint)).normalize();
  }

  move(joint: BodyJoint, by: Vector3): void {
    this.#apply(joint, new Matrix4().makeTranslation(by));
  }

  turn(joint: BodyJoint, by: Quaternion): void {
    const pivot = this.at(joint);
    const motion = new Matrix4().makeRotationFromQuaternion(by);
    this.#apply(joint, motion.setPosition(between(pivot.clone().applyQuaternion(by), pivot)));
  }

  /** Turns `joint` so that `point`, which it carries, lies along `direction` from it. */
  aim(joint: BodyJoint, point: Vector3, direction: Vector3): void {
    const from = between(this.at(joint), point);
    if (from.lengthSq() && direction.lengthSq()) this.turn(joint, turnBetween(from, direction));
  }

  /** The local transforms. Those that need no change are exactly as they were. `size` is the character's. */
  pose(size: number): Pose {
    const pose = clonePose(this.#start);
    for (const [index, { parent }] of this.#skeleton.joints.entries()) {
      const { translation, rotation, scale } = pose[index];
      const moved = this.world[index] !== this.#startWorld[index];
      if (!moved || !this.world[index].determinant()) continue;
      const frame = this.world[parent] ?? new Matrix4();
      const [place, turn] = [new Vector3(), new Quaternion()];
      const local = frame.clone().invert().multiply(this.world[index]);
      local
        .scale(new Vector3(Math.sign(scale.x), Math.sign(scale.y), Math.sign(scale.z)))
        .decompose(place, turn, new Vector3());
      if (turn.normalize().angleTo(rotation.clone().normalize()) > 10 * UNCHANGED) rotation.copy(turn);
      if (translation.clone().applyMatrix4(frame).distanceTo(positionOf(this.world[index])) > UNCHANGED * size)
        translation.copy(place);
    }
    return pose;
  }

  #motionOf({ index }: BodyJoint): Matrix4 {
    return this.#startWorld[index].clone().invert().premultiply(this.world[index]);
  }

  #apply(joint: BodyJoint, motion: Matrix4): void {
    for (const { index } of below(joint)) this.world[index] = this.world[index].clone().premultiply(motion);
  }
}
