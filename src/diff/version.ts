import type { Clip, Contact } from '../core/clip.ts';
import type { Rig } from '../core/rig.ts';
import type { Asset } from '../gltf/asset.ts';
import { readClips } from '../gltf/read-clips.ts';
import { Vector3 } from '../math/three.ts';
import { measureClip } from '../metrics/measure.ts';
import { resolveRigs } from '../rig/resolve.ts';
import { attempt, GaitbakeError } from '../support/error.ts';
import { type Contents, contentsOf } from './contents.ts';
import { type Property, readProperties } from './properties.ts';

export interface ClipEntry {
  clip: Clip;
  properties: Map<string, Property>;
}

export interface Footwork {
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
  footworkOf(clip: Clip): Footwork | undefined;
}

/** None for a file in which no legs are found, which can be compared all the same. */
function rigsOf({ character }: Asset): Rig[] {
  const found = attempt(() => resolveRigs(character, { character: 'all' }));
  return found instanceof GaitbakeError ? [] : found.map(({ rig }) => rig);
}

export async function readVersion(asset: Asset): Promise<Version> {
  const clips: Version['clips'] = new Map();
  for (const [index, clip] of (await readClips(asset)).entries()) {
    let name = clip.name;
    for (let count = 2; clips.has(name); count++) name = `${clip.name} (${count})`;
    clips.set(name, { clip, properties: await readProperties(asset, index) });
  }
  let rigs: Rig[] | undefined;
  const footworkOf: Version['footworkOf'] = (clip) => {
    const { metadata } = clip;
    if (metadata) return { speed: new Vector3(...metadata.velocity).setY(0).length(), contacts: metadata.contacts };
    rigs ??= rigsOf(asset);
    return rigs.map((rig) => measureClip(asset.character, rig, clip)).find(({ isLocomotion }) => isLocomotion);
  };
  return { asset, contents: await contentsOf(asset), clips, footworkOf };
}
