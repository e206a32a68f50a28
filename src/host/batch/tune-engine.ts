import { setFlagsFromString } from 'node:v8';

/** By Node's major version, since V8 renames its flags and complains of unknown ones. None changes a result. */
const FLAGS: Record<string, string[] | undefined> = {
  20: ['--max-inlined-bytecode-size-cumulative=150', '--interrupt-budget=250000'],
  22: ['--max-inlined-bytecode-size-cumulative=150'],
  24: ['--max-inlined-bytecode-size-cumulative=150'],
};

/**
 * Makes V8 optimise less eagerly. Its compiler expects a spare core, but a pool leaves none, and compiles the same
 * code again for each worker. Call it once the workers have started: with other flags, V8 refuses kept bytecode.
 */
export function tuneEngineForPool(): void {
  for (const flag of FLAGS[Number.parseInt(process.versions.node, 10)] ?? []) setFlagsFromString(flag);
}
