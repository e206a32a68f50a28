// Starts the command, or one of its workers: compiles program.cjs, with the bytecode that an earlier bake left.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { defaultCacheFolder } from '../host/cache-folder.ts';
import { canWriteCode, readCode, writeCode } from '../host/code-cache.ts';
import type * as Program from './program.ts';

/** A hash of program.cjs, which the build fills in. */
declare const PROGRAM_ID: string;

const filename = join(__dirname, 'program.cjs');
const folder = join(defaultCacheFolder(), 'code');

/** Each calls functions that the others never do, and code that is not called only slows the start. */
type Role = 'main' | 'pack' | 'worker';

/** The tag changes with V8's flags. */
const nameOf = (role: Role): string =>
  `${[PROGRAM_ID, process.version, process.arch, cachedDataVersionTag(), role].join('-')}.v8`;

function load(role: Role): typeof Program {
  const name = nameOf(role);
  const own = readCode(folder, name);
  // Someone who bakes only folders has never baked on the main thread.
  const cachedData = own ?? (role === 'worker' ? undefined : readCode(folder, nameOf('worker')));
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  const loaded = { exports: {} as typeof Program };
  script.runInThisContext()(loaded, loaded.exports, require, filename);
  if (!own || script.cachedDataRejected) {
    loaded.exports.thread.codeKeeper = {
      canKeep: () => canWriteCode(folder),
      // Flags are shared by all threads, so another may have changed them meanwhile.
      keep: () => nameOf(role) === name && writeCode(folder, name, script.createCachedData()),
    };
  }
  return loaded.exports;
}

export const main = (): unknown => load(process.argv.includes('--pack') ? 'pack' : 'main').main();

let worker: typeof Program | undefined;

/** What the pool calls, on any other thread. */
export const work: typeof Program.work = (job) => {
  worker ??= load('worker');
  return worker.work(job);
};
