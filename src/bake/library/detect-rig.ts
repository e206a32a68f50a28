import type { Document } from '@gltf-transform/core';
import { asBytes } from '../../gltf/as-bytes.ts';
import { type OpenOptions, openAsset } from '../../gltf/asset.ts';
import { characterFromDocument } from '../../gltf/document.ts';
import { checkOptions, type RigOptions } from '../../options/options.ts';
import { rigsFor } from '../../options/rig-options.ts';
import { type SavedRig, toSavedRig } from '../../rig/formats/saved.ts';

export interface RigReport {
  /** The character's name, as the option `character` takes it. */
  name: string;
  /** Plain JSON, to edit and give back as the option `rig`. */
  rig: SavedRig;
  /** Why it was read this way, a sentence each. */
  reasons: string[];
  warnings: string[];
}

/**
 * Finds the legs, spine, arms and facing of a character: one entry, unless `character` is `all`.
 *
 * @example
 * const [{ rig, reasons }] = await detectRig(glb);
 */
export async function detectRig(
  source: Uint8Array | ArrayBuffer | Document,
  { readResource, ...given }: RigOptions & OpenOptions = {},
): Promise<RigReport[]> {
  const options = checkOptions(given);
  const character =
    'getRoot' in Object(source)
      ? await characterFromDocument(source as Document, options.scene)
      : (await openAsset(asBytes(source), { readResource, scene: options.scene })).character;
  return rigsFor(character, options, 'show').map(({ name, rig, reasons, warnings }) => {
    return { name, rig: toSavedRig(character.skeleton, rig), reasons, warnings };
  });
}
