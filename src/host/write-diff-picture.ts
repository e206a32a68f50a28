import { extname, join } from 'node:path';
import type { Character } from '../core/character.ts';
import type { ClipChange } from '../diff/compare.ts';
import { readVersion } from '../diff/version.ts';
import { terrainOf } from '../options/options.ts';
import { findModel, type Model } from '../preview/model.ts';
import { drawPicture, type PictureOptions, surfacesOf } from '../preview/picture/draw.ts';
import type { Shot } from '../preview/picture/render.ts';
import { createPreviewClip, lacksTerrain } from '../preview/preview-clip.ts';
import { GaitbakeError, inFile } from '../support/error.ts';
import type { FilePair } from './diff-files.ts';
import { previewKindOf, savePreview } from './preview-files.ts';
import type { OptionFiles } from './settings/option-files.ts';
import { type Settings, settingsToShow } from './settings/settings.ts';
import { type LoadedInput, sourcesOf, withInput } from './with-input.ts';

interface DiffPictureOptions extends PictureOptions {
  output: string;
  /** Those of the later file, which give the rig and the ground of both; and the files that they name. */
  settings: Settings;
  optionFiles: OptionFiles;
}

type Side = 'before' | 'after';

/** The settings are the later file's, and may name joints or a character that the earlier one did not have. */
function modelOf(character: Character, { options }: LoadedInput, side: Side): Model {
  try {
    return findModel(character, options);
  } catch (error) {
    if (side === 'after' || !(error instanceof GaitbakeError)) throw error;
    return findModel(character, {});
  }
}

/** For each name, one version's shot of that clip, if it has the clip. */
async function shotsOf(input: LoadedInput, side: Side, names: readonly string[]) {
  const { asset, clips } = await readVersion(input.asset);
  const model = modelOf(asset.character, input, side);
  const surfaces = await surfacesOf(asset);
  const shots = names.map((name): Shot[] => {
    const clip = clips.get(name)?.clip;
    return clip
      ? [
          {
            preview: createPreviewClip(model, clip, terrainOf(input.options, clip.name)),
            surfaces,
            title: `${side}: ${name}`,
          },
        ]
      : [];
  });
  return { shots, sources: sourcesOf(input) };
}

/**
 * Draws the clips that differ, each before and after, through the same cameras. A file out of two folders gets a
 * picture of its own, in a folder named after the output. Returns the path, if there was anything to draw.
 */
export async function writeDiffPicture(
  { file, before, after }: FilePair,
  changes: readonly ClipChange[],
  { output, settings, optionFiles, ...options }: DiffPictureOptions,
): Promise<{ written?: string; warnings: string[] }> {
  if (!before || !after || !changes.length) return { warnings: [] };
  const kind = previewKindOf(output, ['png', 'gif']);
  const names = changes.map(({ name }) => name);
  const shown = settingsToShow(settings);
  const was = await withInput(before, shown, (input) => shotsOf(input, 'before', names), { optionFiles });
  const is = await withInput(after, shown, (input) => shotsOf(input, 'after', names), { optionFiles });
  const all = names.flatMap((_, index) => [...was.shots[index], ...is.shots[index]]);
  const shots = all.filter(({ preview }) => !lacksTerrain(preview));
  const warnings =
    shots.length < all.length ? ['Clips on uneven ground are drawn only with the --terrain flags of the bake.'] : [];
  if (!shots.length) return { warnings };
  const written = file === after ? output : join(output.slice(0, -extname(output).length), `${file}.${kind}`);
  const picture = await inFile(after, () => drawPicture(kind, shots, { ...options, view: options.view ?? ['side'] }));
  savePreview(written, picture, [...was.sources, ...is.sources]);
  return { written, warnings };
}
