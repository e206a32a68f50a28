import { leftwardOf } from '../body/links.ts';
import type { Arm } from '../core/rig.ts';
import { leftOf } from '../math/vector.ts';
import type { AuditContext, Inspector } from './context.ts';
import { quoted } from './fault.ts';
import { boundsOf, centreOf, type World } from './segments.ts';

/** In heights: how far past the middle a wing has crossed. */
const CROSSED = 0.01;

/** Wings that are folded through each other above all the rest of the body, where it is in plain view. */
export function wingsInspector({ rig, armature, body, wings, skeleton, height }: AuditContext): Inspector {
  const { origins, carriers } = armature;
  const left = leftOf(rig.forward);
  const trunk = wings.size ? body.filter(({ joint }) => !wings.has(joint)) : [];
  const top = boundsOf(trunk, armature.world).max.y;
  const crosses = ({ shoulder, side }: Arm, world: World): boolean => {
    const toNeutral = world[carriers[shoulder]].clone().invert().premultiply(armature.world[carriers[shoulder]]);
    const wing = armature.carriedBy(shoulder);
    return body.some((segment) => {
      if (!wing.has(segment.joint)) return false;
      const centre = centreOf(segment, world).applyMatrix4(toNeutral);
      return centre.y > top && -leftwardOf(side) * centre.sub(origins[rig.pelvis]).dot(left) > CROSSED * height;
    });
  };
  return (poses, { posesArms }) => {
    const crossed = posesArms ? [] : rig.wings.filter((wing) => poses.every((world) => crosses(wing, world)));
    const joints = crossed.map(({ shoulder }) => shoulder);
    if (!joints.length) return undefined;
    return {
      kind: 'wings',
      joints,
      amount: joints.length,
      seen: `the wing ${quoted(skeleton, joints[0])} crosses over the back`,
      remedy: 'Try a lower --set wingFold.',
    };
  };
}
