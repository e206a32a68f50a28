import type { Armature } from '../core/armature.ts';
import type { Character } from '../core/character.ts';
import { ownedVertices } from '../core/owners.ts';
import { remembered } from '../core/remember.ts';
import { vertexCount, vertexPlacer } from '../core/skinning.ts';
import { sum } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';

/** A sample of a character's vertices in the stance, by the joint that owns them. */
export interface Outline {
  /** Of all that a joint carries. */
  below(joint: number): Vector3[];
  /** Of all that none of these joints carries. */
  outside(joints: readonly number[]): Vector3[];
}

/** Enough to see a body's shape. */
const VERTICES = 1500;

export function outlineOf({ parts }: Character, armature: Armature): Outline {
  const every = Math.ceil(sum(parts.map(vertexCount)) / VERTICES);
  const owned = new Map<number, Vector3[]>();
  let next = 0;
  for (const part of parts) {
    const place = vertexPlacer(part, armature.world);
    for (const [owner, vertices] of ownedVertices(part)) {
      const points = remembered(owned, owner, () => []);
      for (; next < vertices.length; next += every) points.push(place(vertices[next], new Vector3()));
      next -= vertices.length;
    }
  }
  const where = (isWanted: (owner: number) => boolean): Vector3[] =>
    ([] as Vector3[]).concat(...[...owned].map(([owner, points]) => (isWanted(owner) ? points : [])));
  return {
    below: (joint) => where((owner) => armature.carriedBy(joint).has(owner)),
    outside: (joints) => where((owner) => !joints.some((joint) => armature.carriedBy(joint).has(owner))),
  };
}
