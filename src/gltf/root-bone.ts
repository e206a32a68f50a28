import type { Bone, Character } from '../core/character.ts';
import { worldMatrices } from '../core/skeleton.ts';
import { Appendix, destinationOf, tailEdits } from './appendix.ts';
import type { Asset } from './asset.ts';
import type { Chunks } from './container.ts';
import type { JsonEdit } from './json-splice.ts';
import { defsOf, dig } from './schema.ts';

/** A joint to put between `parent` and some of its children. Its own transform is the identity, so nothing moves. */
export interface NewRoot {
  name: string;
  /** -1 for the scene. */
  parent: number;
  children: number[];
  /** The skins that take it as their last joint. */
  skins: number[];
}

/** A skin's inverse bind matrices with one more for the new root, which is bound where it rests beside the first joint. */
export function inverseBindsWith(
  { skeleton }: Character,
  root: NewRoot,
  bones: readonly Bone[],
): Float32Array<ArrayBuffer> {
  const world = worldMatrices(skeleton, skeleton.rest);
  const added = world[bones[0].joint].clone().multiply(bones[0].inverseBind);
  if (root.parent >= 0) added.premultiply(world[root.parent].clone().invert());
  // glTF demands this exactly, and inverting rounds it.
  added.elements[15] = 1;
  return new Float32Array([...bones.map(({ inverseBind }) => inverseBind), added].flatMap(({ elements }) => elements));
}

/** The file with `root` as its last node. No index moves, and the clips that it has play as before. */
export function appendRoot(asset: Asset, root: NewRoot): Chunks {
  const { json, character } = asset;
  const node = character.skeleton.joints.length;
  const adopt = (path: JsonEdit['path'], siblings: number[]): JsonEdit[] => {
    const value = [...new Set(siblings.map((sibling) => (root.children.includes(sibling) ? node : sibling)))];
    return value.includes(node) ? [{ path, value }] : [];
  };
  const edits = [
    ...tailEdits(json, 'nodes', [{ name: root.name, children: root.children }]),
    ...(root.parent < 0
      ? defsOf(json, 'scenes').flatMap(({ nodes }, scene) => adopt(['scenes', scene, 'nodes'], nodes))
      : adopt(['nodes', root.parent, 'children'], character.skeleton.joints[root.parent].children)),
  ];

  const appendix = new Appendix(asset, destinationOf(asset));
  appendix.startView('gaitbake root');
  for (const skin of root.skins) {
    const bones = character.skins[skin];
    const matrices = appendix.add(inverseBindsWith(character, root, bones), 'MAT4');
    edits.push(
      { path: ['skins', skin, 'joints', bones.length], value: node },
      { path: ['skins', skin, 'inverseBindMatrices'], value: matrices },
    );
    if (dig(json, 'skins', skin, 'skeleton') !== undefined)
      edits.push({ path: ['skins', skin, 'skeleton'], value: node });
  }
  return appendix.write(edits);
}
