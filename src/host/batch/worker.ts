import { parentPort } from 'node:worker_threads';
import { OptionFiles } from '../settings/option-files.ts';
import type { Job } from './job.ts';
import { runJob } from './run-job.ts';

// A worker lives for one batch, so what it has read stays true.
const optionFiles = new OptionFiles();

parentPort?.on('message', async (job: Job) => parentPort?.postMessage(await runJob(job, optionFiles)));
