import type { Clip } from '../../core/clip.ts';
import { appendClips } from '../../gltf/append-clips.ts';
import { openAsset } from '../../gltf/asset.ts';
import { joinChunks } from '../../gltf/container.ts';
import { fbxToGlb } from '../blender/convert.ts';
import { type Pairing, pairUp } from './pairing.ts';
import { readTakes } from './read-takes.ts';
import { readFbx } from './records.ts';
import { Scene } from './scene.ts';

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

/** Blender converts the nodes, meshes and materials of the FBX at `path`. Its takes are read here, key for key. */
export async function fromFbx(path: string, bytes: Uint8Array): Promise<Converted> {
  const scene = new Scene(readFbx(bytes));
  const still = await fbxToGlb(path);
  const pairing = pairUp(scene, await openAsset(still.bytes));
  const { takes, warnings } = readTakes(pairing);
  return {
    bytes: joinChunks(await appendClips(pairing.asset, [...takes.values()])),
    warnings: [...still.warnings, ...pairingWarnings(pairing), ...warnings],
    source: { bytes, clips: new Map([...takes].map(([{ id }, { name }]) => [id, name])) },
  };
}
