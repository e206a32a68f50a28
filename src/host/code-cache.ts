// V8's bytecode for the command, kept between runs. Node's own compile cache holds only what is compiled as a file
// loads, and so gains nothing: a bake's functions are compiled as they are first called.

import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';

const CHECKSUM_BYTES = 32;
/** Enough for a few releases and versions of Node side by side. */
const MAX_FILES = 12;
const OURS = /^[\w.-]+\.v8(\.\d+-\d+\.tmp)?$/;
const WRITABLE_BY_OTHERS = 0o022;

/** The name is part of it, so that a file which is moved does not pass for another program's. */
const checksumOf = (name: string, code: Uint8Array): Buffer => createHash('sha256').update(name).update(code).digest();

/**
 * The code under `name`, if it is whole and only this user can have written it. V8 checks no more than its own version
 * and flags and the length of the source, and would run, or crash on, whatever else it is given.
 */
export function readCode(folder: string, name: string): Buffer | undefined {
  let file: number | undefined;
  try {
    file = fs.openSync(join(folder, name), fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    const { uid, mode } = fs.fstatSync(file);
    if (process.getuid && (uid !== process.getuid() || mode & WRITABLE_BY_OTHERS)) return undefined;
    const stored = fs.readFileSync(file);
    const code = stored.subarray(CHECKSUM_BYTES);
    return checksumOf(name, code).equals(stored.subarray(0, CHECKSUM_BYTES)) ? code : undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) fs.closeSync(file);
  }
}

export function canWriteCode(folder: string): boolean {
  try {
    fs.mkdirSync(folder, { recursive: true });
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function dropOldest(folder: string): void {
  const paths = fs.readdirSync(folder).flatMap((name) => (OURS.test(name) ? join(folder, name) : []));
  const byAge = paths.map((path) => ({ path, time: fs.statSync(path).mtimeMs })).sort((a, b) => b.time - a.time);
  for (const { path } of byAge.slice(MAX_FILES)) fs.rmSync(path, { force: true });
}

/** Stores code if it can. Of several writers at once, the last one's stays, whole. */
export function writeCode(folder: string, name: string, code: Uint8Array): void {
  const path = join(folder, name);
  const temporary = `${path}.${process.pid}-${process.hrtime.bigint()}.tmp`;
  try {
    fs.writeFileSync(temporary, Buffer.concat([checksumOf(name, code), code]), { flag: 'wx', mode: 0o600 });
    fs.renameSync(temporary, path);
    dropOldest(dirname(path));
  } catch {
    // A full disk costs time on the next run, and nothing else. What is left of the file ages out.
  }
}
