import { dirname } from 'node:path';
import { statsOf } from '../files/paths.ts';
import type { OptionFiles } from '../settings/option-files.ts';
import { mapPaths } from '../settings/settings.ts';
import { failureOf, type Job, type Outcome } from './job.ts';
import { MAX_CACHED_BYTES, recallOutcome } from './result-cache.ts';

/** Does one file's work, unless the cache shows that there is none. It never throws. */
export async function runJob(given: Job, optionFiles: OptionFiles): Promise<Outcome> {
  const job = (statsOf(given.input)?.size ?? 0) > MAX_CACHED_BYTES ? { ...given, cache: undefined } : given;
  try {
    // A run that the cache answers never loads the solvers.
    return recallOutcome(job, optionFiles) ?? (await (await import('./bake-file.ts')).bakeFile(job, optionFiles));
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
