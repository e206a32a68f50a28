import type { Posture } from '../../core/posture.ts';
import { Quaternion } from '../../math/three.ts';

/** A joint of the source, and the turn that lays a bone of the target, in its neutral pose, along that joint's. */
export interface Lead {
  joint: number;
  fit: Quaternion;
}

/** A joint of the target turns as one joint of the source does, or `share` of the way from that to another. */
export interface Link {
  joint: number;
  from: Lead;
  to?: Lead;
  share?: number;
}

const [ROTATION, OTHER] = [new Quaternion(), new Quaternion()];

/**
 * Turns the target's joints as the source's are turned. `links` lists carriers first.
 *
 * @param facing From the way that the source faces to the way that the target does.
 */
export function follow(target: Posture, source: Posture, links: readonly Link[], facing: Quaternion): void {
  for (let i = 0; i < links.length; i++) {
    const { joint, from, to, share = 0 } = links[i];
    source.rotationOf(from.joint, ROTATION).multiply(from.fit);
    if (to && share) ROTATION.slerp(source.rotationOf(to.joint, OTHER).multiply(to.fit), share);
    target.setRotation(joint, ROTATION.premultiply(facing));
  }
}
