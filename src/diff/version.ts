import type { Clip, Contact } from '../core/clip.ts';
import { GaitbakeError } from '../core/error.ts';
import type { Rig } from '../core/rig.ts';
import type { Asset } from '../gltf/asset.ts';
import { readClips } from '../gltf/read-clips.ts';
import { Vector3 } from '../math/three.ts';
import { measureClip } from '../metrics/measure.ts';
import { resolveRigs } from '../rig/resolve.ts';
import { type Contents, contentsOf } from './contents.ts';
import { type Property, readProperties } from './properties.ts';

export interface ClipEntry {
  /** Its place among the file's animations. */
  index: number;
  clip: Clip;
  properties: Map<string, Property>;
}

export interface Gait {
  speed: number;
  contacts: Contact[];
}

/** A file, read for comparison. */
export interface Version {
  asset: Asset;
  contents: Contents;
  /** By name; a name that is used again is followed by its count. */
  clips: Map<string, ClipEntry>;
  /** What the clip declares, or else what its feet show. Undefined for a clip that is not locomotion. */
  gaitOf(clip: Clip): Gait | undefined;
}

export async function readVersion(asset: Asset): Promise<Version> {
  const clips: Version['clips'] = new Map();
  for (const [index, clip] of (await readClips(asset)).entries()) {
    let name = clip.name;
    for (let count = 2; clips.has(name); count++) name = `${clip.name} (${count})`;
    clips.set(name, { index, clip, properties: await readProperties(asset, index) });
  }
  let rigs: Rig[] | undefined;
  const gaitOf: Version['gaitOf'] = (clip) => {
    const { metadata } = clip;
    if (metadata) return { speed: new Vector3(...metadata.velocity).setY(0).length(), contacts: metadata.contacts };
    try {
      rigs ??= resolveRigs(asset.character, { character: 'all' }).map(({ rig }) => rig);
    } catch (error) {
      if (!(error instanceof GaitbakeError)) throw error;
      rigs = [];
    }
    return rigs.map((rig) => measureClip(asset.character, rig, clip)).find(({ isLocomotion }) => isLocomotion);
  };
  return { asset, contents: await contentsOf(asset), clips, gaitOf };
}
