import type { ClipChange } from '../diff/compare.ts';
import type { FilePair } from '../host/diff-files.ts';
import { previewKindOf } from '../host/preview-files.ts';
import { loadOptions } from '../host/settings/load-options.ts';
import { OptionFiles } from '../host/settings/option-files.ts';
import type { Settings } from '../host/settings/settings.ts';
import { writeDiffPicture } from '../host/write-diff-picture.ts';
import type { PictureOptions } from '../preview/picture/draw.ts';
import { printNotice, printWarning } from './output.ts';

/** What `diff -o` does with each pair of files that differ. Its flags are checked before any file is compared. */
export async function drawerOf(
  output: string,
  picture: PictureOptions,
  flags: Settings,
  settingsOf: (file: string) => Promise<Settings>,
): Promise<(pair: FilePair, changes: readonly ClipChange[]) => Promise<void>> {
  previewKindOf(output, ['png', 'gif']);
  const optionFiles = new OptionFiles();
  await loadOptions(flags, optionFiles);
  return async (pair, changes) => {
    const settings = await settingsOf(pair.after ?? pair.file);
    const { written, warnings } = await writeDiffPicture(pair, changes, { ...picture, output, settings, optionFiles });
    for (const warning of warnings) printWarning(warning, pair.file);
    if (written) printNotice(`Wrote ${written}`);
  };
}
