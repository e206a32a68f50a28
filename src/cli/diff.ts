import { type Command, Option } from 'commander';
import { DEFAULT_TOLERANCES } from '../diff/compare.ts';
import { describeVersion } from '../diff/describe.ts';
import { digestOf } from '../diff/digest.ts';
import { asMarkdown, asText, type FileChanges } from '../diff/report.ts';
import { diffPair, loadVersion, pairFiles } from '../host/diff-files.ts';
import { readFile } from '../host/files/read-file.ts';
import { amount } from '../options/option-kinds.ts';
import { GaitbakeError, inFile } from '../support/error.ts';
import { addFlags, addOwnFlags, addSettings } from './flags.ts';
import { print, printable, printFailure, printJson, setExitStatus } from './output.ts';
import { addPictureFlags } from './picture-flags.ts';

const EXAMPLES = `
Examples:
  gaitbake diff old/hero.glb hero.glb         what moved
  gaitbake diff main-build build --markdown   two folders, for a pull request
  gaitbake diff old.glb new.glb -o diff.gif   before and after, side by side
  git config diff.gaitbake.textconv "npx gaitbake diff --textconv"
                                              with "*.glb diff=gaitbake" in .gitattributes`;

const tolerance = (placeholder: string, help: string, fallback: string | number) => ({
  kind: amount(placeholder, 'of 0 or more'),
  help,
  fallback: String(fallback),
});

const TOLERANCES = {
  maxDistance: tolerance('LENGTH', 'How far a joint may move unreported', "a thousandth of the skeleton's size"),
  maxAngle: tolerance('DEG', 'How far a joint may turn unreported', DEFAULT_TOLERANCES.angle),
  maxTime: tolerance('SECONDS', 'How much a duration or a contact may change unreported', DEFAULT_TOLERANCES.time),
};

interface Flags {
  output?: string;
  json?: boolean;
  markdown?: boolean;
  textconv?: boolean;
}

/** git gives up on a whole diff or log when one revision fails to convert, so a fault is part of the text. */
async function printTextconv(path: string): Promise<void> {
  try {
    const lines = describeVersion(await loadVersion(path));
    print(lines.map(printable).join('\n'));
  } catch (error) {
    if (!(error instanceof GaitbakeError)) throw error;
    print(`unreadable ${digestOf(readFile(path).bytes)}: ${printable(error.reason)}`);
  }
}

export function define(command: Command): void {
  command
    .argument('<before>', 'A .glb, .gltf or .vrm, or a folder')
    .argument('[after]', 'The one to compare it with')
    .option('-o, --output <FILE>', 'Also draw the clips that differ, before and after, as a .png or a .gif')
    .option('--json', 'Print one JSON document')
    .addOption(new Option('--markdown', 'Print Markdown, for a pull request').conflicts('json'))
    .addOption(
      new Option('--textconv', 'Describe one file in lines, for git diff').conflicts([
        'json',
        'markdown',
        'output',
        ...Object.keys(TOLERANCES),
      ]),
    )
    .addHelpText('after', EXAMPLES);
  const most = addOwnFlags<Partial<Record<keyof typeof TOLERANCES, number>>>(command, TOLERANCES, 'Tolerances');
  const picture = addPictureFlags(command, 'side');
  const ground = addFlags(command, ['ground']);
  const settingsOf = addSettings(command, ground);

  command.action(async (before: string, after: string | undefined, flags: Flags) => {
    const { json, markdown, textconv, output } = flags;
    if (textconv && after === undefined) return inFile(before, () => printTextconv(before));
    if (textconv || after === undefined) {
      throw new GaitbakeError('diff compares two paths', 'Give two files or two folders, or --textconv and one file.');
    }
    const draw =
      output === undefined
        ? undefined
        : await (await import('./diff-picture.ts')).drawerOf(output, picture, ground, settingsOf);
    const files: FileChanges[] = [];
    for (const pair of await pairFiles(before, after)) {
      const changes = await diffPair(pair, { distance: most.maxDistance, angle: most.maxAngle, time: most.maxTime });
      if (changes?.error) printFailure(changes.error);
      if (changes) files.push(changes);
      if (changes) await draw?.(pair, changes.clips);
    }
    const read = files.filter(({ error }) => !error);
    if (json) printJson({ files });
    else if (markdown && files.length) print(asMarkdown(files, printable));
    else if (read.length) print(asText(read, printable));
    setExitStatus({ failed: read.length < files.length, different: files.length > 0 });
  });
}
