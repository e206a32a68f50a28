import { existsSync } from 'node:fs';
import type { Clip } from '../../core/clip.ts';
import { playsAnyOf, TREE } from '../../export/godot/controller.ts';
import { type ExtraFile, extraFilesOf, vrmaSuffixOf } from '../../export/side-files.ts';
import type { Asset } from '../../gltf/asset.ts';
import { clipNames } from '../../gltf/read-clips.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';
import { decodeText } from '../../support/text.ts';
import { fileHolds } from './atomic-write.ts';
import { CLIP_DATA, extraSuffixesBeside } from './extra-paths.ts';
import { isOwnExtra } from './own-kind.ts';
import { shownPath } from './paths.ts';
import { readFile } from './read-file.ts';

/** Whether the file beside `output` would be left as it is. */
export function isCurrent(output: string, { suffix, chunks, merge }: ExtraFile): boolean {
  if (fileHolds(output + suffix, chunks)) return true;
  const merged = merge && attempt(() => merge(decodeText(readFile(output + suffix).bytes)));
  return merged !== undefined && !(merged instanceof GaitbakeError) && merged.text === undefined;
}

/**
 * The files of earlier runs beside `output` that this run does not write, and that are wrong once `clips` are in
 * `asset`. Each comes with a warning.
 */
export async function outdatedExtras(
  asset: Asset,
  clips: readonly Clip[],
  output: string,
  written: readonly ExtraFile[],
): Promise<{ path: string; warning: string }[]> {
  const isRight = async (suffix: string): Promise<boolean> => {
    if (suffix === CLIP_DATA) {
      // Which engine it was written for is not known, and Godot has its own names for the clips.
      const forms = [undefined, 'godot' as const].map((engine) =>
        extraFilesOf(asset, clips, { clipData: true, engine }),
      );
      return (await Promise.all(forms)).some(([file]) => isCurrent(output, file));
    }
    const clip = clips.find(({ name }) => vrmaSuffixOf(name) === suffix);
    if (!clip) return clipNames(asset).map(vrmaSuffixOf).includes(suffix);
    return isCurrent(output, (await extraFilesOf(asset, [clip], { vrma: true }))[0]);
  };
  const isOurs = (suffix: string): boolean =>
    attempt(() => isOwnExtra(readFile(output + suffix).bytes, suffix)) === true;
  const outdated = [];
  for (const suffix of extraSuffixesBeside(output, Boolean(asset.character.vrm))) {
    if (written.some((file) => file.suffix === suffix) || !isOurs(suffix) || (await isRight(suffix))) continue;
    const remedy = `Add ${suffix === CLIP_DATA ? '--clip-data' : '--vrma'} to write it anew, or delete it.`;
    outdated.push({ path: output + suffix, warning: `${shownPath(output + suffix)} is out of date. ${remedy}` });
  }
  return outdated;
}

/** Godot's tree holds the travel of its clips, so it is in doubt once a run that does not write it changes them. */
export function treeWarnings(
  asset: Asset,
  clips: readonly Clip[],
  output: string,
  written: readonly ExtraFile[],
): string[] {
  const path = output + TREE;
  if (written.some(({ suffix }) => suffix === TREE) || !existsSync(path)) return [];
  if (attempt(() => playsAnyOf(decodeText(readFile(path).bytes), asset, clips)) !== true) return [];
  return [`${shownPath(path)} was made for the clips that this bake replaced. Add --controller to write it anew.`];
}
