import { createSkeleton, type Skeleton, type Transform, transformOf } from '../core/skeleton.ts';
import { Matrix4, Quaternion, Vector3 } from '../math/three.ts';
import { checkLimit, LIMITS } from './limits.ts';
import { checkIndex, type Def, damaged, type JsonObject } from './schema.ts';

/** Normalising twice can change the last bit, so a rotation this near to unit length is left alone. */
const UNIT_TOLERANCE = 1e-12;

/** The cosine between two axes of a matrix that is more than an exporter's rounding: about half a degree. */
const MOST_SHEAR = 0.01;

function hasShear(matrix: number[]): boolean {
  const axes = [0, 4, 8].map((at) => new Vector3().fromArray(matrix, at).normalize());
  return axes.some((axis, at) => Math.abs(axis.dot(axes[(at + 1) % 3])) > MOST_SHEAR);
}

function decompose(elements: number[]): Pick<Def<'nodes'>, 'translation' | 'rotation' | 'scale'> {
  const { translation, rotation, scale } = transformOf(new Matrix4().fromArray(elements));
  return { translation: [...translation], rotation: [...rotation], scale: [...scale] };
}

/** Written back as TRS, the result reads the same to the last bit, so that a second bake equals the first. */
function restOf(node: Def<'nodes'>, index: number): Transform {
  const { translation, rotation, scale } = node.matrix ? decompose(node.matrix) : node;
  if (![...translation, ...rotation, ...scale].every((value) => Number.isFinite(Math.fround(value)))) {
    throw damaged(`the transform of nodes[${index}] is out of range`);
  }
  // JSON.stringify drops the sign of zero.
  const unsigned = (values: number[]): number[] => values.map((value) => value + 0);
  const turn = new Quaternion().fromArray(unsigned(rotation));
  return {
    translation: new Vector3().fromArray(unsigned(translation)),
    rotation: Math.abs(turn.length() - 1) > UNIT_TOLERANCE ? turn.normalize() : turn,
    scale: new Vector3().fromArray(unsigned(scale)),
  };
}

export function readSkeleton(json: JsonObject, nodes: Def<'nodes'>[], skins: Def<'skins'>[]): Skeleton {
  const parents = nodes.map(() => -1);
  const places: number[] = [];
  nodes.forEach(({ children }, parent) => {
    for (const [place, child] of children.entries()) {
      const other = parents[checkIndex(json, 'nodes', child)];
      if (other >= 0 && other !== parent) throw damaged(`nodes[${child}] has two parents, ${other} and ${parent}`);
      parents[child] = parent;
      places[child] ??= place;
    }
  });
  const inSkin = new Set(skins.flatMap(({ joints }) => joints.map((joint) => checkIndex(json, 'nodes', joint))));
  const skeleton = createSkeleton(
    nodes.map((node, at) => ({
      name: node.name,
      parent: parents[at],
      inSkin: inSkin.has(at),
      place: places[at],
      rest: restOf(node, at),
      ...(node.matrix && hasShear(node.matrix) && { isSheared: true }),
    })),
  );

  const levels = nodes.map(() => 0);
  for (const joint of skeleton.order) levels[joint] = parents[joint] < 0 ? 1 : levels[parents[joint]] + 1;
  if (levels.includes(0)) throw damaged(`the parents of nodes[${levels.indexOf(0)}] form a cycle`);
  checkLimit(levels[skeleton.order.at(-1) ?? 0] ?? 0, LIMITS.levels, 'levels of nodes');
  return skeleton;
}
