import { Armature } from '../../core/armature.ts';
import type { FootlessGait } from '../../core/footless.ts';
import { LocalPose } from '../../core/local-pose.ts';
import { Posture } from '../../core/posture.ts';
import { clonePose, jointLabel, type Pose, positionOf, rotationOf, worldMatrices } from '../../core/skeleton.ts';
import { radians } from '../../math/scalar.ts';
import { Quaternion } from '../../math/three.ts';
import { angleAbout, rotationAbout, UP } from '../../math/vector.ts';
import type { Candidate } from '../candidates/candidates.ts';
import { lowestVertices } from '../candidates/vertex-samples.ts';
import type { SavedRig } from '../formats/saved.ts';
import { bindPose } from '../neutral-pose/bind-pose.ts';
import { namedStart, restStart, type StartPose } from '../neutral-pose/start-poses.ts';
import type { DetectedRig } from '../resolve.ts';
import { best } from '../score.ts';
import { type LeglessReading, readLegless } from './read-legless.ts';
import { straightened } from './straighten.ts';

/** A body with no legs, and how sure that is. */
export interface Legless extends Pick<DetectedRig, 'rig' | 'reasons' | 'warnings'> {
  reading: LeglessReading;
}

/** A stroke turns the trunk by less than this. More is the way that the character was placed. */
const STROKE_TURN = radians(25);
/** The rest pose is kept unless the bind pose is straighter by this share of the body's length. */
const STRAIGHTER = 0.01;

/** The bind pose, which a mesh is modelled in and so is seldom in mid-stroke, put where the rest pose has the body. */
function placedBindPose(candidate: Candidate, { rig, axis, armature: atRest }: LeglessReading): Pose | undefined {
  const bound = bindPose(candidate);
  if (!bound) return undefined;
  const armature = new Armature(candidate.character.skeleton, bound, rig.attachments);
  const { joint } = best(axis.links, ({ halfWidth, halfHeight }) => halfWidth * halfHeight) ?? axis.links[0];
  const turn = rotationOf(atRest.world[joint]).multiply(rotationOf(armature.world[joint]).conjugate());
  const yaw = angleAbout(UP, rig.forward.clone().applyQuaternion(turn.clone().conjugate()), rig.forward);
  const isTipped = UP.clone().applyQuaternion(turn).angleTo(UP) > 2 * STROKE_TURN;
  const posture = new Posture(armature);
  posture.rotate(rig.pelvis, isTipped ? turn : Math.abs(yaw) > STROKE_TURN ? rotationAbout(UP, yaw) : new Quaternion());
  posture.translate(rig.pelvis, positionOf(atRest.world[joint]).sub(posture.positionOf(joint)));
  const joints = [rig.pelvis, ...rig.attachments.map((attachment) => attachment.joint)];
  const [local, pose] = [new LocalPose(posture, joints).update(), clonePose(bound)];
  for (const moved of joints) pose[moved] = local.transformOf(moved);
  return pose;
}

/** Reads a candidate as a body with no legs, in the pose that `stance` names or else in its straightest. */
export function detectLegless(
  candidate: Candidate,
  saved: SavedRig,
  stance?: string,
  asked?: FootlessGait,
): Legless | undefined {
  const { character } = candidate;
  const { skeleton } = character;
  let start: StartPose = stance ? namedStart(candidate, stance) : restStart(character);
  let reading = readLegless(candidate, start.pose, saved, asked);
  if (!reading) return undefined;
  // A whale in mid-stroke is as even as a straight one.
  const margin = reading.axis.hasFlatFluke && reading.rig.gait === 'swim' ? -STRAIGHTER : STRAIGHTER;
  const pose = stance || reading.asymmetry < margin ? undefined : placedBindPose(candidate, reading);
  const bound = pose && readLegless(candidate, pose, saved, asked);
  if (pose && bound && bound.asymmetry < reading.asymmetry - margin && (bound.likely || !reading.likely))
    [start, reading] = [{ pose, source: 'the bind pose' }, bound];

  const { rig, armature, axis, isHeadInDoubt } = reading;
  const neutralPose = straightened(rig, armature, axis);
  const world = worldMatrices(skeleton, neutralPose);
  const [lowest] = lowestVertices(character, world, [[...armature.carriedBy(rig.pelvis)]]);
  const [head, tail] = [axis.links[0], axis.links[axis.links.length - 1]].map(({ joint }) =>
    jointLabel(skeleton, joint),
  );
  const doubt = `little shows which end is the head, so "${head}" is taken for it; "head" in a saved rig sets it`;
  return {
    rig: { ...rig, neutralPose, floor: saved.floor ?? (Number.isFinite(lowest) ? lowest : rig.floor) },
    reasons: [
      `Legs: none. The body runs from "${head}" to "${tail}".`,
      `Pose: ${start.source}${neutralPose === armature.base ? '' : ', straightened'}.`,
    ],
    warnings: [...(character.warnings ?? []), ...(isHeadInDoubt ? [doubt] : [])],
    reading,
  };
}
