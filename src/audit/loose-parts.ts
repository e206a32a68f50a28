import type { Character } from '../core/character.ts';
import type { Attachment, Rig } from '../core/rig.ts';
import { auditContextOf } from './context.ts';
import { propsOf } from './left-behind.ts';
import { centreOf } from './segments.ts';

/**
 * The rig with each loose thing hung from the part that it is set into, as eyes with an armature of their own are
 * from the head. Detection looks at one skeleton, and so does not see them.
 */
export function withLooseParts(character: Character, rig: Rig): Rig {
  const context = auditContextOf(character, rig);
  const { body, skins, armature } = context;
  const found = propsOf(context).flatMap((prop): Attachment[] => {
    const isOutside = prop.patches.every(({ part }) => !skins.has(part.bones));
    if (!isOutside || armature.carriedBy(prop.joint).has(rig.pelvis)) return [];
    // The body's segments come largest first, so this is the smallest that holds it.
    const holder = body.findLast(
      ({ joint, box, span }) =>
        span > prop.span &&
        box.containsPoint(centreOf(prop, armature.world).applyMatrix4(armature.world[joint].clone().invert())),
    );
    return holder ? [{ joint: prop.joint, carrier: holder.joint }] : [];
  });
  return found.length ? { ...rig, attachments: [...rig.attachments, ...found] } : rig;
}
