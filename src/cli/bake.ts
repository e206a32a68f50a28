import type { Command } from 'commander';
import type { FileReport, Job, Outcome } from '../host/batch/job.ts';
import { planBatch, type RunOptions } from '../host/batch/plan-batch.ts';
import { runBatch } from '../host/batch/run-batch.ts';
import { watch } from '../host/batch/watch.ts';
import { shownPath } from '../host/files/paths.ts';
import type { Settings } from '../host/settings/settings.ts';
import { GROUPS, type Group, type OptionKey } from '../options/option-table.ts';
import { GaitbakeError } from '../support/error.ts';
import { printAsides, printResult, summaryOf, worthALook } from './bake-report.ts';
import { addFlags } from './flags.ts';
import { print, printable, printError, printJson, printNotice, printWarning, setExitStatus } from './output.ts';
import { startProgress } from './progress.ts';

/** A hash of the sources and the locked dependencies, which the build fills in. */
declare const BUILD_ID: string;

/** The build puts it beside the bundle that this code runs from. It exports the workers' function. */
const WORKER = new URL('start.cjs', import.meta.url);
const SETTING_GROUPS = Object.keys(GROUPS).filter((group) => group !== 'run') as Group[];

interface RunFlags extends RunOptions {
  jobs?: number;
  json?: boolean;
}

/** An entry of the JSON report, for an output whose input is gone. */
interface OrphanReport {
  output: string;
  status: 'kept' | 'stale' | 'removed';
}

/** What `--help` shows. */
export const USUAL_FLAGS: readonly OptionKey[] = [
  'gait',
  'directions',
  'pack',
  'rootMotion',
  'speed',
  'style',
  'like',
  'retarget',
  'engine',
  'output',
  'outDir',
  'check',
];

const EXAMPLES = `
Examples:
  gaitbake bake hero.glb                                  add four walks to the file
  gaitbake bake hero.glb --pack player -o player.glb      all that a player's character needs
  gaitbake bake hero.glb --gait walk,run --style sneak    choose the gaits and their manner
  gaitbake bake hero.glb --retarget attacks.glb           carry clips over from another character
  gaitbake bake characters --out-dir build                a folder; with --check, for CI

Lengths are the file's world units. Left and right are the character's own.
The manual's docs/options.md has every flag, and the parameters of --set.`;

/** Runs the jobs under a progress bar, printing the reports that `isNews` picks as they come. */
async function runAndPrint(jobs: Job[], run: RunFlags, isNews: (report: FileReport) => boolean): Promise<Outcome[]> {
  const progress = startProgress(jobs.length);
  const onOutcome = ({ report }: Outcome): void =>
    progress.advance(() => {
      if (!isNews(report)) return;
      printAsides(report);
      if (!run.json) printResult(report, jobs.length === 1);
    });
  const outcomes = await runBatch(jobs, { threads: run.jobs, worker: WORKER, onOutcome });
  progress.end();
  return outcomes;
}

/** Removes the outputs whose inputs are gone, or with `--check` names them. Gives their part of the report. */
async function settleOrphans(
  inputs: string[],
  flags: Settings,
  run: RunFlags,
  mayRemove: boolean,
): Promise<OrphanReport[]> {
  // Only the flag deletes whole outputs: a settings file does not know which commands share the folder.
  if (!flags.prune && !run.check) return [];
  const { findOrphans, removeOrphan } = await import('../host/batch/orphans.ts');
  return (await findOrphans(inputs, flags, run)).map((orphan) => {
    const output = shownPath(orphan.path);
    const kept = (why: string): OrphanReport => {
      printWarning(`its input is gone${why}`, output);
      return { output, status: 'kept' };
    };
    if (orphan.doubt) return kept(`, but ${orphan.doubt}, so it stays. Delete it if it is of no use.`);
    if (!flags.prune) return kept('. --prune removes it.');
    if (!run.check && !mayRemove) return kept(', but it stays until every file bakes.');
    if (!run.check) removeOrphan(orphan);
    const status = run.check ? 'stale' : 'removed';
    if (!run.json) print(`${status} ${printable(output)}: its input is gone`);
    return { output, status };
  });
}

async function bakeOnce(inputs: string[], jobs: Job[], flags: Settings, run: RunFlags): Promise<void> {
  // A fault in a file that all share, such as the terrain, would otherwise be printed for each.
  const faults = new Set<string>();
  const isNews = ({ error }: FileReport): boolean => !error || faults.size < faults.add(error).size;
  const files = (await runAndPrint(jobs, run, isNews)).map(({ report }) => report);
  for (const { output, unbakedClips } of run.check ? files : []) {
    if (unbakedClips) printWarning(`no longer baked: ${unbakedClips.join(', ')}. --prune removes such clips.`, output);
  }
  // An input that seems to be gone may have been renamed, and its new output is missing if that bake failed.
  const isWhole = files.every(({ status }) => status !== 'failed' && status !== 'rejected');
  const orphans = await settleOrphans(inputs, flags, run, isWhole);
  if (run.json) printJson({ files, orphans });
  else if (files.length !== 1) print([summaryOf(files), worthALook(files)].filter(Boolean).join('\n'));
  const has = (status: FileReport['status']): boolean => [...files, ...orphans].some((file) => file.status === status);
  if (has('stale')) printNotice('To bring the stale files up to date, run the same command without --check.');
  setExitStatus({ failed: has('failed'), different: has('stale') || has('rejected') });
}

function bakeOnSave(plan: () => Promise<Job[]>, run: RunFlags): Promise<never> {
  if (run.check || run.json) {
    throw new GaitbakeError(
      `--watch never ends, so --${run.check ? 'check' : 'json'} has no result`,
      'Give one of them.',
    );
  }
  const lastSaid = new Map<string, string>();
  const isNews = ({ input, status, error = '', message = error }: FileReport): boolean => {
    const isRepeat = status !== 'baked' && lastSaid.get(input) === message;
    lastSaid.set(input, message);
    return !isRepeat;
  };
  printNotice('Watching for changes. Ctrl-C stops.');
  return watch({ plan, run: (jobs) => runAndPrint(jobs, run, isNews), onError: printError });
}

export function define(command: Command): void {
  const settings = addFlags(command, SETTING_GROUPS);
  const run = addFlags<RunFlags>(command, ['run']);
  command
    .argument('<inputs...>', '.glb, .gltf, .vrm and .fbx files, folders or globs; "!GLOB" leaves files out')
    .addHelpText('after', EXAMPLES)
    .action(async (inputs: string[]) => {
      const plan = (): Promise<Job[]> => planBatch(inputs, settings, run, BUILD_ID);
      await (run.watch ? bakeOnSave(plan, run) : bakeOnce(inputs, await plan(), settings, run));
    });
}
