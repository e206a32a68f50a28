import { clashWarnings, importWarnings } from '../export/godot/importable.ts';
import { addRoots } from '../export/root-bone.ts';
import { type ExtraFile, extraFilesOf } from '../export/side-files.ts';
import { appendClips } from '../gltf/append-clips.ts';
import { type Asset, openAsset } from '../gltf/asset.ts';
import { type Chunks, joinChunks } from '../gltf/container.ts';
import { appendRoot } from '../gltf/root-bone.ts';
import { withControllerDefaults, withEngineDefaults } from '../options/engines.ts';
import { type BakeOptions, motionsOf } from '../options/options.ts';
import { type BakedClips, bakeCharacter } from './bake-character.ts';
import { librariesOf } from './retarget.ts';
import { strandedMoveWarnings } from './stranded-moves.ts';
import { replacedSourcesOf, unbakedClipsOf } from './unbaked-clips.ts';

export interface BakedAsset extends BakedClips {
  /** The file with the clips in it. */
  chunks: Chunks;
  extraFiles: ExtraFile[];
  /** What the clips were added to: the input, with a root bone or without its unbaked clips if that was asked for. */
  base: Asset;
  /** The clips of earlier bakes that this one does not make. With `prune` they are gone. */
  unbaked: string[];
  /** The file's clips that the options read, and that a new clip takes the place of. */
  replacedSources: string[];
}

/**
 * All that checked options make of an open file, which is to be saved as `fileName`, a name or a relative path.
 * `unwanted` narrows the clips that this bake does not make to those that nothing else asks for.
 */
export async function bakeAsset(
  input: Asset,
  given: BakeOptions,
  fileName?: string,
  unwanted?: (unbaked: string[]) => Promise<string[]>,
): Promise<BakedAsset> {
  const hasRootMotion = motionsOf(given).some(({ rootMotion }) => rootMotion);
  const options = { ...withControllerDefaults(given, hasRootMotion), toFbx: /\.fbx$/i.test(fileName ?? '') };
  const reopen = (chunks: Chunks): Promise<Asset> =>
    openAsset(joinChunks(chunks), { readResource: (uri) => input.storage.resource(uri), scene: options.scene });
  let asset = input;
  const character = await addRoots(asset.character, options, async (root) => {
    asset = await reopen(appendRoot(asset, root));
    return asset.character;
  });
  const controllers = options.controller ? await import('../export/controller.ts') : undefined;
  const motion = controllers?.withMotionForController(character, options) ?? options;
  const baked = bakeCharacter(character, motion, await librariesOf(options));
  const { clips, report } = baked;
  const others = unbakedClipsOf(character, clips, options);
  const unbaked = unwanted && others.length ? await unwanted(others) : others;
  if (options.prune && unbaked.length)
    asset = await reopen(await appendClips(asset, clips, { ...options, remove: unbaked }));
  const chunks = await appendClips(asset, clips, options);
  const kept = options.prune ? others.filter((name) => !unbaked.includes(name)) : others;
  report.warnings.push(...strandedMoveWarnings(character, baked.rigs, clips, kept));
  if (options.engine === 'godot')
    report.warnings.push(...importWarnings(asset, fileName), ...clashWarnings(asset, clips));
  const extraFiles = await extraFilesOf(asset, clips, withEngineDefaults(options));
  const controller = await controllers?.controllerOf(asset, baked, options, fileName);
  extraFiles.push(...(controller?.files ?? []));
  report.warnings.push(...(controller?.warnings ?? []));
  return {
    ...baked,
    base: asset,
    unbaked,
    replacedSources: replacedSourcesOf(character, clips, options),
    chunks,
    extraFiles,
  };
}
