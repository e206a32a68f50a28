import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Clip } from '../../core/clip.ts';
import { type Asset, openAsset } from '../../gltf/asset.ts';
import { type Chunks, joinChunks, writeContainer } from '../../gltf/container.ts';
import { toDataUri } from '../../gltf/data-uri.ts';
import { type JsonEdit, spliceJson } from '../../gltf/json-splice.ts';
import { readClips } from '../../gltf/read-clips.ts';
import { dig, listOf } from '../../gltf/schema.ts';
import { sideFilesOf } from '../../gltf/side-files.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';
import { gltfToFbx } from '../blender/convert.ts';
import { type LoadedAsset, readOnce } from '../files/load-asset.ts';
import { sideFileReader } from '../files/side-paths.ts';
import { addRootModel } from './add-root.ts';
import { boundPoseOf, poseEdits, restModels } from './bind-pose.ts';
import { type Converted, pairingWarnings } from './from-fbx.ts';
import { nodeName, pairUp } from './pairing.ts';
import { childNamed, encode, readFbx, textOf, writeFbx } from './records.ts';
import { Scene } from './scene.ts';
import { removeTakes, writeTakes } from './write-takes.ts';

interface Written {
  chunks: Chunks;
  warnings: string[];
}

/** Keeps an FBX's outside textures within reach when it goes from the folder `from` to the folder `to`. */
function repointTextures(scene: Scene, from: string, to: string): void {
  for (const { record } of from === to ? [] : [...scene.all('Texture'), ...scene.all('Video')]) {
    const name = childNamed(record, 'RelativeFilename');
    const path = textOf(name?.values[0]).replaceAll('\\', '/');
    if (name && path && existsSync(resolve(from, path)))
      name.values = [encode(relative(to, resolve(from, path)).replaceAll(sep, '/'))];
  }
}

/** The FBX that `input` was read from, with only those takes changed that `baked` has changed. */
async function ontoSource(
  input: Asset,
  baked: Asset,
  source: Converted['source'],
  folders: [string, string],
): Promise<Written> {
  const file = readFbx(source.bytes);
  const scene = new Scene(file);
  const [before, after] = [await readClips(input), await readClips(baked)];
  const isSame = (a: Clip, b: Clip): boolean =>
    a.name === b.name && isDeepStrictEqual([a.tracks, a.metadata], [b.tracks, b.metadata]);
  const changed = after.filter((clip) => !before.some((earlier) => isSame(earlier, clip)));
  const staying = new Set(after.filter((clip) => !changed.includes(clip)).map(({ name }) => name));
  const outdated = scene.all('AnimationStack').filter(({ id, name }) => {
    const clip = source.clips.get(id);
    return clip === undefined ? changed.some((added) => added.name === name) : !staying.has(clip);
  });
  removeTakes(scene, outdated);
  repointTextures(scene, ...folders);
  const [had, has] = [input, baked].map(({ character }) => character.skeleton.joints.length);
  for (let node = had; node < has; node++) addRootModel(pairUp(scene, baked), node);
  const warnings = await writeTakes(pairUp(scene, baked), changed);
  return { chunks: writeFbx(file), warnings };
}

/** Blender converts the character with no clips. Its side files go inside it, so that Blender opens no other. */
async function fromGltf(baked: Asset, read: (uri: string) => Uint8Array): Promise<Written> {
  const { json, character } = baked;
  const missing: string[] = [];
  const edits: JsonEdit[] = sideFilesOf(json).map((side) => {
    const bytes = attempt(() => read(side.uri));
    if (!(bytes instanceof GaitbakeError)) return { path: side.path, value: toDataUri(bytes) };
    if (side.essential) throw bytes;
    missing.push(`${bytes.reason}, so the FBX lacks it. ${bytes.remedy}`);
    return { path: side.path, value: 'missing.png' };
  });
  edits.push({ path: ['animations'], value: undefined });
  for (const [node, { name }] of character.skeleton.joints.entries())
    if (!name) edits.push({ path: ['nodes', node, 'name'], value: nodeName(name, node) });
  // Over bones with no parent, Blender adds a node with the skin's name. Unreal skips only one called Armature.
  for (const skin of listOf(json, 'skins').keys())
    if (dig(json, 'skins', skin, 'name') !== undefined) edits.push({ path: ['skins', skin, 'name'], value: undefined });
  const bound = boundPoseOf(character);
  edits.push(...(bound ? poseEdits(character.skeleton, bound) : []));

  const gltf = joinChunks(writeContainer(baked, spliceJson(baked.text, edits)));
  const still = await gltfToFbx(gltf);
  const file = readFbx(still.bytes);
  const scene = new Scene(file);
  if (bound) restModels(pairUp(scene, await openAsset(gltf)), character.skeleton.rest);
  const pairing = pairUp(scene, baked);
  const warnings = await writeTakes(pairing, await readClips(baked));
  return {
    chunks: writeFbx(file),
    warnings: [...missing, ...still.warnings, ...pairingWarnings(pairing), ...warnings],
  };
}

/** `chunks`, the new form of a loaded asset, as an FBX that is to be saved as `output`. */
export async function asFbx(
  { asset, path, files, converted }: LoadedAsset,
  chunks: Chunks,
  output: string,
): Promise<Written> {
  const read = sideFileReader(path, (source, subject) => readOnce(files, source, subject));
  const baked = await openAsset(joinChunks(chunks), { readResource: read });
  return converted
    ? ontoSource(asset, baked, converted.source, [dirname(resolve(path)), dirname(resolve(output))])
    : fromGltf(baked, read);
}
