import { positionOf, worldMatrices } from '../../core/skeleton.ts';
import type { Asset } from '../../gltf/asset.ts';
import { dig } from '../../gltf/schema.ts';
import { Box3 } from '../../math/three.ts';
import { memoize } from '../../support/memoize.ts';
import type { Tie } from './carry.ts';
import { type Hierarchy, hierarchyOf } from './models.ts';
import type { FbxObject, Scene } from './scene.ts';

/** A node of a glTF, and the model of an FBX that Blender made of it, or made it of. */
export interface Pair {
  node: number;
  model: number;
  /** Its skin moves it, and its own transform means nothing in glTF. */
  isSkinned: boolean;
  /** Whether the two rest in different places. */
  isApart: boolean;
}

/** One character in both formats. */
export interface Pairing extends Hierarchy {
  scene: Scene;
  asset: Asset;
  pairs: Pair[];
}

/** Blender cuts a name that is much longer, and ends it in a hash. */
const KEPT_BYTES = 50;
/** Of the scene's extent. */
const SAME_PLACE = 1e-3;

/** What is left of a name when Blender has numbered its doubles. */
const stemOf = (name: string): string =>
  Buffer.from(name.replace(/(\.\d{3,})+$/, '')).toString('latin1', 0, KEPT_BYTES);

/** The name under which a node goes to Blender. */
export const nodeName = (name: string, node: number): string => name || `node_${node}`;

/** Pairs by name; and among namesakes by kind, then by place. Blender adds and drops nodes, so some have no partner. */
export function pairUp(scene: Scene, asset: Asset): Pairing {
  const { models, skeleton } = hierarchyOf(scene);
  const { joints, rest, order } = asset.character.skeleton;
  const { toGltf } = scene;
  const modelPlaces = worldMatrices(skeleton, skeleton.rest).map((world) => positionOf(world).applyMatrix4(toGltf));
  const nodePlaces = worldMatrices(asset.character.skeleton, rest).map(positionOf);
  const { min, max } = new Box3().setFromPoints(nodePlaces);
  const near = SAME_PLACE * min.distanceTo(max);
  const namesakes = new Map<string, number[]>();
  for (const model of skeleton.order) memoize(namesakes, stemOf(models[model].name), () => []).push(model);

  const candidates = order.flatMap((node) => {
    const name = nodeName(joints[node].name, node);
    const has = (key: string): boolean => dig(asset.json, 'nodes', node, key) != null;
    return (namesakes.get(stemOf(name)) ?? []).map((model) => {
      const isMesh = models[model].kind === 'Mesh';
      const distance = nodePlaces[node].distanceTo(modelPlaces[model]);
      const otherKind = isMesh !== (has('mesh') && !joints[node].inSkin);
      const rank = 4 * Number(otherKind) + 2 * Number(distance > near) + Number(name !== models[model].name);
      return { node, model, isSkinned: isMesh && has('skin'), isApart: !isMesh && distance > near, rank, distance };
    });
  });
  const [nodes, taken] = [new Set<number>(), new Set<number>()];
  const pairs = candidates
    .sort((a, b) => a.rank - b.rank || (a.isApart && b.isApart ? a.distance - b.distance : 0))
    .filter(({ node, model }) => !nodes.has(node) && !taken.has(model) && nodes.add(node) && taken.add(model));
  return { scene, asset, models, skeleton, pairs };
}

/** The pairs whose transforms go together, as [node, model]. */
export const tiesOf = ({ pairs }: Pairing): Tie[] =>
  pairs.filter(({ isSkinned }) => !isSkinned).map(({ node, model }) => [node, model]);

/** For each morph target of a pair's mesh, the blend shape channel that is its partner. */
export function shapesOf({ scene, asset, models }: Pairing, { node, model }: Pair): (FbxObject | undefined)[] {
  const deformers = scene
    .below(scene.below([models[model]], 'Geometry'), 'Deformer')
    .filter(({ kind }) => kind === 'BlendShape');
  const channels = scene.below(deformers, 'Deformer');
  const mesh = dig(asset.json, 'meshes', dig(asset.json, 'nodes', node, 'mesh') as number);
  const count = Number(dig(mesh, 'primitives', 0, 'targets', 'length') ?? 0);
  return Array.from({ length: count }, (_, target) => {
    const name = dig(mesh, 'extras', 'targetNames', target);
    const named = channels.find((channel) =>
      [channel, ...scene.below([channel], 'Geometry')].some((part) => part.name === name),
    );
    return named ?? (channels.length === count ? channels[target] : undefined);
  });
}
