import type { Character } from '../core/character.ts';
import { Armature } from '../core/posture.ts';
import { legJoints, type Rig } from '../core/rig.ts';
import type { Skeleton } from '../core/skeleton.ts';
import { placePoint, type SkinPoint } from '../core/skinning.ts';
import { solesOf } from '../core/sole.ts';
import { least, mean, sum } from '../math/scalar.ts';

/** A point this near the ground, in leg lengths, touches it. */
const TOUCH = 0.0075;

/** What measuring needs to know of a character, whichever the clip. */
export interface Gauge {
  skeleton: Skeleton;
  rig: Rig;
  armature: Armature;
  soles: SkinPoint[][];
  /** The joints that the pelvis, legs and soles depend on, parents first. */
  legChains: number[];
  /** Along the bones from hip to sole, as a mean over the legs. */
  legLength: number;
  /** The height within which a point touches the ground. */
  touch: number;
}

const gauges = new WeakMap<Rig, Gauge>();

/** Worked out once for each rig. */
export function gaugeOf(character: Character, rig: Rig): Gauge {
  const known = gauges.get(rig);
  if (known) return known;
  const { skeleton } = character;
  const armature = new Armature(skeleton, rig.stance, rig.attachments);
  const soles = solesOf(character, rig, armature);
  const legLength = mean(
    rig.legs.map((leg, i) => {
      const joints = legJoints(leg).map((joint) => armature.origins[joint]);
      const sole = least(soles[i].map((point) => placePoint(point, armature.world).y));
      return sum(joints.map((joint, at) => joints[at + 1]?.distanceTo(joint) ?? Math.max(0, joint.y - sole)));
    }),
  );
  const carriers = soles.flat(2).map(({ joint }) => joint);
  const legChains = armature.withAncestors([rig.pelvis, ...rig.legs.flatMap(legJoints), ...carriers]);
  const gauge = { skeleton, rig, armature, soles, legChains, legLength, touch: TOUCH * legLength };
  gauges.set(rig, gauge);
  return gauge;
}
