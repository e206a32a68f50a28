// Starts the command, or one of its workers: compiles program.cjs, with the bytecode that an earlier bake left.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { isMainThread } from 'node:worker_threads';
import { defaultCacheFolder } from '../host/cache-folder.ts';
import { canWriteCode, readCode, writeCode } from '../host/code-cache.ts';
import type * as Program from './program.ts';

/** A hash of program.cjs, which the build fills in. */
declare const PROGRAM_ID: string;

const filename = join(__dirname, 'program.cjs');
const folder = join(defaultCacheFolder(), 'code');
// The tag changes with V8's flags. Each kind of thread calls functions that the other never does.
const name = [
  PROGRAM_ID,
  process.version,
  process.arch,
  cachedDataVersionTag(),
  isMainThread ? 'main.v8' : 'worker.v8',
].join('-');

const cachedData = readCode(folder, name);
const source = `(function (module, exports, require, __filename) {${readFileSync(filename, 'utf8')}\n})`;
const script = new Script(source, { filename, cachedData });
const loaded = { exports: {} as typeof Program };
script.runInThisContext()(loaded, loaded.exports, require, filename);
const { engine, main, work: bake } = loaded.exports;

// V8 takes bytecode back only under the flags that it was written with, and a run starts with none of ours.
let isWanted = (!cachedData || script.cachedDataRejected === true) && canWriteCode(folder);
engine.mayTune = isMainThread && !isWanted;

/** Only what has run has bytecode, so this waits for a real bake. */
function keepCode(): void {
  if (!isWanted || !engine.hasBaked) return;
  isWanted = false;
  writeCode(folder, name, script.createCachedData());
}

if (isMainThread) {
  process.on('exit', keepCode);
  main();
}

/** What the pool calls, on any other thread. */
export const work: typeof bake = (job) => bake(job).finally(keepCode);
