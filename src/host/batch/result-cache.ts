import { basename, dirname, relative, resolve } from 'node:path';
import { recall, remember } from '../cache-store.ts';
import { extraSuffixesBeside } from '../files/extra-paths.ts';
import { hashOf, hashOfFile } from '../files/hash.ts';
import { sidePath } from '../files/side-paths.ts';
import type { Hashes, OptionFiles } from '../settings/option-files.ts';
import { mapPaths } from '../settings/settings.ts';
import { type FileReport, type Job, listExtraFiles, type Outcome, recordOutput, reportOn } from './job.ts';

/** Hashing a larger file, before the bake and after, takes longer than baking it. */
export const MAX_CACHED_BYTES = 32 * 1024 * 1024;

/**
 * The cache holds no output, only the fact that a job has nothing to do while certain files have certain content.
 * The input's content, the settings and the build are in its key. Here are the hashes of all else.
 */
interface Entry {
  /** By path from the input's folder. */
  optionFiles: [path: string, hash: string | null][];
  /** By URI, since which file a URI means can change as well. */
  sideFiles: [uri: string, hash: string][];
  /** By what follows the output's name. */
  extraFiles: [suffix: string, hash: string][];
  isVrm: boolean;
  /** Absent for a file that was skipped or rejected. */
  output?: string;
  report: Pick<FileReport, 'status' | 'clips' | 'warnings' | 'faults' | 'message' | 'unbakedClips'>;
}

/** The hashes of the bytes that a job really read and wrote, which may be gone from the disk by now. */
interface Evidence extends Pick<Entry, 'sideFiles' | 'extraFiles' | 'isVrm' | 'output'> {
  input: string;
  optionFiles: Hashes;
}

/** Paths count only from the input, so that a checkout in another folder finds the same entries. */
function keyOf(job: Job, build: string, inputHash: string): string {
  const local = (path: string): string => relative(dirname(job.input), path);
  const place = [basename(job.input), local(job.output), job.outputRoot && local(job.outputRoot), job.named];
  const settings = [job.settings, job.listed ?? {}].map((some) => mapPaths(some, local));
  return hashOf(JSON.stringify([build, inputHash, place, settings]));
}

/** The job's outcome, if all that it would read and write is as it was after an earlier run. */
export function recallOutcome(job: Job, inputHash: string, optionFiles: OptionFiles): Outcome | undefined {
  const entry = job.cache && recall<Entry>(job.cache.folder, keyOf(job, job.cache.build, inputHash));
  if (!entry) return undefined;
  const isCopy = entry.output !== undefined && job.output !== job.input;
  const sources: string[] = [];
  for (const [local, hash] of entry.optionFiles) {
    const path = resolve(dirname(job.input), local);
    if (optionFiles.hashOf(path) !== hash) return undefined;
    sources.push(path);
  }
  for (const [uri, hash] of entry.sideFiles) {
    const side = sidePath(job.input, uri);
    if (!side || hashOfFile(side.source) !== hash) return undefined;
    if (isCopy && hashOfFile(resolve(dirname(job.output), side.spelt)) !== hash) return undefined;
    sources.push(side.source);
  }
  if (entry.extraFiles.some(([suffix, hash]) => hashOfFile(job.output + suffix) !== hash)) return undefined;
  if (isCopy && hashOfFile(job.output) !== entry.output) return undefined;
  const suffixes = entry.extraFiles.map(([suffix]) => suffix);
  // Only a bake can tell whether a file that another run left there is still right.
  if (entry.output && extraSuffixesBeside(job.output, entry.isVrm).some((suffix) => !suffixes.includes(suffix)))
    return undefined;
  if (entry.output) recordOutput(job, entry.output, entry.extraFiles);
  const known = { ...entry.report, ...listExtraFiles(job, suffixes), cached: true };
  return { report: reportOn(job, known.status, known), sources };
}

export function rememberOutcome(job: Job, report: FileReport, evidence: Evidence): void {
  if (!job.cache) return;
  const { input, output, sideFiles, extraFiles, isVrm } = evidence;
  const optionFiles = [...evidence.optionFiles].map(([path, hash]) => [relative(dirname(job.input), path), hash]);
  const { clips, warnings, faults, message, unbakedClips } = report;
  const status = output ? 'unchanged' : report.status;
  const entry = {
    optionFiles,
    sideFiles,
    extraFiles,
    isVrm,
    output,
    report: { status, clips, warnings, faults, message, unbakedClips },
  };
  remember(job.cache.folder, keyOf(job, job.cache.build, input), entry);
}
