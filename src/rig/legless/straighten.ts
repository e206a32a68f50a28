import { type Axis, chordOf, outwardsFromPelvis, rearedLinksOf, turnLink } from '../../body/axis.ts';
import type { Armature } from '../../core/armature.ts';
import { LocalPose } from '../../core/local-pose.ts';
import { Posture } from '../../core/posture.ts';
import type { Rig } from '../../core/rig.ts';
import { clonePose, type Pose } from '../../core/skeleton.ts';
import { clamp, max, min, radians } from '../../math/scalar.ts';
import { Quaternion, type Vector3 } from '../../math/three.ts';
import { angleAbout, between, centroid, leftOf, rotationAbout, rotationBetween, UP } from '../../math/vector.ts';

/** A link under this share of the body's length has no direction to speak of, and goes with its neighbour. */
const SHORT = 0.015;
/** A link that is steeper than this does not show which way its side faces. */
const STEEP = radians(50);
/** A swimmer's bones may slope this much in a straight body, and a smaller turn than the other is not worth making. */
const [SLOPING, SLIGHT] = [radians(14), radians(1.5)];

/** Each link's own left, carried along the body from its flattest link so that a neck which rears is not turned over. */
function sidesOf(chords: readonly Vector3[], left: Vector3): Vector3[] {
  const slopes = chords.map((chord) => Math.abs(chord.y) / chord.length());
  const first = slopes.indexOf(min(slopes));
  const sides: Vector3[] = [];
  sides[first] = slopes[first] < Math.sin(STEEP) ? leftOf(chords[first]).normalize() : left;
  for (const step of [-1, 1]) {
    for (let i = first + step; chords[i]; i += step) {
      const carried = sides[i - step].clone().applyQuaternion(rotationBetween(chords[i - step], chords[i]));
      const level = leftOf(chords[i]).normalize();
      // A coil may double back within one link, and a neck in the air may lean past upright.
      const isTurnedOver = level.dot(carried) < 0 && slopes[i - step] > Math.sin(STEEP);
      sides[i] = slopes[i] > Math.sin(STEEP) ? carried : isTurnedOver ? level.negate() : level;
    }
  }
  return sides;
}

/** The rise that each link should have, given the one that it has. */
function riseRule({ gait }: Rig, axis: Axis): (rise: number, link: number) => number {
  if (gait === 'swim') {
    const tail = axis.distances.findIndex((distance) => distance > axis.length / 2) - 1;
    return (rise, link) => (axis.hasFlatFluke && link >= tail ? clamp(rise, -SLOPING, SLOPING) : rise);
  }
  const reared = rearedLinksOf(axis);
  const heights = axis.stations.slice(reared).map(({ y }) => y);
  const lies = max(heights) - min(heights) < 1.5 * axis.radius;
  return (rise, link) => (gait === 'slither' && link >= reared && !lies ? 0 : rise);
}

/** How far a body is from straight as seen from above, as a share of its length. */
export function crookednessOf({ stations, length }: Axis, forward: Vector3): number {
  const across = stations.map((at) => at.dot(leftOf(forward)));
  return (max(across) - min(across)) / length;
}

/**
 * The pose in which a body that was modelled in mid-stroke or coiled lies straight along its forward. A snake that
 * rears still does. A body that is straight already keeps its pose exactly.
 */
export function straightened(rig: Rig, armature: Armature, axis: Axis): Pose {
  const left = leftOf(rig.forward);
  const long = [...axis.links.keys()].filter((link) => chordOf(axis, link).length() > SHORT * axis.length);
  const chords = long.map((link) => chordOf(axis, link));
  const riseFor = riseRule(rig, axis);
  // A flier's twins show its plane, and it may be upright in that.
  const sides = rig.gait === 'fly' ? chords.map((chord) => left.clone().projectOnPlane(chord)) : sidesOf(chords, left);
  const turns = chords.map((chord, i) => {
    const side = sides[i].normalize();
    const rise = -angleAbout(side, side.clone().cross(UP), chord);
    const wanted = rig.forward.clone().applyAxisAngle(left, -riseFor(rise, long[i]));
    const aim = rotationBetween(chord, wanted);
    return aim.premultiply(rotationAbout(wanted, angleAbout(wanted, side.clone().applyQuaternion(aim), left)));
  });
  // A head's mesh says less of its direction than its neck does.
  if (turns.length > 1 && turns[0].angleTo(turns[1]) < SLOPING) turns[0] = turns[1];
  if (turns.every((turn) => turn.angleTo(new Quaternion()) < SLIGHT)) return armature.base;

  const posture = new Posture(armature);
  for (const link of outwardsFromPelvis(axis)) {
    const next = long.findIndex((other) => other >= link);
    turnLink(posture, axis.links[link], turns.at(next) ?? new Quaternion());
  }
  const middles = axis.links.map((_, link) => centroid(axis.stations.slice(link, link + 2)));
  const moved = middles.map((middle, link) => posture.carried(axis.links[link].joint, middle));
  const shift = between(centroid(moved), centroid(middles));
  if (rig.gait === 'slither') shift.y = min(middles.map(({ y }) => y)) - min(moved.map(({ y }) => y));
  posture.translate(rig.pelvis, shift);
  const joints = [...axis.links.map(({ joint }) => joint), ...rig.attachments.map(({ joint }) => joint)];
  const local = new LocalPose(posture, joints).update();
  const pose = clonePose(armature.base);
  for (const joint of joints) pose[joint] = local.transformOf(joint);
  return pose;
}
