import type { Character } from '../core/character.ts';
import type { Clip } from '../core/clip.ts';
import { clipCalled } from '../core/clip-names.ts';
import { footlessGaitOf, strokeNamed } from '../core/footless.ts';
import type { Rig } from '../core/rig.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import { learnedGaitsOf } from '../plan/gait/styles.ts';
import { GaitbakeError } from '../support/error.ts';

/**
 * Takes the character's own swims, flaps and slithers out of `like`, which leaves its walks. With no gait asked for,
 * theirs are baked.
 */
export function takeStrokeClips(
  { clips = [] }: Character,
  rig: Rig,
  options: MotionOptions,
): { options: MotionOptions; strokeClips: Clip[] } {
  const { like = [], gaits } = options;
  if (!rig.legs.length && learnedGaitsOf(options.style).length)
    throw new GaitbakeError(
      'the style was learned from legs, and this character has none',
      'Leave out --style, or give --like one of its own clips.',
    );
  const named = (gaits ?? []).map((name) => name.toLowerCase()).filter((name) => name !== 'idle' && name !== 'turn');
  const isFootless = !rig.legs.length || (named.length > 0 && named.every(footlessGaitOf));
  const names = clips.map(({ name }) => name);
  const taken = like.map((one) => {
    if (typeof one === 'string') {
      const clip = clips[clipCalled(names, one)];
      return isFootless || strokeNamed(clip.name) ? clip.read() : undefined;
    }
    if (!isFootless) return undefined;
    throw new GaitbakeError(
      `--like cannot take a ${named[0] ?? rig.gait} from a style or from another file`,
      "Name one of the character's own clips.",
    );
  });
  const strokeClips = taken.filter((clip) => clip !== undefined);
  if (!strokeClips.length) return { options, strokeClips };
  const walks = like.filter((_, i) => !taken[i]);
  const own = strokeClips.flatMap(({ name }) => rig.gait ?? strokeNamed(name) ?? []);
  return {
    options: { ...options, like: walks, gaits: gaits ?? [...(walks.length ? ['auto'] : []), ...own] },
    strokeClips,
  };
}
