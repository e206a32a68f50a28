import { clamp, sum } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { between, centroid, UP } from '../math/vector.ts';

/** An upright plane: a level unit normal, and the plane's distance from the origin along it. */
export interface Plane {
  normal: Vector3;
  offset: number;
}

/** The level unit vector in a plane. It points forwards if the normal points to the left. */
export const alongOf = ({ normal }: Plane): Vector3 => normal.clone().cross(UP);

/** Signed distance from the plane. */
export const lateral = (plane: Plane, point: Vector3): number => plane.normal.dot(point) - plane.offset;

export const mirrored = (plane: Plane, point: Vector3): Vector3 =>
  point.clone().addScaledVector(plane.normal, -2 * lateral(plane, point));

/** `between`, seen from above. */
export const across = (from: Vector3, to: Vector3): Vector3 => between(from, to).setY(0);

const UNIT_TOLERANCE = 1e-12;

/** A level unit vector. One that is so already keeps its bits, so that a rig bakes the same once it is saved. */
export function levelUnit(direction: readonly number[]): Vector3 {
  const level = new Vector3(direction[0], 0, direction[2]);
  if (Math.abs(level.length() - 1) < UNIT_TOLERANCE) return level;
  // Its square could overflow or vanish.
  return level.divideScalar(Math.max(Math.abs(level.x), Math.abs(level.z))).normalize();
}

/** The mean distance of points from their middle. */
export function girth(points: readonly Vector3[]): number {
  const middle = centroid(points);
  return sum(points.map((point) => point.distanceTo(middle))) / (points.length || 1);
}

/** From each point to the next. */
export const bonesOf = (line: readonly Vector3[]): Vector3[] =>
  line.slice(1).map((to, bone) => between(line[bone], to));

export function lengthAlong(points: readonly Vector3[]): number {
  let length = 0;
  for (let at = 1; at < points.length; at++) length += points[at].distanceTo(points[at - 1]);
  return length;
}

/** Radians by which a line through three points turns at the middle one. */
export const bendAt = (before: Vector3, at: Vector3, after: Vector3): number =>
  between(before, at).angleTo(between(at, after));

const along = new Vector3();
const offset = new Vector3();

/** Where the foot of `point` lies on the line: 0 at `from` and 1 at `to`. */
export function shareAlong(point: Vector3, from: Vector3, to: Vector3): number {
  return offset.subVectors(point, from).dot(along.subVectors(to, from)) / (along.lengthSq() || 1);
}

export function distanceToSegment(point: Vector3, from: Vector3, to: Vector3): number {
  const share = clamp(shareAlong(point, from, to), 0, 1);
  return offset.lerpVectors(from, to, share).distanceTo(point);
}
