import { dirname } from 'node:path';
import { hashOf } from '../files/hash.ts';
import { readFile } from '../files/read-file.ts';
import type { OptionFiles } from '../settings/option-files.ts';
import { mapPaths } from '../settings/settings.ts';
import { failureOf, type Job, type Outcome } from './job.ts';
import { MAX_CACHED_BYTES, recallOutcome } from './result-cache.ts';

/** The memory of the last job's input. Fresh memory for each would add a third to a run that the cache answers. */
const spares: ArrayBufferLike[] = [];

async function readAndBake(job: Job, optionFiles: OptionFiles): Promise<Outcome> {
  const snapshot = readFile(job.input, 'it', spares.pop());
  const isSmall = snapshot.bytes.length <= MAX_CACHED_BYTES;
  const hash = job.cache && isSmall ? hashOf(snapshot.bytes) : undefined;
  const known = hash && recallOutcome(job, hash, optionFiles);
  // A run that the cache answers never loads the solvers.
  const outcome = known || (await (await import('./bake-file.ts')).bakeFile(job, { snapshot, hash }, optionFiles));
  if (isSmall) spares.push(snapshot.bytes.buffer);
  return outcome;
}

/** Does one file's work, unless the cache shows that there is none. It never throws. */
export async function runJob(job: Job, optionFiles: OptionFiles): Promise<Outcome> {
  try {
    return await readAndBake(job, optionFiles);
  } catch (error) {
    // The folder changes when a missing side file arrives.
    const sources = [dirname(job.input)];
    mapPaths(job.settings, (path) => {
      sources.push(path);
      return path;
    });
    return { report: failureOf(job, error), sources };
  }
}
