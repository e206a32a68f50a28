import { Matrix4, Quaternion, Vector3 } from '../math/three.ts';
import { floatsOf } from './accessors.ts';
import type { Asset } from './asset.ts';
import { damaged, dig, type ElementType } from './schema.ts';

/** The copies of a node's mesh that EXT_mesh_gpu_instancing shows. */
interface Instances {
  count: number;
  /** Takes the mesh to one copy, in the node's space. */
  matrixOf(instance: number): Matrix4;
}

const ATTRIBUTES: [name: string, type: ElementType, size: number][] = [
  ['TRANSLATION', 'VEC3', 3],
  ['ROTATION', 'VEC4', 4],
  ['SCALE', 'VEC3', 3],
];

/** Undefined for a node that shows its mesh once, as it is. */
export async function readInstances({ json, readAccessor }: Asset, node: number): Promise<Instances | undefined> {
  const lists: (Float32Array | undefined)[] = [];
  for (const [name, type] of ATTRIBUTES) {
    const index = dig(json, 'nodes', node, 'extensions', 'EXT_mesh_gpu_instancing', 'attributes', name);
    const what = `the ${name.toLowerCase()}s of the instances of nodes[${node}]`;
    lists.push(typeof index === 'number' ? floatsOf(await readAccessor(index), type, what) : undefined);
  }
  const [count, ...others] = lists.flatMap((list, at) => (list ? list.length / ATTRIBUTES[at][2] : []));
  if (count === undefined) return undefined;
  if (others.some((other) => other !== count))
    throw damaged(`the instances of nodes[${node}] have lists of different lengths`);
  const [translations, rotations, scales] = lists;
  const [translation, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3(1, 1, 1)];
  return {
    count,
    matrixOf(instance) {
      if (translations) translation.fromArray(translations, 3 * instance);
      if (rotations) rotation.fromArray(rotations, 4 * instance).normalize();
      if (scales) scale.fromArray(scales, 3 * instance);
      return new Matrix4().compose(translation, rotation, scale);
    },
  };
}
