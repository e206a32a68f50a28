import type { Character } from '../../core/character.ts';
import type { Rig } from '../../core/rig.ts';
import { jointLabel, worldMatrices } from '../../core/skeleton.ts';
import { mean, radians } from '../../math/scalar.ts';
import type { Matrix4, Vector3 } from '../../math/three.ts';
import { angleAbout, between, centroid, UP } from '../../math/vector.ts';
import type { FoundLeg } from '../anatomy.ts';
import { lowestVertices } from '../candidates/vertex-samples.ts';
import type { Detection } from '../detect-anatomy.ts';
import { twinLegs } from '../legs/arrange-legs.ts';
import { best } from '../score.ts';
import { mayBeFlippers, spareLimbsOf } from './doubtful-limbs.ts';
import { OTHER_UPS } from './lying.ts';
import { isMidStride, isPosed, isTilted, sitsUp, trails } from './pose-faults.ts';

export const STAND_IT = 'give --stance a frame in which the character stands';
/** A pelvis whose own up is within this of another axis lies along it. */
const ALONG_AXIS = radians(30);

/** Legs that lean this far from the upright would not hold a body up. */
const LEANING = { two: radians(30), four: radians(45) };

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

function limbsWarning({ skeleton }: Character, detection: Detection): string | undefined {
  if (mayBeFlippers(detection))
    return 'its forelimbs are long and sprawled, as a sea turtle\'s flippers are, and it walks on them; a saved rig settles it, with { "gait": "swim" } or with its "legs"';
  const names = spareLimbsOf(detection).map(({ index }) => `"${jointLabel(skeleton, index)}"`);
  if (!names.length) return undefined;
  return `it walks on ${detection.legs.length} legs, but ${names.join(' and ')} may be legs that its pose has off the floor; list all its "legs" in a saved rig to settle it`;
}

/** Legs that lean far, under a body that could not be levelled by them. */
function leaningWarning(detection: Detection): string | undefined {
  const { body, legs, plane } = detection;
  if (isMidStride(detection) || sitsUp(detection)) return undefined;
  if (trails(detection))
    return `its legs point along the floor, as in flight or when the file is not Y up; ${STAND_IT}`;
  if (legs.length > 4 || isPosed(detection) || body.clips.has('walk', 'run')) return undefined;
  const leanOf = ({ hinges, ankle }: FoundLeg): number =>
    ankle ? angleAbout(plane.normal, UP, between(ankle.at, hinges[0].at)) : 0;
  const most = legs.length > 2 ? LEANING.four : LEANING.two;
  if (isTilted(detection) || twinLegs(legs).every((pair) => Math.abs(mean(pair.map(leanOf))) < most)) return undefined;
  return `its feet are not under its hips, as when a body is pitched or leaps; ${STAND_IT}, or export it standing`;
}

/** What is doubtful about the neutral pose of a rig. */
export function poseWarnings(character: Character, detection: Detection, rig: Rig): string[] {
  const stance = belowFloorWarning(character, detection, rig) ?? leaningWarning(detection);
  const warnings = [stoodUpWarning(character, detection), stance, limbsWarning(character, detection)];
  return warnings.filter((text) => text !== undefined);
}
