import type { Command } from 'commander';
import { placeAsset } from '../bake/place-asset.ts';
import { extraFilesOf } from '../export/side-files.ts';
import { outdatedExtras } from '../host/files/earlier-extras.ts';
import { withUsersEdits } from '../host/files/edited-files.ts';
import { holdingInterrupts } from '../host/files/interrupt.ts';
import { inFormatOf } from '../host/files/output-format.ts';
import { saveAsset } from '../host/files/save-asset.ts';
import { type ConfigChoice, settingsFinder } from '../host/settings/config.ts';
import type { Settings } from '../host/settings/settings.ts';
import { type LoadedInput, withInput } from '../host/with-input.ts';
import { type EngineOptions, withEngineDefaults } from '../options/engines.ts';
import { OPTIONS, pickGroups } from '../options/option-table.ts';
import { clipTable } from './bake-report.ts';
import { addFlags, addOwnFlags } from './flags.ts';
import { print, printable, printJson, printWarning, setExitStatus } from './output.ts';

/** What a settings file says of the rig, the ground and side files holds here too. The rest of it describes the clips of a bake. */
const SHARED = ['rig', 'ground', 'placement'] as const;

const EXAMPLES = `
Examples:
  gaitbake place hero.glb --clip walk                      add walk_placed, whose feet do not slide
  gaitbake place hero.glb --clip walk --slope 15 --name uphill
  gaitbake place hero.glb --clip walk --terrain hills.json --cycles 6 -o hiker.glb
  gaitbake place hero.glb --clip walk --path patrol.csv --name patrol`;

const OWN_FLAGS = {
  name: { ...OPTIONS.name, help: "The new clip's name, where {name} is the old one's", fallback: '{name}_placed' },
  speed: { ...OPTIONS.speed, help: 'Units per second, for an in-place clip', fallback: 'what its steps cover' },
};

interface RunFlags extends ConfigChoice {
  output?: string;
  json?: boolean;
}

async function placeFile(
  input: LoadedInput,
  clip: string,
  engine: EngineOptions,
  { output = input.path, json }: RunFlags,
): Promise<void> {
  // The warnings are reported here in full, so the library is not asked to refuse.
  const {
    chunks: gltf,
    clip: placed,
    report,
  } = await placeAsset(input.asset, { ...input.options, clip, strict: false });
  const { chunks, warnings: lacks } = await inFormatOf(output, input, gltf);
  const doubts = [...input.warnings, ...report.warnings, ...lacks];
  const isRejected = Boolean(input.options.strict && doubts.length);
  const extraFiles = await extraFilesOf(input.asset, [placed], withEngineDefaults(engine));
  const edited = await withUsersEdits(input, output, extraFiles);
  const outdated = isRejected ? [] : await outdatedExtras(input.asset, [placed], output, extraFiles);
  const renewals = outdated.flatMap(({ renewal }) => renewal ?? []);
  const destination = {
    output,
    extraFiles: [...edited.extraFiles, ...renewals],
    optionFiles: [...input.hashes.keys()],
  };
  const saved = isRejected ? undefined : await holdingInterrupts(() => saveAsset(input, chunks, destination));
  const warnings = [
    ...doubts,
    ...(saved?.warnings ?? []),
    ...outdated.flatMap(({ renewal, warning }) => (renewal ? [] : warning)),
  ];
  for (const warning of warnings) printWarning(warning, input.path);
  const status = !saved ? 'rejected' : saved.written.length ? 'placed' : 'unchanged';
  setExitStatus({ failed: false, different: isRejected });
  if (json) printJson({ input: input.path, output, status, ...report, warnings });
  else print(`${status} ${printable(output)}\n${clipTable([report.source, report.clip])}`);
}

export function define(command: Command): void {
  command
    .argument('<file>', 'A .glb, .gltf, .vrm or .fbx')
    .requiredOption('--clip <NAME>', 'The clip to place, by name or index')
    .addHelpText('after', EXAMPLES);
  const own = addOwnFlags<Pick<Settings, keyof typeof OWN_FLAGS>>(command, OWN_FLAGS);
  const flags = addFlags(command, [
    ...SHARED,
    'replace',
    'strict',
    'rootMotion',
    'start',
    'cycles',
    'path',
    'slope',
    'clipData',
    'vrma',
  ]);
  const run = addFlags<RunFlags>(command, ['output', 'config', 'noConfig', 'json']);

  command.action(async (file: string, { clip }: { clip: string }) => {
    // With the slope among the flags, it pushes out a terrain that the settings name.
    const settings = await settingsFinder(flags, run)(file);
    const shared = { ...pickGroups(settings, SHARED), strict: settings.strict };
    const engine = { engine: settings.engine, clipData: settings.clipData, vrma: settings.vrma };
    await withInput(file, { ...flags, ...own, ...shared }, (input) => placeFile(input, clip, engine, run));
  });
}
