// Where the file's own clips show another body than its pose does, the clips are right.
import { radians } from '../../math/scalar.ts';
import { between, centroid, UP } from '../../math/vector.ts';
import { hipsOf, isNamedLeg } from '../anatomy.ts';
import { type BodyJoint, hinted, indexes, longestLine } from '../body-tree.ts';
import { stepsOn } from '../clips/footfalls.ts';
import { pathOf, type TracedFoot, tracedTip } from '../clips/relative-motion.ts';
import type { Detection } from '../detect-anatomy.ts';
import { stands, uprightness } from './pose-faults.ts';

/** A person's head is within this of straight above the hips, and the legs reach down by this share of their length. */
const PERSON = { lean: radians(25), reach: 0.9 };
/** A beast whose legs reach down by this share of their length stands the right way up. */
const BEAST_REACH = 0.7;
/** A trunk that a clip keeps tipped by more than this was modelled another way up. */
const TIPPED = radians(50);

/** Whether it stands upright on two straight legs, with two arms and no tail. No clip is read to doubt that. */
export function isPlainPerson(detection: Detection): boolean {
  const { body, legs, arms, tails, head, pelvis, belowFeet } = detection;
  return (
    legs.length === 2 &&
    arms.length === 2 &&
    !tails.length &&
    !hinted(body.joints, 'tail') &&
    !belowFeet &&
    !!head &&
    between(pelvis.at, head.at).angleTo(UP) < PERSON.lean &&
    uprightness(detection) > PERSON.reach
  );
}

/** Whether the file's own walk, or else its idle, has the trunk another way up. */
export function isTippedInClips(detection: Detection): boolean {
  const { body, legs } = detection;
  const isBeast = legs.length > 2 && legs.every((leg) => isNamedLeg(leg) || leg.toe);
  if (isBeast && stands(detection) && uprightness(detection) > BEAST_REACH) return false;
  const [clip] = body.clips.clips('walk', 'run', 'unknown', 'stand');
  if (!clip) return false;
  const trunk = [detection.pelvis, ...detection.spine];
  const frames = body.clips.framesOf(clip, indexes(trunk));
  const ups = trunk.map((joint) => {
    const [from, to] = [joint.at, joint.at.clone().add(UP)].map((point) =>
      centroid(pathOf(body, frames, joint, point)),
    );
    return between(from, to);
  });
  return centroid(ups).angleTo(UP) > TIPPED;
}

/** Whether the file's own walk steps on what the pose shows as a two-legged body's arms or wings. */
export function stepsOnArms(detection: Detection): boolean {
  const { body, legs, arms, wings, forward, legLength } = detection;
  if (legs.length !== 2) return false;
  const traced = (top: BodyJoint): TracedFoot => tracedTip(top, longestLine(top).at(-1) ?? top);
  return [arms, wings].some((limbs) => {
    const tops = limbs.map(({ shoulder }) => shoulder).filter((top) => !hinted(longestLine(top), 'wing'));
    return stepsOn(body, tops.map(traced), hipsOf(legs).map(traced), forward, legLength);
  });
}
