import { resolve } from 'node:path';
import type { Command } from 'commander';
import { splitList } from '../bake/options/option-kinds.ts';
import { settingsFinder } from '../host/settings/config.ts';
import { loadOptions } from '../host/settings/load-options.ts';
import { type PreviewOptions, writePreview } from '../host/write-preview.ts';
import { addFlags } from './flags.ts';
import { print, printable, printWarning } from './output.ts';
import { addPictureFlags } from './picture-flags.ts';

const EXAMPLES = `
Examples:
  gaitbake preview hero.glb -o hero.html                 a page that plays the clips, offline
  gaitbake preview hero.glb -o hero.png                  a contact sheet
  gaitbake preview hero.glb -o run.gif --clip 'run_*'    a loop
  gaitbake preview hiker.glb -o hiker.html --terrain hills.json`;

export function define(command: Command): void {
  command
    .argument('<file>', 'A .glb, .gltf or .vrm')
    .requiredOption('-o, --output <FILE>', 'A page (.html), a contact sheet (.png) or a loop (.gif)')
    .option(
      '--clip <LIST>',
      'Clips to show, where * is any text (default: all on a page; in a picture, the baked ones if there are any)',
      (typed, earlier: string[] = []) => [...earlier, ...splitList(typed)],
    )
    .addHelpText('after', EXAMPLES);
  addPictureFlags(command, 'side,front in a PNG, three-quarter in a GIF');
  const flags = addFlags(command, ['rig', 'ground']);
  command.action(async (file: string, { output, clip, view, size, frames }: PreviewOptions & { output: string }) => {
    const { options, warnings, hashes } = await loadOptions(await settingsFinder(flags)(resolve(file)));
    warnings.push(...(await writePreview(file, output, { ...options, clip, view, size, frames }, [...hashes.keys()])));
    for (const warning of warnings) printWarning(warning, file);
    print(`Wrote ${printable(output)}`);
  });
}
