import type { Character } from '../../core/character.ts';
import type { Rig } from '../../core/rig.ts';
import { jointLabel, worldMatrices } from '../../core/skeleton.ts';
import { radians } from '../../math/scalar.ts';
import type { Matrix4, Vector3 } from '../../math/three.ts';
import { centroid, UP } from '../../math/vector.ts';
import { lowestVertices } from '../candidates/vertex-samples.ts';
import type { Detection } from '../detect-anatomy.ts';
import { best } from '../score.ts';
import { OTHER_UPS } from './lying.ts';
import { isMidStride, sitsUp, trails } from './pose-faults.ts';

export const STAND_IT = 'give --stance a frame in which the character stands';
/** A pelvis whose own up is within this of another axis lies along it. */
const ALONG_AXIS = radians(30);

/** The warning for a body that was stood up from its bind pose, although it lies at rest and in its own clips. */
function stoodUpWarning({ skeleton }: Character, { pose, clip: source, pelvis, body }: Detection): string | undefined {
  if (pose === skeleton.rest || source) return undefined;
  const up = UP.clone().transformDirection(body.world[pelvis.index].clone().invert());
  const upIn = (world: readonly Matrix4[]): Vector3 => up.clone().transformDirection(world[pelvis.index]);
  const atRest = upIn(body.rest);
  const [name, axis] = best(OTHER_UPS, ([, other]) => other.dot(atRest)) ?? OTHER_UPS[0];
  if (axis.angleTo(atRest) > ALONG_AXIS) return undefined;
  const [clip] = body.clips.clips('stand', 'walk', 'run', 'unknown');
  if (clip && centroid(body.clips.framesOf(clip).map(upIn)).angleTo(axis) > ALONG_AXIS) return undefined;
  return `it is lying down in the file, with ${name} up, and the new clips stand it Y up as glTF has it; if it is meant to stand, export it again with +Y up`;
}

/** A body that was modelled in flight may still reach through the floor once it is on its feet. */
function belowFloorWarning(
  character: Character,
  { belowFeet, legLength, body }: Detection,
  rig: Rig,
): string | undefined {
  if (!belowFeet || !body.hasMesh) return undefined;
  const { skeleton } = character;
  const [lowest] = lowestVertices(character, worldMatrices(skeleton, rig.neutralPose), [[belowFeet.index]]);
  if (rig.floor - lowest < legLength / 2) return undefined;
  return `"${jointLabel(skeleton, belowFeet.index)}" hangs far below the feet, and may go through the floor; ${STAND_IT}`;
}

/** What is doubtful about the neutral pose of a rig. */
export function poseWarnings(character: Character, detection: Detection, rig: Rig): string[] {
  const trailing =
    trails(detection) && !isMidStride(detection) && !sitsUp(detection)
      ? `its legs point along the floor, as in flight or when the file is not Y up; ${STAND_IT}`
      : undefined;
  const warnings = [stoodUpWarning(character, detection), belowFloorWarning(character, detection, rig) ?? trailing];
  return warnings.filter((text) => text !== undefined);
}
