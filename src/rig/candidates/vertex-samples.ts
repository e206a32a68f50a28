import type { Character, MeshPart } from '../../core/character.ts';
import { ownedVertices, type Patch, patchesOf } from '../../core/owners.ts';
import { vertexPlacer } from '../../core/skinning.ts';
import { min } from '../../math/scalar.ts';
import { type Matrix4, Vector3 } from '../../math/three.ts';
import { memoize } from '../../support/memoize.ts';

/** About this many are kept for each joint: enough to show where its mesh ends. */
const KEPT_PER_JOINT = 64;
/** A hand has most of a person's joints, and fewer will do for each of those. */
const KEPT_PER_FINGER = 12;
const FINGER = /^(?!.*leg).*(finger|thumb|index|pink|(?<!sp|st)(ring|middle)[\W_]?\d)/;

/** A few of the vertices that each joint owns, chosen once and placed in any pose. */
export interface VertexSample {
  /** By joint: how many vertices it owns. */
  counts: Uint32Array;
  parts: { part: MeshPart; kept: { owner: number; vertices: number[] }[] }[];
}

/** 2³² over the golden ratio, as a signed whole number. */
const GOLDEN_LOT = 0x9e3779b1 | 0;

/** A scrambled choice, since an even stride can fall in step with a mesh's rings and see one side only. */
function drawLots(vertices: Uint32Array, drawn: number, share: number): number[] {
  const kept: number[] = [];
  // Lots are whole numbers from -2³¹ up, which V8 does not have to box.
  const limit = Math.ceil(share * 0x100000000) - 0x80000000;
  for (let at = 0; at < vertices.length; at++)
    if ((Math.imul(drawn + at, GOLDEN_LOT) ^ -0x80000000) < limit) kept.push(vertices[at]);
  return kept;
}

export function sampleVertices({ skeleton, parts }: Character): VertexSample {
  const counts = new Uint32Array(skeleton.joints.length);
  for (const part of parts) for (const [owner, { length }] of ownedVertices(part)) counts[owner] += length;
  const drawn = new Uint32Array(counts.length);
  const sampled = parts.map((part) => {
    const kept = [...ownedVertices(part)].map(([owner, owned]) => {
      const most = FINGER.test(skeleton.joints[owner].name.toLowerCase()) ? KEPT_PER_FINGER : KEPT_PER_JOINT;
      const vertices = drawLots(owned, drawn[owner], most / counts[owner]);
      drawn[owner] += owned.length;
      return { owner, vertices };
    });
    return { part, kept: kept.filter(({ vertices }) => vertices.length) };
  });
  return { counts, parts: sampled.filter(({ kept }) => kept.length) };
}

/** The world positions of the sampled vertices, by the joint that owns them. */
export function placeSamples(sample: VertexSample, world: readonly Matrix4[]): Map<number, Vector3[]> {
  const vertexSamples = new Map<number, Vector3[]>();
  for (const { part, kept } of sample.parts) {
    const place = vertexPlacer(part, world);
    for (const { owner, vertices } of kept) {
      const points = memoize(vertexSamples, owner, () => []);
      for (let at = 0; at < vertices.length; at++) points.push(place(vertices[at], new Vector3()));
    }
  }
  return vertexSamples;
}

/** The mean of all the vertices that some joints own. */
export function meanVertex(
  { parts }: Character,
  world: readonly Matrix4[],
  isWanted: (owner: number) => boolean,
): Vector3 {
  const [total, point] = [new Vector3(), new Vector3()];
  let count = 0;
  for (const { vertices, place } of patchesOf(parts, world, isWanted)) {
    for (const vertex of vertices) total.add(place(vertex, point));
    count += vertices.length;
  }
  return total.divideScalar(count || 1);
}

export function lowestOf({ vertices, place }: Patch): number {
  const point = new Vector3();
  let lowest = Infinity;
  for (let at = 0; at < vertices.length; at++) lowest = Math.min(lowest, place(vertices[at], point).y);
  return lowest;
}

/** For each group of joints, the exact height of the lowest vertex that it owns; infinity where it owns none. */
export function lowestVertices(
  { parts }: Character,
  world: readonly Matrix4[],
  groups: readonly (readonly number[])[],
): number[] {
  const groupOf = new Map(groups.flatMap((joints, group) => joints.map((joint) => [joint, group] as const)));
  const patches = patchesOf(parts, world, (owner) => groupOf.has(owner));
  return groups.map((_, group) => min(patches.filter(({ owner }) => groupOf.get(owner) === group).map(lowestOf)));
}
