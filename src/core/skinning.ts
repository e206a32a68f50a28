import type { Points } from '../math/points.ts';
import { Matrix4, Vector3 } from '../math/three.ts';
import type { MeshPart } from './character.ts';

/** A point that joints carry, such as a vertex: for each joint, its weight and the point in that joint's space. */
export type SkinPoint = readonly { joint: number; weight: number; local: Vector3 }[];

export const vertexCount = (part: MeshPart): number => part.positions.length / 3;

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

const ORIGIN = new Vector3();

/** Where points are in the world, as seen from `from`. Spelt out, since no loop of a bake runs more often. */
export function placePoints(points: readonly SkinPoint[], world: readonly Matrix4[], from: Vector3 = ORIGIN): Points {
  const placed: Points = new Array(3 * points.length);
  for (let at = 0; at < points.length; at++) {
    let x = 0;
    let y = 0;
    let z = 0;
    for (let i = 0; i < points[at].length; i++) {
      const { joint, weight, local } = points[at][i];
      const m = world[joint].elements;
      x += weight * (m[0] * local.x + m[4] * local.y + m[8] * local.z + m[12]);
      y += weight * (m[1] * local.x + m[5] * local.y + m[9] * local.z + m[13]);
      z += weight * (m[2] * local.x + m[6] * local.y + m[10] * local.z + m[14]);
    }
    placed[3 * at] = x - from.x;
    placed[3 * at + 1] = y - from.y;
    placed[3 * at + 2] = z - from.z;
  }
  return placed;
}

/** Where a point is in the world, given the joints' world matrices. */
export const placePoint = (point: SkinPoint, world: readonly Matrix4[]): Vector3 =>
  new Vector3().fromArray(placePoints([point], world));

/** Writes the world position of a part's vertex into `target`; the quick way to skin many. */
export type VertexPlacer = (vertex: number, target: Vector3) => Vector3;

export function vertexPlacer(part: MeshPart, world: readonly Matrix4[]): VertexPlacer {
  const { positions, influences } = part;
  const matrices = part.bones.map(({ joint, inverseBind }) =>
    new Matrix4().multiplyMatrices(world[joint], inverseBind),
  );
  if (!influences) return (vertex, target) => target.fromArray(positions, 3 * vertex).applyMatrix4(matrices[0]);
  const { perVertex, bones, weights } = influences;
  return (vertex, target) => {
    const px = positions[3 * vertex];
    const py = positions[3 * vertex + 1];
    const pz = positions[3 * vertex + 2];
    let x = 0;
    let y = 0;
    let z = 0;
    for (let at = vertex * perVertex; at < (vertex + 1) * perVertex; at++) {
      const weight = weights[at];
      if (!weight) continue;
      const m = matrices[bones[at]].elements;
      x += weight * (m[0] * px + m[4] * py + m[8] * pz + m[12]);
      y += weight * (m[1] * px + m[5] * py + m[9] * pz + m[13]);
      z += weight * (m[2] * px + m[6] * py + m[10] * pz + m[14]);
    }
    return target.set(x, y, z);
  };
}
