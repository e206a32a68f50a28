import type { Rig } from '../core/rig.ts';
import { createModel } from '../preview/model.ts';
import { surfacesOf } from '../preview/picture/draw.ts';
import { encodePng } from '../preview/picture/encode.ts';
import { drawRigs } from '../preview/picture/rig-picture.ts';
import { savePreview } from './preview-files.ts';
import { type LoadedInput, sourcesOf } from './with-input.ts';

/** Draws each rig's legs on the mesh, as a PNG. */
export async function writeRigPicture(output: string, input: LoadedInput, rigs: readonly Rig[]): Promise<void> {
  const models = rigs.map((rig) => createModel(input.asset.character, rig));
  savePreview(output, await encodePng(drawRigs(models, await surfacesOf(input.asset))), sourcesOf(input));
}
