import { existsSync } from 'node:fs';
import type { ExtraFile } from '../../export/side-files.ts';
import { inFile } from '../../support/error.ts';
import { checkDecoded, decodeText } from '../../support/text.ts';
import { type LoadedAsset, readOnce } from './load-asset.ts';
import { shownPath } from './paths.ts';

/**
 * The files beside `output` as they should be, given what the user has made of them. They are read as the asset's own
 * files are, so that a save during the bake is noticed.
 */
export async function withUsersEdits(
  { files }: LoadedAsset,
  output: string,
  fresh: readonly ExtraFile[],
): Promise<{ extraFiles: ExtraFile[]; warnings: string[]; stale: string[] }> {
  const stale: string[] = [];
  const warnings: string[] = [];
  const merged = async (file: ExtraFile): Promise<ExtraFile> => {
    const { merge } = file;
    const path = output + file.suffix;
    if (!merge || !existsSync(path)) return file;
    const { text, warning, stale: isStale } = await inFile(path, async () => merge(decodeText(readOnce(files, path))));
    // What is written back must be all that was there.
    if (text !== undefined) await inFile(path, () => checkDecoded(text));
    if (isStale) stale.push(path);
    if (warning) warnings.push(`${shownPath(path)} ${warning}`);
    return { ...file, chunks: [text === undefined ? readOnce(files, path) : Buffer.from(text)] };
  };
  const extraFiles: ExtraFile[] = [];
  for (const file of fresh) extraFiles.push(await merged(file));
  return { extraFiles, warnings, stale };
}
