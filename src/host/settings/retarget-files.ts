// The files that --retarget names: FILE, FILE#CLIP,CLIP, a folder or a glob.
import { dirname, resolve, sep } from 'node:path';
import type { RetargetFile } from '../../options/retarget-source.ts';
import type { SavedRig } from '../../rig/formats/saved.ts';
import { openLibraries } from '../../source/retarget/library.ts';
import { GaitbakeError, inFile } from '../../support/error.ts';
import { convertedIfFbx } from '../files/load-asset.ts';
import { isFolder, isSameFile, shownPath, statsOf } from '../files/paths.ts';
import { type ReadBytes, sideFileReader } from '../files/side-paths.ts';
import { joinClips, splitClips } from './settings.ts';

const CLIP_FILE = /\.(glb|gltf|vrma?|fbx|bvh)$/i;

/** Real folders may have brackets in their names, so a glob starts where the folders stop existing. */
async function search(path: string): Promise<string[]> {
  let root = path;
  while (!isFolder(root) && dirname(root) !== root) root = dirname(root);
  const pattern = root === path ? '**/*' : path.slice(root.length).replaceAll(sep, '/').replace(/^\//, '');
  const { globSync } = await import('tinyglobby');
  const matches = globSync(pattern, { cwd: root, ignore: '**/node_modules/**', caseSensitiveMatch: false });
  return matches
    .filter((match) => CLIP_FILE.test(match))
    .sort()
    .map((match) => resolve(root, match));
}

/**
 * The entries with each folder and glob replaced by its files, in a fixed order. Paths are absolute.
 *
 * @param own The character's file and its output, which a folder may hold too. What is written beside them is left out as well.
 */
export async function listRetargetFiles(entries: readonly string[], own: readonly string[] = []): Promise<string[]> {
  const listed: string[] = [];
  for (const entry of entries) {
    const { path, clips } = splitClips(entry);
    if (!isFolder(path) && (statsOf(path) || !/[*?[{]/.test(path))) {
      listed.push(entry);
      continue;
    }
    const isOwn = (file: string): boolean => own.some((mine) => isSameFile(mine, file) || file.startsWith(`${mine}.`));
    const files = (await search(path)).filter((file) => !isOwn(file));
    if (!files.length)
      throw new GaitbakeError('no glTF, VRMA, BVH or FBX file of clips is there', 'Check the path.', { file: path });
    listed.push(...files.map((file) => joinClips(file, clips)));
  }
  return [...new Set(listed)];
}

/** Reads the files of a list from `listRetargetFiles`, and has Blender convert any FBX. */
export async function readRetargetFiles(
  entries: readonly string[],
  read: ReadBytes,
  rig?: SavedRig,
): Promise<RetargetFile[]> {
  const files: RetargetFile[] = [];
  for (const { path, clips } of entries.map(splitClips)) {
    const bytes = await inFile(path, async () => {
      const stored = read(path);
      return (await convertedIfFbx(path, stored))?.bytes ?? stored;
    });
    files.push({ bytes, name: shownPath(path), clips, rig, readResource: sideFileReader(path, read) });
  }
  // Their side files are read as they open, and the cache must know of those too.
  await openLibraries(files);
  return files;
}
