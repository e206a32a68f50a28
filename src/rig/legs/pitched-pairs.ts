// A further pair of legs that the pose has off the floor.
import { mean, radians } from '../../math/scalar.ts';
import { between, UP } from '../../math/vector.ts';
import type { BodyTree } from '../body-tree.ts';
import { type LimbEnds, stepsOn } from '../clips/footfalls.ts';
import type { Plane } from '../geometry.ts';
import { similarity } from '../score.ts';
import { isCalled } from './false-legs.ts';
import { tipOf } from './limbs.ts';
import type { Pair } from './weigh-pairs.ts';

/** The two pairs are this alike in length, and their hips this many leg lengths apart. */
const ALIKE = 0.75;
const WHEELBASE = 0.55;
/** The most that a body is pitched, and that a leg leans from square to the line of the soles. */
const MAX_PITCH = radians(40);
const MAX_LEAN = radians(18);

/** Whether two pairs would stand side by side if the whole body were pitched level. Arms that hang would lean then. */
function standOnSlope(plane: Plane, pair: Pair, other: Pair): boolean {
  const along = UP.clone().cross(plane.normal);
  const pitch = Math.atan((pair.low - other.low) / between(other.foot, pair.foot).dot(along));
  const leans = [pair, other].map(({ hip, foot }) => Math.atan2(between(hip, foot).dot(along), hip.y - foot.y) - pitch);
  return (
    similarity(pair.length, other.length) > ALIKE &&
    Math.abs(between(pair.hip, other.hip).dot(along)) > WHEELBASE * other.length &&
    Math.abs(pitch) < MAX_PITCH &&
    leans.every((lean) => Math.abs(lean) < MAX_LEAN) &&
    Math.abs(mean(leans)) < (Math.abs(pitch) + MAX_LEAN / 2) / 2
  );
}

const endsOf = ({ limbs }: Pair): LimbEnds[] => limbs.map((limb) => [limb.joints[0], tipOf(limb)]);

/** Whether `pair` is the second pair of a body on four legs, as its build or the file's own walk shows. */
export function isLiftedPair(body: BodyTree, plane: Plane, pair: Pair, legs: Pair): boolean {
  if (isCalled(pair, 'wing')) return false;
  const along = UP.clone().cross(plane.normal);
  return standOnSlope(plane, pair, legs) || stepsOn(body, endsOf(pair), endsOf(legs), along, legs.length);
}
