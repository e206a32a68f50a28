import { type BigIntStats, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { GaitbakeError } from '../../core/error.ts';
import { likelyMatch } from '../../core/suggest.ts';
import { checkLimit, LIMITS } from '../../gltf/limits.ts';

/** A file's bytes, and what `stampOf` gave just before they were read. */
export interface Snapshot {
  bytes: Uint8Array;
  stamp: string;
}

/** Changes whenever a file is written or replaced. */
export const stampOf = ({ ino, size, mtimeNs }: BigIntStats): string => `${ino} ${size} ${mtimeNs}`;

function namesIn(folder: string): string[] {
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

/** Reads a whole file. `subject` stands for it in errors, which leave the file's name to the caller. */
export function readFile(path: string, subject = 'it'): Snapshot {
  try {
    const stats = statSync(path, { bigint: true });
    if (stats.isDirectory()) throw new GaitbakeError(`${subject} is a folder`, 'Name a file.');
    // A pipe or a device might never end, and could not be read again by a second worker.
    if (!stats.isFile()) throw new GaitbakeError(`${subject} is not a file`, 'Check the path.');
    checkLimit(Number(stats.size), LIMITS.fileBytes, 'bytes');
    const { buffer, byteOffset, length } = readFileSync(path);
    return { bytes: new Uint8Array(buffer, byteOffset, length), stamp: stampOf(stats) };
  } catch (error) {
    if (error instanceof GaitbakeError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    const isMissing = code === 'ENOENT' || code === 'ENOTDIR';
    if (isMissing) throw new GaitbakeError(`${subject} does not exist`, remedyForAbsent(path));
    throw new GaitbakeError(`${subject} cannot be read (${code})`, 'Check the path and its permissions.');
  }
}
