import { Quaternion, Vector3 } from './three.ts';

/** World up, as glTF defines it. Clone before changing. */
export const UP: Readonly<Vector3> = new Vector3(0, 1, 0);

/** A right-handed turn of `angle` radians about a unit `axis`. */
export const turnAbout = (axis: Vector3, angle: number): Quaternion => new Quaternion().setFromAxisAngle(axis, angle);

/** The shortest turn from one direction to another. Neither need be of unit length. */
export const turnBetween = (from: Vector3, to: Vector3): Quaternion =>
  new Quaternion().setFromUnitVectors(from.clone().normalize(), to.clone().normalize());
