import { type Pose, positionOf } from '../../core/skeleton.ts';
import { radians } from '../../math/scalar.ts';
import type { Matrix4, Vector3 } from '../../math/three.ts';
import { between, centroid, rotationAbout, UP } from '../../math/vector.ts';
import { footOf, hipsOf } from '../anatomy.ts';
import type { BodyJoint } from '../body-tree.ts';
import type { Candidate } from '../candidates/candidates.ts';
import type { Detection } from '../detect-anatomy.ts';
import { across } from '../geometry.ts';
import { twinLegs } from '../legs/arrange-legs.ts';
import { Poser } from './poser.ts';

/** By how much a mesh may have been bound askew, and squared up by its nodes. */
const ASKEW = { min: radians(3), max: radians(45) };
/** A fighting stance turns the hips less than this. */
const MAX_STANCE = radians(75);
const QUARTER = Math.PI / 2;

/** Radians anticlockwise from above, from one level direction to another. */
const yawBetween = (from: Vector3, to: Vector3): number => Math.atan2(from.clone().cross(to).y, from.dot(to));

/**
 * The bind pose turned to the heading that users see, if that is another. The rest pose shows it, and where that may
 * be a mere stance, the file's clips do.
 */
export function turnedAsSeen({ character, clips }: Candidate, bound: Detection, rest?: Detection): Pose | undefined {
  const { skeleton } = character;
  const hips = twinLegs(bound.legs).map((pair) => pair.map(({ hinges }) => hinges[0].index));
  const leftIn = (world: readonly Matrix4[]): Vector3 =>
    centroid(hips.map(([left, right]) => across(positionOf(world[right]), positionOf(world[left]))));
  const left = leftIn(bound.body.world);
  const seen = leftIn(bound.body.rest);
  // A body that lies on its side shows no heading.
  if (seen.length() < left.length() / 2) return undefined;
  const normal = rest?.isSquare && rest.plane.normal.angleTo(seen) < ASKEW.max ? rest.plane.normal : undefined;

  let yaw = yawBetween(left, normal ?? seen);
  if (Math.abs(yaw) > ASKEW.max) {
    const [clip] = clips.clips('walk', 'run', 'stand');
    const played = clip && centroid(clips.framesOf(clip).map(leftIn));
    if (played ? played.angleTo(left) < played.angleTo(seen) : left.angleTo(seen) < MAX_STANCE) return undefined;
    if (!normal) yaw = QUARTER * Math.round(yaw / QUARTER);
  } else if (!normal || Math.abs(yaw) < ASKEW.min) return undefined;
  const poser = new Poser(skeleton, bound);
  poser.turn(bound.pelvis, rotationAbout(UP, yaw));
  return poser.pose();
}

/** A stride turns the hips less than this, and takes the feet this share of a leg from each other's mirror images. A crouch lowers the hips by this share. */
const STRIDE = { yaw: radians(20), apart: 0.15, crouch: 0.06 };

/** Whether the rest pose has the legs of `bound` plainly apart or bent, on the same heading. It looks at their joints alone. */
export function stridesAtRest({ body, legs, arms, tails, plane, forward, legLength }: Detection): boolean {
  const atRest = ({ index }: BodyJoint): Vector3 => positionOf(body.rest[index]);
  const gaps = twinLegs(legs).map((pair) => {
    const [hips, feet] = [hipsOf(pair), pair.map((leg) => footOf(leg))].map(([left, right]) =>
      between(atRest(right), atRest(left)),
    );
    const [hip, foot] = [pair[0].hinges[0], footOf(pair[0])];
    const crouch = (hip.at.y - foot.at.y - atRest(hip).y + atRest(foot).y) / legLength;
    return { yaw: hips.angleTo(plane.normal), apart: Math.abs(feet.dot(forward)) / legLength, crouch };
  });
  // With square hips, there is no other heading to look for.
  const crouches =
    gaps.length === 1 &&
    gaps[0].yaw < ASKEW.min &&
    gaps[0].crouch > STRIDE.crouch &&
    arms.length === 2 &&
    !tails.length;
  return crouches || (gaps.every(({ yaw }) => yaw < STRIDE.yaw) && gaps.some(({ apart }) => apart > STRIDE.apart));
}
