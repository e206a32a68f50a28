import type { Transform } from '@gltf-transform/core';
import { appendClips } from '../gltf/append-clips.ts';
import { type OpenOptions, openAsset } from '../gltf/asset.ts';
import { joinChunks } from '../gltf/container.ts';
import { addClipsToDocument, characterFromDocument } from '../gltf/document.ts';
import { asBytes } from './as-bytes.ts';
import { type BakeReport, bakeCharacter } from './bake-character.ts';
import { type BakeOptions, checkOptions } from './options.ts';

export interface BakeResult {
  /** The file with the clips in it. Side files do not change. */
  bytes: Uint8Array;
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
  { readResource, ...given }: BakeOptions & OpenOptions = {},
): Promise<BakeResult> {
  const options = checkOptions(given);
  const asset = await openAsset(asBytes(bytes), { readResource });
  const { clips, report } = bakeCharacter(asset.character, options);
  return { bytes: joinChunks(await appendClips(asset, clips, options)), report };
}

/**
 * A glTF-Transform transform that adds the clips that `bake` would. Warnings go to the document's logger.
 *
 * @example
 * await document.transform(bakeGaits({ rootMotion: true }));
 */
export function bakeGaits(given: BakeOptions = {}): Transform {
  const options = checkOptions(given);
  return async function bakeGaits(document): Promise<void> {
    const { clips, report } = bakeCharacter(await characterFromDocument(document), options);
    addClipsToDocument(document, clips, options);
    for (const warning of report.warnings) document.getLogger().warn(`bakeGaits: ${warning}`);
  };
}
