import type { Character } from '../core/character.ts';
import { type Clip, isRetargeted, PLACED } from '../core/clip.ts';
import { clipsCalled } from '../core/clip-names.ts';
import { type BakeOptions, motionsOf } from '../options/options.ts';
import { attempt, GaitbakeError } from '../support/error.ts';

/** The places among `names` of the clips that the options take a manner or a pose from. */
function sourcesAmong(names: readonly string[], options: BakeOptions): number[] {
  return [options.stance, ...motionsOf(options).flatMap(({ like, hold }) => [like, hold].flat())]
    .filter((source) => typeof source === 'string')
    .flatMap((source) => [source, source.replace(/@[^@]*$/, '')])
    .map((pattern) => attempt(() => clipsCalled(names, pattern)))
    .flatMap((found) => (found instanceof GaitbakeError ? [] : found));
}

/**
 * The names of the clips that earlier bakes left and that this one, which made `baked`, does not make. Not among them
 * are placed clips, those of the file's other characters, and those that this bake reads.
 */
export function unbakedClipsOf({ clips = [] }: Character, baked: readonly Clip[], options: BakeOptions): string[] {
  const names = clips.map(({ name }) => name);
  const made = new Set(baked.map(({ name }) => name));
  const joints = new Set(baked.flatMap(({ tracks }) => tracks.map(({ joint }) => joint)));
  const sources = sourcesAmong(names, options);
  return clips.flatMap((stored, index) => {
    if (!stored.isBaked || made.has(stored.name) || sources.includes(index)) return [];
    // A clip that cannot be read is no reason to fail a bake that leaves it alone.
    const clip = attempt(() => stored.read());
    if (clip instanceof GaitbakeError || !clip.metadata || clip.metadata.gait === PLACED) return [];
    return clip.tracks.some(({ joint }) => joints.has(joint)) ? [stored.name] : [];
  });
}

/** The names of the clips that this bake reads, and that one of `baked` takes the place of. */
export function replacedSourcesOf({ clips = [] }: Character, baked: readonly Clip[], options: BakeOptions): string[] {
  const names = clips.map(({ name }) => name);
  const sources = new Set(sourcesAmong(names, options).map((index) => names[index]));
  // A retargeted clip is made afresh from its library before it is read.
  return baked.flatMap((clip) => (sources.has(clip.name) && !isRetargeted(clip) ? clip.name : []));
}
