// The command and its workers share one bundle, which start.ts loads.
import type { Job, Outcome } from '../host/batch/job.ts';

export { thread } from '../host/batch/tune-v8.ts';

export const main = (): Promise<unknown> => import('./main.ts');

export const work = async (job: Job): Promise<Outcome> => (await import('../host/batch/worker.ts')).work(job);
