import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { ASSET_NAME } from '../host/files/paths.ts';
import { GaitbakeError } from '../support/error.ts';
import { tidyArguments } from './arguments.ts';
import { EXIT, flushOutput, open, printError } from './output.ts';

interface Entry {
  summary: string;
  /** A command's module adds its arguments, flags and action. Only the one that was asked for is loaded. */
  load: () => Promise<{ define: (command: Command) => void; USUAL_FLAGS?: readonly string[] }>;
}

const COMMANDS: Record<string, Entry> = {
  bake: { summary: 'Bake clips into files, folders or globs', load: () => import('./bake.ts') },
  place: { summary: 'Put the feet of a clip on the ground, as a new clip', load: () => import('./place.ts') },
  learn: { summary: "Save a clip's manner as a style, for any character", load: () => import('./learn.ts') },
  check: { summary: 'Measure walks and runs, and fail past the limits', load: () => import('./check.ts') },
  diff: { summary: 'Compare two files or folders by their motion', load: () => import('./diff.ts') },
  inspect: { summary: 'Show the detected rig, why it was chosen, and the clips', load: () => import('./inspect.ts') },
  preview: { summary: 'Show the clips as a page, a contact sheet or a loop', load: () => import('./preview.ts') },
  demo: { summary: 'Write the built-in characters, baked, with previews', load: () => import('./demo.ts') },
};

const EXAMPLES = `
Examples:
  gaitbake bake hero.glb                    add four walk clips to the file
  gaitbake preview hero.glb -o hero.html    look at them
  gaitbake help bake                        every flag of a command

Exit status: 0 fine; 1 different, stale or over a limit; 2 could not do the job.`;

/** `--help` lists the flags that most people need, and `gaitbake help COMMAND` all of them. */
function abridgeHelp(command: Command, usual: readonly string[]): void {
  const rest = command.options.filter((option) => !option.hidden && !usual.includes(option.attributeName()));
  for (const option of command.options)
    option.helpGroup('Options:').hideHelp(option.hidden || !usual.includes(option.attributeName()));
  command.addHelpText(
    'after',
    `\nThere are ${rest.length} more flags. "gaitbake help ${command.name()}" lists them all.`,
  );
}

async function run(typed: string[]): Promise<void> {
  // Commander prints on it too.
  open(process.stdout);
  const program = new Command('gaitbake')
    .description('Make any rigged glTF character walk, run, swim or fly, with its feet planted')
    .version(manifest.version)
    .addHelpText('after', EXAMPLES)
    .configureOutput({ writeErr: (text) => open(process.stderr).write(text) })
    .exitOverride();
  const args = tidyArguments(typed);
  if (ASSET_NAME.test(args[0] ?? '')) {
    throw new GaitbakeError('a command must come before the file', `Try: gaitbake bake "${args[0]}"`);
  }
  const asked = args[0] === 'help' ? args[1] : args[0];
  for (const [name, { summary, load }] of Object.entries(COMMANDS)) {
    const command = program.command(name).summary(summary).description(summary);
    command.showHelpAfterError(`See "gaitbake help ${name}".`);
    if (name !== asked) continue;
    const { define, USUAL_FLAGS } = await load();
    define(command);
    if (USUAL_FLAGS && args.some((word) => word === '--help' || word === '-h')) abridgeHelp(command, USUAL_FLAGS);
  }
  await program.parseAsync(args, { from: 'user' });
}

// Node would end with 1, which says that files differ.
process.on('uncaughtException', (error) => {
  printError(error);
  process.exit(EXIT.failed);
});

/** Left to end by itself, Node first finishes collecting garbage and optimising code that will never run again. */
async function exitOnceFlushed(): Promise<void> {
  await flushOutput();
  // A failed write is reported after its callback.
  setImmediate(() => process.exit());
}

run(process.argv.slice(2))
  .catch((error) => {
    // Commander has printed its own message, or the help that was asked for.
    if (!(error instanceof CommanderError)) printError(error);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.fine : EXIT.failed;
  })
  .then(exitOnceFlushed);
