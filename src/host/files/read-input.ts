import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { GaitbakeError } from '../../core/error.ts';

/** How messages name a file: from the working folder where it lies inside it. */
export function shownPath(path: string): string {
  const way = relative('.', path);
  return !way || way.startsWith('..') || isAbsolute(way) ? path : way;
}

/** Reads a whole file that an option names. */
export function readInput(path: string): Uint8Array {
  const file = shownPath(path);
  try {
    // A pipe or a device might never end, and could not be read again by a second worker.
    if (statSync(path).isFile()) return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const isMissing = code === 'ENOENT' || code === 'ENOTDIR';
    if (isMissing) throw new GaitbakeError('it does not exist', 'Check the path.', { file });
    throw new GaitbakeError(`it cannot be read (${code})`, 'Check the path and its permissions.', { file });
  }
  throw new GaitbakeError('it is not a file', 'Check the path.', { file });
}
