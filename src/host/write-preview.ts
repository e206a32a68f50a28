import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { BakeOptions } from '../bake/options/options.ts';
import { inFile } from '../core/error.ts';
import { listClips } from '../gltf/read-clips.ts';
import { chooseClips, readTakes } from '../preview/choose-takes.ts';
import { findModel } from '../preview/model.ts';
import { describe } from '../preview/page/describe.ts';
import { buildPage } from '../preview/page/page.ts';
import { drawPicture, type PictureOptions, surfacesOf } from '../preview/picture/draw.ts';
import { stillTake } from '../preview/take.ts';
import { loadAsset } from './files/load-asset.ts';
import { filesOf, kindOf, savePreview } from './preview-files.ts';

export interface PreviewOptions extends PictureOptions, Pick<BakeOptions, 'rig' | 'character' | 'terrain'> {
  /** Names, where `*` is any text. */
  clip?: readonly string[];
}

/** The build puts these beside the bundle that this code runs from. */
const readViewerFile = (name: string): Uint8Array => readFileSync(new URL(`viewer/${name}`, import.meta.url));

/** Shows the file at `input` in the form that `output`'s extension asks for, and returns warnings. */
export async function writePreview(
  input: string,
  output: string,
  options: PreviewOptions,
  optionFiles: readonly string[] = [],
): Promise<string[]> {
  const kind = kindOf(output, ['html', 'png', 'gif']);
  const loaded = await loadAsset(input);
  const { asset } = loaded;
  return inFile(input, async () => {
    const model = findModel(asset.character, options);
    const indexes = chooseClips(
      asset,
      options.clip ?? (kind === 'html' && listClips(asset).length ? ['*'] : undefined),
    );
    const { takes, warnings } = await readTakes(asset, model, indexes, options.terrain);
    const save = (bytes: Uint8Array): void => savePreview(output, bytes, [...filesOf(loaded), ...optionFiles]);
    if (kind === 'html') {
      const description = { title: basename(input), ...describe(model, takes) };
      const page = await buildPage(asset, description, readViewerFile);
      save(Buffer.from(page.html));
      return [...warnings, ...page.warnings];
    }
    const surfaces = await surfacesOf(asset);
    const shots = (takes.size ? [...takes.values()] : [stillTake(model)]).map((take) => ({
      take,
      surfaces,
      title: take.name,
    }));
    save(await drawPicture(kind, shots, options));
    return warnings;
  });
}
