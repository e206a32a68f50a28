import type { Character } from '../core/character.ts';
import type { Clip } from '../core/clip.ts';
import type { Rig } from '../core/rig.ts';
import { leavesRest } from '../keys/curves.ts';
import { keyClip } from '../keys/key-clip.ts';
import { withChannels } from '../keys/sample-motion.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import type { BakeOptions } from '../options/options.ts';
import { nameOf } from '../request/clip-request.ts';
import { unkeyedJoints } from '../request/unkeyed.ts';
import { actorOf } from '../source/retarget/actor.ts';
import { type Library, openLibraries, takeOf } from '../source/retarget/library.ts';
import { pairActors } from '../source/retarget/pairing.ts';
import { retargetClip } from '../source/retarget/retarget-clip.ts';
import { attempt, GaitbakeError } from '../support/error.ts';

export const librariesOf = ({ retarget, retargetRig }: BakeOptions): Promise<Library[]> =>
  openLibraries([retarget ?? []].flat(), retargetRig ?? undefined);

/** The character as it will be with these clips in its file, for `--like` and `--hold` to name. */
export function withClips(character: Character, added: readonly Clip[]): Character {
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
export function retargetAll(
  character: Character,
  rig: Rig,
  libraries: readonly Library[],
  options: MotionOptions,
): { clips: Clip[]; requests: MotionOptions[]; warnings: string[] } {
  if (!libraries.length) return { clips: [], requests: [], warnings: [] };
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
  const changed = sampled.flatMap(({ curves }) =>
    curves.filter((curve) => !unkeyed.has(curve.joint) && leavesRest(body, curve)),
  );
  return {
    clips: sampled.map((clip) => keyClip(body, withChannels(body, clip, changed), options.tolerance)),
    requests: sampled.map(() => options),
    warnings: libraries.flatMap(({ warnings }) => warnings),
  };
}
