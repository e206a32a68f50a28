import { GaitbakeError } from '../core/error.ts';
import type { Ground } from '../core/ground.ts';
import { didYouMean } from '../core/suggest.ts';
import type { Asset } from '../gltf/asset.ts';
import { listClips, readClip } from '../gltf/read-clips.ts';
import type { Model } from './model.ts';
import { createTake, lacksTerrain, type Take } from './take.ts';

/** `*` stands for any text, and letter case does not count. */
function matcher(pattern: string): RegExp {
  const literal = (text: string): string => text.replace(/[^\w]/g, '\\$&');
  return new RegExp(`^${pattern.split(/\*+/).map(literal).join('.*')}$`, 'is');
}

/** The indexes of the clips that `patterns` name, in that order. Without any: our own clips, or else all. */
export function chooseClips(asset: Asset, patterns?: readonly string[]): number[] {
  const clips = listClips(asset);
  const where = (test: (clip: (typeof clips)[number]) => unknown): number[] =>
    [...clips.keys()].filter((index) => test(clips[index]));
  if (!patterns) return where(({ metadata }) => metadata || !clips.some((clip) => clip.metadata));
  const chosen = patterns.flatMap((pattern) => {
    const found = where(({ name }) => matcher(pattern).test(name));
    if (found.length) return found;
    throw new GaitbakeError(
      `it has no clip "${pattern}"`,
      didYouMean(
        pattern,
        clips.map(({ name }) => name),
      ),
    );
  });
  return [...new Set(chosen)];
}

/** The clips at `indexes` as takes, by index. One that needs a terrain which was not given is left out, with a warning. */
export async function readTakes(
  asset: Asset,
  model: Model,
  indexes: readonly number[],
  terrain?: Ground,
): Promise<{ takes: Map<number, Take>; warnings: string[] }> {
  const takes = new Map<number, Take>();
  const groundless: string[] = [];
  for (const index of indexes) {
    const take = createTake(model, await readClip(asset, index), terrain);
    if (lacksTerrain(take)) groundless.push(`"${take.name}"`);
    else takes.set(index, take);
  }
  if (!groundless.length) return { takes, warnings: [] };
  const fault = new GaitbakeError(
    `${groundless.join(', ')} cannot be shown without the ground`,
    'Give the --terrain flags of the bake.',
  );
  if (!takes.size) throw fault;
  return { takes, warnings: [fault.message] };
}
