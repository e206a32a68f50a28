import { square } from './scalar.ts';
import { type Matrix4, Quaternion, Vector3 } from './three.ts';

export const between = (from: Vector3, to: Vector3): Vector3 => to.clone().sub(from);

/** The origin, for no points. */
export function centroid(points: readonly Vector3[]): Vector3 {
  const total = new Vector3();
  for (let at = 0; at < points.length; at++) total.add(points[at]);
  return total.divideScalar(points.length || 1);
}

/** World up, as glTF defines it. Clone before changing. */
export const UP: Readonly<Vector3> = new Vector3(0, 1, 0);

/** A level direction, turned a quarter to the left. */
export const leftOf = (ahead: Vector3): Vector3 => UP.clone().cross(ahead);

/** A right-handed turn of `angle` radians about a unit `axis`. */
export const rotationAbout = (axis: Vector3, angle: number): Quaternion =>
  new Quaternion().setFromAxisAngle(axis, angle);

/** The shortest turn from one direction to another. Neither need be of unit length. */
export const rotationBetween = (from: Vector3, to: Vector3): Quaternion =>
  setRotationBetween(new Quaternion(), from, to);

const [FROM, TO] = [new Vector3(), new Vector3()];

/** As `rotationBetween`, into `target`. */
export const setRotationBetween = (target: Quaternion, from: Vector3, to: Vector3): Quaternion =>
  target.setFromUnitVectors(FROM.copy(from).normalize(), TO.copy(to).normalize());

/** Radians from `from` to `to` about a unit `axis`, as seen along it. */
export const angleAbout = (axis: Vector3, from: Vector3, to: Vector3): number =>
  Math.atan2(FROM.crossVectors(from, to).dot(axis), from.dot(to) - from.dot(axis) * to.dot(axis));

/** Radians that a rotation turns about a unit `axis`, within half a turn either way. */
export const twistAbout = (axis: Vector3, { x, y, z, w }: Quaternion): number =>
  2 * Math.atan((x * axis.x + y * axis.y + z * axis.z) / w || 0);

const TURN = new Quaternion();

/** Turns `rotation` further, in place, by `angle` radians about a unit `axis` in its own rotated frame. */
export const thenRotate = (rotation: Quaternion, axis: Vector3, angle: number): Quaternion =>
  angle ? rotation.multiply(TURN.setFromAxisAngle(axis, angle)) : rotation;

/** How far `from` must rise to be `distance` from `to`, and above it. Where no height will do, the nearest. */
export const riseFor = (from: Vector3, to: Vector3, distance: number): number =>
  to.y + Math.sqrt(Math.max(0, square(distance) - square(from.x - to.x) - square(from.z - to.z))) - from.y;

/** Turns a vector to the left about the vertical, in place. */
export function turnLevel(vector: Vector3, angle: number): Vector3 {
  if (!angle) return vector;
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  return vector.set(cos * vector.x + sin * vector.z, vector.y, cos * vector.z - sin * vector.x);
}

/** Takes a world point into the space that an affine matrix places, in place. Cramer's rule, which spares inverting it. */
export function intoSpaceOf({ elements: m }: Matrix4, point: Vector3): Vector3 {
  const x = point.x - m[12];
  const y = point.y - m[13];
  const z = point.z - m[14];
  // The cross products of the second axis with the third, and of the point with the first.
  const nx = m[5] * m[10] - m[6] * m[9];
  const ny = m[6] * m[8] - m[4] * m[10];
  const nz = m[4] * m[9] - m[5] * m[8];
  const px = y * m[2] - z * m[1];
  const py = z * m[0] - x * m[2];
  const pz = x * m[1] - y * m[0];
  const volume = m[0] * nx + m[1] * ny + m[2] * nz || Infinity;
  point.x = (x * nx + y * ny + z * nz) / volume;
  point.y = -(m[8] * px + m[9] * py + m[10] * pz) / volume;
  point.z = (m[4] * px + m[5] * py + m[6] * pz) / volume;
  return point;
}

/** As three.js's `toArray`, which is several times slower in inner loops for having seen every kind of array. */
export function store(values: Float64Array, at: number, { x, y, z }: Vector3): void {
  values[at] = x;
  values[at + 1] = y;
  values[at + 2] = z;
}

export function storeRotation(values: Float64Array, at: number, { x, y, z, w }: Quaternion): void {
  values[at] = x;
  values[at + 1] = y;
  values[at + 2] = z;
  values[at + 3] = w;
}
