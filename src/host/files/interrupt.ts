const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/**
 * Holds Ctrl-C back until `work` ends, and then lets it end the process as it would have. `onInterrupt` is called as
 * it comes. A second Ctrl-C acts at once. A worker hears no signals: the pool holds them back for it.
 */
export async function holdingInterrupts<T>(work: () => T | Promise<T>, onInterrupt?: () => void): Promise<T> {
  let held: NodeJS.Signals | undefined;
  const release = (): void => {
    for (const signal of SIGNALS) process.off(signal, hold);
  };
  const hold = (signal: NodeJS.Signals): void => {
    release();
    held = signal;
    onInterrupt?.();
  };
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    return await work();
  } finally {
    // A signal that came during synchronous work is delivered only in the next full turn of the event loop.
    await nextTurn();
    await nextTurn();
    release();
    if (held) process.kill(process.pid, held);
  }
}

/** As `holdingInterrupts`, for long work, which is told so that it can stop. The main thread tells the workers. */
export async function stoppingOnInterrupt<T>(work: (interrupted: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const threads = new BroadcastChannel('gaitbake-interrupt');
  threads.onmessage = () => controller.abort();
  const stop = (): void => {
    controller.abort();
    threads.postMessage('stop');
  };
  return holdingInterrupts(() => work(controller.signal), stop).finally(() => threads.close());
}
