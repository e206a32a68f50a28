import type { Clip } from '../../core/clip.ts';
import { createSkeleton, type Skeleton, transformOf, worldMatrices } from '../../core/skeleton.ts';
import { appendClips } from '../../gltf/append-clips.ts';
import { openAsset } from '../../gltf/asset.ts';
import { joinChunks } from '../../gltf/container.ts';
import { skeletonAsGlb } from '../../gltf/skeleton-as-glb.ts';
import { fbxToGlb } from '../blender/convert.ts';
import { hierarchyOf } from './models.ts';
import { type Pairing, pairUp } from './pairing.ts';
import { readTakes } from './read-takes.ts';
import { readFbx } from './records.ts';
import { Scene } from './scene.ts';

const BONE_KINDS = ['LimbNode', 'Limb', 'Root'];

/** An FBX as a GLB. */
export interface Converted {
  bytes: Uint8Array;
  warnings: string[];
  /** The FBX itself, and the name of the clip that each take became, by the take's id. */
  source: { bytes: Uint8Array; clips: Map<bigint, Clip['name']> };
}

/** Keys go by the rest pose, so they would be wrong on a bone that Blender has read differently. */
export function pairingWarnings({ pairs, models }: Pairing): string[] {
  const apart = pairs.find(({ isApart, model }) => isApart && models[model].kind === 'LimbNode');
  if (!apart) return [];
  const reason = `Blender puts the bone "${models[apart.model].name}" in another place than the FBX does`;
  return [`${reason}, so clips may not fit it. Apply the bones' scales, and export it again.`];
}

/** Adds the scene's takes, key for key, to `still`, which is the same scene as a GLB. */
async function withTakes(scene: Scene, still: Uint8Array) {
  const pairing = pairUp(scene, await openAsset(still));
  const { takes, warnings } = readTakes(pairing);
  const bytes = joinChunks(await appendClips(pairing.asset, [...takes.values()]));
  return { bytes, takes, warnings: [...pairingWarnings(pairing), ...warnings] };
}

/** Blender converts the nodes, meshes and materials of the FBX at `path`. Its takes are read here. */
export async function fromFbx(path: string, source: Uint8Array): Promise<Converted> {
  const scene = new Scene(readFbx(source));
  const still = await fbxToGlb(path);
  const { bytes, takes, warnings } = await withTakes(scene, still.bytes);
  return {
    bytes,
    warnings: [...still.warnings, ...warnings],
    source: { bytes: source, clips: new Map([...takes].map(([{ id }, { name }]) => [id, name])) },
  };
}

/** The scene's nodes, in glTF's axes and units. */
function skeletonOf(scene: Scene): Skeleton {
  const { models, skeleton } = hierarchyOf(scene);
  const world = worldMatrices(skeleton, skeleton.rest);
  return createSkeleton(
    skeleton.joints.map((joint, index) => ({
      ...joint,
      inSkin: BONE_KINDS.includes(models[index].kind),
      rest: joint.parent < 0 ? transformOf(world[index].premultiply(scene.toGltf)) : skeleton.rest[index],
    })),
  );
}

/** An FBX of which only the motion is wanted. Blender is needed only if it has a mesh, which gives the soles. */
export async function motionFromFbx(path: string, source: Uint8Array): Promise<Omit<Converted, 'source'>> {
  const scene = new Scene(readFbx(source));
  const hasMesh = scene.all('Geometry').length > 0;
  return withTakes(scene, hasMesh ? (await fbxToGlb(path)).bytes : skeletonAsGlb(skeletonOf(scene)));
}
