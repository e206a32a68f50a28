// What made each output of a folder, which is the proof that `--prune` needs to remove one. Each has a small file of
// its own, so that shards never write the same file, and it holds only hashes, so that no path can leak from it.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import * as v from 'valibot';
import { parseWrittenJson } from '../../support/text.ts';
import { hashOf } from '../files/hash.ts';
import { isInside, realPath } from '../files/paths.ts';
import { mapPaths, type Settings } from '../settings/settings.ts';

const PROVENANCE_FORMAT = 1;
/** Engines and our own search pass over a hidden folder. */
const FOLDER = '.gaitbake';

const RECORD = v.object({
  format: v.literal(PROVENANCE_FORMAT),
  input: v.string(),
  command: v.string(),
  files: v.record(v.string(), v.string()),
});

/** Who makes an output. Paths were taken from the output folder, so a checkout elsewhere gives the same hashes. */
export interface Maker {
  /** Of the input's path. */
  input: string;
  /** Of the flags and the settings file's path. */
  command: string;
}

interface Provenance extends Maker {
  /** The hashes of the output, under '', and of the files beside it, by what follows the output's name. */
  files: Record<string, string>;
}

export function makerOf(outDir: string, input: string, flags: Settings, config?: string): Maker {
  const local = (path: string): string => relative(outDir, path).replaceAll(sep, '/').normalize();
  // These two change no output, and the run that prunes is seldom the one that wrote.
  const { prune: _, strict: __, ...rest } = mapPaths(flags, local);
  const sorted = Object.entries(rest).sort(([a], [b]) => (a < b ? -1 : 1));
  return { input: hashOf(local(input)), command: hashOf(JSON.stringify([config && local(config), sorted])) };
}

export const provenancePath = (outDir: string, output: string): string =>
  join(outDir, FOLDER, `${relative(outDir, output)}.json`);

/** Undefined where there is none that this release can read. */
export function readProvenance(outDir: string, output: string): Provenance | undefined {
  const path = provenancePath(outDir, output);
  if (!existsSync(path)) return undefined;
  try {
    const { format: _, ...provenance } = v.parse(RECORD, parseWrittenJson(readFileSync(path)));
    return provenance;
  } catch {
    return undefined;
  }
}

export function writeProvenance(outDir: string, output: string, provenance: Provenance): void {
  const path = provenancePath(outDir, output);
  if (JSON.stringify(readProvenance(outDir, output)) === JSON.stringify(provenance)) return;
  if (!isInside(realPath(outDir), realPath(path))) return;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${JSON.stringify({ format: PROVENANCE_FORMAT, ...provenance }, null, 2)}\n`);
  } catch {
    // An output with no record, or a torn one, is merely never pruned.
  }
}
