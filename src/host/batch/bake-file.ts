import { basename, dirname, relative, sep } from 'node:path';
import { type BakedAsset, bakeAsset } from '../../bake/bake-asset.ts';
import type { ExtraFile } from '../../export/side-files.ts';
import type { Chunks } from '../../gltf/container.ts';
import { sideFilesOf } from '../../gltf/side-files.ts';
import { GaitbakeError } from '../../support/error.ts';
import { removeFile } from '../files/atomic-write.ts';
import { outdatedExtras, treeWarnings } from '../files/earlier-extras.ts';
import { withUsersEdits } from '../files/edited-files.ts';
import { hashOf, hashOfFile } from '../files/hash.ts';
import { holdingInterrupts } from '../files/interrupt.ts';
import { inFormatOf } from '../files/output-format.ts';
import { FBX_NAME, shownPath } from '../files/paths.ts';
import { checkOutputName } from '../files/plan-save.ts';
import type { Snapshot } from '../files/read-file.ts';
import { saveAsset } from '../files/save-asset.ts';
import { sidePath } from '../files/side-paths.ts';
import { loadOptions } from '../settings/load-options.ts';
import type { OptionFiles } from '../settings/option-files.ts';
import { type LoadedInput, sourcesOf, withInput } from '../with-input.ts';
import { type FileReport, type Job, listExtraFiles, type Outcome, recordOutput, reportOn } from './job.ts';
import { readProvenance } from './provenance.ts';
import { rememberOutcome } from './result-cache.ts';
import { tuneV8 } from './tune-v8.ts';

/** A job's input as it was read, with the hash of those bytes if the cache is to know of them. */
interface ReadInput {
  snapshot: Snapshot;
  hash?: string;
}

/** The hashes of an output, and by suffix of the files beside it. */
interface Written {
  output: string;
  extraFiles: [suffix: string, hash: string][];
}

const hashesOf = ({ output }: Job, chunks: Chunks, extraFiles: readonly ExtraFile[]): Written => ({
  // An FBX is what Blender made of the chunks.
  output: (FBX_NAME.test(output) && hashOfFile(output)) || hashOf(...chunks),
  extraFiles: extraFiles.map((file) => [file.suffix, hashOf(...file.chunks)]),
});

/** Notes what the job read and made, so that the next run need not. A skipped or rejected file has no `written`. */
function remember(job: Job, inputHash: string, report: FileReport, loaded: LoadedInput, written?: Written): void {
  const sideFiles = sideFilesOf(loaded.asset.json).flatMap(({ uri }): [string, string][] => {
    const read = loaded.files.get(sidePath(job.input, uri)?.source ?? '');
    return read ? [[uri, hashOf(read.bytes)]] : [];
  });
  const { output: outputHash, extraFiles = [] } = written ?? {};
  // In place, the output is the next run's input, and baking it again gives the same bytes.
  const input = outputHash && job.output === job.input ? outputHash : inputHash;
  const isVrm = Boolean(loaded.asset.character.vrm);
  rememberOutcome(job, report, { input, output: outputHash, sideFiles, extraFiles, isVrm, optionFiles: loaded.hashes });
}

const lostSourceWarning = (clip: string): string =>
  `"${clip}" is both read and replaced, so the next bake will read its replacement and differ. Give --name or -o.`;

/** Of the clips that this bake does not make, those that the settings would not make either. */
async function unlisted(job: Job, { asset }: LoadedInput, files: OptionFiles, unbaked: string[]): Promise<string[]> {
  if (!job.listed) return unbaked;
  // Only a bake can tell which clips settings give a body. That is worth its time only where something hangs on it.
  if (!job.settings.prune && !job.check) return [];
  try {
    const { clips } = await bakeAsset(asset, (await loadOptions(job.listed, files)).options, basename(job.output));
    return unbaked.filter((name) => !clips.some((clip) => clip.name === name));
  } catch (error) {
    if (error instanceof GaitbakeError) return [];
    throw error;
  }
}

