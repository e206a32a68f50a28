import { measureBody } from '../body/body.ts';
import type { Character } from '../core/character.ts';
import { degrees, max, min, radians } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { angleAbout } from '../math/vector.ts';
import type { AuditContext, Inspector } from './context.ts';
import { quoted } from './fault.ts';
import type { World } from './segments.ts';

/** Artists overstretch a joint by less than this. */
const OVERSTRETCH = radians(25);

/** A knee, an elbow or a hock that bends farther the wrong way than it ever does the right way. */
export function hingesInspector({ rig, armature, skeleton }: AuditContext, character: Character): Inspector {
  const local = (joint: number, direction: Vector3): Vector3 =>
    direction.clone().transformDirection(armature.spaceOf(joint).fromWorld);
  const hinges = measureBody(character, rig).legs.flatMap(({ limb: { joints, bones, hinges }, build }) =>
    // The bones of a sprawled leg turn about more than one axis.
    (build === 'sprawled' ? [] : hinges).map(({ axis }, at) => {
      const [above, joint] = [joints[at], joints[at + 1]];
      const [pin, upper, lower] = [local(above, axis), local(above, bones[at]), local(joint, bones[at + 1])];
      const bendIn = (world: World): number =>
        angleAbout(
          pin.clone().transformDirection(world[above]),
          upper.clone().transformDirection(world[above]),
          lower.clone().transformDirection(world[joint]),
        );
      return { joint, bendIn };
    }),
  );
  return (poses) => {
    const wrong = hinges.flatMap(({ joint, bendIn }) => {
      const bends = poses.map(bendIn);
      return -min(bends) > Math.max(OVERSTRETCH, max(bends)) ? { joint, amount: -min(bends) } : [];
    });
    if (!wrong.length) return undefined;
    const [{ joint, amount }] = wrong.sort((a, b) => b.amount - a.amount);
    return {
      kind: 'hinge',
      joints: wrong.map((hinge) => hinge.joint),
      amount,
      seen: `${quoted(skeleton, joint)} bends the wrong way by ${Math.round(degrees(amount))}°`,
      remedy:
        'Bake the clip again. If it is meant to bend so, model it a little bent that way, or give --knee-direction.',
    };
  };
}
