import type { Character } from '../core/character.ts';
import type { Rig } from '../core/rig.ts';
import { lineage, subtree, worldMatrices } from '../core/skeleton.ts';
import type { NewRoot } from '../gltf/root-bone.ts';
import { Matrix3, type Matrix4 } from '../math/three.ts';
import { type EngineOptions, engineOf } from '../options/engines.ts';
import { motionsOf, type RigOptions } from '../options/options.ts';
import { purposeOf, rigsFor } from '../options/rig-options.ts';

/** Exporters round a matrix's elements to about this. */
const ALIGNED_WITHIN = 1e-5;

function isWorldAligned(matrix: Matrix4): boolean {
  const identity = new Matrix3().elements;
  return new Matrix3()
    .setFromMatrix4(matrix)
    .elements.every((value, at) => Math.abs(value - identity[at]) < ALIGNED_WITHIN);
}

/** The skins that the character's joints are in. */
function skinsOf({ skeleton, skins }: Character, rig: Rig): number[] {
  const body = new Set(rig.roots.flatMap((root) => subtree(skeleton, root)));
  return [...skins.keys()].filter((skin) => skins[skin].some(({ joint }) => body.has(joint)));
}

/**
 * Where a root bone belongs: as high up as it can be without carrying scenery or another character. At the top of
 * the scene it is above any turned or scaled armature node, and so aligned with the world.
 */
function placeOf(character: Character, rig: Rig): Pick<NewRoot, 'parent' | 'children'> {
  const { skeleton, skins, parts } = character;
  const joints = new Set([
    ...rig.roots,
    ...rig.attachments.map(({ joint }) => joint),
    ...skinsOf(character, rig).flatMap((skin) => skins[skin].map(({ joint }) => joint)),
  ]);
  const own = new Set<number>();
  for (const joint of skeleton.order) if (joints.has(joint) || own.has(skeleton.joints[joint].parent)) own.add(joint);
  const above = (below: Iterable<number>): Set<number> =>
    new Set([...below].flatMap((joint) => lineage(skeleton, joint)));
  const carriers = above(joints);
  const others = above(new Set(parts.map(({ bones }) => bones[0].joint).filter((joint) => !own.has(joint))));

  let parent = -1;
  let children = skeleton.order.filter((joint) => skeleton.joints[joint].parent < 0 && carriers.has(joint));
  while (children.length === 1 && others.has(children[0])) {
    [parent] = children;
    children = skeleton.joints[parent].children.filter((joint) => carriers.has(joint));
  }
  return { parent, children };
}

/** `root`, unless a node has that name: engines find bones by name. */
function freeName({ skeleton }: Character): string {
  const taken = new Set(skeleton.joints.map(({ name }) => name.toLowerCase()));
  let name = 'root';
  for (let count = 2; taken.has(name); count++) name = `root_${count}`;
  return name;
}

/**
 * The joint from which an engine can take root motion: a bone above the pelvis that carries the whole character
 * and is neither turned nor scaled. Undefined if the rig lacks one.
 */
function alignedRootOf(character: Character, rig: Rig): number | undefined {
  const { skeleton } = character;
  const world = worldMatrices(skeleton, skeleton.rest);
  const { parent, children } = placeOf(character, rig);
  if (children.length > 1) return undefined;
  const line = lineage(skeleton, rig.pelvis).reverse();
  const isSkinned = skinsOf(character, rig).length > 0;
  const top = line.slice(line.indexOf(children[0])).find((joint) => !isSkinned || skeleton.joints[joint].inSkin);
  if (top === undefined || top === rig.pelvis) return undefined;
  const carried = new Set(subtree(skeleton, top));
  if (
    ![...rig.roots, ...rig.attachments.map(({ joint }) => joint)].every(
      (joint) => carried.has(joint) || line.includes(joint),
    )
  )
    return undefined;
  // Under a turned node that it shares with others, a bone can do no better than to add no turn of its own.
  const frame = parent < 0 ? world[top] : world[parent].clone().invert().multiply(world[top]);
  return isWorldAligned(frame) ? top : undefined;
}

/**
 * The character once every chosen rig has a root bone, if `options` ask for that.
 * `add` puts one into the file or document, and reads the character again.
 */
export async function addRoots(
  given: Character,
  options: RigOptions & EngineOptions,
  add: (root: NewRoot, character: Character) => Promise<Character>,
): Promise<Character> {
  let character = given;
  // A new node comes last, so the joints of the other rigs stay what they were.
  for (const { rig } of options.addRoot ? rigsFor(given, options, purposeOf(motionsOf(options))) : []) {
    if (alignedRootOf(character, rig) !== undefined) continue;
    character = await add(
      { name: freeName(character), ...placeOf(character, rig), skins: skinsOf(character, rig) },
      character,
    );
  }
  return character;
}

/**
 * The node of an FBX from which root motion is taken, where that need not be a bone of the skin. Unreal takes the topmost
 * over the bones, unless it is called Armature. Its own exports call that node root, and Blender reads it as no bone.
 */
function fbxRootOf({ skeleton }: Character, rig: Rig, engine: EngineOptions['engine']): number | undefined {
  const line = lineage(skeleton, rig.pelvis).reverse();
  const top = line[/^armature$/i.test(skeleton.joints[line[0]].name) ? 1 : 0];
  const isOnlyRoot = rig.roots.includes(rig.pelvis) && /^root$/i.test(skeleton.joints[top]?.name ?? '');
  return top !== rig.pelvis && (engine === 'unreal' || isOnlyRoot) ? top : undefined;
}

/** The rig with its root motion on the bone that `options` ask for; or, as `lack`, a warning that it has no such bone. */
export function rootedRig(
  character: Character,
  rig: Rig,
  options: EngineOptions & { toFbx?: boolean },
): { rig: Rig; lack?: string } {
  const wanted = options.addRoot ? 'aligned' : engineOf(options).root;
  const top =
    options.toFbx && (options.engine === 'unreal' || !wanted) ? fbxRootOf(character, rig, options.engine) : undefined;
  if (top !== undefined) return { rig: { ...rig, roots: [top] } };
  if (!wanted || (wanted === 'any' && !rig.roots.includes(rig.pelvis))) return { rig };
  const root = alignedRootOf(character, rig);
  if (root !== undefined) return { rig: { ...rig, roots: [root] } };
  const bone = wanted === 'any' ? 'a root bone' : 'a root bone that is aligned with the world';
  return { rig, lack: `the engine takes root motion from ${bone}, and this rig has none. Add one with --add-root.` };
}
