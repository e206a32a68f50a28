import { setFlagsFromString } from 'node:v8';
import type { FileReport } from './job.ts';

/** Without these, V8 spends longer on optimising the solver than a bake does on running it. */
const SHORT_RUNS = ['--max-inlined-bytecode-size-cumulative=100', '--no-turbo-loop-peeling'];

/** By Node's major version, since V8 renames its flags and complains of those that it does not know. */
const flagsFor = (isPooled: boolean): Record<number, string[] | undefined> => ({
  // A pool leaves no core free for the optimiser, so there a function must run for longer to be worth its time.
  // The young heap starts small, and a bake fills it at once. Growing it faster still costs more in fresh pages than it saves.
  20: [
    ...SHORT_RUNS,
    '--no-polymorphic-inlining',
    '--no-turbo-inline-array-builtins',
    '--semi-space-growth-factor=4',
    `--interrupt-budget=${isPooled ? 500_000 : 150_000}`,
  ],
  22: SHORT_RUNS,
  24: SHORT_RUNS,
});

/** The loader sets `codeKeeper` on a thread that found no bytecode to start from. */
export const thread: { isPooled: boolean; codeKeeper?: { canKeep(): boolean; keep(): unknown } } = { isPooled: false };

let isTuned = false;

/**
 * Fits V8 to short runs, on every thread. No result changes. Call it as late as will do: V8 takes bytecode only under
 * the flags that it was written with, so from then on Node's own modules load slowly, and ours cannot be kept.
 */
export function tuneV8(): void {
  if (isTuned || thread.codeKeeper?.canKeep()) return;
  isTuned = true;
  thread.codeKeeper = undefined;
  for (const flag of flagsFor(thread.isPooled)[Number.parseInt(process.versions.node, 10)] ?? [])
    setFlagsFromString(flag);
}

/** Only what has run has bytecode, so it is kept once a file has been through a whole bake and been reported. */
export function keepCode({ cached, clips }: FileReport): void {
  if (cached || !clips.length) return;
  thread.codeKeeper?.keep();
  thread.codeKeeper = undefined;
}
