import type { Command } from 'commander';
import { type CheckReport, checkAsset } from '../bake/check-asset.ts';
import { explain } from '../host/explain.ts';
import { findInputs } from '../host/files/find-inputs.ts';
import { shownPath } from '../host/files/paths.ts';
import { OptionFiles } from '../host/settings/option-files.ts';
import { type LoadedInput, withInput } from '../host/with-input.ts';
import { FIGURES, LIMITS, type Limits } from '../metrics/limits.ts';
import { amount } from '../options/option-kinds.ts';
import { GaitbakeError } from '../support/error.ts';
import { printCheckedFile } from './check-report.ts';
import { addClipFlag, addFlags, addOwnFlags, addSettings } from './flags.ts';
import { counted, print, printFailure, printJson, printNotice, printWarning, setExitStatus } from './output.ts';

const EXAMPLES = `
Examples:
  gaitbake check hero.glb                            every walk and run in the file
  gaitbake check hero.glb --clip 'walk_*,Idle'       these, whatever they show
  gaitbake check characters --max-slide 2 --json     a folder, for CI
  gaitbake check hiker.glb --terrain hills.json      on the ground that it was baked on`;

interface FileReport extends CheckReport {
  file: string;
  error?: string;
}

/** Gives a command `--max-slide` and the like. Once they are parsed, the result gives every limit. */
function addLimitFlags(command: Command): () => Limits {
  const flags = FIGURES.map((figure) => {
    const { max, unit, meaning } = LIMITS[figure];
    const kind = amount(unit === '%' ? 'PERCENT' : 'DEG', 'of 0 or more');
    return [`max-${figure}`, { kind, help: `Greatest ${meaning}`, fallback: String(max) }];
  });
  const typed = addOwnFlags<Record<string, number>>(command, Object.fromEntries(flags), 'Limits');
  return () => Object.fromEntries(FIGURES.map((key) => [key, typed[`max-${key}`] ?? LIMITS[key].max])) as Limits;
}

export function define(command: Command): void {
  command
    .argument('<files...>', 'Files, folders or globs')
    .option('--json', 'Print one JSON document, with the velocity and contacts of each clip')
    .option('--strict', 'Exit 1 also where there is a warning')
    .addHelpText('after', EXAMPLES);
  const chosen = addClipFlag(command, 'measure', 'all that are locomotion');
  const limitsOf = addLimitFlags(command);
  const settingsOf = addSettings(command, addFlags(command, ['rig', 'ground']));

  command.action(async (args: string[], { json, strict }: { json?: boolean; strict?: boolean }) => {
    const limits = limitsOf();
    const check = async ({ asset, options, warnings }: LoadedInput): Promise<CheckReport> => {
      const report = await checkAsset(asset, options, { ...chosen, limits });
      return { ...report, warnings: [...warnings, ...report.warnings] };
    };
    const optionFiles = new OptionFiles();
    const files: FileReport[] = [];
    for (const { path, named } of await findInputs(args)) {
      const file = shownPath(path);
      try {
        const checked = await withInput(file, await settingsOf(path), check, { optionFiles });
        for (const warning of checked.warnings) printWarning(warning, file);
        files.push({ file, ...checked });
        if (!json) printCheckedFile(file, checked);
      } catch (error) {
        if (!named && error instanceof GaitbakeError && error.code === 'no-legs') {
          printNotice(`skipped ${file}: ${error.reason}`);
          continue;
        }
        printFailure(explain(error, path));
        files.push({ file, clips: [], skipped: [], warnings: [], faults: [], error: explain(error, path) });
      }
    }

    const clips = files.flatMap((file) => file.clips);
    const failing = clips.filter(({ failures }) => failures.length).length;
    const skipped = files.flatMap((file) => file.skipped).length;
    const isBroken = files.some(({ error }) => error);
    if (json) printJson({ limits, files });
    else if (clips.length)
      print(
        `${clips.length - failing} of ${counted(clips.length, 'clip')} within the limits${skipped ? `; ${skipped} more not measured` : ''}.`,
      );
    // A check that measured nothing must not pass.
    if (!clips.length && !isBroken) {
      throw new GaitbakeError('no locomotion clip was found', 'Bake some, or name a clip with --clip.');
    }
    const isDoubted = Boolean(strict) && files.some(({ warnings }) => warnings.length);
    setExitStatus({ failed: isBroken, different: failing > 0 || isDoubted });
  });
}
