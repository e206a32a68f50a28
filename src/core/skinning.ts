import { type Matrix4, Vector3 } from '../math/three.ts';
import type { MeshPart } from './character.ts';

/** A point that joints carry, such as a vertex: for each joint, its weight and the point in that joint's space. */
export type SkinPoint = readonly { joint: number; weight: number; local: Vector3 }[];

export const vertexCount = (part: MeshPart): number => part.positions.length / 3;

/** The joint with the most weight on a vertex. */
export function ownerOf({ bones, influences }: MeshPart, vertex: number): number {
  if (!influences) return bones[0].joint;
  const { perVertex, weights } = influences;
  let heaviest = vertex * perVertex;
  for (let at = heaviest + 1; at < (vertex + 1) * perVertex; at++) if (weights[at] > weights[heaviest]) heaviest = at;
  return bones[influences.bones[heaviest]].joint;
}

export function skinPointOf({ positions, bones, influences }: MeshPart, vertex: number): SkinPoint {
  const carriedBy = (bone: number, weight: number): SkinPoint[number] => {
    const { joint, inverseBind } = bones[bone];
    return { joint, weight, local: new Vector3().fromArray(positions, 3 * vertex).applyMatrix4(inverseBind) };
  };
  if (!influences) return [carriedBy(0, 1)];
  const point: SkinPoint[number][] = [];
  for (let at = vertex * influences.perVertex; at < (vertex + 1) * influences.perVertex; at++) {
    if (influences.weights[at] > 0) point.push(carriedBy(influences.bones[at], influences.weights[at]));
  }
  return point;
}

const scratch = new Vector3();

/** Where a point is in the world, given the joints' world matrices. */
export function placePoint(point: SkinPoint, world: readonly Matrix4[]): Vector3 {
  const position = new Vector3();
  for (const { joint, weight, local } of point) {
    position.addScaledVector(scratch.copy(local).applyMatrix4(world[joint]), weight);
  }
  return position;
}

/** A function that writes the world position of a part's vertex into `target`; the quick way to skin many. */
export function vertexPlacer(part: MeshPart, world: readonly Matrix4[]): (vertex: number, target: Vector3) => Vector3 {
  const { positions, influences } = part;
  const matrices = part.bones.map(({ joint, inverseBind }) => world[joint].clone().multiply(inverseBind));
  if (!influences) return (vertex, target) => target.fromArray(positions, 3 * vertex).applyMatrix4(matrices[0]);
  const { perVertex, bones, weights } = influences;
  return (vertex, target) => {
    target.set(0, 0, 0);
    for (let at = vertex * perVertex; at < (vertex + 1) * perVertex; at++) {
      if (!weights[at]) continue;
      target.addScaledVector(scratch.fromArray(positions, 3 * vertex).applyMatrix4(matrices[bones[at]]), weights[at]);
    }
    return target;
  };
}
