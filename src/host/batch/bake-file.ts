import { type BakedAsset, bakeAsset } from '../../bake/bake-asset.ts';
import { GaitbakeError } from '../../core/error.ts';
import { sideFilesOf } from '../../gltf/side-files.ts';
import { hashOf } from '../files/hash.ts';
import { holdingInterrupts } from '../files/interrupt.ts';
import { saveAsset } from '../files/save-asset.ts';
import { sidePath } from '../files/side-paths.ts';
import type { OptionFiles } from '../settings/option-files.ts';
import { type LoadedInput, withInput } from '../with-input.ts';
import { type FileReport, type Job, listExtraFiles, type Outcome, reportOn } from './job.ts';
import { rememberOutcome } from './result-cache.ts';
import { tuneEngine } from './tune-engine.ts';

/** Notes what the job read and made, so that the next run need not. A skipped file has no `baked`. */
function remember(job: Job, report: FileReport, loaded: LoadedInput, baked?: BakedAsset): void {
  if (!job.cache) return;
  const sideFiles = sideFilesOf(loaded.asset.json).flatMap(({ uri }): [string, string][] => {
    const read = loaded.files.get(sidePath(job.input, uri)?.source ?? '');
    return read ? [[uri, hashOf(read.bytes)]] : [];
  });
  const outputHash = baked && hashOf(...baked.chunks);
  const extraFiles = (baked?.extraFiles ?? []).map(({ suffix, chunks }): [string, string] => [
    suffix,
    hashOf(...chunks),
  ]);
  // In place, the output is the next run's input, and baking it again gives the same bytes.
  const input = outputHash && job.output === job.input ? outputHash : hashOf(loaded.asset.bytes);
  rememberOutcome(job, report, { input, output: outputHash, sideFiles, extraFiles, optionFiles: loaded.hashes });
}

async function bakeLoaded(job: Job, loaded: LoadedInput): Promise<Outcome> {
  tuneEngine();
  const optionFiles = [...loaded.hashes.keys()];
  const outcome = (report: FileReport): Outcome => ({ report, sources: [...loaded.files.keys(), ...optionFiles] });

  let baked: BakedAsset;
  try {
    baked = await bakeAsset(loaded.asset, loaded.options);
  } catch (error) {
    if (job.named || !(error instanceof GaitbakeError) || error.code !== 'no-legs') throw error;
    const report = reportOn(job, 'skipped', { message: error.reason });
    if (!job.check) remember(job, report, loaded);
    return outcome(report);
  }

  const { chunks, extraFiles } = baked;
  const destination = { output: job.output, root: job.outputRoot, extraFiles, optionFiles };
  const suffixes = extraFiles.map(({ suffix }) => suffix);
  const found = {
    clips: baked.report.clips,
    ...listExtraFiles(job, suffixes),
    warnings: [...loaded.warnings, ...baked.report.warnings],
  };
  if (job.check) {
    const { staleness } = await import('./staleness.ts');
    const stale = await staleness(loaded, chunks, baked.clips, destination);
    return outcome(reportOn(job, stale ? 'stale' : 'unchanged', { ...found, ...stale }));
  }

  const saved = await holdingInterrupts(async () => saveAsset(loaded, chunks, destination));
  const warnings = [...found.warnings, ...saved.warnings];
  const report = reportOn(job, saved.written.length ? 'baked' : 'unchanged', { ...found, warnings });
  // A side file that could not be copied has to be tried again.
  if (!saved.warnings.length) remember(job, report, loaded, baked);
  return outcome(report);
}

/** Bakes one file on disk, or with `job.check` says how its output differs from a bake. */
export const bakeFile = (job: Job, optionFiles: OptionFiles): Promise<Outcome> =>
  withInput(job.input, job.settings, (loaded) => bakeLoaded(job, loaded), optionFiles);
