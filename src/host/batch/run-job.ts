import { dirname } from 'node:path';
import { hashOf } from '../files/hash.ts';
import { readFile } from '../files/read-file.ts';
import type { OptionFiles } from '../settings/option-files.ts';
import { mapPaths } from '../settings/settings.ts';
import { failureOf, type Job, type Outcome } from './job.ts';
import { MAX_CACHED_BYTES, recallOutcome } from './result-cache.ts';

/** Does one file's work, unless the cache shows that there is none. It never throws. */
export async function runJob(job: Job, optionFiles: OptionFiles): Promise<Outcome> {
  try {
    const snapshot = readFile(job.input);
    const input = {
      snapshot,
      hash: job.cache && snapshot.bytes.length <= MAX_CACHED_BYTES ? hashOf(snapshot.bytes) : undefined,
    };
    const known = input.hash && recallOutcome(job, input.hash, optionFiles);
    // A run that the cache answers never loads the solvers.
    return known || (await (await import('./bake-file.ts')).bakeFile(job, input, optionFiles));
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
