// write-file-atomic takes one buffer, which would double a large file in memory, and misses short writes.

import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writevSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { byteLengthOf, type Chunks } from '../../gltf/container.ts';
import { GaitbakeError } from '../../support/error.ts';
import { realPath } from './paths.ts';
import { currentStamp } from './read-file.ts';

const TEMPORARY = /^\.gaitbake-(\d+)-\w+\.tmp$/;
const COMPARED_AT_ONCE = 1 << 20;
const PERMISSION_BITS = 0o7777;
/** How long to wait before each new try of a rename: about a second in all. */
const RETRY_MS = [10, 20, 40, 80, 160, 320, 400];

const REMEDIES: Record<string, [cause: string, remedy: string]> = {
  ENOSPC: ['the disk is full', 'Free some space.'],
  EDQUOT: ['the disk quota is used up', 'Free some space.'],
  EFBIG: ['it is larger than the file system or the process may write', 'Write it elsewhere with -o.'],
  EACCES: ['its folder is not writable', 'Change the permissions, or write elsewhere with -o.'],
  EROFS: ['the file system is read-only', 'Write it elsewhere with -o.'],
  ENOTDIR: ['a file stands where one of its folders should be', 'Choose another path.'],
  EPERM: ['another program holds it open, or it is protected', 'Close it there, or check its permissions.'],
  EBUSY: ['another program holds it open', 'Close it there.'],
};

const cannotWrite = (file: string, cause: string, remedy: string): GaitbakeError =>
  new GaitbakeError(`it cannot be written: ${cause}`, remedy, { file });

/** Runs `work`, turning a refusal by the system into an error of ours about `file`. */
function writing<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!code || !syscall) throw error;
    throw cannotWrite(
      file,
      ...(REMEDIES[code] ?? [`the system reports ${code}`, 'Check the path and its permissions.']),
    );
  }
}

function compare(path: string, chunks: Chunks): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size !== byteLengthOf(chunks)) return false;
  const block = Buffer.allocUnsafe(Math.min(stats.size, COMPARED_AT_ONCE));
  const file = openSync(path, 'r');
  try {
    // The path may lead to another file by now.
    if (fstatSync(file).size !== stats.size) return false;
    return chunks.every((chunk) => {
      for (let at = 0; at < chunk.length; at += block.length) {
        const expected = chunk.subarray(at, at + block.length);
        if (!block.subarray(0, readSync(file, block, 0, expected.length, null)).equals(expected)) return false;
      }
      return true;
    });
  } finally {
    closeSync(file);
  }
}

/** Whether the file at `path` consists of exactly `chunks`, so that it need not be written. */
export const fileHolds = (path: string, chunks: Chunks): boolean => writing(path, () => compare(path, chunks));

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

const swept = new Set<string>();

/** Removes what killed runs left in a folder. Once for each folder, or a large batch would take quadratic time. */
function sweep(folder: string): void {
  if (swept.has(folder)) return;
  swept.add(folder);
  try {
    for (const name of readdirSync(folder)) {
      const pid = TEMPORARY.exec(name)?.[1];
      if (pid && !isRunning(Number(pid))) rmSync(join(folder, name), { force: true });
    }
  } catch {
    // What another user left in a shared folder is not ours to remove, and no reason not to write.
  }
}

function writeAll(file: number, chunks: Chunks): void {
  let rest = chunks.filter((chunk) => chunk.length);
  // A disk that fills up takes part of the data without an error; the next write reports it.
  while (rest.length) {
    let written = writevSync(file, rest);
    let next = 0;
    while (next < rest.length && written >= rest[next].length) written -= rest[next++].length;
    rest = rest.slice(next);
    if (written) rest[0] = rest[0].subarray(written);
  }
}

function inherit(file: number, { uid, gid, mode }: Stats): void {
  for (const change of [
    () => fchownSync(file, -1, gid),
    () => fchownSync(file, uid, -1),
    () => fchmodSync(file, mode & PERMISSION_BITS),
  ]) {
    try {
      change();
    } catch {
      // Only root may give a file away, and some file systems have no owners or modes at all.
    }
  }
}

/** On Windows a virus scanner or an editor holds a file for a moment, and a rename over it fails meanwhile. */
function rename(temporary: string, target: string): void {
  const before = currentStamp(target);
  for (let tries = 0; ; tries++) {
    try {
      renameSync(temporary, target);
      return;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if ((code !== 'EPERM' && code !== 'EBUSY') || tries === RETRY_MS.length) throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS[tries]);
    // The program that held it may have been saving it.
    if (currentStamp(target) !== before) throw cannotWrite(target, 'another program changed it just now', 'Try again.');
  }
}

export const removeFile = (path: string): void => writing(path, () => rmSync(path, { force: true }));

/** New content that lies complete beside its target, one rename from being in place. */
export interface StagedFile {
  commit(): void;
  /** Does nothing after `commit`. */
  discard(): void;
}

/** A link to the file stays a link, and the file keeps its mode and owner. */
export function stageFile(path: string, chunks: Chunks): StagedFile {
  return writing(path, () => {
    const target = realPath(path);
    const old = statSync(target, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw cannotWrite(path, 'it is a folder or a device', 'Give the path of a file.');
    const folder = dirname(target);
    mkdirSync(folder, { recursive: true });
    const temporary = join(folder, `.gaitbake-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
    const discard = (): void => {
      if (existsSync(temporary)) rmSync(temporary, { force: true });
    };
    const file = openSync(temporary, 'wx');
    try {
      try {
        if (old) inherit(file, old);
        writeAll(file, chunks);
        // Without this a power cut could leave an empty file in place of the old one. A new file has nothing to lose.
        if (old) fsyncSync(file);
      } finally {
        closeSync(file);
      }
      sweep(folder);
    } catch (error) {
      discard();
      throw error;
    }
    return { commit: () => writing(path, () => rename(temporary, target)), discard };
  });
}

/** Leaves the old file or the new one, whole, whatever happens. A file that holds these bytes is not touched. */
export function writeAtomically(path: string, chunks: Chunks): void {
  if (fileHolds(path, chunks)) return;
  const staged = stageFile(path, chunks);
  try {
    staged.commit();
  } finally {
    staged.discard();
  }
}
