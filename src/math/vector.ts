import { Vector3 } from './three.ts';

export const between = (from: Vector3, to: Vector3): Vector3 => to.clone().sub(from);

/** The origin, for no points. */
export function centroid(points: readonly Vector3[]): Vector3 {
  const total = new Vector3();
  for (let at = 0; at < points.length; at++) total.add(points[at]);
  return total.divideScalar(points.length || 1);
}
