import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { flagOf, OPTION_ROWS, pick } from '../../options/option-table.ts';
import { layer, withoutBlanks } from '../../options/options.ts';
import { checkStyle } from '../../plan/gait/styles.ts';
import { GaitbakeError, inFile } from '../../support/error.ts';
import { memoize } from '../../support/memoize.ts';
import { isTemplate } from '../../support/name-template.ts';
import { parseWrittenJson } from '../../support/text.ts';
import { shownPath } from '../files/paths.ts';
import { readFile } from '../files/read-file.ts';
import { checkNames } from './check-names.ts';
import { type Config, parseConfig } from './config-schema.ts';
import { mapPaths, resolveWritten, type Settings } from './settings.ts';

const CONFIG_NAME = 'gaitbake.config.json';

/** Gives a file's settings, with the flags laid over them and every path absolute. */
type SettingsFor = (file: string, flags: Settings) => Settings;

/** As in .gitignore, a glob with no slash matches at any depth, and a folder's name matches all that is in it. */
async function matcherOf(files: string | string[]): Promise<(path: string) => boolean> {
  const { default: picomatch } = await import('picomatch');
  const widen = (written: string): string[] => {
    const glob = written.normalize().replaceAll('\\', '/').replace(/^!/, '').replace(/\/$/, '');
    const anchored = glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`;
    return [anchored, `${anchored}/**`];
  };
  const globs = [files].flat();
  const wanted = globs.filter((glob) => !glob.startsWith('!')).flatMap(widen);
  const ignore = globs.filter((glob) => glob.startsWith('!')).flatMap(widen);
  const matches = picomatch(wanted.length ? wanted : '**', { ignore, nocase: true, dot: true });
  // A file outside the settings' folder can still match by its own name.
  return (path) => matches(path.normalize().replace(/^(\.\.\/)+/, ''));
}

/** Puts the styles and rigs that the settings define in place of their names, and makes paths absolute. */
function expand(settings: Settings, config: Config, configFolder: string, toPath: (path: string) => string): Settings {
  const lookUp = <Value>(table: Record<string, Value> = {}, name: unknown): [string, Value] | undefined =>
    Object.entries(table).find(([key]) => typeof name === 'string' && key.toLowerCase() === name.toLowerCase());
  checkNames(settings, Object.keys(config.styles ?? {}));
  const expanded = mapPaths({ ...settings, clips: undefined }, toPath);
  const [, rig] = lookUp(config.rigs, settings.rig) ?? [];
  if (rig) expanded.rig = typeof rig === 'string' ? resolveWritten(configFolder, rig) : rig;
  const [name, style] = lookUp(config.styles, settings.style) ?? [];
  if (style) expanded.style = typeof style === 'string' ? resolveWritten(configFolder, style) : { name, ...style };
  const expandClip = ([key, clip]: [string, Settings]) => [key, clip && expand(clip, config, configFolder, toPath)];
  expanded.clips = settings.clips && Object.fromEntries(Object.entries(settings.clips).map(expandClip));
  return expanded;
}

/** Flags win over named clips too, and those that choose the clips set them aside. */
function withFlags(settings: Settings, flags: Settings): Settings {
  const { clips, ...shared } = layer(settings, flags);
  if (!clips || flags.gait || flags.directions || flags.name) return shared;
  const { pack, moves, ...perClip } = pick(flags, (row) => row.perClip);
  const named = Object.entries(withoutBlanks(clips));
  // A plain name is one clip, which a pack does not fit, nor moves unless they are the ends of its path.
  const addedTo = ([name, { path = shared.path }]: [string, Settings]): Settings => ({
    ...(pack !== undefined && isTemplate(name) && { pack }),
    ...(moves !== undefined && (isTemplate(name) || path) && { moves }),
  });
  const isLost = (key: 'pack' | 'moves'): boolean =>
    Boolean(flags[key]?.length) && !named.some((own) => addedTo(own)[key]);
  if (isLost('pack') || isLost('moves')) named.unshift(['{name}', {}]);
  const flagged = named.map((own) => [own[0], layer(own[1], { ...perClip, ...addedTo(own) })]);
  return { ...shared, clips: Object.fromEntries(flagged) };
}

/** A flag on how to read a file would do nothing without that file. */
function checkNothingIsIdle(flags: Settings, settings: Settings): void {
  if (flags.retargetRig && !settings.retarget)
    throw new GaitbakeError('--retarget-rig has no file to apply to', 'Add --retarget FILE.');
  for (const [key, { readsFile, group }] of OPTION_ROWS) {
    const file = group === 'ground' ? 'terrain' : 'rig';
    if (!readsFile || !(key in flags)) continue;
    if ([settings, ...Object.values(settings.clips ?? {})].some((some) => some[file])) continue;
    throw new GaitbakeError(`${flagOf(key)} has no file to apply to`, `Add ${flagOf(file)} FILE.`);
  }
}

async function loadConfig(path: string | undefined): Promise<SettingsFor> {
  const config = path ? parseConfig(parseWrittenJson(readFile(path).bytes)) : {};
  const folder = dirname(path ?? '');
  for (const style of Object.values(config.styles ?? {})) if (typeof style === 'object') checkStyle(style);
  const written = (settings: Settings): Settings =>
    expand(settings, config, folder, (file) => resolveWritten(folder, file));
  const defaults = written({ ...config.defaults, clips: config.clips });
  const overrides = await Promise.all(
    (config.overrides ?? []).map(async ({ files, ...own }) => ({ matches: await matcherOf(files), own: written(own) })),
  );
  return (file, flags) => {
    const name = relative(folder, file).replaceAll(sep, '/');
    const settings = overrides.reduce(
      (lower, { matches, own }) => (matches(name) ? layer(lower, own) : lower),
      defaults,
    );
    const flagged = withFlags(settings, expand(flags, config, folder, resolve));
    checkNothingIsIdle(flags, flagged);
    return flagged;
  };
}

/** The flags that say which settings file to use. */
export interface ConfigChoice {
  config?: string;
  noConfig?: boolean;
}

/**
 * A function that gives each input's settings file: the chosen one, or else the one nearest above the input, or else
 * the one nearest above the working folder.
 */
export function configFinder(choice: ConfigChoice): (input: string) => string | undefined {
  const found = new Map<string, string | undefined>();
  const nearest = (folder: string): string | undefined => {
    if (!found.has(folder)) {
      const path = join(folder, CONFIG_NAME);
      const isTop = dirname(folder) === folder;
      found.set(folder, existsSync(path) ? path : isTop ? undefined : nearest(dirname(folder)));
    }
    return found.get(folder);
  };
  return (input) => {
    if (choice.noConfig) return undefined;
    return choice.config ? resolve(choice.config) : (nearest(dirname(input)) ?? nearest(process.cwd()));
  };
}

/** A function that gives each input's settings, under `typed` or under other flags. Each file is read once. */
export function settingsFinder(
  typed: Settings,
  choice: ConfigChoice = {},
): (input: string, flags?: Settings) => Promise<Settings> {
  const loaded = new Map<string | undefined, Promise<SettingsFor>>();
  const configOf = configFinder(choice);
  return async (file, flags = typed) => {
    const input = resolve(file);
    const path = configOf(input);
    const settingsFor = memoize(loaded, path, () => inFile(shownPath(path ?? ''), () => loadConfig(path)));
    return (await settingsFor)(input, flags);
  };
}
