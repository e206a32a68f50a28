import { type BigIntStats, readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { GaitbakeError, inFile } from '../core/error.ts';
import { type Asset, openAsset } from '../gltf/asset.ts';
import { checkLimit, LIMITS } from '../gltf/limits.ts';
import { sidePath } from './side-paths.ts';

export interface LoadedAsset {
  asset: Asset;
  path: string;
  /** For each file read so far, by absolute path, what `stampOf` gave just before. */
  stamps: Map<string, string>;
}

/** Changes whenever a file is written or replaced. */
export const stampOf = ({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string => `${ino} ${size} ${mtimeNs} ${ctimeNs}`;

function readStamped(path: string, subject: string, stamps: Map<string, string>): Uint8Array {
  try {
    const stats = statSync(path, { bigint: true });
    // A pipe or a device might never end.
    if (!stats.isFile()) throw new GaitbakeError(`${subject} is not a file`, 'Check the path.');
    checkLimit(Number(stats.size), LIMITS.fileBytes, 'bytes');
    if (!stamps.has(path)) stamps.set(path, stampOf(stats));
    const bytes = readFileSync(path);
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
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
  const stamps = new Map<string, string>();
  const folder = dirname(resolve(path));
  const readResource = (uri: string): Uint8Array => {
    const side = sidePath(folder, uri);
    if (side !== undefined) return readStamped(resolve(folder, side), `its side file "${uri}"`, stamps);
    throw new GaitbakeError(
      `it keeps data at ${uri}, and nothing is fetched`,
      'Put that file beside it, with a relative URI.',
    );
  };
  return inFile(path, async () => {
    const asset = await openAsset(readStamped(resolve(path), 'it', stamps), { readResource });
    return { asset, path, stamps };
  });
}
