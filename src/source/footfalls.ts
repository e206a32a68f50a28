import { type Body, bearingJoints } from '../body/body.ts';
import type { Clip, Contact } from '../core/clip.ts';
import { LocalPose } from '../core/local-pose.ts';
import { Poses } from '../core/poses.ts';
import { Posture } from '../core/posture.ts';
import { writePoints } from '../core/skinning.ts';
import { lowestHeight } from '../math/points.ts';
import { range, square } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { store, turnLevel, UP } from '../math/vector.ts';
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

/** In leg lengths: a point this near to its sole's lowest may be the one that the foot turns on. */
const LOW = 0.02;

/** Writes where a sole's points are over the ground, when root space is at `place` and turned by `yaw`. */
function overGround({ centre }: Body, sole: Float64Array, yaw: number, place: Vector3, into: Float64Array): void {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  for (let at = 0; at < sole.length; at += 3) {
    const x = sole[at] - centre.x;
    const z = sole[at + 2] - centre.z;
    into[at] = place.x + cos * x + sin * z;
    into[at + 1] = sole[at + 1];
    into[at + 2] = place.z + cos * z - sin * x;
  }
}

/** How far the stillest of the points within `band` of the lowest moves on the level. */
function leastSlip(before: Float64Array, after: Float64Array, band: number): number {
  const ceiling = lowestHeight(before) + band;
  let least = Infinity;
  for (let at = 0; at < before.length; at += 3) {
    if (before[at + 1] > ceiling) continue;
    least = Math.min(least, square(after[at] - before[at]) + square(after[at + 2] - before[at + 2]));
  }
  return Math.sqrt(least);
}

/** For each leg, whether any of its contacts is within half a sample of each of `count`, which are `interval` seconds apart. */
export function downIn({ legs }: Body, contacts: readonly Contact[], count: number, interval: number): boolean[][] {
  return legs.map(({ leg }) => {
    const own = contacts.filter((contact) => contact.leg === leg.name);
    return range(count, (k) =>
      own.some(({ start, end }) => start < (k + 0.5) * interval && (k - 0.5) * interval < end),
    );
  });
}

/** How a foot's slip is measured. One that is keyed to stand still wanders between its frames, so only those count. */
interface SlipMeasure {
  samplesPerFrame: number;
  /** The root motion that was taken out of the poses. */
  travel?: ClipFacts['travelAt'];
}

/**
 * What each foot does in some poses.
 *
 * @param down By leg and sample.
 * @param slipMeasure Without it, the slips are left at 0.
 */
export function footfallsOf(
  body: Body,
  poses: Poses,
  down: readonly boolean[][],
  slipMeasure?: SlipMeasure,
): Footfalls[] {
  const { count } = poses;
  const { travel, samplesPerFrame = 1 } = slipMeasure ?? {};
  const pose = new LocalPose(
    poses.posture,
    body.legs.flatMap(({ soleJoints }) => soleJoints),
  );
  const feet = body.legs.map((_, i) => {
    const [hips, ends, lows, lowsAfter] = range(4, () => new Float64Array(3 * count));
    const [yaws, slips] = range(2, () => new Float64Array(count));
    return { down: down[i], hips, ends, lows, lowsAfter, slips, yaws };
  });
  const soles = body.legs.map(({ sole, heading }) => {
    const [points, before, after] = range(3, () => new Float64Array(3 * sole.length));
    return { points, before, after, lowest: 0, across: turnLevel(body.left.clone(), heading) };
  });
  for (let k = 0; k < count; k++) {
    const posture = poses.load(k);
    const { world } = pose.update();
    PLACE.copy(body.centre);
    const yaw = travel?.(k, PLACE) ?? 0;
    for (let i = 0; i < feet.length; i++) {
      const leg = body.legs[i];
      const { hips, ends, lows, lowsAfter, slips, yaws } = feet[i];
      const { points, before, after, across } = soles[i];
      let { lowest } = soles[i];
      store(hips, 3 * k, posture.positionOf(leg.limb.joints[0], POINT));
      store(ends, 3 * k, endIn(posture, leg, POINT));
      writePoints(leg.sole, world, points);
      if (k) store(lowsAfter, 3 * (k - 1), POINT.fromArray(points, lowest));
      if (slipMeasure && k % samplesPerFrame === 0) {
        overGround(body, points, yaw, PLACE, after);
        if (k) slips.fill(leastSlip(before, after, LOW * leg.length) / samplesPerFrame, k - samplesPerFrame, k + 1);
        before.set(after);
      }
      for (let at = 0; at < points.length; at += 3) if (points[at + 1] < points[lowest + 1]) lowest = at;
      store(lows, 3 * k, POINT.fromArray(points, lowest));
      soles[i].lowest = lowest;
      // A foot's pitch does not move the axis across it.
      POINT.copy(across).applyQuaternion(posture.rotationOf(leg.foot?.ankle ?? body.rig.pelvis, ROTATION));
      yaws[k] = Math.atan2(-POINT.dot(body.forward), POINT.dot(body.left));
    }
  }
  return feet;
}
