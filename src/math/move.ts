import { Quaternion, Vector3 } from './three.ts';

/** A rigid move of the world: a point p goes to turn · p + shift. */
export interface Move {
  readonly turn: Quaternion;
  readonly shift: Vector3;
}

export const STILL: Move = { turn: new Quaternion(), shift: new Vector3() };

export const movePoint = ({ turn, shift }: Move, point: Vector3): Vector3 =>
  point.clone().applyQuaternion(turn).add(shift);

export const unmovePoint = ({ turn, shift }: Move, point: Vector3): Vector3 =>
  point.clone().sub(shift).applyQuaternion(turn.clone().conjugate());

/** The move that turns by `turn` and takes the point `from` to `to`. */
export const moveOnto = (turn: Quaternion, from: Vector3, to: Vector3): Move => ({
  turn,
  shift: from.clone().applyQuaternion(turn).negate().add(to),
});

/** The move that undoes `from` and then makes `to`. */
export const moveBetween = (from: Move, to: Move): Move =>
  moveOnto(to.turn.clone().multiply(from.turn.clone().conjugate()), from.shift, to.shift);
