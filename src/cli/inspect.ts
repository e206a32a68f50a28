import type { Command } from 'commander';
import { pickGroups } from '../bake/options/option-table.ts';
import { rigsFor } from '../bake/options/rig-options.ts';
import { attempt, GaitbakeError } from '../core/error.ts';
import { readClips } from '../gltf/read-clips.ts';
import { pathsOf } from '../host/files/load-asset.ts';
import { previewKindOf } from '../host/preview-files.ts';
import { type LoadedInput, withInput } from '../host/with-input.ts';
import { writeRig, writeRigTemplate } from '../host/write-rig.ts';
import type { DetectedRig } from '../rig/resolve.ts';
import { toSavedRig } from '../rig/saved.ts';
import { addFlags, addSettings } from './flags.ts';
import { formatClips, formatJoints, formatRig, listJoints } from './inspect-report.ts';
import { print, printJson, printNotice, printWarning } from './output.ts';

const REPORT_FORMAT = 1;

const EXAMPLES = `
Examples:
  gaitbake inspect hero.glb                         what was detected, and why
  gaitbake inspect hero.glb -o legs.png             the legs, drawn on the mesh
  gaitbake inspect hero.glb --write-rig rig.json    save the rig, to correct it
  gaitbake inspect hero.glb --rig rig.json          see what the corrections do`;

interface Flags {
  json?: boolean;
  joints?: boolean;
  writeRig?: string;
  output?: string;
}

async function inspect(loaded: LoadedInput, flags: Flags): Promise<void> {
  const { path: file, options, warnings } = loaded;
  const { character } = loaded.asset;
  // Looking needs no choice between several characters, but a saved rig is for one.
  const isForOne = options.rig?.legs?.length;
  const outcome = attempt(() =>
    rigsFor(character, { ...options, character: options.character ?? (isForOne ? undefined : 'all') }),
  );
  const rigs = outcome instanceof GaitbakeError ? [] : outcome;
  const joints = flags.joints || !rigs.length ? listJoints(character) : undefined;
  const clips = (await readClips(loaded.asset)).map(({ name, duration, metadata }) => ({
    name,
    duration,
    baked: !!metadata,
  }));
  const save = ({ rig }: DetectedRig) => toSavedRig(character.skeleton, rig);

  if (flags.json) {
    const characters = rigs.map((detected) => {
      const { name, rig, reasons, warnings } = detected;
      return { name, rig: { ...save(detected), floor: rig.floor }, reasons, warnings };
    });
    const error = outcome instanceof GaitbakeError ? outcome.message : undefined;
    printJson({ format: REPORT_FORMAT, file, characters, clips, joints, error });
  } else {
    const sections = [...rigs.map((rig) => formatRig(character, rig)), ...(joints ? [formatJoints(joints)] : [])];
    print([...sections, formatClips(clips)].join('\n\n'));
  }
  for (const warning of [...warnings, ...rigs.flatMap((detected) => detected.warnings)]) printWarning(warning, file);

  if (outcome instanceof GaitbakeError) {
    if (flags.writeRig && (outcome.code || !options.character) && writeRigTemplate(flags.writeRig))
      printNotice(`Wrote a template to ${flags.writeRig}: put in the names or node numbers of the legs' joints.`);
    throw outcome;
  }
  if (flags.writeRig) {
    if (rigs.length > 1)
      throw new GaitbakeError(
        `the file has ${rigs.length} characters, and a saved rig is for one`,
        'Pick one with --character.',
      );
    writeRig(flags.writeRig, { ...save(rigs[0]), floor: options.rig?.floor }, pathsOf(loaded));
    printNotice(`Wrote ${flags.writeRig}`);
  }
  if (flags.output) {
    const { writeRigPicture } = await import('../host/write-rig-picture.ts');
    await writeRigPicture(
      flags.output,
      loaded,
      rigs.map(({ rig }) => rig),
    );
    printNotice(`Wrote ${flags.output}`);
  }
}

export function define(command: Command): void {
  command
    .argument('<file>', 'A .glb, .gltf or .vrm')
    .option('--write-rig <FILE>', 'Save the rig as JSON, to edit and give back with --rig')
    .option('--joints', 'List every node, with its number and its place')
    .option('-o, --output <FILE>', 'Draw the legs on the mesh, as a .png')
    .option('--json', 'Print one JSON document')
    .addHelpText('after', EXAMPLES);
  const settingsOf = addSettings(command, addFlags(command, ['rig']));
  command.action(async (file: string, flags: Flags) => {
    if (flags.output) previewKindOf(flags.output, ['png']);
    const settings = pickGroups(await settingsOf(file), ['rig', 'placement']);
    await withInput(file, settings, (input) => inspect(input, flags));
  });
}
