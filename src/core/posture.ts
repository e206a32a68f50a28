import { Quaternion, Vector3 } from '../math/three.ts';
import { store } from '../math/vector.ts';
import type { Armature } from './armature.ts';

/** The numbers that a posture keeps for a joint: a rotation, an offset and a scale. */
export const JOINT_SIZE = 10;
const [OFFSET, SCALE] = [4, 7];

const [ROTATION, OTHER] = [new Quaternion(), new Quaternion()];
const [POINT, MOVED] = [new Vector3(), new Vector3()];

/**
 * A pose on a normalised rig: every joint has the world's axes in the armature's base pose, and hangs from its
 * carrier. So no solver meets a bone's own axes or its parents' scale. It allocates nothing once it is made, and
 * each reader writes into the `target` that it is given.
 */
export class Posture {
  readonly armature: Armature;
  /** By joint: its rotation and its offset in world units, both in its carrier's frame, and its own scale. */
  readonly values: Float64Array;
  /** 1 for each joint whose local translation in the file changes. The others only rotate. */
  readonly unseated: Uint8Array;
  /** 1 for each joint whose local rotation is corrected for an uneven scale above it: see `unskew.ts`. */
  readonly unskewed: Uint8Array;
  /** By joint: its world rotation and position, which hold while `known` is 1. */
  private readonly world: Float64Array;
  private readonly known: Uint8Array;

  constructor(armature: Armature) {
    const { carriers, base, skeleton } = armature;
    this.armature = armature;
    this.values = new Float64Array(JOINT_SIZE * base.length);
    this.unseated = new Uint8Array(base.length);
    this.unskewed = new Uint8Array(base.length);
    this.world = new Float64Array(7 * base.length);
    this.known = new Uint8Array(base.length);
    for (let joint = 0; joint < base.length; joint++) {
      this.values[JOINT_SIZE * joint + 3] = 1;
      store(this.values, JOINT_SIZE * joint + OFFSET, this.seatOf(joint));
      store(this.values, JOINT_SIZE * joint + SCALE, base[joint].scale);
      this.unseated[joint] = Number(carriers[joint] !== skeleton.joints[joint].parent);
    }
  }

  /** Makes a joint end up in the file where it is here, and point the same way, whatever scales lie above it. */
  unskew(joint: number): void {
    const { shears, carriers } = this.armature;
    this.unskewed[joint] = Number(shears[joint]);
    if (shears[carriers[joint]]) this.unseated[joint] = 1;
  }

  /** To be called after writing to `values`. */
  invalidate(): void {
    this.known.fill(0);
  }

  /** A joint is known only if its carrier is, so the walk stops at the first that is not. */
  private forget(joint: number): void {
    if (!this.known[joint]) return;
    this.known[joint] = 0;
    const loads = this.armature.loads[joint];
    for (let at = 0; at < loads.length; at++) this.forget(loads[at]);
  }

  /** Forward kinematics for one joint and its carriers. Spelt out, since no step of a solve runs more often. */
  private update(joint: number): void {
    const { values, world } = this;
    const carrier = this.armature.carriers[joint];
    const own = JOINT_SIZE * joint;
    const to = 7 * joint;
    this.known[joint] = 1;
    if (carrier < 0) {
      for (let i = 0; i < 7; i++) world[to + i] = values[own + i];
      return;
    }
    if (!this.known[carrier]) this.update(carrier);
    const from = 7 * carrier;
    const x = world[from];
    const y = world[from + 1];
    const z = world[from + 2];
    const w = world[from + 3];
    world[to] = w * values[own] + x * values[own + 3] + y * values[own + 2] - z * values[own + 1];
    world[to + 1] = w * values[own + 1] + y * values[own + 3] + z * values[own] - x * values[own + 2];
    world[to + 2] = w * values[own + 2] + z * values[own + 3] + x * values[own + 1] - y * values[own];
    world[to + 3] = w * values[own + 3] - x * values[own] - y * values[own + 1] - z * values[own + 2];
    const tx = 2 * (y * values[own + 6] - z * values[own + 5]);
    const ty = 2 * (z * values[own + 4] - x * values[own + 6]);
    const tz = 2 * (x * values[own + 5] - y * values[own + 4]);
    world[to + 4] = world[from + 4] + values[own + 4] + w * tx + y * tz - z * ty;
    world[to + 5] = world[from + 5] + values[own + 5] + w * ty + z * tx - x * tz;
    world[to + 6] = world[from + 6] + values[own + 6] + w * tz + x * ty - y * tx;
  }

