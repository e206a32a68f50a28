import type { BakeOptions } from '../bake/options.ts';
import { inFile } from '../core/error.ts';
import { chooseClips, readTakes } from '../preview/choose-takes.ts';
import { createModel } from '../preview/model.ts';
import { drawPicture, type PictureOptions, surfacesOf } from '../preview/picture/draw.ts';
import { stillTake } from '../preview/take.ts';
import { loadAsset } from './load-asset.ts';
import { filesOf, kindOf, savePreview } from './preview-files.ts';

export interface PreviewOptions extends PictureOptions, Pick<BakeOptions, 'rig' | 'character' | 'terrain'> {
  /** Names, where `*` is any text. */
  clip?: readonly string[];
}

/** Shows the file at `input` in the form that `output`'s extension asks for, and returns warnings. */
export async function writePreview(
  input: string,
  output: string,
  options: PreviewOptions,
  optionFiles: readonly string[] = [],
): Promise<string[]> {
  const kind = kindOf(output, ['png', 'gif']);
  const loaded = await loadAsset(input);
  const { asset } = loaded;
  return inFile(input, async () => {
    const model = createModel(asset.character);
    const takes = await readTakes(asset, model, chooseClips(asset, options.clip), options.terrain);
    const surfaces = await surfacesOf(asset);
    const shots = (takes.length ? takes : [stillTake(model)]).map((take) => ({ take, surfaces, title: take.name }));
    savePreview(output, await drawPicture(kind, shots, options), [...filesOf(loaded), ...optionFiles]);
    return [];
  });
}
