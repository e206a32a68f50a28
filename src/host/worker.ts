import type { Job, Outcome } from './job.ts';
import { OptionFiles } from './option-files.ts';
import { runJob } from './run-job.ts';

// A worker lives for one batch, so what it has read stays true.
const optionFiles = new OptionFiles();

export default (job: Job): Promise<Outcome> => runJob(job, optionFiles);
