import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { ClipReport } from '../bake/bake-character.ts';
import { OPTIONS, pick } from '../bake/options/option-table.ts';
import { checkOptions } from '../bake/options/options.ts';
import { place } from '../bake/place.ts';
import { inFile } from '../core/error.ts';
import { holdingInterrupts } from '../host/files/interrupt.ts';
import { loadAsset } from '../host/files/load-asset.ts';
import { saveAsset } from '../host/files/save-asset.ts';
import { settingsFinder } from '../host/settings/config.ts';
import { loadOptions } from '../host/settings/load-options.ts';
import { addFlags, readValue } from './flags.ts';
import { formatTable, print, printable, printJson, printWarning } from './output.ts';

const REPORT_FORMAT = 1;
/** What a settings file says of the rig and the ground holds here too. The rest of it describes the clips of a bake. */
const SHARED = ['rig', 'ground', 'placement'] as const;

const EXAMPLES = `
Examples:
  gaitbake place hero.glb --clip walk                      add walk_placed, whose feet do not slide
  gaitbake place hero.glb --clip walk --slope 15 --name uphill
  gaitbake place hero.glb --clip walk --terrain hills.json --cycles 6 -o hiker.glb`;

interface RunFlags {
  output?: string;
  config?: string;
  noConfig?: boolean;
  json?: boolean;
}

const rowOf = ({ name, duration, speed, slide }: ClipReport): string[] => [
  printable(name),
  `${duration.toFixed(2)} s`,
  speed ? String(Number(speed.toPrecision(3))) : '-',
  slide === null ? '-' : `${slide.toFixed(1)}%`,
];

export function define(command: Command): void {
  command
    .argument('<file>', 'A .glb, .gltf or .vrm')
    .requiredOption('--clip <NAME>', 'The clip to place, by name or index')
    .option(
      '--name <TEMPLATE>',
      "The new clip's name, where {name} is the old one's (default: {name}_placed)",
      (typed) => readValue('name', OPTIONS.name, typed, undefined),
    )
    .option('--speed <SPEED>', 'Units per second, for an in-place clip (default: what its steps cover)', (typed) =>
      readValue('speed', OPTIONS.speed, typed, undefined),
    )
    .addHelpText('after', EXAMPLES);
  const shared = addFlags(command, SHARED);
  const own = addFlags(command, ['replace', 'rootMotion', 'start', 'cycles', 'slope']);
  const run = addFlags<RunFlags>(command, ['output', 'config', 'noConfig', 'json']);

  command.action(async (file: string, { clip, name, speed }: { clip: string; name?: string; speed?: number }) => {
    // With the slope among the flags, it pushes out a terrain that the settings name.
    const settings = await settingsFinder({ ...shared, ...own }, run.noConfig ? false : run.config)(resolve(file));
    const given = await loadOptions(pick(settings, ({ group }) => SHARED.some((wanted) => wanted === group)));
    const options = checkOptions({ ...given.options, ...own, name, speed });
    const loaded = await loadAsset(file);
    const { chunks, report } = await inFile(file, () => place(loaded.asset, { ...options, clip }));
    const saved = await holdingInterrupts(async () => saveAsset(loaded, chunks, { output: run.output }));
    const warnings = [...given.warnings, ...report.warnings, ...saved.warnings];
    for (const warning of warnings) printWarning(warning, file);

    const output = run.output ?? file;
    const status = saved.written.length ? 'placed' : 'unchanged';
    if (run.json) return printJson({ format: REPORT_FORMAT, input: file, output, status, ...report, warnings });
    print(`${printable(output)}: ${status}`);
    const rows = [['clip', 'duration', 'speed', 'slide'], rowOf(report.source), rowOf(report.clip)];
    print(formatTable(rows, [1, 2, 3]).replace(/^/gm, '  '));
  });
}
