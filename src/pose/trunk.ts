import { type Body, bearingJoints, bodyRotation } from '../body/body.ts';
import { hipIn } from '../body/leg.ts';
import { Poses } from '../core/poses.ts';
import { Posture } from '../core/posture.ts';
import { mean, range } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import type { MannerTrack } from '../plan/manner/manner.ts';
import { detailsOf } from './details.ts';
import { solvedJoints } from './reference.ts';

const [HIPS, CHEST, HEAD, BETWEEN] = range(4, () => new Quaternion());
const [SHIFT, HIP] = [new Vector3(), new Vector3()];

/** Turns the joints of a chain by even steps from the rotation before it to `last`. */
function bendChain(posture: Posture, chain: readonly number[], before: Quaternion, last: Quaternion): void {
  for (let i = 0; i < chain.length; i++)
    posture.setRotation(chain[i], BETWEEN.copy(before).slerp(last, (i + 1) / chain.length));
}

/** The joints that are posed before the legs are solved. */
export const trunkJoints = (body: Body): Set<number> =>
  new Set([...body.rig.spine, ...body.rig.neck, body.rig.head ?? body.rig.pelvis, ...bearingJoints(body)]);

/** The pelvis, spine, neck and head at each sample of a manner, with the hips as high as in the neutral pose. */
export function poseTrunks(body: Body, manner: MannerTrack): Poses {
  const { rig, legs, size, forward, left } = body;
  const neck = rig.head === undefined ? [] : [...rig.neck, rig.head];
  const posture = new Posture(body.armature);
  for (const joint of solvedJoints(body)) posture.unskew(joint);
  const inTrunk = trunkJoints(body);
  const details = detailsOf(manner, (joint) => inTrunk.has(joint));
  const joints = [...rig.roots, rig.pelvis, ...rig.spine, ...neck, ...solvedJoints(body), ...details.joints];
  const poses = new Poses(posture, joints, manner.hipsYaw.length);
  const middle = body.centre.clone().setY(mean(legs.map(({ hip }) => hip.y)));
  for (let k = 0; k < poses.count; k++) {
    bodyRotation(body, manner.hipsYaw[k], manner.hipsPitch[k], manner.hipsRoll[k], HIPS);
    bodyRotation(body, manner.chestYaw[k], manner.chestPitch[k], manner.chestRoll[k], CHEST);
    bodyRotation(body, manner.headYaw[k], manner.headPitch[k], manner.headRoll[k], HEAD);
    details.clear(posture);
    posture.setRotation(rig.pelvis, HIPS);
    bendChain(posture, rig.spine, HIPS, CHEST);
    const base = rig.spine.length ? CHEST : HIPS;
    bendChain(posture, neck, base.multiply(BETWEEN.setFromAxisAngle(left, manner.neckPitch[k])), HEAD);
    details.add(posture, k);

    // However the spine bends, the middle of the hips keeps to the trajectory, but for the manner's own shifts.
    SHIFT.copy(middle).addScaledVector(left, size * manner.pelvisLeft[k]);
    SHIFT.addScaledVector(forward, size * manner.pelvisAhead[k]);
    for (let i = 0; i < legs.length; i++) SHIFT.addScaledVector(hipIn(posture, legs[i], HIP), -1 / legs.length);
    posture.translate(rig.pelvis, SHIFT);
    poses.save(k);
  }
  return poses;
}
