import { type BigIntStats, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { GaitbakeError, inFile } from '../../core/error.ts';
import { type Asset, openAsset } from '../../gltf/asset.ts';
import { checkLimit, LIMITS } from '../../gltf/limits.ts';
import { sidePath } from './side-paths.ts';

/** A file's bytes, and what `stampOf` gave just before they were read. */
export interface Snapshot {
  bytes: Uint8Array;
  stamp: string;
}

export interface LoadedAsset {
  asset: Asset;
  path: string;
  /** Each file read so far, by absolute path: the asset first, then the side files that were needed. */
  files: Map<string, Snapshot>;
}

/** Changes whenever a file is written or replaced. */
export const stampOf = ({ ino, size, mtimeNs }: BigIntStats): string => `${ino} ${size} ${mtimeNs}`;

/** Reads a file once. `subject` names it in errors. */
export function readOnce(files: LoadedAsset['files'], path: string, subject: string): Uint8Array {
  const known = files.get(path);
  if (known) return known.bytes;
  try {
    const stats = statSync(path, { bigint: true });
    // A pipe or a device might never end.
    if (!stats.isFile()) throw new GaitbakeError(`${subject} is not a file`, 'Check the path.');
    checkLimit(Number(stats.size), LIMITS.fileBytes, 'bytes');
    const { buffer, byteOffset, length } = readFileSync(path);
    const bytes = new Uint8Array(buffer, byteOffset, length);
    files.set(path, { bytes, stamp: stampOf(stats) });
    return bytes;
  } catch (error) {
    if (error instanceof GaitbakeError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR')
      throw new GaitbakeError(`${subject} does not exist`, 'Check the path.');
    throw new GaitbakeError(`${subject} cannot be read (${code})`, 'Check the path and its permissions.');
  }
}

/** Opens a .glb, .gltf or .vrm from disk. Side files are read when needed, and never from the network. */
export function loadAsset(path: string): Promise<LoadedAsset> {
  const files: LoadedAsset['files'] = new Map();
  const readResource = (uri: string): Uint8Array => {
    const side = sidePath(path, uri);
    if (side) return readOnce(files, side.source, `its side file "${uri}"`);
    throw new GaitbakeError(
      `it keeps data at ${uri}, and nothing is fetched`,
      'Put that file beside it, with a relative URI.',
    );
  };
  return inFile(path, async () => {
    const asset = await openAsset(readOnce(files, resolve(path), 'it'), { readResource });
    return { asset, path, files };
  });
}
