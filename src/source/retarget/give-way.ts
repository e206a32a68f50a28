import type { Posture } from '../../core/posture.ts';
import { range } from '../../math/scalar.ts';
import { smooth } from '../../math/smooth.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';

/** Evenly spaced poses, which are changed in place. */
export interface Sequence {
  /** What `load` gives. */
  posture: Posture;
  count: number;
  /** Seconds from one to the next. */
  interval: number;
  cyclic: boolean;
  load(index: number): Posture;
  save(index: number): void;
}

/** A joint that may turn to take some part out of the floor or the body. */
export interface Give {
  joint: number;
  /** The most that it turns, in radians. It also gives way in proportion to this. */
  limit: number;
  /** For a hinge: its unit axis in the neutral pose. */
  axis?: Vector3;
}

/** Moves `point` by `depth` along the unit `normal`, by turning the first `joints` of those that give. */
export type Push = (point: Vector3, normal: Vector3, depth: number, joints?: number) => void;

/** Seconds over which a correction comes and goes. */
export const EASE = 0.25;
const ROUNDS = 3;
/** In smoothing, a pose that was pushed counts for this many that were not. */
const PUSHED_WEIGHT = 4;
/** Levers that are short beside this share of the farthest joint's distance get little done, and are not strained. */
const DAMPING = 0.2;

const [ROTATION, TURN] = [new Quaternion(), new Quaternion()];
const [LEVER, AXIS] = [new Vector3(), new Vector3()];

const rotationBy = (turn: Vector3): Quaternion => TURN.setFromAxisAngle(AXIS.copy(turn).normalize(), turn.length());

/**
 * Turns some joints of a chain, smoothly over time and as little as will do, until `look` finds nothing to push. Each
 * push is one step of damped least squares, and each round of pushes is smoothed before the next.
 */
export function giveWay(
  poses: Sequence,
  gives: readonly Give[],
  look: (posture: Posture, index: number, push: Push) => void,
): void {
  const { count } = poses;
  /** By joint and axis, its turn in each pose as a rotation vector in its own frame. */
  let turns: Float64Array[][] = gives.map(() => range(3, () => new Float64Array(count)));
  const [bends, levers] = [gives.map(() => new Quaternion()), gives.map(() => new Vector3())];
  const weights = new Float64Array(count).fill(1);
  const turnAt = (i: number, index: number): Vector3 =>
    LEVER.set(turns[i][0][index], turns[i][1][index], turns[i][2][index]);
  const bend = (posture: Posture, i: number, turn: Vector3): void =>
    posture.setBend(gives[i].joint, ROTATION.copy(bends[i]).multiply(rotationBy(turn)));
  const loadTurned = (index: number): Posture => {
    const posture = poses.load(index);
    for (let i = 0; i < gives.length; i++) {
      posture.bendOf(gives[i].joint, bends[i]);
      if (turnAt(i, index).lengthSq()) bend(posture, i, LEVER);
    }
    return posture;
  };

  let [isPushed, wasPushed] = [true, false];
  for (let round = 0; round < ROUNDS && isPushed; round++) {
    isPushed = false;
    for (let index = 0; index < count; index++) {
      // What was clear at first is taken to stay so.
      if (round && weights[index] === 1) continue;
      const posture = loadTurned(index);
      look(posture, index, (point, normal, depth, joints = gives.length) => {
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
          const turn = turnAt(i, index)
            .addScaledVector(levers[i], (limit * depth) / total)
            .clampLength(0, limit);
          for (let axis = 0; axis < 3; axis++) turns[i][axis][index] = turn.getComponent(axis);
          bend(posture, i, turn);
        }
        weights[index] = PUSHED_WEIGHT;
        isPushed = wasPushed = true;
      });
    }
    if (!isPushed) break;
    const wavelength = EASE / poses.interval;
    turns = turns.map((axes) => axes.map((values) => smooth({ values, weights }, wavelength, poses.cyclic)));
  }
  for (let index = 0; wasPushed && index < count; index++) {
    loadTurned(index);
    poses.save(index);
  }
}

/**
 * Runs `correct`, and smooths what it has done to some joints over `seconds`. The motion that they had keeps all its
 * sharpness, and corrections that pull against each other leave no jitter.
 */
export function smoothly(poses: Sequence, joints: readonly number[], seconds: number, correct: () => void): void {
  const bendsOf = (): Quaternion[][] =>
    range(poses.count, (index) => {
      const posture = poses.load(index);
      return joints.map((joint) => posture.bendOf(joint));
    });
  const before = bendsOf();
  correct();
  const changes = bendsOf().map((bends, index) =>
    bends.map((bend, i) => bend.premultiply(TURN.copy(before[index][i]).conjugate())),
  );
  if (changes.every((turns) => turns.every(({ w }) => Math.abs(w) > 1 - 1e-9))) return;
  // The vector part of a quaternion is as good as a rotation vector for turns of this size.
  const curves = joints.map((_, i) =>
    (['x', 'y', 'z'] as const).map((axis) => {
      const values = changes.map((turns) => Math.sign(turns[i].w) * turns[i][axis]);
      return smooth({ values }, seconds / poses.interval, poses.cyclic);
    }),
  );
  for (let index = 0; index < poses.count; index++) {
    const posture = poses.load(index);
    curves.forEach(([x, y, z], i) => {
      const w = Math.sqrt(Math.max(0, 1 - AXIS.set(x[index], y[index], z[index]).lengthSq()));
      posture.setBend(joints[i], before[index][i].multiply(TURN.set(AXIS.x, AXIS.y, AXIS.z, w)));
    });
    poses.save(index);
  }
}
