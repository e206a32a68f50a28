import { availableParallelism } from 'node:os';
import { GaitbakeError } from '../core/error.ts';
import { holdingInterrupts } from './interrupt.ts';
import { failureOf, type Job, type Outcome } from './job.ts';
import { OptionFiles } from './option-files.ts';
import { runJob } from './run-job.ts';

export interface BatchOptions {
  /** How many files to bake at once. Default: one for each core. */
  threads?: number;
  /** The built form of worker.ts. */
  worker: URL;
  /** Called as each file ends, in any order. */
  onOutcome: (outcome: Outcome) => void;
}

/** Solving makes many short-lived vectors, and a larger nursery collects them in fewer passes. */
const YOUNG_GENERATION_MB = 64;

async function runOnPool(
  jobs: readonly Job[],
  threads: number,
  { worker, onOutcome }: BatchOptions,
): Promise<Outcome[]> {
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    filename: worker.href,
    minThreads: threads,
    maxThreads: threads,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
  });
  // A worker that dies between two files has lost no work, and the pool replaces it.
  pool.on('error', () => {});
  const attempt = (job: Job): Promise<Outcome> =>
    pool.run(job).catch((error: Error) => {
      const remedy = 'Bake it alone with --jobs 1; if memory ran out, raise --max-old-space-size in NODE_OPTIONS.';
      return { report: failureOf(job, new GaitbakeError(`its worker died (${error.message})`, remedy)), sources: [] };
    });
  const outcomes: Outcome[] = [];
  const waiting = jobs.entries();
  // Files are handed over one at a time, so that Ctrl-C waits only for those under way.
  const lane = async (interrupted: AbortSignal): Promise<void> => {
    for (const [index, job] of waiting) {
      if (interrupted.aborted) return;
      outcomes[index] = await attempt(job);
      onOutcome(outcomes[index]);
    }
  };
  try {
    await holdingInterrupts((interrupted) => Promise.all(Array.from({ length: threads }, () => lane(interrupted))));
  } finally {
    await pool.destroy();
  }
  return outcomes;
}

/** Runs every job, whichever of them fail, and gives their outcomes in the same order. */
export async function runBatch(jobs: readonly Job[], options: BatchOptions): Promise<Outcome[]> {
  const threads = Math.min(options.threads ?? availableParallelism(), jobs.length);
  if (threads > 1) return runOnPool(jobs, threads, options);
  const optionFiles = new OptionFiles();
  const outcomes: Outcome[] = [];
  for (const job of jobs) {
    const outcome = await runJob(job, optionFiles);
    outcomes.push(outcome);
    options.onOutcome(outcome);
  }
  return outcomes;
}
