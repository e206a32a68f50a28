import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { placePoint, type SkinPoint } from '../../core/skinning.ts';
import { radians } from '../../math/scalar.ts';
import { turnLevel } from '../../math/vector.ts';
import { memoize } from '../../support/memoize.ts';
import type { Actor } from './actor.ts';
import { outermostOf, type Part, UNDERSIDE } from './surface.ts';
import type { Touches } from './touches.ts';

/** The pitches, past its toes, at which a kneeling foot lies on the floor. A sole's own points stop short of them. */
const INSTEP_PITCHES = [110, 135, 160].map(radians);

/** The points of a foot that it lies on when it is upside down. */
function instepOf({ armature, forward }: Body, { foot, heading }: BodyLeg, part: Part): SkinPoint[] {
  const ahead = turnLevel(forward.clone(), heading);
  const downs = INSTEP_PITCHES.map((pitch) => ahead.clone().multiplyScalar(Math.sin(pitch)).setY(-Math.cos(pitch)));
  return part
    .filter(({ joint }) => joint === foot?.ankle || joint === foot?.toe)
    .flatMap((shell) =>
      outermostOf(shell, downs).map((offset) => {
        const { joint } = shell;
        const local = offset.add(armature.origins[joint]).applyMatrix4(armature.spaceOf(joint).fromWorld);
        return [{ joint, weight: 1, local }];
      }),
    );
}

/** By actor, and by whether each leg kneels. */
const bodies = new WeakMap<Actor, Map<string, Body>>();

function withSoles({ body, surface }: Actor, kneels: readonly boolean[]): Body {
  const top = body.rig.floor + 2 * UNDERSIDE * body.legLength;
  const legs = body.legs.map((leg, i) => {
    const instep = kneels[i] ? instepOf(body, leg, surface.feet[i]) : [];
    const grip = leg.grip.map((share, at) => (placePoint(leg.sole[at], body.armature.world).y < top ? share : 0));
    return { ...leg, sole: [...leg.sole, ...instep], grip: [...grip, ...instep.map(() => 1)] };
  });
  return { ...body, legs };
}

/**
 * The body with soles for a clip that is no gait. A foot turns only on its underside, where a toecap is on the floor as
 * well, and may lie on its instep if the source's does.
 */
export function withSolesFor(actor: Actor, { tilts, down }: Touches): Body {
  const kneels = down.map((flags, i) => flags.some((isDown, k) => isDown && tilts[i][k] > 0));
  const known = memoize(bodies, actor, () => new Map<string, Body>());
  return memoize(known, String(kneels), () => withSoles(actor, kneels));
}
