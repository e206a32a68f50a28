import { terrainOf } from '../options/options.ts';
import { chooseClips, chooseSharedClips, readPreviewClips } from '../preview/choose-clips.ts';
import { findModel, type Model } from '../preview/model.ts';
import type { PreviewClip } from '../preview/preview-clip.ts';
import { GaitbakeError } from '../support/error.ts';
import { OptionFiles } from './settings/option-files.ts';
import { type Settings, settingsToShow } from './settings/settings.ts';
import { type LoadedInput, withInput } from './with-input.ts';

/** A file to show. */
export interface FileToShow {
  path: string;
  /** What it is called in the preview. */
  name: string;
  /** Whether it was named by itself. One that a folder or a glob found is passed over if it cannot be shown. */
  named: boolean;
  settings: Settings;
}

export interface Shown {
  subject: FileToShow;
  input: LoadedInput;
  model: Model;
  /** By the index of the animation. */
  previews: Map<number, PreviewClip>;
}

export type Warn = (warning: string, file: string) => void;

/** With more, no character is large enough to judge. */
const MAX_FILES = 48;

/** Reads the files and the clips that `patterns` name. Of several files, each need have only some of those. */
export async function readShown(
  subjects: readonly FileToShow[],
  patterns: readonly string[] | undefined,
  isPage: boolean,
  warn: Warn,
): Promise<Shown[]> {
  if (subjects.length > MAX_FILES) {
    const reason = `there are ${subjects.length} files, and a preview holds ${MAX_FILES}`;
    throw new GaitbakeError(reason, "Choose some with a glob, such as 'crowd/a*.glb'.");
  }
  const optionFiles = new OptionFiles();
  const shown: Shown[] = [];
  const missed: GaitbakeError[][] = [];
  const read = async (subject: FileToShow, input: LoadedInput): Promise<void> => {
    const { asset, options } = input;
    const model = findModel(asset.character, options);
    const { indexes, misses = [] } =
      subjects.length > 1
        ? chooseSharedClips(asset, patterns, isPage)
        : { indexes: chooseClips(asset, patterns, isPage) };
    const { previews, warnings } = await readPreviewClips(asset, model, indexes, (name) => terrainOf(options, name));
    for (const warning of [...input.warnings, ...warnings]) warn(warning, subject.path);
    shown.push({ subject, input, model, previews });
    missed.push(misses);
  };
  for (const subject of subjects) {
    try {
      await withInput(subject.path, settingsToShow(subject.settings), (input) => read(subject, input), {
        optionFiles,
        takesBvh: true,
      });
    } catch (error) {
      const isOnlyHope = !shown.length && subject === subjects.at(-1);
      if (subject.named || isOnlyHope || !(error instanceof GaitbakeError)) throw error;
      warn(`it is left out: ${error.reason}. ${error.remedy}`, subject.path);
    }
  }
  const inNone = missed[0]?.find(({ reason }) => missed.every((own) => own.some((miss) => miss.reason === reason)));
  if (inNone)
    throw new GaitbakeError(`${inNone.reason}, nor has any other`, inNone.remedy, { file: shown[0].subject.path });
  for (const [at, misses] of missed.entries()) for (const { message } of misses) warn(message, shown[at].subject.path);
  return shown;
}
