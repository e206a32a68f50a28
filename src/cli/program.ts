// The command and its workers share one bundle.
import { isMainThread } from 'node:worker_threads';

if (isMainThread) import('./main.ts');
else import('../host/batch/worker.ts');
