import { GaitbakeError, inFile } from '../support/error.ts';
import { type LoadedAsset, type LoadOptions, loadAsset, pathsOf } from './files/load-asset.ts';
import { shownPath } from './files/paths.ts';
import { type LoadedOptions, loadOptions } from './settings/load-options.ts';
import type { OptionFiles } from './settings/option-files.ts';
import type { Settings } from './settings/settings.ts';

/** A file that a command works on, with the options that hold for it. */
export type LoadedInput = LoadedAsset & LoadedOptions;

/** How the layers that look a rig's joints up begin their errors. They do not know which file the rig came from. */
const ABOUT_THE_RIG = /^the rig /;

/** Loads the file at `path` and those that its settings name, and runs `work`, whose errors then name the files. */
export async function withInput<T>(
  path: string,
  settings: Settings,
  work: (input: LoadedInput) => T | Promise<T>,
  { optionFiles, ...how }: Omit<LoadOptions, 'scene'> & { optionFiles?: OptionFiles } = {},
): Promise<T> {
  const loaded = await loadOptions(settings, optionFiles);
  const input = { ...(await loadAsset(path, { ...how, scene: loaded.options.scene })), ...loaded };
  input.warnings.push(...(input.converted?.warnings ?? []));
  try {
    return await inFile(path, () => work(input));
  } catch (error) {
    const { rig } = settings;
    if (!(error instanceof GaitbakeError) || typeof rig !== 'string') throw error;
    const reason = error.reason.replace(ABOUT_THE_RIG, (start) => `${start}${shownPath(rig)} `);
    throw new GaitbakeError(reason, error.remedy, error);
  }
}

/** Every file that an input was made from. */
export const sourcesOf = (input: LoadedInput): string[] => [...pathsOf(input), ...input.hashes.keys()];
