import type { BakeOptions } from '../bake/options/options.ts';
import { rigsFor } from '../bake/options/rig-options.ts';
import type { Clip } from '../core/clip.ts';
import { inFile } from '../core/error.ts';
import { legJoints, type Rig } from '../core/rig.ts';
import { listClips, readClip } from '../gltf/read-clips.ts';
import { type Figure, failuresOf, type Limits } from '../metrics/limits.ts';
import { type ClipFigures, measureClip } from '../metrics/measure.ts';
import { chooseClips } from '../preview/choose-takes.ts';
import { loadAsset } from './files/load-asset.ts';

export interface CheckedClip extends Omit<ClipFigures, 'isLocomotion'> {
  name: string;
  /** Only where several characters are checked. */
  character?: string;
  failures: Figure[];
}

export interface CheckedFile {
  clips: CheckedClip[];
  /** The names of the clips that are not locomotion. */
  skipped: string[];
  warnings: string[];
}

export interface CheckOptions extends BakeOptions {
  /** Names, where `*` is any text. These are measured whatever they show. Default: every locomotion clip. */
  clip?: readonly string[];
  limits: Limits;
}

const movesLegs = ({ tracks }: Clip, { legs }: Rig): boolean =>
  tracks.some(({ joint }) => legs.some((leg) => legJoints(leg).includes(joint)));

/** Measures the clips of the file at `path` and holds them to the limits. */
export async function checkFile(path: string, options: CheckOptions): Promise<CheckedFile> {
  const { asset } = await loadAsset(path);
  return inFile(path, async () => {
    const rigs = rigsFor(asset.character, options);
    const result: CheckedFile = { clips: [], skipped: [], warnings: rigs.flatMap(({ warnings }) => warnings) };
    for (const index of chooseClips(asset, options.clip ?? (listClips(asset).length ? ['*'] : []))) {
      const clip = await readClip(asset, index);
      const ground = options.clips?.[clip.name]?.terrain ?? options.terrain;
      const checked = rigs.flatMap(({ name, rig }): CheckedClip[] => {
        if (rigs.length > 1 && !movesLegs(clip, rig)) return [];
        const { isLocomotion, ...figures } = measureClip(asset.character, rig, clip, { ground });
        if (!isLocomotion && !options.clip) return [];
        const failures = failuresOf(figures, options.limits);
        return [{ name: clip.name, character: rigs.length > 1 ? name : undefined, ...figures, failures }];
      });
      if (!checked.length) result.skipped.push(clip.name);
      if (clip.metadata?.loop === false && !ground && checked.some(({ failures }) => failures.length)) {
        result.warnings.push(
          `"${clip.name}" was measured on a flat floor. If it was baked on --terrain, give that too`,
        );
      }
      result.clips.push(...checked);
    }
    return result;
  });
}
