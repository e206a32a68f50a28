import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { reseeded } from '../../math/seeded.ts';
import { pickGroups } from '../../options/option-table.ts';
import { GaitbakeError } from '../../support/error.ts';
import { defaultCacheFolder } from '../cache-folder.ts';
import { findInputs, type Input } from '../files/find-inputs.ts';
import { hashOf } from '../files/hash.ts';
import { FBX_NAME, isFolder, isSameFile, realPath, shownPath, statsOf } from '../files/paths.ts';
import { type ConfigChoice, configFinder, settingsFinder } from '../settings/config.ts';
import type { Settings } from '../settings/settings.ts';
import type { Job } from './job.ts';
import { makerOf } from './provenance.ts';

/** The options of the table's `run` group that decide what the jobs are. */
export interface RunOptions extends ConfigChoice {
  output?: string;
  outDir?: string;
  /** [I, N], with I from 1. */
  shard?: [number, number];
  cacheDir?: string;
  noCache?: boolean;
  check?: boolean;
  watch?: boolean;
}

/** By name alone, so that a file keeps its shard on every machine and as other files come and go. */
export function shardOf(name: string, count: number): number {
  return (Number.parseInt(hashOf(name.normalize()).slice(0, 12), 16) % count) + 1;
}

/**
 * Gives each file of a crowd a seed of its own, again by name alone. Under a settings file that is its path from there,
 * so that it does not matter how the command line came to it.
 */
function seededFor(settings: Settings, name: string, input: string, config?: string): Settings {
  if (!settings.vary) return settings;
  const place = config && relative(realPath(dirname(config)), join(realPath(dirname(input)), basename(input)));
  return { ...settings, seed: reseeded(settings.seed ?? 0, (place?.replaceAll(sep, '/') ?? name).normalize()) };
}

const HOW_CLIPS_ARE_MADE = ['replace', 'rootMotion', 'fps', 'unkeyed', 'matchChannels', 'strict', 'tolerance'];

/** Whether a settings file says which clips there are to be, rather than just how they are made. */
const listsClips = (settings: Settings): boolean =>
  Boolean(settings.clips) ||
  Object.entries(pickGroups(settings, ['clips'])).some(([key, value]) => value && !HOW_CLIPS_ARE_MADE.includes(key));

/** The cache is to know which files a folder of clips holds, and not only what is in each. */
async function withLibrariesListed(
  settings: Settings,
  { input, output }: Pick<Job, 'input' | 'output'>,
): Promise<Settings> {
  if (!settings.retarget) return settings;
  const { listRetargetFiles } = await import('../settings/retarget-files.ts');
  return { ...settings, retarget: await listRetargetFiles([settings.retarget].flat(), [input, output]) };
}

function checkDestination({ output, outDir }: RunOptions, inputs: readonly Input[]): void {
  if (output && outDir) throw new GaitbakeError('-o and --out-dir both say where to write', 'Give one of them.');
  if (output && inputs.length > 1) {
    throw new GaitbakeError(`-o names one file, but there are ${inputs.length} inputs`, 'Use --out-dir.');
  }
  if (output && (/[/\\]$/.test(output) || isFolder(output))) {
    throw new GaitbakeError('-o names a folder', 'Use --out-dir, or name a file.', { file: output });
  }
  if (outDir && statsOf(outDir) && !isFolder(outDir)) {
    throw new GaitbakeError('--out-dir names a file', 'Use -o, or name a folder.', { file: outDir });
  }
}

function checkNoInputIsOverwritten(jobs: readonly Pick<Job, 'input' | 'output' | 'outputRoot'>[]): void {
  const copies = jobs.filter(({ outputRoot }) => outputRoot);
  // The output folder may be a link into the inputs.
  const inputs = new Set(copies.length ? jobs.map(({ input }) => realPath(input)) : []);
  const clash = copies.find(({ input, output }) => inputs.has(realPath(output)) && !isSameFile(input, output));
  if (!clash) return;
  const reason = `its output, ${shownPath(clash.output)}, is another input`;
  throw new GaitbakeError(reason, 'Choose an --out-dir apart from the inputs.', { file: clash.input });
}

/** Turns a command line into jobs. `build` identifies the running code, for the cache. */
export async function planBatch(
  args: readonly string[],
  flags: Settings,
  run: RunOptions,
  build: string,
): Promise<Job[]> {
  const outDir = run.outDir && resolve(run.outDir);
  const inputs = await findInputs(args, { outDir, mayBeEmpty: run.watch });
  checkDestination(run, inputs);
  const placed = inputs.map(({ path, name, named }) => {
    const output = outDir ? resolve(outDir, name) : resolve(run.output ?? path);
    return { name, input: path, output, outputRoot: output === path ? undefined : outDir || dirname(output), named };
  });
  checkNoInputIsOverwritten(placed);

  const [shard, shards] = run.shard ?? [1, 1];
  const settingsFor = settingsFinder(flags, run);
  const configOf = configFinder(run);
  // Flags on the rig say how to read the character, and so hold for the settings' own clips as well.
  const neutralFlags = pickGroups(flags, ['rig']);
  const isOneOff = Object.keys(flags).some((key) => !(key in neutralFlags) && key !== 'prune' && key !== 'strict');
  const cache = run.noCache ? undefined : { folder: resolve(run.cacheDir ?? defaultCacheFolder(), 'results'), build };
  const jobs: Job[] = [];
  for (const { name, ...place } of placed) {
    if (shards > 1 && shardOf(name, shards) !== shard) continue;
    // What Blender makes depends on its version, and on textures that we do not know of.
    const isConverted = FBX_NAME.test(place.input) || FBX_NAME.test(place.output);
    const config = configOf(place.input);
    const settings = await withLibrariesListed(
      seededFor(await settingsFor(place.input), name, place.input, config),
      place,
    );
    const alone = config && isOneOff ? await settingsFor(place.input, neutralFlags) : {};
    jobs.push({
      ...place,
      settings,
      listed: listsClips(alone) ? { ...alone, prune: false } : undefined,
      maker: outDir && !place.named ? makerOf(outDir, place.input, flags, config) : undefined,
      check: Boolean(run.check),
      cache: isConverted ? undefined : cache,
    });
  }
  return jobs;
}
