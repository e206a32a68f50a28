import { setFlagsFromString } from 'node:v8';

/** Solving makes many short-lived vectors, so the nursery grows at once instead of doubling four times. */
const NURSERY = '--semi-space-growth-factor=16';
/** Each full collection drops the optimised code of closures, which then has to be compiled again. */
const FEWER_COLLECTIONS = '--heap-growing-percent=800';
/** With its usual inlining, V8 spends as long on optimising the solvers as a bake does on running them. */
const INLINING = '--max-inlined-bytecode-size-cumulative=100';

/** By Node's major version, since V8 renames its flags and complains of those that it does not know. */
const FLAGS: Record<number, string[] | undefined> = {
  20: [NURSERY, FEWER_COLLECTIONS, INLINING, '--interrupt-budget=150000'],
  22: [NURSERY, FEWER_COLLECTIONS, INLINING],
  24: [NURSERY, FEWER_COLLECTIONS, INLINING],
};

let isTuned = false;

/**
 * Fits V8 to short runs, on every thread. No result changes. Call it as late as will do: from then on V8 refuses
 * the bytecode that Node and our build have kept, so modules and workers take longer to start.
 */
export function tuneEngine(): void {
  if (isTuned) return;
  isTuned = true;
  for (const flag of FLAGS[Number.parseInt(process.versions.node, 10)] ?? []) setFlagsFromString(flag);
}
