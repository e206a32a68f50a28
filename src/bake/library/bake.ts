import type { Transform } from '@gltf-transform/core';
import { addRoots } from '../../export/root-bone.ts';
import { asBytes } from '../../gltf/as-bytes.ts';
import { type OpenOptions, openAsset } from '../../gltf/asset.ts';
import { joinChunks } from '../../gltf/container.ts';
import { addClipsToDocument, addRootToDocument, characterFromDocument } from '../../gltf/document.ts';
import { type BakeOptions, checkOptions } from '../../options/options.ts';
import { GaitbakeError } from '../../support/error.ts';
import { refuseIfStrict } from '../audit-clip.ts';
import { bakeAsset } from '../bake-asset.ts';
import { type BakeReport, bakeCharacter } from '../bake-character.ts';
import { librariesOf } from '../retarget.ts';
import { unbakedClipsOf } from '../unbaked-clips.ts';

interface Destination {
  /** The name that the result will be saved under, such as `hero.glb`. Needed for `controller`. */
  fileName?: string;
}

export interface BakeResult {
  /** The file with the clips in it. Side files do not change. */
  bytes: Uint8Array;
  /** What `clipData`, `controller` and `vrma` ask for, by the ending to add to the file's name, as `.clips.json`. */
  extraFiles: Record<string, Uint8Array>;
  report: BakeReport;
}

/**
 * Bakes clips into the bytes of a .glb, .gltf or .vrm, and changes nothing else in them.
 *
 * @example
 * const { bytes, report } = await bake(glb, { gait: ['walk', 'run'], directions: 'all' });
 */
export async function bake(
  bytes: Uint8Array | ArrayBuffer,
  { readResource, fileName, ...given }: BakeOptions & OpenOptions & Destination = {},
): Promise<BakeResult> {
  const options = checkOptions(given);
  const asset = await openAsset(asBytes(bytes), { readResource, scene: options.scene });
  const { chunks, extraFiles, report } = await bakeAsset(asset, options, fileName);
  refuseIfStrict(options, report.warnings);
  const extras = extraFiles.map((file) => [file.suffix, joinChunks(file.chunks)]);
  return { bytes: joinChunks(chunks), extraFiles: Object.fromEntries(extras), report };
}

/**
 * A glTF-Transform transform that adds the clips that `bake` would. Warnings go to the document's logger.
 *
 * @example
 * await document.transform(bakeGaits({ rootMotion: true }));
 */
export function bakeGaits(given: BakeOptions = {}): Transform {
  const options = checkOptions(given);
  if (options.clipData || options.controller || options.vrma) {
    throw new GaitbakeError(
      'a transform cannot give the files of clipData, controller or vrma',
      'Call bake() instead.',
    );
  }
  return async function bakeGaits(document): Promise<void> {
    const character = await addRoots(await characterFromDocument(document, options.scene), options, (root, before) => {
      addRootToDocument(document, before, root);
      return characterFromDocument(document, options.scene);
    });
    const { clips, report } = bakeCharacter(character, options, await librariesOf(options));
    refuseIfStrict(options, report.warnings);
    const remove = options.prune ? unbakedClipsOf(character, clips, options) : [];
    addClipsToDocument(document, clips, { ...options, remove });
    for (const warning of report.warnings) document.getLogger().warn(`bakeGaits: ${warning}`);
  };
}
