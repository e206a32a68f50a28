import { measureBody } from '../body/body.ts';
import type { Armature } from '../core/armature.ts';
import type { Character } from '../core/character.ts';
import { legJoints, type Rig } from '../core/rig.ts';
import type { Skeleton } from '../core/skeleton.ts';
import type { SkinPoint } from '../core/skinning.ts';
import type { Vector3 } from '../math/three.ts';
import { memoize } from '../support/memoize.ts';

/** A point this near the ground, in leg lengths, touches it. */
const TOUCH = 0.0075;

/** What measuring needs to know of a character, whichever the clip. */
export interface MeasureContext {
  skeleton: Skeleton;
  rig: Rig;
  armature: Armature;
  /** The point of the floor under the middle of the hips, in the neutral pose. */
  centre: Vector3;
  soles: SkinPoint[][];
  /** Whether it has no mesh, so that its soles are only marks under the joints. */
  isBare: boolean;
  /** The joints that the pelvis, legs and soles depend on, parents first. */
  legChains: number[];
  /** Along the bones from hip to sole, as a mean over the legs. */
  legLength: number;
  /** The height within which a point touches the ground. */
  touch: number;
}

export const percentOfLeg = ({ legLength }: MeasureContext, length: number): number => (100 * length) / legLength;

const contexts = new WeakMap<Rig, MeasureContext>();

export const measureContextOf = (character: Character, rig: Rig): MeasureContext =>
  memoize(contexts, rig, () => newContext(character, rig));

function newContext(character: Character, rig: Rig): MeasureContext {
  const { armature, centre, legs, legLength } = measureBody(character, rig);
  const soles = legs.map(({ sole }) => sole);
  const carriers = legs.flatMap(({ leg, soleJoints }) => [...legJoints(leg), ...soleJoints]);
  const legChains = armature.withAncestors([rig.pelvis, ...carriers]);
  return {
    skeleton: character.skeleton,
    rig,
    armature,
    centre,
    soles,
    isBare: !character.parts.length,
    legChains,
    legLength,
    touch: TOUCH * legLength,
  };
}
