// A further pair of legs that the pose has off the floor.
import { radians } from '../../math/scalar.ts';
import { between, UP } from '../../math/vector.ts';
import type { BodyTree } from '../body-tree.ts';
import { stepsOn } from '../clips/footfalls.ts';
import { alongOf, type Plane } from '../geometry.ts';
import { similarity } from '../score.ts';
import { isCalled } from './false-legs.ts';
import { feetOf, type Pair } from './weigh-pairs.ts';

/** The two pairs are this alike in length and in height, and their hips this many leg lengths apart. */
const ALIKE = { length: 0.6, height: 0.7 };
const WHEELBASE = 0.5;
/** The most that a body is pitched. */
const MAX_PITCH = radians(35);
/** The most that a limb leans from square to the line of the soles. An ape's arms may hang nearly to the floor. */
const MAX_LEAN = { any: radians(35), arm: radians(16) };

/** Whether two pairs would stand one behind the other if the whole body were pitched level. */
function standOnSlope(plane: Plane, pair: Pair, other: Pair): boolean {
  const level = alongOf(plane);
  const pitch = Math.atan((pair.low - other.low) / between(other.foot, pair.foot).dot(level));
  const [along, up] = [level, UP].map((axis) => axis.clone().applyAxisAngle(level.clone().cross(UP), pitch));
  const legs = [pair, other].map(({ hip, foot, low }) => ({
    lean: Math.atan2(between(hip, foot).dot(along), between(foot, hip).dot(up)),
    height: between(foot.clone().setY(low), hip).dot(up),
  }));
  const maxLean = MAX_LEAN[isCalled(pair, 'arm') || isCalled(other, 'arm') ? 'arm' : 'any'];
  return (
    similarity(pair.length, other.length) > ALIKE.length &&
    similarity(legs[0].height, legs[1].height) > ALIKE.height &&
    Math.abs(between(pair.hip, other.hip).dot(along)) > WHEELBASE * other.length &&
    Math.abs(pitch) < MAX_PITCH &&
    legs.every(({ lean }) => Math.abs(lean) < maxLean)
  );
}

/** Whether `pair` is the second pair of a body on four legs, as its build or the file's own walk shows. */
export function isLiftedPair(body: BodyTree, plane: Plane, pair: Pair, legs: Pair): boolean {
  if (isCalled(pair, 'wing')) return false;
  const along = alongOf(plane);
  return standOnSlope(plane, pair, legs) || stepsOn(body, feetOf(pair), feetOf(legs), along, legs.length);
}
