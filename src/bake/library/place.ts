import { asBytes } from '../../gltf/as-bytes.ts';
import { type OpenOptions, openAsset } from '../../gltf/asset.ts';
import { joinChunks } from '../../gltf/container.ts';
import { checkOptionsOf } from '../../options/options.ts';
import { PLACE_OPTIONS, type PlaceOptions, type PlaceReport, placeAsset } from '../place-asset.ts';

export interface PlaceResult {
  /** The file with the placed copy in it. */
  bytes: Uint8Array;
  report: PlaceReport;
}

/**
 * Adds a copy of a clip whose feet stay planted, on the level or on other ground.
 *
 * @example
 * const { bytes, report } = await place(glb, { clip: 'walk', slope: 15, name: 'uphill' });
 */
export async function place(
  source: Uint8Array | ArrayBuffer,
  { readResource, clip, ...given }: PlaceOptions & OpenOptions,
): Promise<PlaceResult> {
  const options = checkOptionsOf(given, PLACE_OPTIONS);
  const asset = await openAsset(asBytes(source), { readResource, scene: options.scene });
  const { chunks, report } = await placeAsset(asset, { ...options, clip: String(clip) });
  return { bytes: joinChunks(chunks), report };
}
