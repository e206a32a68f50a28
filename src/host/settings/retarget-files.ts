// The files that --retarget names: FILE, FILE#CLIP,CLIP, a folder or a glob.
import type { RetargetFile } from '../../options/retarget-source.ts';
import type { SavedRig } from '../../rig/formats/saved.ts';
import { openLibraries } from '../../source/retarget/library.ts';
import { GaitbakeError, inFile } from '../../support/error.ts';
import { filesMatching, patternOf } from '../files/find-inputs.ts';
import { asMotion } from '../files/load-asset.ts';
import { isSameFile, shownPath } from '../files/paths.ts';
import { type ReadBytes, sideFileReader } from '../files/side-paths.ts';
import { clipFileOf, joinClips } from './settings.ts';

const CLIP_FILE = /\.(glb|gltf|vrma?|fbx|bvh)$/i;
/** All are held in memory at once. */
const MAX_FILES = 5000;

/**
 * The entries with each folder and glob replaced by its files, in a fixed order. Paths are absolute.
 *
 * @param own The character's file and its output, which a folder may hold too. What is written beside them is left out as well.
 */
export async function listRetargetFiles(entries: readonly string[], own: readonly string[] = []): Promise<string[]> {
  const listed: string[] = [];
  for (const entry of entries) {
    const { path = entry, clips } = clipFileOf(entry) ?? {};
    const wanted = patternOf(path);
    if (!wanted) {
      listed.push(entry);
      continue;
    }
    const isOwn = (file: string): boolean => own.some((mine) => isSameFile(mine, file) || file.startsWith(`${mine}.`));
    const files = (await filesMatching(wanted.root, wanted.pattern, CLIP_FILE)).filter((file) => !isOwn(file));
    if (!files.length)
      throw new GaitbakeError('no glTF, VRMA, BVH or FBX file of clips is there', 'Check the path.', { file: path });
    listed.push(...files.map((file) => joinClips(file, clips)));
  }
  const distinct = [...new Set(listed)];
  if (distinct.length <= MAX_FILES) return distinct;
  const reason = `--retarget finds ${distinct.length} files, and the limit is ${MAX_FILES}`;
  throw new GaitbakeError(reason, 'Name a smaller folder, or choose some with a glob.');
}

/** Reads the files of a list from `listRetargetFiles`. */
export async function readRetargetFiles(
  entries: readonly string[],
  read: ReadBytes,
  rig?: SavedRig,
): Promise<RetargetFile[]> {
  const files: RetargetFile[] = [];
  for (const entry of entries) {
    const { path = entry, clips } = clipFileOf(entry) ?? {};
    const { bytes, warnings } = await inFile(path, async () => asMotion(path, read(path)));
    files.push({ bytes, warnings, name: shownPath(path), clips, rig, readResource: sideFileReader(path, read) });
  }
  // Their side files are read as they open, and the cache must know of those too.
  await openLibraries(files);
  return files;
}
