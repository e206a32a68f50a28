import { max } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { between, leftOf } from '../math/vector.ts';

/** How a body differs from a person's. The controllers' times and distances are a person's, and scale by these. */
export interface Proportions {
  /** Its times against a person's. */
  tempo: number;
  /** How far its farthest hip is ahead of the centre or behind it, in sizes. 0 on two legs. */
  overhang: number;
  /** How many times as far as a person's its hips swing when it turns or leans, for being long or wide. */
  bulk: number;
}

/** A person's seconds: √(leg / gravity), and to reach 90% of a new velocity where nothing says otherwise. */
export const PERSON = { time: 0.308, response: 0.3 };
/** Legs that stand more than so many sizes to the side are wide, and each size more adds so much bulk. */
const WIDE = { from: 0.1, weight: 1.6 };

/** `legs` has where each one starts and ends, in the space of `centre` and of the unit vector `ahead`. */
export function proportionsOf(
  { size, gravity, centre, ahead }: { size: number; gravity: number; centre: Vector3; ahead: Vector3 },
  legs: readonly { hip: Vector3; end: Vector3 }[],
): Proportions {
  const extentOf = (part: 'hip' | 'end', axis: Vector3): number =>
    max([0, ...legs.map((leg) => Math.abs(between(centre, leg[part]).dot(axis)))]) / size;
  const overhang = legs.length > 2 ? extentOf('hip', ahead) : 0;
  // Two feet may rest anywhere, as in a fighting stance.
  const breadth = extentOf(legs.length > 2 ? 'end' : 'hip', leftOf(ahead));
  return {
    tempo: Math.sqrt(size / gravity) / PERSON.time,
    overhang,
    bulk: 1 + overhang + WIDE.weight * Math.max(0, breadth - WIDE.from),
  };
}
