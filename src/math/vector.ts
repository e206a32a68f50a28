import { Vector3 } from './three.ts';

export const between = (from: Vector3, to: Vector3): Vector3 => to.clone().sub(from);

/** The origin, for no points. */
export const centroid = (points: readonly Vector3[]): Vector3 =>
  points.reduce((total, point) => total.add(point), new Vector3()).divideScalar(points.length || 1);
