import { setImmediate } from 'node:timers/promises';
import { isMainThread } from 'node:worker_threads';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Holds Ctrl-C back until `work` ends, and then lets it end the process as it would have. `work` is told, so that it
 * can start nothing new. A second Ctrl-C acts at once.
 */
export async function holdingInterrupts<T>(work: (interrupted: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  // Signals reach only the main thread, which passes them on to its workers.
  const threads = new BroadcastChannel('gaitbake-interrupt');
  if (!isMainThread) threads.onmessage = () => controller.abort();
  const release = (): void => {
    for (const signal of SIGNALS) process.off(signal, hold);
  };
  const hold = (signal: NodeJS.Signals): void => {
    release();
    controller.abort(signal);
    threads.postMessage(signal);
  };
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    return await work(controller.signal);
  } finally {
    // A signal that came during synchronous work is delivered only in the next full turn of the event loop.
    await setImmediate();
    await setImmediate();
    release();
    threads.close();
    if (isMainThread && controller.signal.aborted) process.kill(process.pid, controller.signal.reason);
  }
}
