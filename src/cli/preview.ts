import type { Command } from 'commander';
import { writePreview } from '../host/write-preview.ts';
import { addClipFlag, addFlags, addSettings } from './flags.ts';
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
    .addHelpText('after', EXAMPLES);
  const chosen = addClipFlag(command, 'show', 'all on a page; in a picture, the baked ones if there are any');
  const picture = addPictureFlags(command, 'side,front in a PNG, three-quarter in a GIF');
  const settingsOf = addSettings(command, addFlags(command, ['rig', 'ground']));
  command.action(async (file: string, { output }: { output: string }) => {
    const warnings = await writePreview(file, output, { ...chosen, ...picture }, await settingsOf(file));
    for (const warning of warnings) printWarning(warning, file);
    print(`Wrote ${printable(output)}`);
  });
}
