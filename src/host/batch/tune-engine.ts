import { setFlagsFromString } from 'node:v8';

const SHORT_RUNS = [
  // Solving makes many short-lived vectors, so the nursery grows at once instead of doubling four times.
  '--semi-space-growth-factor=16',
  // Each full collection drops the optimised code of closures, which then has to be compiled again.
  '--heap-growing-percent=300',
  // The pause while a file is saved would start one, just before the process ends.
  '--no-incremental-marking-task',
  // With these as usual, V8 spends as long on optimising the solvers as a bake does on running them.
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-turbo-loop-peeling',
];

/** By Node's major version, since V8 renames its flags and complains of those that it does not know. */
const FLAGS: Record<number, string[] | undefined> = {
  20: [...SHORT_RUNS, '--interrupt-budget=150000'],
  22: SHORT_RUNS,
  24: SHORT_RUNS,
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
