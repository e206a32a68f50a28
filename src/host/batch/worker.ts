import { OptionFiles } from '../settings/option-files.ts';
import type { Job, Outcome } from './job.ts';
import { runJob } from './run-job.ts';
import { engine } from './tune-engine.ts';

engine.isPooled = true;

// A worker lives for one batch, so what it has read stays true.
const optionFiles = new OptionFiles();

export const work = (job: Job): Promise<Outcome> => runJob(job, optionFiles);
