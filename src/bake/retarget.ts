import type { Character } from '../core/character.ts';
import { type Clip, channelRank } from '../core/clip.ts';
import type { Rig } from '../core/rig.ts';
import { keyClip } from '../keys/key-clip.ts';
import { changedChannels, withChannels } from '../keys/sample-motion.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import type { BakeOptions } from '../options/options.ts';
import { nameOf } from '../request/clip-request.ts';
import { unkeyedJoints } from '../request/unkeyed.ts';
import { actorOf } from '../source/retarget/actor.ts';
import { type Library, openLibraries, takeOf } from '../source/retarget/library.ts';
import { pairActors } from '../source/retarget/pairing.ts';
import { retargetClip } from '../source/retarget/retarget-clip.ts';
import { attempt, GaitbakeError } from '../support/error.ts';
import type { animate as animateGaits } from './animate.ts';
import { withChannelsAtRest } from './match-channels.ts';

type Animated = ReturnType<typeof animateGaits>;

export const librariesOf = ({ retarget, retargetRig }: BakeOptions): Promise<Library[]> =>
  openLibraries([retarget ?? []].flat(), retargetRig ?? undefined);

/** The character as it will be with these clips in its file, for `--like` and `--hold` to name. */
function withClips(character: Character, added: readonly Clip[]): Character {
  if (!added.length) return character;
  const kept = (character.clips ?? []).filter(({ name }) => !added.some((clip) => clip.name === name));
  return {
    ...character,
    clips: [...kept, ...added.map((clip) => ({ name: clip.name, isBaked: false, read: () => clip }))],
  };
}

/** Runs `work`, and names the library in any of our errors. */
function inLibrary<Result>({ file }: Library, work: () => Result): Result {
  const result = attempt(work);
  if (result instanceof GaitbakeError) throw new GaitbakeError(`in ${file}, ${result.reason}`, result.remedy);
  return result;
}

/** Engines, and later bakes, find a clip by its name. */
function checkNames(libraries: readonly Library[]): void {
  const files = new Map<string, string>();
  for (const { file, clips } of libraries) {
    for (const { name } of clips) {
      const other = files.get(name);
      files.set(name, file);
      if (other === undefined) continue;
      throw new GaitbakeError(
        `two clips to retarget are called "${name}", in ${other === file ? file : `${other} and ${file}`}`,
        'Choose between them, as in --retarget FILE#CLIP,CLIP, or rename one.',
      );
    }
  }
}

/** The libraries' clips on a character. They all key the same channels, so that any two blend. */
function retargetAll(character: Character, rig: Rig, libraries: readonly Library[], options: MotionOptions): Animated {
  checkNames(libraries);
  const target = actorOf(character, rig);
  const { body } = target;
  const unkeyed = unkeyedJoints(body, options.unkeyed);
  const sampled = libraries.flatMap((library) =>
    inLibrary(library, () => {
      const pairing = pairActors(library.actor, target);
      return library.clips.map((clip) =>
        retargetClip(pairing, takeOf(library, clip, options.fps), { ...options, name: nameOf(options, clip.name) }),
      );
    }),
  );
  const changed = changedChannels(body, sampled).filter(({ joint }) => !unkeyed.has(joint));
  return {
    clips: sampled.map((clip) => keyClip(body, withChannels(body, clip, changed), options.tolerance)),
    requests: sampled.map(() => options),
    warnings: libraries.flatMap(({ warnings }) => warnings),
  };
}

/**
 * The sets of clips that `animate` makes, and then the retargeted ones. Those are made first, for the others to be like.
 * A set whose joints are all keyed shares its channels with them, so that a game can blend any two.
 */
export function withRetargeted(
  character: Character,
  rig: Rig,
  libraries: readonly Library[],
  options: MotionOptions,
  animate: (character: Character) => Animated[],
): Animated[] {
  if (!libraries.length) return animate(character);
  const retargeted = retargetAll(character, rig, libraries, options);
  const sets = animate(withClips(character, retargeted.clips));
  const made = new Map(sets.flatMap(({ clips }) => clips.map((clip) => [clip.name, clip])));
  // The idle that is made of a retargeted clip may have its name, and then takes its place.
  const isTaken = ({ name }: Clip): boolean =>
    made.get(name)?.metadata?.gait === 'idle' && Boolean(options.like?.includes(name));
  const clips = retargeted.clips.filter((clip) => !isTaken(clip));
  const clash = clips.find(({ name }) => made.has(name));
  if (clash) {
    const idle =
      made.get(clash.name)?.metadata?.gait === 'idle' ? `, or make it the idle with --like "${clash.name}"` : '';
    throw new GaitbakeError(
      `both a retargeted clip and a generated one would be called "${clash.name}"`,
      `Leave it out of --retarget FILE#CLIP,CLIP, or retarget it by itself with --name${idle}.`,
    );
  }
  const all = [...sets, { ...retargeted, clips }];
  const isAlike = ({ requests }: Animated): boolean => String(requests[0]?.unkeyed) === String(options.unkeyed);
  const tracks = all.filter(isAlike).flatMap((set) => set.clips[0]?.tracks ?? []);
  const channels = [...new Map(tracks.map((track) => [channelRank(track), track])).values()];
  return all.map((set) =>
    isAlike(set) ? { ...set, clips: set.clips.map((clip) => withChannelsAtRest(character, clip, channels)) } : set,
  );
}
