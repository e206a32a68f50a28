import { readFileSync } from 'node:fs';
import type { Rig } from '../core/rig.ts';
import { toDataUri } from '../gltf/data-uri.ts';
import { createModel } from '../preview/model.ts';
import type { PageData } from '../preview/page/data.ts';
import { describe } from '../preview/page/describe.ts';
import { buildPage, checkPageSize, readResources } from '../preview/page/page.ts';
import { drawPicture, type PictureOptions, surfacesOf } from '../preview/picture/draw.ts';
import { encodePng } from '../preview/picture/encode.ts';
import type { Shot } from '../preview/picture/render.ts';
import { drawRigs } from '../preview/picture/rig-picture.ts';
import { stillClip } from '../preview/preview-clip.ts';
import { inFile } from '../support/error.ts';
import { previewKindOf, savePreview } from './preview-files.ts';
import { type FileToShow, readShown, type Shown, type Warn } from './read-shown.ts';
import { type LoadedInput, sourcesOf } from './with-input.ts';

interface PreviewOptions extends PictureOptions {
  clip?: readonly string[];
}

/** The build puts these beside the bundle that this code runs from. */
const readViewerFile = (name: string): Uint8Array => readFileSync(new URL(`viewer/${name}`, import.meta.url));

/** The first character is the one that is tuned. */
async function pageOf(shown: readonly Shown[], warn: Warn): Promise<Uint8Array> {
  const files: PageData[] = [];
  let embedded = 0;
  for (const { subject, input, model, previews } of shown) {
    await inFile(subject.path, async () => {
      const { asset } = input;
      const resources = await readResources(asset, readViewerFile, (warning) => warn(warning, subject.path));
      embedded = checkPageSize(embedded, [asset.bytes, ...resources.values()]);
      files.push({
        title: subject.name,
        file: toDataUri(asset.bytes),
        resources: [...resources].map(([name, bytes]) => [name, toDataUri(bytes)]),
        ...describe(model, previews),
      });
    });
  }
  // Only a page needs the solver.
  const { readTuning } = await import('./read-tuning.ts');
  return Buffer.from(buildPage(files, await readTuning(shown[0], embedded, warn), readViewerFile));
}

/** Clips of one name stand together, whichever files they are from. */
async function shotsOf(shown: readonly Shown[]): Promise<Shot[]> {
  const shots: Shot[] = [];
  for (const { subject, input, model, previews } of shown) {
    const surfaces = await inFile(subject.path, () => surfacesOf(input.asset));
    for (const preview of previews.size ? previews.values() : [stillClip(model)]) {
      const file = shown.length > 1 ? subject.name : undefined;
      shots.push({ preview, surfaces, title: preview.name, file });
    }
  }
  if (shown.length === 1) return shots;
  const names = [...new Set(shots.map(({ title }) => title))];
  return names.flatMap((name) => shots.filter(({ title }) => title === name));
}

/** Shows files side by side, in the form that `output`'s extension asks for. */
export async function writePreview(
  subjects: readonly FileToShow[],
  output: string,
  { clip, ...picture }: PreviewOptions,
  warn: Warn,
): Promise<void> {
  const kind = previewKindOf(output, ['html', 'png', 'gif']);
  const shown = await readShown(subjects, clip, kind === 'html', warn);
  const draw = async (): Promise<Uint8Array> =>
    kind === 'html' ? pageOf(shown, warn) : drawPicture(kind, await shotsOf(shown), picture);
  const bytes = await inFile(shown.length > 1 ? output : shown[0].subject.path, draw);
  savePreview(
    output,
    bytes,
    shown.flatMap(({ input }) => sourcesOf(input)),
  );
}

/** Draws each rig's legs on the mesh, as a PNG. */
export async function writeRigPicture(output: string, input: LoadedInput, rigs: readonly Rig[]): Promise<void> {
  const models = rigs.map((rig) => createModel(input.asset.character, rig));
  savePreview(output, await encodePng(drawRigs(models, await surfacesOf(input.asset))), sourcesOf(input));
}
