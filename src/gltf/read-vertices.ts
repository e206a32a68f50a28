import type { MeshPart } from '../core/character.ts';
import { nonFiniteIn } from '../math/scalar.ts';
import { floatsOf, type ReadAccessor } from './accessors.ts';
import { damaged, type PrimitiveDef } from './schema.ts';

type Influences = NonNullable<MeshPart['influences']>;

/** Weights that add up to 1 this nearly are used as stored, which saves a copy. */
const WEIGHT_TOLERANCE = 1e-5;
const SET_SIZE = 4;
/** If more than this share of a mesh's weights are no numbers, the rest are not believed either. */
const MOST_BROKEN = 0.05;

/** Positions with the morph targets applied at `weights`. `mesh` names the mesh in errors. */
export async function readPositions(
  read: ReadAccessor,
  primitive: PrimitiveDef,
  weights: readonly number[],
  mesh: string,
): Promise<Float32Array> {
  let positions = floatsOf(await read(primitive.attributes.POSITION, primitive), 'VEC3', `the positions of ${mesh}`);
  for (const [target, { POSITION }] of primitive.targets.entries()) {
    if (!weights[target] || POSITION === undefined) continue;
    const offsets = floatsOf(await read(POSITION), 'VEC3', `the morph targets of ${mesh}`);
    if (offsets.length !== positions.length) throw damaged(`a morph target of ${mesh} has the wrong vertex count`);
    positions = positions.map((value, at) => value + weights[target] * offsets[at]);
  }
  return positions;
}

function interleave<T extends Uint16Array | Float32Array>(sets: ArrayLike<number>[], target: T): T {
  sets.forEach((set, slot) => {
    for (let at = 0; at < set.length; at++) {
      target[((at >> 2) * sets.length + slot) * SET_SIZE + (at & 3)] = set[at];
    }
  });
  return target;
}

/** Where the first vertex from `start` on begins whose weights are negative, do not add up to 1 or name no joint. */
function nextOdd({ perVertex, bones, weights }: Influences, boneCount: number, start: number): number {
  for (let first = start; first < weights.length; first += perVertex) {
    let total = 0;
    for (let at = first; at < first + perVertex; at++) {
      const weight = weights[at];
      if (weight === 0) continue;
      if (weight < 0 || bones[at] >= boneCount) return first;
      total += weight;
    }
    if (!(Math.abs(total - 1) <= WEIGHT_TOLERANCE)) return first;
  }
  return -1;
}

/** A copy with 0 for the few weights that are no numbers, which some exporters write for vertices that have no bone. */
function finiteCopy(weights: Float32Array, mesh: string, warnings: Set<string>): Float32Array {
  const odd = nonFiniteIn(weights);
  if (odd === undefined) return weights.slice();
  const broken = weights.filter((weight) => !Number.isFinite(weight)).length;
  if (broken > MOST_BROKEN * weights.length) throw damaged(`the weights of ${mesh} hold ${odd}`);
  warnings.add(
    `${mesh} has skin weights that are not numbers, and they were skipped; normalise its weights and export again`,
  );
  return weights.map((weight) => (Number.isFinite(weight) ? weight : 0));
}

/** Makes each vertex's weights add up to 1. As in three.js, a vertex with none follows its first joint. */
function normalised(stored: Influences, boneCount: number, mesh: string, warnings: Set<string>): Influences {
  let first = nextOdd(stored, boneCount, 0);
  if (first < 0) return stored;
  const influences = { ...stored, weights: finiteCopy(stored.weights, mesh, warnings) };
  const { perVertex, bones, weights } = influences;
  for (; first >= 0; first = nextOdd(influences, boneCount, first + perVertex)) {
    let total = 0;
    for (let at = first; at < first + perVertex; at++) total += Math.max(weights[at], 0);
    for (let at = first; at < first + perVertex; at++) {
      weights[at] = total ? Math.max(weights[at], 0) / total : +(at === first);
      if (bones[at] >= boneCount && weights[at] > 0) {
        throw damaged(`a vertex of ${mesh} follows joint ${bones[at]} of a skin that has ${boneCount}`);
      }
    }
  }
  return influences;
}

/** All of a primitive's sets of joints and weights as one, or undefined if it has none. */
export async function readInfluences(
  read: ReadAccessor,
  primitive: PrimitiveDef,
  counts: { vertices: number; bones: number },
  mesh: string,
  warnings: Set<string>,
): Promise<Influences | undefined> {
  const { attributes } = primitive;
  const jointSets: ArrayLike<number>[] = [];
  const weightSets: Float32Array[] = [];
  for (let set = 0; `JOINTS_${set}` in attributes && `WEIGHTS_${set}` in attributes; set++) {
    jointSets.push((await read(attributes[`JOINTS_${set}`], primitive)).array);
    const stored = await read(attributes[`WEIGHTS_${set}`], primitive);
    // `normalised` checks floats in its own pass.
    weightSets.push(
      stored.array instanceof Float32Array ? stored.array : floatsOf(stored, 'VEC4', `the weights of ${mesh}`),
    );
  }
  if (!jointSets.length) return undefined;
  if ([...jointSets, ...weightSets].some((set) => set.length !== SET_SIZE * counts.vertices)) {
    throw damaged(`the joints and weights of ${mesh} do not match its ${counts.vertices} vertices`);
  }
  const perVertex = SET_SIZE * jointSets.length;
  const length = perVertex * counts.vertices;
  const [joints] = jointSets;
  const usable = perVertex === SET_SIZE && (joints instanceof Uint8Array || joints instanceof Uint16Array);
  const bones = usable ? joints : interleave(jointSets, new Uint16Array(length));
  const weights = usable ? weightSets[0] : interleave(weightSets, new Float32Array(length));
  return normalised({ perVertex, bones, weights }, counts.bones, mesh, warnings);
}
