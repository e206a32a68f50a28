import type { Points } from '../math/points.ts';
import { Matrix4, Vector3 } from '../math/three.ts';
import { memoize } from '../support/memoize.ts';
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

/** A list of skin points, laid flat and sorted by joint, so that each joint's matrix is read once. */
interface PackedPoints {
  joints: Uint32Array;
  /** For each joint, the index at which its influences end. */
  ends: Uint32Array;
  /** For each influence: where its point's x goes. */
  places: Uint32Array;
  /** For each influence: x, y and z in the joint's space times the weight, and the weight. */
  weighted: Float64Array;
}

const packed = new WeakMap<readonly SkinPoint[], PackedPoints>();

function pack(points: readonly SkinPoint[]): PackedPoints {
  const byJoint = new Map<number, { places: number[]; weighted: number[] }>();
  points.forEach((point, at) => {
    for (const { joint, weight, local } of point) {
      const own = memoize(byJoint, joint, () => ({ places: [], weighted: [] }));
      own.places.push(3 * at);
      own.weighted.push(weight * local.x, weight * local.y, weight * local.z, weight);
    }
  });
  const groups = [...byJoint.values()];
  let end = 0;
  const flat = {
    joints: new Uint32Array(byJoint.keys()),
    ends: new Uint32Array(groups.map(({ places }) => (end += places.length))),
    places: new Uint32Array(groups.flatMap(({ places }) => places)),
    weighted: new Float64Array(groups.flatMap(({ weighted }) => weighted)),
  };
  packed.set(points, flat);
  return flat;
}

const ORIGIN = new Vector3();

/**
 * Writes where points are in the world, or as seen from `from`, into `target`: as x, y, z from `offset` on. A list is
 * packed when it is first seen, so keep it, unchanged, from pose to pose.
 */
export function writePoints(
  points: readonly SkinPoint[],
  world: readonly Matrix4[],
  target: Float64Array,
  offset = 0,
  from: Vector3 = ORIGIN,
): void {
  const { joints, ends, places, weighted } = packed.get(points) ?? pack(points);
  for (let at = offset; at < offset + 3 * points.length; at += 3) {
    target[at] = -from.x;
    target[at + 1] = -from.y;
    target[at + 2] = -from.z;
  }
  for (let i = 0, at = 0; i < joints.length; i++) {
    const m = world[joints[i]].elements;
    // biome-ignore format: the matrix's three rows
    const xx = m[0], yx = m[4], zx = m[8], wx = m[12],
      xy = m[1], yy = m[5], zy = m[9], wy = m[13],
      xz = m[2], yz = m[6], zz = m[10], wz = m[14];
    for (const end = ends[i]; at < end; at++) {
      const x = weighted[4 * at];
      const y = weighted[4 * at + 1];
      const z = weighted[4 * at + 2];
      const w = weighted[4 * at + 3];
      const to = offset + places[at];
      target[to] += xx * x + yx * y + zx * z + wx * w;
      target[to + 1] += xy * x + yy * y + zy * z + wy * w;
      target[to + 2] += xz * x + yz * y + zz * z + wz * w;
    }
  }
}

/** Where points are in the world, in a new list. */
export function placePoints(points: readonly SkinPoint[], world: readonly Matrix4[]): Points {
  const placed = new Float64Array(3 * points.length);
  writePoints(points, world, placed);
  return Array.from(placed);
}

/** Where one point is in the world, given the joints' world matrices. */
export function placePoint(point: SkinPoint, world: readonly Matrix4[]): Vector3 {
  const [placed, part] = [new Vector3(), new Vector3()];
  for (const { joint, weight, local } of point)
    placed.addScaledVector(part.copy(local).applyMatrix4(world[joint]), weight);
  return placed;
}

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
