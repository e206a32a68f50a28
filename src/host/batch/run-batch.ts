import { availableParallelism } from 'node:os';
import { OptionFiles } from '../settings/option-files.ts';
import type { Job, Outcome } from './job.ts';
import { runJob } from './run-job.ts';
import { keepCode } from './tune-v8.ts';

interface BatchOptions {
  /** How many files to bake at once. Default: one for each core. */
  threads?: number;
  /** A built module that exports worker.ts's `work`. */
  worker: URL;
  /** Called as each file ends, in any order. */
  onOutcome: (outcome: Outcome) => void;
}

/** Runs every job, whichever of them fail, and gives their outcomes in the same order. */
export async function runBatch(jobs: readonly Job[], { threads, worker, onOutcome }: BatchOptions): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const record = (index: number, outcome: Outcome): void => {
    outcomes[index] = outcome;
    onOutcome(outcome);
  };
  const count = Math.min(threads ?? availableParallelism(), jobs.length);
  if (count > 1) await (await import('./pool.ts')).runOnPool(jobs, count, worker, record);
  else {
    const optionFiles = new OptionFiles();
    for (const [index, job] of jobs.entries()) {
      record(index, await runJob(job, optionFiles));
      keepCode(outcomes[index].report);
    }
  }
  return outcomes;
}
