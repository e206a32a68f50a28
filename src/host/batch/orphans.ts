import { lstatSync } from 'node:fs';
import { resolve } from 'node:path';
import { removeFile } from '../files/atomic-write.ts';
import { extraSuffixesBeside } from '../files/extra-paths.ts';
import { findWithoutInputs } from '../files/find-inputs.ts';
import { hashOfFile } from '../files/hash.ts';
import { configFinder } from '../settings/config.ts';
import type { Settings } from '../settings/settings.ts';
import { type RunOptions, shardOf } from './plan-batch.ts';
import { makerOf, provenancePath, readProvenance } from './provenance.ts';

/** An output that a bake made from an input that is now gone. */
interface Orphan {
  path: string;
  /** Why it is not this command's to remove, if it is not. */
  doubt?: string;
  /** Itself and what goes with it. It comes late, so that a run that is killed on the way leaves it to be found. */
  files: string[];
}

/** The orphans of this shard. A file with no record of having come from the missing input is someone else's. */
export async function findOrphans(args: readonly string[], flags: Settings, run: RunOptions): Promise<Orphan[]> {
  if (!run.outDir) return [];
  const outDir = resolve(run.outDir);
  const [shard, shards] = run.shard ?? [1, 1];
  const configOf = configFinder(run);
  return (await findWithoutInputs(args, outDir)).flatMap(({ path, name, input }) => {
    const made = shardOf(name, shards) === shard && readProvenance(outDir, path);
    const maker = makerOf(outDir, input, flags, configOf(input));
    if (!made || made.input !== maker.input) return [];
    const isAsWritten = (suffix: string): boolean =>
      Boolean(lstatSync(path + suffix, { throwIfNoEntry: false })?.isFile()) &&
      hashOfFile(path + suffix) === made.files[suffix];
    if (made.command !== maker.command) return { path, doubt: 'other flags or settings made it', files: [] };
    if (!isAsWritten('')) return { path, doubt: 'it has changed since it was baked', files: [] };
    // An engine's files stay, since they may hold the user's edits.
    const extras = extraSuffixesBeside(path, true).filter(isAsWritten);
    return { path, files: [...extras.map((suffix) => path + suffix), path, provenancePath(outDir, path)] };
  });
}

export function removeOrphan({ files }: Orphan): void {
  for (const path of files) removeFile(path);
}
