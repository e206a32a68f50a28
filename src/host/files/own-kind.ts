// A mistyped name must not cost anyone a file, so each thing that we write replaces only an earlier one of its kind.

import { isClipData, vrmaSuffixOf } from '../../export/side-files.ts';
import { readContainer } from '../../gltf/container.ts';
import { clipNames } from '../../gltf/read-clips.ts';
import { dig } from '../../gltf/schema.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';
import { decodeText, parseJson } from '../../support/text.ts';
import { CLIP_DATA } from './extra-paths.ts';
import { statsOf } from './paths.ts';
import { readFile } from './read-file.ts';

/** What git checks out in a file's place until it is fetched. The content is safe in the repository. */
const LFS_POINTER = 'version https://git-lfs';

/** The bytes that writing to `path` would lose, if any. */
export function bytesAtStake(path: string): Buffer | undefined {
  const stats = statsOf(path);
  if (!stats?.isFile() || !stats.size) return undefined;
  const read = attempt(() => readFile(path).bytes);
  if (read instanceof GaitbakeError) throw new GaitbakeError(read.reason, read.remedy, { file: path });
  const bytes = Buffer.from(read.buffer, read.byteOffset, read.length);
  return bytes.toString('latin1', 0, LFS_POINTER.length) === LFS_POINTER ? undefined : bytes;
}

export const notOurs = (path: string, kind: string): GaitbakeError =>
  new GaitbakeError(`it is there already, and is not ${kind}`, 'Choose another name, or delete it.', { file: path });

/** Refuses to go on if the file at `path` is anything but `kind`, which `isOurs` tells by its bytes. */
export function checkOwnKind(path: string, kind: string, isOurs: (bytes: Buffer) => boolean): void {
  const bytes = bytesAtStake(path);
  if (bytes && attempt(() => isOurs(bytes)) !== true) throw notOurs(path, kind);
}

/** Whether `bytes` are the clip data or the animation that we write under this suffix. */
export function isOwnExtra(bytes: Uint8Array, suffix: string): boolean {
  if (suffix === CLIP_DATA) return isClipData(parseJson(decodeText(bytes)));
  const { json } = readContainer(bytes);
  return dig(json, 'asset', 'generator') === 'gaitbake' && clipNames({ json }).map(vrmaSuffixOf).includes(suffix);
}
