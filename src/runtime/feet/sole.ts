import { type Matrix4, type Quaternion, Vector3 } from 'three';
import { type SkinPoint, writePoints } from '../../core/skinning.ts';
import { square } from '../../math/scalar.ts';

/** A sole lies flat while it covers this share of the most that it has. */
const FLAT = 0.9;

const [POINT, LOW, HIGH] = [new Vector3(), new Vector3(), new Vector3()];

/** The skinned points of one sole, as x, y, z in model space. */
export class Sole {
  /** As the clips pose it, seen from the leg's end, and the lowest of those heights. */
  readonly shape: Float64Array;
  lowest = 0;
  /** Where the leg has taken it, and where the last frame left it. */
  readonly placed: Float64Array;
  readonly before: Float64Array;
  /** The height of the ground under each point. */
  readonly grounds: Float64Array;
  /** As last placed: how high it is above the ground, and where the point that is nearest to that starts. */
  height = Infinity;
  nearest = 0;
  /** From the leg's end to its middle, and half its length, when it lies flat. */
  readonly middle = new Vector3();
  half = 0;
  readonly #points: readonly SkinPoint[];

  constructor(points: readonly SkinPoint[]) {
    this.#points = points;
    this.shape = new Float64Array(3 * points.length);
    this.placed = this.shape.slice();
    this.before = this.shape.slice();
    this.grounds = new Float64Array(points.length);
  }

  /** Begins a frame. `carried` is from the last one's model space to this one's. */
  read(world: readonly Matrix4[], end: Vector3, carried: Matrix4): void {
    const { shape, before, placed } = this;
    writePoints(this.#points, world, shape);
    for (let at = 0; at < shape.length; at += 3) {
      POINT.fromArray(shape, at).sub(end).toArray(shape, at);
      POINT.fromArray(placed, at).applyMatrix4(carried).toArray(before, at);
    }
  }

  /** Turns its shape about the leg's end, and measures that. */
  turn(rotation: Quaternion): void {
    const { shape } = this;
    LOW.setScalar(Infinity);
    HIGH.setScalar(-Infinity);
    for (let at = 0; at < shape.length; at += 3) {
      POINT.fromArray(shape, at).applyQuaternion(rotation).toArray(shape, at);
      LOW.min(POINT);
      HIGH.max(POINT);
    }
    this.lowest = LOW.y;
    const half = Math.sqrt(square(HIGH.x - LOW.x) + square(HIGH.z - LOW.z)) / 2;
    if (half < FLAT * this.half) return;
    this.middle.addVectors(LOW, HIGH).setY(0).divideScalar(2);
    this.half = Math.max(this.half, half);
  }

  place(world: readonly Matrix4[]): void {
    const { placed, grounds } = this;
    writePoints(this.#points, world, placed);
    this.height = Infinity;
    for (let at = 0; at < grounds.length; at++) {
      if (placed[3 * at + 1] - grounds[at] >= this.height) continue;
      this.height = placed[3 * at + 1] - grounds[at];
      this.nearest = 3 * at;
    }
  }
}
