import { statsOf } from '../files/paths.ts';
import type { Job, Outcome } from './job.ts';

const POLL_MS = 250;

interface Watcher {
  /** Finds the files and reads the settings afresh. */
  plan: () => Promise<Job[]>;
  run: (jobs: Job[]) => Promise<Outcome[]>;
  /** Told once of each new fault in planning, such as a settings file that is half typed. */
  onError: (error: unknown) => void;
}

/** Unlike the stamp that guards a save, it changes with a file's permissions too, which may be what a job failed on. */
function stateOfFile(path: string): unknown {
  const stats = statsOf(path);
  return stats && [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs];
}

/**
 * Runs every job, then again each one whose files or settings change, until the process ends.
 *
 * It polls, because change events go missing on network drives, in containers and when a save replaces the file.
 * chokidar's polling would miss a change of permissions, and all that is here but the timer would remain.
 * The files' states are taken before a job runs, so a save during a bake is seen. So is our own write, which then costs one
 * run that changes nothing.
 */
export async function watch({ plan, run, onError }: Watcher): Promise<never> {
  const sources = new Map<string, string[]>();
  const lastRun = new Map<string, string>();
  let lastSeen: Map<string, string> | undefined;
  let lastFault = '';
  const stateOf = (job: Job): string =>
    JSON.stringify([job, [job.input, job.output, ...(sources.get(job.input) ?? [])].map(stateOfFile)]);

  for (let jobs = await plan(); ; ) {
    const seen = new Map(jobs.map((job) => [job.input, stateOf(job)]));
    // A file that still changes from one poll to the next is being written.
    const isSettled = (input: string): boolean => !lastSeen || lastSeen.get(input) === seen.get(input);
    const due = jobs.filter(({ input }) => isSettled(input) && lastRun.get(input) !== seen.get(input));
    for (const [index, outcome] of (await run(due)).entries()) {
      const { input } = due[index];
      lastRun.set(input, seen.get(input) ?? '');
      // A failure may come before its side files are known.
      const known = outcome.report.status === 'failed' ? (sources.get(input) ?? []) : [];
      sources.set(input, [...new Set([...known, ...outcome.sources])]);
    }
    lastSeen = seen;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    try {
      jobs = await plan();
      lastFault = '';
    } catch (error) {
      if (String(error) !== lastFault) onError(error);
      lastFault = String(error);
      jobs = [];
    }
  }
}
