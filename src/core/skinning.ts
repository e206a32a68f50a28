import { Matrix4, Vector3 } from '../math/three.ts';
import { store } from '../math/vector.ts';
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

const [ORIGIN, WEIGHTED] = [new Vector3(), new Vector3()];
const packed = new WeakMap<readonly SkinPoint[], PackedPoints>();

function pack(points: readonly SkinPoint[]): PackedPoints {
  // For each joint: at first how many influences it has, and then where its next one goes.
  const cursors = new Map<number, number>();
  for (const point of points)
    for (let i = 0; i < point.length; i++) cursors.set(point[i].joint, (cursors.get(point[i].joint) ?? 0) + 1);
  const joints = new Uint32Array(cursors.keys());
  const ends = new Uint32Array(joints.length);
  let count = 0;
  for (let i = 0; i < joints.length; i++) {
    ends[i] = count + (cursors.get(joints[i]) as number);
    cursors.set(joints[i], count);
    count = ends[i];
  }
  const flat = { joints, ends, places: new Uint32Array(count), weighted: new Float64Array(4 * count) };
  for (let point = 0; point < points.length; point++) {
    for (let i = 0; i < points[point].length; i++) {
      const { joint, weight, local } = points[point][i];
      const at = cursors.get(joint) as number;
      cursors.set(joint, at + 1);
      flat.places[at] = 3 * point;
      store(flat.weighted, 4 * at, WEIGHTED.copy(local).multiplyScalar(weight));
      flat.weighted[4 * at + 3] = weight;
    }
  }
  packed.set(points, flat);
  return flat;
}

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
export function placePoints(points: readonly SkinPoint[], world: readonly Matrix4[]): Float64Array {
  const placed = new Float64Array(3 * points.length);
  writePoints(points, world, placed);
  return placed;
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
