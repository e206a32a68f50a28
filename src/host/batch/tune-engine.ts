import { setFlagsFromString } from 'node:v8';

/** Without these, V8 spends longer on optimising the solver than a bake does on running it. */
const SHORT_RUNS = ['--max-inlined-bytecode-size-cumulative=100', '--no-turbo-loop-peeling'];

/** By Node's major version, since V8 renames its flags and complains of those that it does not know. */
const FLAGS: Record<number, string[] | undefined> = {
  20: [...SHORT_RUNS, '--interrupt-budget=150000'],
  22: SHORT_RUNS,
  24: SHORT_RUNS,
};

/** What the loader of the code cache and a bake tell each other, within one thread. */
export const engine = { mayTune: (): boolean => false, hasBaked: false };

/**
 * Fits V8 to short runs. No result changes. Call it as late as will do: from then on V8 refuses the bytecode of
 * Node's own modules, so they take longer to load.
 */
export function tuneEngine(): void {
  if (!engine.mayTune()) return;
  engine.mayTune = () => false;
  for (const flag of FLAGS[Number.parseInt(process.versions.node, 10)] ?? []) setFlagsFromString(flag);
}
