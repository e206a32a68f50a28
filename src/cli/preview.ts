import type { Command } from 'commander';
import { findInputs } from '../host/files/find-inputs.ts';
import { shownPath } from '../host/files/paths.ts';
import type { FileToShow } from '../host/read-shown.ts';
import { writePreview } from '../host/write-preview.ts';
import { flagOf } from '../options/option-table.ts';
import { GaitbakeError } from '../support/error.ts';
import { addClipFlag, addFlags, addSettings } from './flags.ts';
import { print, printable, printWarning } from './output.ts';
import { addPictureFlags } from './picture-flags.ts';

const EXAMPLES = `
The flags under "How it moves" say what a page's Tune mode starts from.

Examples:
  gaitbake preview hero.glb -o hero.html                 a page that plays the clips and tunes a style, offline
  gaitbake preview hero.glb -o hero.png                  a contact sheet
  gaitbake preview hero.glb -o run.gif --clip 'run_*'    a loop
  gaitbake preview crowd/ -o crowd.html                  a folder's characters, side by side
  gaitbake preview hiker.glb -o hiker.html --terrain hills.json`;

const TUNING_FLAGS = ['style', 'like', 'hold', 'speed', 'speeds', 'strafe', 'realHeight'] as const;

/** A preview gets passed round, so a file goes by its own name, with its folder's only where that tells two apart. */
function titlesOf(paths: readonly string[]): string[] {
  const tails = (count: number): string[] => paths.map((path) => path.split('/').slice(-count).join('/'));
  const isSole = (name: string, names: string[]): boolean => names.indexOf(name) === names.lastIndexOf(name);
  const withFolders = tails(2);
  return tails(1).map((name, at, names) => {
    if (isSole(name, names)) return name;
    return isSole(withFolders[at], withFolders) ? withFolders[at] : `${name} (${at + 1})`;
  });
}

export function define(command: Command): void {
  command
    .argument('<files...>', '.glb, .gltf, .vrm, .fbx or .bvh files, folders or globs')
    .requiredOption('-o, --output <FILE>', 'A page (.html), a contact sheet (.png) or a loop (.gif)')
    .addHelpText('after', EXAMPLES);
  const chosen = addClipFlag(command, 'show', 'all on a page; in a picture, the baked ones if there are any');
  const picture = addPictureFlags(command, 'side,front in a PNG, three-quarter in a GIF');
  const flags = addFlags(command, ['rig', 'ground', ...TUNING_FLAGS]);
  const settingsOf = addSettings(command, flags);
  command.action(async (files: string[], { output }: { output: string }) => {
    const idle = /\.html$/i.test(output) ? undefined : TUNING_FLAGS.find((key) => key in flags);
    if (idle) throw new GaitbakeError(`${flagOf(idle)} only tunes a page`, 'Bake with it, and draw the baked file.');
    const subjects: FileToShow[] = [];
    const inputs = await findInputs(files);
    const titles = titlesOf(inputs.map(({ name }) => name));
    for (const [at, { path, named }] of inputs.entries())
      subjects.push({ path: shownPath(path), name: titles[at], named, settings: await settingsOf(path) });
    await writePreview(subjects, output, { ...chosen, ...picture }, printWarning);
    print(`Wrote ${printable(output)}`);
  });
}
