import { parse, resolve } from 'node:path';
import { type Asset, openAsset } from '../../gltf/asset.ts';
import { isFbx } from '../../gltf/foreign-formats.ts';
import { sideFilesOf } from '../../gltf/side-files.ts';
import { inFile } from '../../support/error.ts';
import { memoize } from '../../support/memoize.ts';
import type { Converted } from '../fbx/from-fbx.ts';
import { FBX_NAME } from './paths.ts';
import { readFile, type Snapshot } from './read-file.ts';
import { sideFileReader, sidePath } from './side-paths.ts';

export interface LoadedAsset {
  asset: Asset;
  path: string;
  /** Each file read so far, by absolute path: the asset first, then the side files that were needed. */
  files: Map<string, Snapshot>;
  /** Set where the file is an FBX, which was converted. */
  converted?: Converted;
}

/** The bytes that `files` has for a path, which are read and added if it has none. */
export function readOnce(files: LoadedAsset['files'], path: string, subject?: string): Uint8Array {
  return memoize(files, path, () => readFile(path, subject)).bytes;
}

const isFbxFile = (path: string, bytes: Uint8Array): boolean => FBX_NAME.test(path) && isFbx(bytes);

/** A file whose clips are to be learned or retargeted, in a format that the library reads. */
export const asMotion = async (path: string, bytes: Uint8Array): Promise<Omit<Converted, 'source'>> =>
  isFbxFile(path, bytes) ? (await import('../fbx/from-fbx.ts')).motionFromFbx(path, bytes) : { bytes, warnings: [] };

export interface LoadOptions {
  /** Files that have been read already. */
  files?: LoadedAsset['files'];
  scene?: string;
  /** Whether a .bvh is opened too, as by a command that only shows its file. */
  takesBvh?: boolean;
}

/** Opens a .glb, .gltf, .vrm or .fbx from disk. Side files are read when needed. */
export function loadAsset(
  path: string,
  { files = new Map(), scene, takesBvh }: LoadOptions = {},
): Promise<LoadedAsset> {
  const readResource = sideFileReader(path, (source, subject) => readOnce(files, source, subject));
  return inFile(path, async () => {
    const bytes = readOnce(files, resolve(path));
    const converted = isFbxFile(path, bytes)
      ? await (await import('../fbx/from-fbx.ts')).fromFbx(path, bytes)
      : undefined;
    const recorded =
      takesBvh && /\.bvh$/i.test(path)
        ? await (await import('../../source/bvh-as-glb.ts')).bvhAsGlb(bytes, parse(path).name)
        : undefined;
    const asset = await openAsset(recorded ?? converted?.bytes ?? bytes, { readResource, scene });
    return { asset, path, files, converted };
  });
}

/** The files that an asset consists of, whether or not they have been read. */
export const pathsOf = ({ path, asset }: LoadedAsset): string[] => [
  path,
  ...sideFilesOf(asset.json).flatMap(({ uri }) => sidePath(path, uri)?.source ?? []),
];
