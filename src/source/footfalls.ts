import { type Body, bearingJoints } from '../body/body.ts';
import type { Clip, Contact } from '../core/clip.ts';
import { LocalPose } from '../core/local-pose.ts';
import { Poses } from '../core/poses.ts';
import { Posture } from '../core/posture.ts';
import { writePoints } from '../core/skinning.ts';
import { range } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { turnLevel, UP } from '../math/vector.ts';
import type { ClipFacts } from '../plan/clip/plan-clip.ts';
import type { Footfalls } from '../plan/clip/steps.ts';
import { posturePlayer, withCarriers } from '../pose/play-clip.ts';
import { endIn, solvedJoints } from '../pose/reference.ts';

const [ROTATION, POINT, PLACE] = [new Quaternion(), new Vector3(), new Vector3()];

/**
 * The joints that placement may move, at each sample of a clip.
 *
 * @param travel How the clip's own root motion takes `roots` along, which is taken out.
 * @param tilt [dy/dx, dy/dz] of the floor that it travels over, which is taken out too.
 * @param others More joints to sample.
 */
export function samplePoses(
  body: Body,
  clip: Clip,
  samples: number,
  roots: readonly number[],
  travel?: ClipFacts['travelAt'],
  [dx, dz]: readonly [number, number] = [0, 0],
  others: Iterable<number> = [],
): Poses {
  const posture = new Posture(body.armature);
  const attached = body.rig.attachments.map(({ joint }) => joint);
  const joints = withCarriers(posture, [
    ...roots,
    ...solvedJoints(body),
    ...bearingJoints(body),
    ...attached,
    ...others,
  ]);
  const play = posturePlayer(posture, clip, joints);
  const poses = new Poses(posture, joints, samples + 1);
  for (let k = 0; k <= samples; k++) {
    play((clip.duration * k) / samples);
    const yaw = travel?.(k, PLACE) ?? 0;
    for (const joint of travel ? roots : []) {
      posture.positionOf(joint, POINT).sub(PLACE.setY(body.centre.y + dx * PLACE.x + dz * PLACE.z));
      posture.setPosition(joint, turnLevel(POINT, -yaw).add(body.centre));
      posture.rotate(joint, ROTATION.setFromAxisAngle(UP, -yaw));
    }
    poses.save(k);
  }
  return poses;
}

/** What each foot does in some poses, which last `duration` seconds. */
export function footfallsOf(body: Body, poses: Poses, contacts: readonly Contact[], duration: number): Footfalls[] {
  const { count } = poses;
  const interval = duration / (count - 1);
  return body.legs.map((leg) => {
    const pose = new LocalPose(poses.posture, leg.soleJoints);
    const [hips, ends, lows, lowsAfter] = range(4, () => new Float64Array(3 * count));
    const yaws = new Float64Array(count);
    const sole = new Float64Array(3 * leg.sole.length);
    let lowest = 0;
    for (let k = 0; k < count; k++) {
      const posture = poses.load(k);
      posture.positionOf(leg.limb.joints[0], POINT).toArray(hips, 3 * k);
      endIn(posture, leg, POINT).toArray(ends, 3 * k);
      writePoints(leg.sole, pose.update().world, sole);
      if (k) POINT.fromArray(sole, lowest).toArray(lowsAfter, 3 * (k - 1));
      for (let at = 0; at < sole.length; at += 3) if (sole[at + 1] < sole[lowest + 1]) lowest = at;
      POINT.fromArray(sole, lowest).toArray(lows, 3 * k);
      // A foot's pitch does not move the axis across it.
      posture.rotationOf(leg.foot?.ankle ?? body.rig.pelvis, ROTATION);
      turnLevel(POINT.copy(body.left), leg.heading).applyQuaternion(ROTATION);
      yaws[k] = Math.atan2(-POINT.dot(body.forward), POINT.dot(body.left));
    }
    const own = contacts.filter((contact) => contact.leg === leg.leg.name);
    const down = range(count, (k) =>
      own.some(({ start, end }) => start < (k + 0.5) * interval && (k - 0.5) * interval < end),
    );
    return { down, hips, ends, lows, lowsAfter, yaws };
  });
}
