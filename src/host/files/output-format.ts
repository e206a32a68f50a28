import type { Chunks } from '../../gltf/container.ts';
import type { LoadedAsset } from './load-asset.ts';
import { FBX_NAME, isSameFile } from './paths.ts';

/** `chunks`, the new form of a loaded asset, in the format that the name `output` asks for. */
export async function inFormatOf(
  output: string,
  loaded: LoadedAsset,
  chunks: Chunks,
): Promise<{ chunks: Chunks; warnings: string[] }> {
  if (!FBX_NAME.test(output) || isSameFile(loaded.path, output)) return { chunks, warnings: [] };
  return (await import('../fbx/as-fbx.ts')).asFbx(loaded, chunks, output);
}
