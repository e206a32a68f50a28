import { existsSync } from 'node:fs';
import type { Clip } from '../../core/clip.ts';
import { playsAnyOf, TREE } from '../../export/godot/controller.ts';
import { type ExtraFile, extraFilesOf, vrmaSuffixOf } from '../../export/side-files.ts';
import type { Asset } from '../../gltf/asset.ts';
import { clipNames, readClip } from '../../gltf/read-clips.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';
import { decodeText } from '../../support/text.ts';
import { fileHolds } from './atomic-write.ts';
import { CLIP_DATA, extraSuffixesBeside } from './extra-paths.ts';
import { type LoadedAsset, loadAsset } from './load-asset.ts';
import { isOwnExtra } from './own-kind.ts';
import { shownPath } from './paths.ts';
import { readFile } from './read-file.ts';

/** Whether the file beside `output` would be left as it is. */
export function isCurrent(output: string, { suffix, chunks, merge }: ExtraFile): boolean {
  if (fileHolds(output + suffix, chunks)) return true;
  const merged = merge && attempt(() => merge(decodeText(readFile(output + suffix).bytes)));
  return merged !== undefined && !(merged instanceof GaitbakeError) && merged.text === undefined;
}

/** A file of an earlier run that no longer fits the output. */
interface Outdated {
  path: string;
  /** Whether it is just as a bake wrote it, so that nothing is lost with it. */
  isUntouched: boolean;
  /** What it should be now, where it is untouched and its clip is still there. */
  renewal?: ExtraFile;
  warning: string;
}

/** The forms that the file with this suffix may have once `clips` are in `asset`: Godot has its own names for clips. */
async function formsOf(suffix: string, asset: Asset, clips: readonly Clip[]): Promise<ExtraFile[]> {
  if (suffix === CLIP_DATA) {
    const forms = [undefined, 'godot' as const].map((engine) => extraFilesOf(asset, clips, { clipData: true, engine }));
    return (await Promise.all(forms)).map(([file]) => file);
  }
  const index = clipNames(asset).map(vrmaSuffixOf).indexOf(suffix);
  const clip =
    clips.find(({ name }) => vrmaSuffixOf(name) === suffix) ?? (index >= 0 && (await readClip(asset, index)));
  return clip ? extraFilesOf(asset, [clip], { vrma: true }) : [];
}

/** The files of earlier runs beside `output` that this run does not write, and that are wrong once `clips` are in `asset`. */
export async function outdatedExtras(
  asset: Asset,
  clips: readonly Clip[],
  output: string,
  written: readonly ExtraFile[],
): Promise<Outdated[]> {
  const outdated: Outdated[] = [];
  let earlier: Promise<LoadedAsset> | undefined;
  for (const suffix of extraSuffixesBeside(output, Boolean(asset.character.vrm))) {
    const path = output + suffix;
    if (written.some((file) => file.suffix === suffix)) continue;
    if (attempt(() => isOwnExtra(readFile(path).bytes, suffix)) !== true) continue;
    const isKeptClip = (name: string): boolean =>
      vrmaSuffixOf(name) === suffix && !clips.some((clip) => clip.name === name);
    if (clipNames(asset).some(isKeptClip)) continue;
    const forms = await formsOf(suffix, asset, clips);
    if (forms.some((file) => isCurrent(output, file))) continue;
    // It is untouched if the output that is still on disk gives the same.
    earlier ??= loadAsset(output);
    const was = await earlier.then((loaded) => formsOf(suffix, loaded.asset, [])).catch(() => []);
    const form = was.findIndex((file) => isCurrent(output, file));
    const remedy = `Add ${suffix === CLIP_DATA ? '--clip-data' : '--vrma'} to write it anew, or delete it.`;
    const cause = form < 0 ? ', and was kept since it may hold edits' : '';
    const warning = `${shownPath(path)} is out of date${cause}. ${remedy}`;
    outdated.push({ path, isUntouched: form >= 0, renewal: forms[form], warning });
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
