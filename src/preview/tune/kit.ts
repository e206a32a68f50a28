import { bakedRigOf } from '../../bake/bake-character.ts';
import { atRealHeight, prepare } from '../../body/prepare.ts';
import type { Character } from '../../core/character.ts';
import type { Clip } from '../../core/clip.ts';
import type { Rig } from '../../core/rig.ts';
import type { MotionOptions } from '../../options/motion-options.ts';
import { type BakeOptions, motionOf } from '../../options/options.ts';
import { rigsFor } from '../../options/rig-options.ts';
import type { Style } from '../../plan/gait/styles.ts';
import { resolveRequest } from '../../request/resolve.ts';
import { bakedStyleOf } from './baked-style.ts';

/** All that a page needs to bake as the command would. */
export interface Kit {
  character: Omit<Character, 'clips'>;
  /** The file's clips, with the keys of those that the options name. */
  clips: { name: string; isBaked: boolean; clip?: Clip }[];
  rig: Rig;
  options: MotionOptions;
  /** The style of the walk that is baked into the file, where the options ask for no other. */
  baked?: Style;
}

/** The kit for a file's first character. `given` may say how it moves, but not what to bake or where. */
export function kitOf(character: Character, given: BakeOptions): Kit {
  const [first] = rigsFor(character, { ...given, character: given.character ?? 'all' }, 'show');
  const { rig: _, ...motion } = given;
  // The walk that is tuned is the one that a crowd varies from.
  const options = motionOf({ ...motion, vary: 0 });
  const hasLegs = first.rig.legs.length > 0;
  const rig = !hasLegs ? first.rig : bakedRigOf(character, first, options);

  // Only the clips that the options have it read go along.
  const { clips: own = [], ...bare } = character;
  const clips: Kit['clips'] = own.map(({ name, isBaked }) => ({ name, isBaked }));
  const watched = own.map((lazy, index) => ({ ...lazy, read: () => (clips[index].clip ??= lazy.read()) }));
  const body = atRealHeight(prepare(character, rig), options.realHeight);
  resolveRequest({ ...character, clips: watched }, body, options);
  const baked =
    !hasLegs || given.style || given.like || given.vary ? undefined : bakedStyleOf(character, body, options);
  // Only the detection of a rig reads triangles.
  const parts = character.parts.map(({ triangles: _, ...part }) => part);
  return { character: { ...bare, parts }, clips, rig, options, baked };
}
