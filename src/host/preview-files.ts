import { extname } from 'node:path';
import { GaitbakeError } from '../core/error.ts';
import { sideFilesOf } from '../gltf/side-files.ts';
import { realTarget, writeAtomically } from './files/atomic-write.ts';
import type { LoadedAsset } from './files/load-asset.ts';
import { sidePath } from './files/side-paths.ts';

/** Which of `kinds` a path's extension asks for. */
export function kindOf<Kind extends string>(path: string, kinds: readonly Kind[]): Kind {
  const kind = kinds.find((candidate) => extname(path).toLowerCase() === `.${candidate}`);
  if (kind) return kind;
  const endings = kinds.map((candidate) => `.${candidate}`).join(' or ');
  throw new GaitbakeError('its name does not say what to draw', `End it in ${endings}.`, { file: path });
}

/** The files that an asset consists of. */
export const filesOf = ({ path, asset }: LoadedAsset): string[] => [
  path,
  ...sideFilesOf(asset.json).flatMap(({ uri }) => sidePath(path, uri)?.source ?? []),
];

/** Writes a preview, but never over what it was made from: a texture or a heightfield may well be `hero.png`. */
export function savePreview(output: string, bytes: Uint8Array, sources: readonly string[]): void {
  if (sources.some((source) => realTarget(source) === realTarget(output))) {
    throw new GaitbakeError('it is one of the files being shown', 'Choose another name for the preview.', {
      file: output,
    });
  }
  writeAtomically(output, [bytes]);
}
