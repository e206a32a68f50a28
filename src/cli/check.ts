import { type Command, Option } from 'commander';
import { amount, splitList } from '../bake/options/option-kinds.ts';
import { GaitbakeError } from '../core/error.ts';
import { type CheckedClip, type CheckedFile, checkFile } from '../host/check-file.ts';
import { explain } from '../host/explain.ts';
import { findInputs } from '../host/files/find-inputs.ts';
import { shownPath } from '../host/files/read-input.ts';
import { settingsFinder } from '../host/settings/config.ts';
import { loadOptions } from '../host/settings/load-options.ts';
import { OptionFiles } from '../host/settings/option-files.ts';
import { sum } from '../math/scalar.ts';
import { FIGURES, LIMITS, type Limits } from '../metrics/limits.ts';
import { addFlags, readValue } from './flags.ts';
import {
  counted,
  EXIT,
  formatTable,
  paint,
  print,
  printable,
  printFailure,
  printJson,
  printNotice,
  printWarning,
} from './output.ts';

const REPORT_FORMAT = 1;
/** A longer list of skipped clips is left to --json. */
const NAMES_SHOWN = 8;

const EXAMPLES = `
Examples:
  gaitbake check hero.glb                            every walk and run in the file
  gaitbake check hero.glb --clip 'walk_*,Idle'       these, whatever they show
  gaitbake check characters --max-slide 2 --json     a folder, for CI
  gaitbake check hiker.glb --terrain hills.json      on the ground that it was baked on`;

interface FileReport extends Pick<CheckedFile, 'clips' | 'skipped'> {
  file: string;
  error?: string;
}

/** The share of the clip for which each foot is down, from the least to the most. */
function stanceOf({ contacts, duration }: CheckedClip): string {
  const shares = [...new Set(contacts.map(({ leg }) => leg))].map((name) => {
    const down = sum(contacts.map(({ leg, start, end }) => (leg === name ? end - start : 0)));
    return duration ? Math.round((100 * down) / duration) : 100;
  });
  return shares.length ? `${[...new Set([Math.min(...shares), Math.max(...shares)])].join('-')}%` : 'none';
}

function rowOf(clip: CheckedClip): string[] {
  const figures = FIGURES.map((figure) => {
    const value = clip[figure];
    const text = value === null ? '-' : `${value.toFixed(1)}${LIMITS[figure].unit}`;
    return clip.failures.includes(figure) ? paint('red', text) : text;
  });
  const faults = clip.failures.map((figure) => (clip[figure] === null ? 'no foot touches the ground' : figure));
  return [
    printable(clip.character ? `${clip.name} (${clip.character})` : clip.name),
    clip.speed ? String(Number(clip.speed.toPrecision(3))) : '-',
    clip.heading === null ? '-' : `${Math.round(clip.heading) === -180 ? 180 : Math.round(clip.heading)}°`,
    stanceOf(clip),
    ...figures,
    faults.length ? paint('red', `FAILS: ${faults.join(', ')}`) : paint('green', 'ok'),
  ];
}

function printFile({ file, clips, skipped }: FileReport): void {
  print(paint('bold', printable(file)));
  const head = ['clip', 'speed', 'heading', 'stance', ...FIGURES];
  const figureColumns = [...head.keys()].slice(1);
  if (clips.length) print(formatTable([head, ...clips.map(rowOf)], figureColumns).replace(/^/gm, '  '));
  else if (!skipped.length) print(paint('dim', '  No clips'));
  const more = skipped.length > NAMES_SHOWN ? ` and ${skipped.length - NAMES_SHOWN} more` : '';
  const names = printable(skipped.slice(0, NAMES_SHOWN).join(', '));
  if (skipped.length) print(paint('dim', `  Skipped, as not locomotion: ${names}${more}`));
}

function addLimitFlags(command: Command): Limits {
  const limits = {} as Limits;
  for (const figure of FIGURES) {
    const { most, unit, meaning } = LIMITS[figure];
    const row = { kind: amount(unit === '%' ? 'PERCENT' : 'DEG', 'of 0 or more') };
    const flag = new Option(`--max-${figure} <${row.kind.placeholder}>`, `Greatest ${meaning} (default: ${most})`);
    limits[figure] = most;
    command.addOption(flag.helpGroup('Limits:')).on(`option:max-${figure}`, (typed: string) => {
      limits[figure] = readValue(flag.attributeName(), row, typed.replace(unit, ''), undefined) as number;
    });
  }
  return limits;
}

export function define(command: Command): void {
  command
    .argument('<files...>', 'Files, folders or globs')
    .option(
      '--clip <LIST>',
      'Clips to measure, where * is any text (default: all that are locomotion)',
      (typed, earlier: string[] = []) => [...earlier, ...splitList(typed)],
    )
    .option('--json', 'Print one JSON document, with the velocity and contacts of each clip')
    .addHelpText('after', EXAMPLES);
  const limits = addLimitFlags(command);
  const flags = addFlags(command, ['rig', 'ground']);

  command.action(async (args: string[], { clip, json }: { clip?: string[]; json?: boolean }) => {
    const settingsOf = settingsFinder(flags);
    const optionFiles = new OptionFiles();
    const files: FileReport[] = [];
    for (const { path, named } of await findInputs(args)) {
      const file = shownPath(path);
      try {
        const loaded = await loadOptions(await settingsOf(path), optionFiles);
        const { warnings, ...checked } = await checkFile(file, { ...loaded.options, clip, limits });
        for (const warning of [...loaded.warnings, ...warnings]) printWarning(warning, file);
        files.push({ file, ...checked });
        if (!json) printFile({ file, ...checked });
      } catch (error) {
        if (!named && error instanceof GaitbakeError && error.code === 'no-legs') {
          printNotice('skipped, as it has no legs', file);
          continue;
        }
        printFailure(explain(error, path));
        files.push({ file, clips: [], skipped: [], error: explain(error, path) });
      }
    }

    const clips = files.flatMap((file) => file.clips);
    const failing = clips.filter(({ failures }) => failures.length).length;
    const isBroken = files.some(({ error }) => error);
    if (json) printJson({ format: REPORT_FORMAT, limits, files });
    else if (clips.length) print(`${clips.length - failing} of ${counted(clips.length, 'clip')} within the limits.`);
    // A check that measured nothing must not pass.
    if (!clips.length && !isBroken) {
      throw new GaitbakeError('no locomotion clip was found', 'Bake some, or name a clip with --clip.');
    }
    process.exitCode = isBroken ? EXIT.failed : failing ? EXIT.different : EXIT.fine;
  });
}
