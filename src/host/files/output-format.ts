import { extname } from 'node:path';
import { type Chunks, joinChunks, readContainer, writeContainer } from '../../gltf/container.ts';
import { toDataUri } from '../../gltf/data-uri.ts';
import { spliceJson } from '../../gltf/json-splice.ts';
import { dig } from '../../gltf/schema.ts';
import type { LoadedAsset } from './load-asset.ts';
import { ASSET_NAME, FBX_NAME, isSameFile } from './paths.ts';

const NOTHING = new Uint8Array();

/** A GLB as a .gltf that holds its binary chunk as a data URI, or a .gltf as a GLB. Side files stay side files. */
function inOtherContainer(chunks: Chunks): Chunks {
  const { text, json, glb } = readContainer(joinChunks(chunks));
  if (!glb) {
    // From the brace, since a GLB may have no byte order mark.
    const bare = text.subarray(text.indexOf('{'.charCodeAt(0)));
    return writeContainer({ glb: { otherChunks: NOTHING, trailer: NOTHING } }, [bare]);
  }
  const { byteLength, uri } = Object(dig(json, 'buffers', 0));
  if (!glb.bin || !byteLength || uri) return [text];
  return spliceJson(text, [{ path: ['buffers', 0, 'uri'], value: toDataUri(glb.bin.subarray(0, byteLength)) }]);
}

/** `chunks`, the new form of a loaded asset, in the format that the name `output` asks for. */
export async function inFormatOf(
  output: string,
  loaded: LoadedAsset,
  chunks: Chunks,
): Promise<{ chunks: Chunks; warnings: string[] }> {
  if (isSameFile(loaded.path, output)) return { chunks, warnings: [] };
  if (FBX_NAME.test(output)) return (await import('../fbx/as-fbx.ts')).asFbx(loaded, chunks, output);
  const isSwitched = ASSET_NAME.test(output) && /\.gltf$/i.test(output) === Boolean(loaded.asset.glb);
  const isRenamed = extname(output).toLowerCase() !== extname(loaded.path).toLowerCase();
  return { chunks: isSwitched && isRenamed ? inOtherContainer(chunks) : chunks, warnings: [] };
}
