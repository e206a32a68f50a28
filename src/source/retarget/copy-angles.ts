import { bearingJoints } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { Poses } from '../../core/poses.ts';
import { Posture } from '../../core/posture.ts';
import { Vector3 } from '../../math/three.ts';
import { withCarriers } from '../../pose/play-clip.ts';
import { solvedJoints } from '../../pose/reference.ts';
import { aimLeg, footLinks, legFollower } from './legs.ts';
import { follow } from './link.ts';
import type { Pairing } from './pairing.ts';
import type { Take } from './read-take.ts';
import type { Touches } from './touches.ts';

const [POINT, HIPS] = [new Vector3(), new Vector3()];

function hipsIn(posture: Posture, legs: readonly BodyLeg[], target: Vector3): Vector3 {
  target.set(0, 0, 0);
  for (const { limb } of legs) target.add(posture.positionOf(limb.joints[0], POINT));
  return target.divideScalar(legs.length);
}

/** The trunk and the legs at the source's angles, with the hips where its hips are, to scale. */
export function copyAngles(pairing: Pairing, take: Take, touches: Touches): Poses {
  const { bodies, facing, stride, legs } = pairing;
  const { source, target } = bodies;
  const feet = legs.flatMap((pair) => footLinks(bodies, pair, take.flats[pair.twin]));
  const followers = legs.filter(({ isAlike }) => !isAlike).map((pair) => legFollower(bodies, pair));
  const posture = new Posture(target.armature);
  for (const joint of solvedJoints(target)) posture.unskew(joint);
  const joints = [...target.rig.roots, ...pairing.bearing.map(({ joint }) => joint), ...solvedJoints(target)];
  const poses = new Poses(posture, withCarriers(posture, [...joints, ...bearingJoints(target)]), take.poses.count);
  // Ankles stay as high as they are modelled, and only the legs above them scale.
  const [theirBase, ourBase] = [source, target].map(({ legs: own, centre, rig }) => {
    const { endHeight = 0 } = legs[0].isAlike ? own[0] : {};
    return centre.clone().setY(endHeight + (rig === source.rig ? take.floor : rig.floor));
  });
  const place = new Vector3();
  for (let k = 0; k < poses.count; k++) {
    const theirs = take.poses.load(k);
    follow(posture, theirs, pairing.bearing, facing);
    for (const follower of followers) follower(posture, theirs);
    // A leg that kneels keeps its shin along the floor.
    for (let i = 0; i < legs.length; i++)
      if (legs[i].isAlike) aimLeg(posture, theirs, legs[i], facing, 1 - touches.knees[i].weights[k]);
    follow(posture, theirs, feet, facing);
    hipsIn(theirs, source.legs, place).sub(theirBase).applyQuaternion(facing).multiplyScalar(stride).add(ourBase);
    posture.translate(target.rig.pelvis, place.sub(hipsIn(posture, target.legs, HIPS)));
    poses.save(k);
  }
  return poses;
}
