import type { Command } from 'commander';
import type { Rig } from '../core/rig.ts';
import { readClips } from '../gltf/read-clips.ts';
import { pathsOf } from '../host/files/load-asset.ts';
import { previewKindOf } from '../host/preview-files.ts';
import { type LoadedInput, withInput } from '../host/with-input.ts';
import { writeRig, writeRigTemplate } from '../host/write-rig.ts';
import { pickGroups } from '../options/option-table.ts';
import { rigsFor } from '../options/rig-options.ts';
import { toSavedRig } from '../rig/formats/saved.ts';
import type { DetectedRig } from '../rig/resolve.ts';
import { attempt, GaitbakeError } from '../support/error.ts';
import { UNDECODED } from '../support/text.ts';
import { addFlags, addSettings } from './flags.ts';
import { formatClips, formatJoints, formatRig, listJoints } from './inspect-report.ts';
import { print, printJson, printNotice, printWarning } from './output.ts';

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

/** Looking needs no choice between several characters, but a saved rig is for one. */
function rigsToShow({ asset, options }: LoadedInput): DetectedRig[] {
  const fallback = options.rig?.legs?.length ? undefined : 'all';
  return rigsFor(asset.character, { ...options, character: options.character ?? fallback }, 'show');
}

/** Where no rig was found, the joints are listed, since one has to be written from them. */
async function printReport(input: LoadedInput, rigs: DetectedRig[], flags: Flags, error?: string): Promise<void> {
  const { character } = input.asset;
  const joints = flags.joints || !rigs.length ? listJoints(character) : undefined;
  const found = await readClips(input.asset);
  const clips = found.map(({ name, duration, metadata }) => ({ name, duration, baked: Boolean(metadata) }));
  if (flags.json) {
    const characters = rigs.map(({ name, rig, reasons, warnings }) => {
      return { name, rig: { ...toSavedRig(character.skeleton, rig), floor: rig.floor }, reasons, warnings };
    });
    printJson({ file: input.path, characters, clips, joints, error });
  } else {
    const sections = [...rigs.map((rig) => formatRig(character, rig)), ...(joints ? [formatJoints(joints)] : [])];
    print([...sections, formatClips(clips)].join('\n\n'));
  }
  for (const warning of [input, ...rigs].flatMap(({ warnings }) => warnings)) printWarning(warning, input.path);
  if ([...character.skeleton.joints, ...clips].some(({ name }) => name.includes(UNDECODED)))
    printWarning(`names were not saved as UTF-8, so engines show ${UNDECODED} in them too.`, input.path);
}

function saveRig(path: string, input: LoadedInput, rigs: readonly Rig[]): void {
  if (rigs.length > 1) {
    const reason = `the file has ${rigs.length} characters, and a saved rig is for one`;
    throw new GaitbakeError(reason, 'Pick one with --character.');
  }
  const saved = toSavedRig(input.asset.character.skeleton, rigs[0]);
  writeRig(path, { ...saved, floor: input.options.rig?.floor }, pathsOf(input), [...input.hashes.keys()]);
  printNotice(`Wrote ${path}`);
}

async function inspect(input: LoadedInput, flags: Flags): Promise<void> {
  const found = attempt(() => rigsToShow(input));
  if (found instanceof GaitbakeError) {
    await printReport(input, [], flags, found.message);
    // A misspelt --character needs no template.
    if (flags.writeRig && (found.code || !input.options.character) && writeRigTemplate(flags.writeRig)) {
      printNotice(`Wrote a template to ${flags.writeRig}: put in the names or node numbers of the legs' joints.`);
    }
    throw found;
  }
  await printReport(input, found, flags);
  const rigs = found.map(({ rig }) => rig);
  if (flags.writeRig) saveRig(flags.writeRig, input, rigs);
  if (flags.output) {
    await (await import('../host/write-preview.ts')).writeRigPicture(flags.output, input, rigs);
    printNotice(`Wrote ${flags.output}`);
  }
}

export function define(command: Command): void {
  command
    .argument('<file>', 'A .glb, .gltf, .vrm, .fbx or .bvh')
    .option('--write-rig <FILE>', 'Save the rig as JSON, to edit and give back with --rig')
    .option('--joints', 'List every node, with its number and its place')
    .option('-o, --output <FILE>', 'Draw the legs on the mesh, as a .png')
    .option('--json', 'Print one JSON document')
    .addHelpText('after', EXAMPLES);
  const settingsOf = addSettings(command, addFlags(command, ['rig']));
  command.action(async (file: string, flags: Flags) => {
    if (flags.output) previewKindOf(flags.output, ['png']);
    const settings = pickGroups(await settingsOf(file), ['rig', 'placement']);
    await withInput(file, settings, (input) => inspect(input, flags), { takesBvh: true });
  });
}
