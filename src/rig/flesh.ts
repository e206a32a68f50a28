import type { Character, MeshPart } from '../core/character.ts';
import { ownerOf, vertexCount, vertexPlacer } from '../core/skinning.ts';
import { sum } from '../math/scalar.ts';
import { type Matrix4, Vector3 } from '../math/three.ts';

/** No more vertices than this are looked at to learn which joints carry any. */
const MOST_VISITED = 40_000;
/** About this many are kept for each joint: enough to show where its flesh ends. */
const KEPT_PER_JOINT = 64;

/** A few of the vertices that each joint owns, chosen once and placed in any pose. */
export interface FleshSample {
  /** By joint: how many of the visited vertices it owns. */
  counts: Uint32Array;
  parts: { part: MeshPart; vertices: number[]; owners: number[] }[];
}

export function sampleFlesh({ skeleton, parts }: Character): FleshSample {
  const stride = Math.ceil(sum(parts.map(vertexCount)) / MOST_VISITED);
  const counts = new Uint32Array(skeleton.joints.length);
  const visited = parts.map((part) => {
    const owners = new Uint32Array(Math.ceil(vertexCount(part) / stride));
    for (let visit = 0; visit < owners.length; visit++) {
      owners[visit] = ownerOf(part, visit * stride);
      counts[owners[visit]]++;
    }
    return owners;
  });
  const seen = new Uint32Array(counts.length);
  const sampled = parts.map((part, index) => {
    const vertices: number[] = [];
    const owners: number[] = [];
    for (let visit = 0; visit < visited[index].length; visit++) {
      const owner = visited[index][visit];
      // A scrambled choice, since an even stride can fall in step with a mesh's rings and see one side only.
      const lot = (Math.imul(seen[owner]++, 0x9e3779b1) >>> 0) / 0x100000000;
      if (lot * counts[owner] >= KEPT_PER_JOINT) continue;
      vertices.push(visit * stride);
      owners.push(owner);
    }
    return { part, vertices, owners };
  });
  return { counts, parts: sampled };
}

/** The world positions of the sampled vertices, by the joint that owns them. */
export function placeFlesh(sample: FleshSample, world: readonly Matrix4[]): Map<number, Vector3[]> {
  const flesh = new Map<number, Vector3[]>();
  for (const { part, vertices, owners } of sample.parts) {
    if (!vertices.length) continue;
    const place = vertexPlacer(part, world);
    for (let index = 0; index < vertices.length; index++) {
      const points = flesh.get(owners[index]) ?? [];
      if (!points.length) flesh.set(owners[index], points);
      points.push(place(vertices[index], new Vector3()));
    }
  }
  return flesh;
}

/** For each group of joints, the exact height of the lowest vertex that it owns; infinity where it owns none. */
export function lowestVertices(
  { skeleton, parts }: Character,
  world: readonly Matrix4[],
  groups: readonly (readonly number[])[],
): number[] {
  const groupOf = new Int32Array(skeleton.joints.length).fill(-1);
  for (const [group, joints] of groups.entries()) for (const joint of joints) groupOf[joint] = group;
  const lowest = groups.map(() => Infinity);
  const point = new Vector3();
  for (const part of parts) {
    if (!part.bones.some(({ joint }) => groupOf[joint] >= 0)) continue;
    const place = vertexPlacer(part, world);
    for (let vertex = 0, count = vertexCount(part); vertex < count; vertex++) {
      const group = groupOf[ownerOf(part, vertex)];
      if (group >= 0) lowest[group] = Math.min(lowest[group], place(vertex, point).y);
    }
  }
  return lowest;
}
