import { OptionFiles } from '../settings/option-files.ts';
import type { Job, Outcome } from './job.ts';
import { runJob } from './run-job.ts';
import { keepCode, thread } from './tune-v8.ts';

thread.isPooled = true;

// A worker lives for one batch, so what it has read stays true.
const optionFiles = new OptionFiles();

export async function work(job: Job): Promise<Outcome> {
  const outcome = await runJob(job, optionFiles);
  keepCode(outcome.report);
  return outcome;
}
