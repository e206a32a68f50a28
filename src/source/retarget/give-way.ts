import type { Posture } from '../../core/posture.ts';
import { range } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { type Sequence, smoothOver } from './sequence.ts';

/** A joint that may turn to take some part out of the floor or the body. */
export interface Give {
  joint: number;
  /** The most that it turns, in radians. It also gives way in proportion to this. */
  limit: number;
  /** For a hinge: its unit axis in the neutral pose. */
  axis?: Vector3;
}

const ROUNDS = 3;
/** In smoothing, a pose that was pushed counts for this many that were not. */
const PUSHED_WEIGHT = 4;
/** Levers that are short beside this share of the farthest joint's distance get little done, and are not strained. */
const DAMPING = 0.2;

const [ROTATION, TURN] = [new Quaternion(), new Quaternion()];
const [VECTOR, AXIS] = [new Vector3(), new Vector3()];

/**
 * Turns some joints of a chain, smoothly over time and as little as will do, until nothing is left to push. Each push
 * is one step of damped least squares, and each round of pushes is smoothed before the next.
 *
 *     for (const index of chain.rounds()) if (tooDeep(chain.posture)) chain.push(point, normal, depth);
 */
export class GivingChain {
  /** The pose that is being looked at. */
  readonly posture: Posture;
  private readonly sequence: Sequence;
  private readonly gives: readonly Give[];
  private readonly steady: readonly number[];
  /** By joint, its bend in the pose before it gave way, and its lever on the point that is pushed. */
  private readonly bends: Quaternion[];
  private readonly levers: Vector3[];
  /** By joint and axis, its turn in each pose as a rotation vector in its own frame. Empty until the first push. */
  private turns: Float64Array[] = [];
  private readonly weights: Float64Array;
  private index = 0;
  private isPushed = false;

  /** @param steady Joints that the chain carries, and that keep their rotations in the world. */
  constructor(sequence: Sequence, gives: readonly Give[], steady: readonly number[] = []) {
    this.posture = sequence.poses.posture;
    this.sequence = sequence;
    this.gives = gives;
    this.steady = steady;
    this.bends = gives.map(() => new Quaternion());
    this.levers = gives.map(() => new Vector3());
    this.weights = new Float64Array(sequence.count).fill(1);
  }

  /** Loads each pose that is to be looked at, and gives its index. At the end, the poses are saved as they have turned. */
  *rounds(): Generator<number> {
    const { sequence, weights } = this;
    for (let round = 0; round < ROUNDS; round++) {
      this.isPushed = false;
      for (let index = 0; index < sequence.count; index++) {
        // What was clear at first is taken to stay so.
        if (round && weights[index] === 1) continue;
        this.load(index);
        if (round) this.turnAll();
        yield index;
      }
      if (!this.isPushed) break;
      this.turns = this.turns.map((values) => smoothOver(sequence, { values, weights }));
    }
    if (this.turns.length) this.save();
  }

  /** Moves `point` by `depth` along the unit `normal`, by turning the first `joints` of those that give. */
  push(point: Vector3, normal: Vector3, depth: number, joints: number = this.gives.length): void {
    const { posture, gives, levers, index } = this;
    if (!this.turns.length) this.turns = range(3 * gives.length, () => new Float64Array(this.sequence.count));
    let total = 0;
    for (let i = 0; i < joints; i++) {
      const { joint, limit, axis } = gives[i];
      posture.positionOf(joint, levers[i]).negate().add(point);
      if (!i) total = limit * DAMPING * DAMPING * levers[i].lengthSq();
      levers[i].cross(normal).applyQuaternion(posture.rotationOf(joint, ROTATION).conjugate());
      if (axis) levers[i].projectOnVector(axis);
      total += limit * levers[i].lengthSq();
    }
    for (let i = 0; total && i < joints; i++) {
      const { limit } = gives[i];
      const { x, y, z } = this.turnOf(i)
        .addScaledVector(levers[i], (limit * depth) / total)
        .clampLength(0, limit);
      this.turns[3 * i][index] = x;
      this.turns[3 * i + 1][index] = y;
      this.turns[3 * i + 2][index] = z;
      this.turn(i);
    }
    this.weights[index] = PUSHED_WEIGHT;
    this.isPushed = true;
  }

  private load(index: number): void {
    const { sequence, posture, gives, bends } = this;
    this.index = index;
    sequence.poses.load(index);
    for (let i = 0; i < gives.length; i++) posture.bendOf(gives[i].joint, bends[i]);
  }

  private turnOf(i: number): Vector3 {
    const { turns, index } = this;
    return VECTOR.set(turns[3 * i][index], turns[3 * i + 1][index], turns[3 * i + 2][index]);
  }

  private turn(i: number): void {
    const angle = this.turnOf(i).length();
    TURN.setFromAxisAngle(AXIS.copy(VECTOR).normalize(), angle);
    this.posture.setBend(this.gives[i].joint, ROTATION.multiplyQuaternions(this.bends[i], TURN));
  }

  private turnAll(): void {
    for (let i = 0; i < this.gives.length; i++) this.turn(i);
  }

  private save(): void {
    const { sequence, posture, steady } = this;
    const kept = steady.map(() => new Quaternion());
    for (let index = 0; index < sequence.count; index++) {
      this.load(index);
      for (let i = 0; i < steady.length; i++) posture.rotationOf(steady[i], kept[i]);
      this.turnAll();
      for (let i = 0; i < steady.length; i++) posture.setRotation(steady[i], kept[i]);
      sequence.poses.save(index);
    }
  }
}