  /** How a joint has turned in the world since the base pose. The world itself, joint -1, has not. */
  rotationOf(joint: number, target: Quaternion = new Quaternion()): Quaternion {
    if (joint < 0) return target.identity();
    if (!this.known[joint]) this.update(joint);
    return target.fromArray(this.world, 7 * joint);
  }

  positionOf(joint: number, target: Vector3 = new Vector3()): Vector3 {
    if (joint < 0) return target.set(0, 0, 0);
    if (!this.known[joint]) this.update(joint);
    return target.fromArray(this.world, 7 * joint + OFFSET);
  }

  /** Where a joint has taken a point that it carries, given that point's place in the base pose. */
  carried(joint: number, point: Vector3, target: Vector3 = new Vector3()): Vector3 {
    target.subVectors(point, this.armature.origins[joint]).applyQuaternion(this.rotationOf(joint, ROTATION));
    return target.add(this.positionOf(joint, POINT));
  }

  /** How a joint has turned against its carrier. */
  bendOf(joint: number, target: Quaternion = new Quaternion()): Quaternion {
    return target.fromArray(this.values, JOINT_SIZE * joint);
  }

  scaleOf(joint: number, target: Vector3): Vector3 {
    return target.fromArray(this.values, JOINT_SIZE * joint + SCALE);
  }

  setBend(joint: number, { x, y, z, w }: Quaternion): void {
    // Kept at unit length: down a long spine, an error in that would double at each joint.
    const scale = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
    const { values } = this;
    const at = JOINT_SIZE * joint;
    values[at] = x * scale;
    values[at + 1] = y * scale;
    values[at + 2] = z * scale;
    values[at + 3] = w * scale;
    this.forget(joint);
  }

  /** How far a joint has left its place on its carrier, in world units and the carrier's frame. */
  shiftOf(joint: number, target: Vector3): Vector3 {
    return target.fromArray(this.values, JOINT_SIZE * joint + OFFSET).sub(this.seatOf(joint));
  }

  setShift(joint: number, shift: Vector3): void {
    store(this.values, JOINT_SIZE * joint + OFFSET, this.seatOf(joint).add(shift));
    this.unseated[joint] = 1;
    this.forget(joint);
  }

  /** A joint's offset in the base pose. The next call overwrites it. */
  private seatOf(joint: number): Vector3 {
    const { origins, carriers } = this.armature;
    return carriers[joint] < 0
      ? POINT.copy(origins[joint])
      : POINT.subVectors(origins[joint], origins[carriers[joint]]);
  }

  setScale(joint: number, scale: Vector3): void {
    store(this.values, JOINT_SIZE * joint + SCALE, scale);
  }

  /** Gives a joint a world rotation. All that it carries goes with it. */
  setRotation(joint: number, rotation: Quaternion): void {
    this.setBend(joint, this.rotationOf(this.armature.carriers[joint], ROTATION).conjugate().multiply(rotation));
  }

  /** Turns a joint further, about the world's axes. */
  rotate(joint: number, rotation: Quaternion): void {
    this.setRotation(joint, this.rotationOf(joint, OTHER).premultiply(rotation));
  }

  /** Turns a joint further, about axes that are given in the base pose and have moved with it. */
  bend(joint: number, rotation: Quaternion): void {
    this.setBend(joint, this.bendOf(joint, ROTATION).multiply(rotation));
  }

  /** Takes a joint, and all that it carries, to a world position. */
  setPosition(joint: number, position: Vector3): void {
    const carrier = this.armature.carriers[joint];
    this.positionOf(carrier, POINT).negate().add(position);
    POINT.applyQuaternion(this.rotationOf(carrier, ROTATION).conjugate());
    store(this.values, JOINT_SIZE * joint + OFFSET, POINT);
    this.unseated[joint] = 1;
    this.forget(joint);
  }

  /** Moves a joint, and all that it carries, by a world vector. */
  translate(joint: number, by: Vector3): void {
    this.setPosition(joint, this.positionOf(joint, MOVED).add(by));
  }
}
