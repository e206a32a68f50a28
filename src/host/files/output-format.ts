import { dirname, extname } from 'node:path';
import { type Chunks, joinChunks, readContainer } from '../../gltf/container.ts';
import { fromDataUri, isDataUri, toDataUri } from '../../gltf/data-uri.ts';
import { spliceJson } from '../../gltf/json-splice.ts';
import { packGlb } from '../../gltf/pack-glb.ts';
import { dig } from '../../gltf/schema.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';
import { type LoadedAsset, readOnce } from './load-asset.ts';
import { ASSET_NAME, FBX_NAME, isInside, isSameFile, realPath } from './paths.ts';
import { sidePath } from './side-paths.ts';

/** What a URI holds, unless it leads out of the asset's folder: a file must not pull others of the machine into its output. */
function ownResource({ path, files }: LoadedAsset, uri: string): Uint8Array | undefined {
  const source = isDataUri(uri) ? undefined : sidePath(path, uri)?.source;
  const isOwn = source && isInside(realPath(dirname(path)), realPath(source));
  const bytes = attempt(() => (isDataUri(uri) ? fromDataUri(uri) : isOwn ? readOnce(files, source) : undefined));
  // What cannot be read stays a side file, and saving says what is wrong with it.
  return bytes instanceof GaitbakeError ? undefined : bytes;
}

/** A GLB as a .gltf that holds its binary chunk as a data URI, or a .gltf as a GLB with its side files inside. */
function inOtherContainer(loaded: LoadedAsset, chunks: Chunks): Chunks {
  const container = readContainer(joinChunks(chunks));
  const { text, json, glb } = container;
  if (!glb) return packGlb(container, (uri) => ownResource(loaded, uri));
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
  return { chunks: isSwitched && isRenamed ? inOtherContainer(loaded, chunks) : chunks, warnings: [] };
}
