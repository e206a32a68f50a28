import type { ClipChange } from '../diff/compare.ts';
import type { FilePair } from '../host/diff-files.ts';
import { kindOf } from '../host/preview-files.ts';
import { loadOptions } from '../host/settings/load-options.ts';
import type { Settings } from '../host/settings/settings.ts';
import { writeDiffPicture } from '../host/write-diff-picture.ts';
import type { PictureOptions } from '../preview/picture/draw.ts';
import { printNotice, printWarning } from './output.ts';

/** What `diff -o` does with each pair of files that differ. Its flags are checked before any file is compared. */
export async function drawerOf(
  output: string,
  picture: PictureOptions,
  ground: Settings,
): Promise<(pair: FilePair, changes: readonly ClipChange[]) => Promise<void>> {
  kindOf(output, ['png', 'gif']);
  const { options, hashes } = await loadOptions(ground);
  const all = { ...picture, output, terrain: options.terrain, optionFiles: [...hashes.keys()] };
  return async (pair, changes) => {
    const { written, warnings } = await writeDiffPicture(pair, changes, all);
    for (const warning of warnings) printWarning(warning, pair.file);
    if (written) printNotice(`Wrote ${written}`);
  };
}