async function bakeLoaded(job: Job, loaded: LoadedInput, files: OptionFiles, hash?: string): Promise<Outcome> {
  tuneV8();
  const optionFiles = [...loaded.hashes.keys()];
  const outcome = (report: FileReport): Outcome => ({
    report,
    sources: [...loaded.files.keys(), ...sourcesOf(loaded)],
  });
  const unwritten = (report: FileReport): Outcome => {
    if (hash && !job.check) remember(job, hash, report, loaded);
    return outcome(report);
  };

  checkOutputName(loaded, job.output);
  let baked: BakedAsset;
  try {
    baked = await bakeAsset(
      loaded.asset,
      loaded.options,
      relative(job.outputRoot ?? dirname(job.output), job.output).replaceAll(sep, '/'),
      (unbaked) => unlisted(job, loaded, files, unbaked),
    );
  } catch (error) {
    if (job.named || !(error instanceof GaitbakeError) || error.code !== 'no-legs') throw error;
    return unwritten(reportOn(job, 'skipped', { message: error.reason }));
  }
  const lost = job.output === job.input ? baked.replacedSources.map(lostSourceWarning) : [];
  const reported = { ...baked.report, warnings: [...loaded.warnings, ...baked.report.warnings, ...lost] };
  if (loaded.options.strict && reported.warnings.length) return unwritten(reportOn(job, 'rejected', reported));

  const { chunks, warnings: lacks } = await inFormatOf(job.output, loaded, baked.chunks);
  const { extraFiles, warnings: kept, stale: edited } = await withUsersEdits(loaded, job.output, baked.extraFiles);
  const { prune } = loaded.options;
  const outdated = await outdatedExtras(baked.base, baked.clips, job.output, extraFiles);
  const doomed = outdated.flatMap(({ path, isUntouched }) => (prune && isUntouched ? path : []));
  if (!prune) extraFiles.push(...outdated.flatMap(({ renewal }) => renewal ?? []));
  const left = outdated.filter(({ path, renewal }) => !doomed.includes(path) && !renewal);
  const destination = { output: job.output, root: job.outputRoot, extraFiles, optionFiles };
  const suffixes = extraFiles.map(({ suffix }) => suffix);
  const found = {
    ...reported,
    warnings: [...reported.warnings, ...lacks, ...kept, ...left.map(({ warning }) => warning)],
    ...listExtraFiles(job, suffixes),
    ...(!prune && baked.unbaked.length > 0 && { unbakedClips: baked.unbaked }),
  };
  if (job.check) {
    const { staleness, staleSideFiles } = await import('./staleness.ts');
    const stale =
      (await staleness(loaded, { ...baked, chunks }, destination)) ??
      staleSideFiles([...doomed, ...edited].map((path) => ({ path })));
    return outcome(reportOn(job, stale ? 'stale' : 'unchanged', { ...found, ...stale }));
  }

  const recordedHash = job.outputRoot && readProvenance(job.outputRoot, job.output)?.files[''];
  const saved = await holdingInterrupts(() =>
    saveAsset(loaded, chunks, { ...destination, recordedHash, isRecorded: Boolean(job.maker) }),
  );
  for (const path of doomed) removeFile(path);
  const pruned = [...(prune && saved.written.length ? baked.unbaked : []), ...doomed.map(shownPath)];
  const doubts = saved.written.includes(job.output)
    ? treeWarnings(baked.base, baked.clips, job.output, extraFiles)
    : [];
  const warnings = [...found.warnings, ...saved.warnings, ...doubts];
  const report = reportOn(job, saved.written.length ? 'baked' : 'unchanged', {
    ...found,
    warnings,
    ...(pruned.length > 0 && { pruned }),
  });
  // A side file that could not be copied has to be tried again, and a merge may not warn twice.
  const isSettled = !outdated.length && !saved.warnings.length && !kept.length && !doubts.length;
  const written = hash || job.maker ? hashesOf(job, chunks, extraFiles) : undefined;
  if (written) recordOutput(job, written.output, written.extraFiles);
  if (hash && isSettled) remember(job, hash, report, loaded, written);
  return outcome(report);
}

/** Bakes one file on disk, or with `job.check` says how its output differs from a bake. */
export function bakeFile(job: Job, { snapshot, hash }: ReadInput, optionFiles: OptionFiles): Promise<Outcome> {
  const files = new Map([[job.input, snapshot]]);
  return withInput(job.input, job.settings, (loaded) => bakeLoaded(job, loaded, optionFiles, hash), {
    optionFiles,
    files,
  });
}
