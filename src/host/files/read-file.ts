import { type BigIntStats, closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { checkLimit, LIMITS } from '../../gltf/limits.ts';
import { GaitbakeError } from '../../support/error.ts';
import { likelyMatch } from '../../support/suggest.ts';

/** A file's bytes, and what `stampOf` gave just before they were read. */
export interface Snapshot {
  bytes: Uint8Array;
  stamp: string;
}

/** Changes whenever a file is written or replaced. */
const stampOf = ({ ino, size, mtimeNs }: BigIntStats): string => `${ino} ${size} ${mtimeNs}`;

/** Undefined where there is no file. */
export function currentStamp(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && stampOf(stats);
}

/** Empty where the folder cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

/** The remedy for a path that leads nowhere: a neighbour of much the same name, if it has one. */
export function remedyForAbsent(path: string): string {
  const neighbours = namesIn(dirname(path)).filter((name) => name !== basename(path));
  const match = likelyMatch(basename(path), neighbours);
  return match ? `Did you mean "${match}"?` : 'Check the path.';
}

function snapshotOf(path: string, spare?: ArrayBufferLike): Snapshot {
  const file = openSync(path, 'r');
  try {
    // Of the open file, since the path may lead to another by now.
    const stats = fstatSync(file, { bigint: true });
    const size = Number(stats.size);
    checkLimit(size, LIMITS.fileBytes, 'bytes');
    const memory = spare && spare.byteLength >= size ? spare : Buffer.allocUnsafeSlow(size).buffer;
    const room = new Uint8Array(memory, 0, size);
    let filled = 0;
    for (let more = 1; more > 0 && filled < room.length; filled += more) more = readSync(file, room.subarray(filled));
    return { bytes: room.subarray(0, filled), stamp: stampOf(stats) };
  } finally {
    closeSync(file);
  }
}

/**
 * Reads a whole file.
 *
 * @param subject Stands for it in errors, which leave the file's name to the caller.
 * @param spare Memory that is overwritten with the file, if it is large enough.
 */
export function readFile(path: string, subject = 'it', spare?: ArrayBufferLike): Snapshot {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new GaitbakeError(`${subject} is a folder`, 'Name a file.');
    // A pipe or a device might never end, and could not be read again by a second worker.
    if (!stats.isFile()) throw new GaitbakeError(`${subject} is not a file`, 'Check the path.');
    return snapshotOf(path, spare);
  } catch (error) {
    if (error instanceof GaitbakeError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    const isMissing = code === 'ENOENT' || code === 'ENOTDIR';
    if (isMissing) throw new GaitbakeError(`${subject} does not exist`, remedyForAbsent(path));
    throw new GaitbakeError(`${subject} cannot be read (${code})`, 'Check the path and its permissions.');
  }
}
