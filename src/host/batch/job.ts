import type { Fault } from '../../audit/fault.ts';
import type { ClipReport } from '../../bake/bake-character.ts';
import { explain } from '../explain.ts';
import { shownPath } from '../files/paths.ts';
import type { Settings } from '../settings/settings.ts';
import { type Maker, writeProvenance } from './provenance.ts';

/** One file's work, as plain data for a worker. Paths are absolute. */
export interface Job {
  input: string;
  output: string;
  /** Nothing is written outside it. Absent in place. */
  outputRoot?: string;
  /** Whether having no legs is an error, rather than a reason to skip the file. */
  named: boolean;
  settings: Settings;
  /** What the settings file bakes when left to itself, where flags change that. Those clips are never pruned. */
  listed?: Settings;
  /** Set where a folder or a glob is baked into an output folder. */
  maker?: Maker;
  /** Compare with the output instead of writing it. */
  check: boolean;
  /** `build` identifies the code that bakes. */
  cache?: { folder: string; build: string };
}

/** An entry of the JSON report. */
export interface FileReport {
  input: string;
  output: string;
  status: 'baked' | 'unchanged' | 'stale' | 'rejected' | 'skipped' | 'failed';
  /** Whether the cache answered for it. */
  cached: boolean;
  clips: ClipReport[];
  /** The `.clips.json` and `.vrma` files beside the output, where there are any. */
  extraFiles?: string[];
  /** On a stale file: the clips that are missing from the output, differ in it, or should not be in it. */
  staleClips?: string[];
  /** The clips of earlier bakes that this one does not make, and that stay for want of `--prune`. */
  unbakedClips?: string[];
  /** What `--prune` took away: clips by name, and files beside the output. */
  pruned?: string[];
  warnings: string[];
  faults: Fault[];
  /** Why it is stale or was skipped. */
  message?: string;
  /** Why it failed. */
  error?: string;
}

export interface Outcome {
  report: FileReport;
  /** The files that it depends on, as far as is known: what to watch. */
  sources: string[];
}

/** `suffixes` follow the output's name. */
export const listExtraFiles = ({ output }: Job, suffixes: readonly string[]): Pick<FileReport, 'extraFiles'> =>
  suffixes.length ? { extraFiles: suffixes.map((suffix) => shownPath(output + suffix)) } : {};

/** Notes that the job's output and the files beside it, by suffix, have these hashes now. */
export function recordOutput(job: Job, hash: string, extraFiles: readonly [string, string][]): void {
  if (!job.maker || !job.outputRoot || job.check) return;
  writeProvenance(job.outputRoot, job.output, { ...job.maker, files: { '': hash, ...Object.fromEntries(extraFiles) } });
}

export function reportOn(job: Job, status: FileReport['status'], rest: Partial<FileReport> = {}): FileReport {
  const [input, output] = [job.input, job.output].map(shownPath);
  return { input, output, status, cached: false, clips: [], warnings: [], faults: [], ...rest };
}

/** Whatever went wrong is this file's failure alone. */
export const failureOf = (job: Job, error: unknown): FileReport =>
  reportOn(job, 'failed', { error: explain(error, job.input) });
