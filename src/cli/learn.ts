import type { Command } from 'commander';
import { readFile } from '../host/files/read-file.ts';
import { learnFile } from '../host/learn-file.ts';
import { loadOptions } from '../host/settings/load-options.ts';
import { writeStyle } from '../host/write-style.ts';
import { addFlags } from './flags.ts';
import { print, printable, printJson, printWarning } from './output.ts';

const EXAMPLES = `
Examples:
  gaitbake learn hero.glb --clip walk --clip run -o hero-style.json
  gaitbake learn stroll.bvh -o stroll.json
  gaitbake bake cast --style stroll.json --out-dir build`;

export function define(command: Command): void {
  command
    .argument('<file>', 'A .glb, .gltf, .vrm, .fbx or .bvh')
    .option(
      '--clip <NAME>',
      "A forward walk or run, by name or index; may be repeated (default: the file's only clip)",
      (name, names: string[] = []) => [...names, name],
    )
    .requiredOption('-o, --output <FILE>', 'The style file to write')
    .addHelpText('after', EXAMPLES);
  const flags = addFlags(command, ['rig', 'realHeight']);
  const run = addFlags<{ json?: boolean }>(command, ['json']);

  command.action(async (file: string, { clip, output }: { clip?: string[]; output: string }) => {
    const loaded = await loadOptions(flags);
    const sources = [...loaded.hashes.keys()];
    const read = (path: string, subject?: string): Uint8Array => {
      sources.push(path);
      return readFile(path, subject).bytes;
    };
    const learned = await learnFile(file, read, { ...loaded.options, clip });
    await writeStyle(output, learned.style, sources);
    const warnings = [...loaded.warnings, ...learned.warnings];
    for (const warning of warnings) printWarning(warning, file);
    const gaits = learned.style.learned?.map(({ gait }) => gait) ?? [];
    if (run.json) printJson({ input: file, output, gaits, warnings });
    else print(`learned a ${gaits.join(' and a ')} into ${printable(output)}`);
  });
}
