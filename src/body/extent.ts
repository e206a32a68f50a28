// How far points reach. Every measurement of a mesh comes through these few loops, which V8 then optimises early.
import { Vector3 } from '../math/three.ts';
import { between, centroid } from '../math/vector.ts';

/** The least and the greatest of the points' dot products with `axis`. */
export function extentAlong(points: readonly Vector3[], axis: Readonly<Vector3>): { low: number; high: number } {
  let low = Infinity;
  let high = -Infinity;
  for (let at = 0; at < points.length; at++) {
    const along = points[at].dot(axis);
    if (along < low) low = along;
    if (along > high) high = along;
  }
  return { low, high };
}

/** From one end of the points to the other, along a unit `axis`. 0 for none. */
export function widthAlong(points: readonly Vector3[], axis: Readonly<Vector3>): number {
  const { low, high } = extentAlong(points, axis);
  return Math.max(0, high - low);
}

/** The distance to the farthest of the points. 0 for none. */
export function radiusAbout(centre: Vector3, points: readonly Vector3[]): number {
  let farthest = 0;
  for (let at = 0; at < points.length; at++) farthest = Math.max(farthest, points[at].distanceToSquared(centre));
  return Math.sqrt(farthest);
}

const OFFSET = new Vector3();

/** From a point to the line through `from` along a unit `axis`. */
export const distanceToLine = (point: Vector3, from: Vector3, axis: Vector3): number =>
  OFFSET.subVectors(point, from).cross(axis).length();

/** Where a bone's mesh ends, going from its joint through the middle of its vertices, or else along `way`. */
export function meshEnd(joint: Vector3, points: readonly Vector3[], way?: Vector3): Vector3 {
  const along = (way?.clone() ?? between(joint, centroid(points))).normalize();
  return along.multiplyScalar(Math.max(0, extentAlong(points, along).high - joint.dot(along))).add(joint);
}
