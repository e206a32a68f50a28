import { outlineOf } from '../../body/outline.ts';
import { type PreparedBody, prepare } from '../../body/prepare.ts';
import type { Character } from '../../core/character.ts';
import type { Rig } from '../../core/rig.ts';
import { memoize } from '../../support/memoize.ts';
import { type Surface, surfaceOf } from './surface.ts';

/** A character on either side of a retargeting. */
export interface Actor {
  character: Character;
  body: PreparedBody;
  surface: Surface;
}

const actors = new WeakMap<Rig, Actor>();

export const actorOf = (character: Character, rig: Rig): Actor =>
  memoize(actors, rig, () => {
    const body = prepare(character, rig);
    const outline = character.parts.length ? outlineOf(character, body.armature) : undefined;
    return { character, body, surface: surfaceOf(body, outline, character.driven) };
  });

/** Motion capture has neither a mesh nor a skin. It starts anywhere in its room, and its rest pose is only a zero. */
export const isRecorded = ({ parts, skins, vrm }: Character): boolean => !parts.length && !skins.length && !vrm;
