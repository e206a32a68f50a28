import { fileURLToPath } from 'node:url';
import { Piscina } from 'piscina';
import { GaitbakeError } from '../../support/error.ts';
import { stoppingOnInterrupt } from '../files/interrupt.ts';
import { failureOf, type Job, type Outcome } from './job.ts';

/** Solving makes many short-lived vectors, and a larger nursery collects them in fewer passes. */
const YOUNG_GENERATION_MB = 64;

function deathOn(job: Job, { message }: Error): Outcome {
  const remedy = 'Bake it alone; if memory ran out, raise --max-old-space-size in NODE_OPTIONS.';
  return { report: failureOf(job, new GaitbakeError(`its worker died (${message})`, remedy)), sources: [] };
}

/** Runs the jobs on `count` workers. They are handed over one at a time, so Ctrl-C waits only for those under way. */
export async function runOnPool(
  jobs: readonly Job[],
  count: number,
  worker: URL,
  record: (index: number, outcome: Outcome) => void,
): Promise<void> {
  const pool = new Piscina<Job, Outcome>({
    filename: fileURLToPath(worker),
    name: 'work',
    minThreads: count,
    maxThreads: count,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
  });
  // A worker that dies between jobs is replaced, and has lost nothing.
  pool.on('error', () => {});
  const waiting = jobs.entries();
  const drain = async (interrupted: AbortSignal): Promise<void> => {
    for (const [index, job] of waiting) {
      if (interrupted.aborted) return;
      record(index, await pool.run(job).catch((error) => deathOn(job, error)));
    }
  };
  await stoppingOnInterrupt((interrupted) => Promise.all(Array.from({ length: count }, () => drain(interrupted))));
  await pool.destroy();
}
