import { clonePose } from '../../core/skeleton.ts';
import { Vector3 } from '../../math/three.ts';
import { rotationAbout, rotationBetween, UP } from '../../math/vector.ts';
import { GaitbakeError } from '../../support/error.ts';
import { hipsOf, isNamedLeg } from '../anatomy.ts';
import { below, pathTo } from '../body-tree.ts';
import type { Candidate } from '../candidates/candidates.ts';
import type { Detection } from '../detect-anatomy.ts';
import { isPlainPerson } from './against-clips.ts';
import type { Detections } from './choose-pose.ts';
import { isOffItsFeet, liesFlat, sitsUp, uprightness } from './pose-faults.ts';
import { clipStarts, type StartPose } from './start-poses.ts';

/** The axes that may be up in place of +Y, the likeliest first. */
export const OTHER_UPS: [name: string, axis: Vector3][] = [
  ['Z', new Vector3(0, 0, 1)],
  ['-Z', new Vector3(0, 0, -1)],
  ['X', new Vector3(1, 0, 0)],
  ['-X', new Vector3(-1, 0, 0)],
  ['-Y', new Vector3(0, -1, 0)],
];
/** Standing legs reach down by this share of their length, and the body rises this many of them above its soles. */
const STANDING = { reach: 0.75, height: 1.1 };

/** Two feet and a head. */
const MIN_TIPS = 3;
/** Two legs with knees. */
const IDLE_JOINTS = 4;

/** Whether a detection is what a lying person or beast might give. Many flat legs are an insect's. */
const mayBeLying = (detection: Detection): boolean =>
  isOffItsFeet(detection) ||
  !!detection.belowFeet ||
  (detection.legs.length <= 4 && (detection.legs.some(liesFlat) || uprightness(detection) < 0));

/** Whether it plainly stands: on long, upright legs with knees and feet, with nothing below them. */
function standsPlainly(detection: Detection): boolean {
  const { legs, body, legLength, warnings } = detection;
  return (
    legs.every(({ hinges, ankle }) => hinges.length > 1 && ankle) &&
    uprightness(detection) > STANDING.reach &&
    body.top - body.bottom > STANDING.height * legLength &&
    !!detection.head &&
    !warnings.length &&
    !detection.belowFeet &&
    !isOffItsFeet(detection)
  );
}

/** Whether several joints that are named as legs have been given no job. */
function hasIdleLegs({ body, legs, arms }: Detection): boolean {
  const limbs = new Set(
    [...hipsOf(legs), ...arms.map(({ shoulder }) => shoulder)].flatMap((top) => [...pathTo(top), ...below(top)]),
  );
  return (
    body.joints.filter((joint) => joint.solid && joint.hints.has('leg') && !limbs.has(joint)).length >= IDLE_JOINTS
  );
}

/** Whether a turned body stands better than it did: on more legs, or on the limbs that are called so. */
function standsBetter(turned: Detection, found?: Detection): boolean {
  // A bird in flight, tipped up, stands as a person does.
  const isFlier = turned.legs.length === 2 && turned.wings.length > 0;
  if (isFlier || isOffItsFeet(turned) || turned.belowFeet || turned.legs.some(liesFlat) || (found && sitsUp(found)))
    return false;
  if (!found) return turned.legs.every(isNamedLeg);
  const gain = turned.legs.length - found.legs.length;
  return gain > 0 || (turned.legs.every(isNamedLeg) && (gain === 0 || !found.legs.every(isNamedLeg)));
}

/** The character in `pose`, turned so that `axis` is up. */
function turnedUp(
  { character: { skeleton } }: Candidate,
  detections: Detections,
  start: StartPose,
  axis: Vector3,
): Detection | undefined {
  const turn = axis.y ? rotationAbout(new Vector3(1, 0, 0), Math.PI) : rotationBetween(axis, UP);
  const pose = clonePose(start.pose);
  for (const top of skeleton.order.filter((joint) => skeleton.joints[joint].parent < 0)) {
    pose[top].translation.applyQuaternion(turn);
    pose[top].rotation.premultiply(turn);
  }
  const outcome = detections.in({ pose, source: 'turned upright', isMean: start.isMean });
  return outcome instanceof GaitbakeError ? undefined : outcome;
}

/** The refusal of a character that stands once another axis is up. `found` is how it was read from `start`, if it was. */
export function notUpright(
  candidate: Candidate,
  detections: Detections,
  start: StartPose,
  found?: Detection,
): GaitbakeError | undefined {
  const isSuspect = !found || mayBeLying(found);
  // However it is turned, a single chain has no legs.
  const { joints } = candidate.character.skeleton;
  if (candidate.members.filter((joint) => !joints[joint].children.length).length < MIN_TIPS) return undefined;
  if (found && !isSuspect && !found.clip && !hasIdleLegs(found)) return undefined;
  // In a file that lies, any clip may happen to stand the body up. Its idle or its walk would not.
  const [usual = start] = found?.clip ? clipStarts(candidate) : [];
  // Z is up in many tools, so it takes less to believe that.
  const [name] =
    OTHER_UPS.slice(0, isSuspect ? undefined : 1).find(([name, axis]) => {
      const turned = turnedUp(candidate, detections, name === 'Z' ? usual : start, axis);
      // A fish on its back may seem to stand on two fins.
      if (
        turned?.legs.length === 2 &&
        !found &&
        name !== 'Z' &&
        !turned.legs.every(isNamedLeg) &&
        !isPlainPerson(turned)
      )
        return false;
      return turned && ((isSuspect && standsPlainly(turned)) || (name === 'Z' && standsBetter(turned, found)));
    }) ?? [];
  if (!name) return undefined;
  return new GaitbakeError(
    `it is ${name === '-Y' ? 'upside down' : 'lying down'}: it stands with ${name} up, and glTF is Y up`,
    'Export it again with +Y up, or give --stance a frame in which it stands.',
  );
}
