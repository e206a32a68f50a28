import { extname, join } from 'node:path';
import { inFile } from '../core/error.ts';
import type { Ground } from '../core/ground.ts';
import type { ClipChange } from '../diff/compare.ts';
import { readVersion } from '../diff/version.ts';
import { findModel } from '../preview/model.ts';
import { drawPicture, type PictureOptions, surfacesOf } from '../preview/picture/draw.ts';
import type { Shot } from '../preview/picture/render.ts';
import { createTake, lacksTerrain } from '../preview/take.ts';
import type { FilePair } from './diff-files.ts';
import { loadAsset } from './files/load-asset.ts';
import { filesOf, kindOf, savePreview } from './preview-files.ts';

export interface DiffPictureOptions extends PictureOptions {
  output: string;
  terrain?: Ground;
  /** The files that the terrain came from. */
  optionFiles: readonly string[];
}

/** For each name, one version's shot of that clip, if it has the clip. */
async function shotsOf(path: string, label: string, names: readonly string[], terrain?: Ground) {
  const loaded = await loadAsset(path);
  return inFile(path, async () => {
    const { asset, clips } = await readVersion(loaded.asset);
    const model = findModel(asset.character, {});
    const surfaces = await surfacesOf(asset);
    const shots = names.map((name): Shot[] => {
      const clip = clips.get(name)?.clip;
      return clip ? [{ take: createTake(model, clip, terrain), surfaces, title: `${label}: ${name}` }] : [];
    });
    return { shots, files: filesOf(loaded) };
  });
}

/**
 * Draws the clips that differ, each before and after, through the same cameras. A file out of two folders gets a
 * picture of its own, in a folder named after the output. Returns the path, if there was anything to draw.
 */
export async function writeDiffPicture(
  { file, before, after }: FilePair,
  changes: readonly ClipChange[],
  { output, terrain, optionFiles, ...options }: DiffPictureOptions,
): Promise<{ written?: string; warnings: string[] }> {
  if (!before || !after || !changes.length) return { warnings: [] };
  const kind = kindOf(output, ['png', 'gif']);
  const names = changes.map(({ name }) => name);
  const was = await shotsOf(before, 'before', names, terrain);
  const is = await shotsOf(after, 'after', names, terrain);
  const all = names.flatMap((_, index) => [...was.shots[index], ...is.shots[index]]);
  const shots = all.filter(({ take }) => !lacksTerrain(take));
  const warnings =
    shots.length < all.length ? ['Clips on uneven ground are drawn only with the --terrain flags of the bake.'] : [];
  if (!shots.length) return { warnings };
  const written = file === after ? output : join(output.slice(0, -extname(output).length), `${file}.${kind}`);
  const picture = await inFile(after, () => drawPicture(kind, shots, { ...options, view: options.view ?? ['side'] }));
  savePreview(written, picture, [...was.files, ...is.files, ...optionFiles]);
  return { written, warnings };
}
