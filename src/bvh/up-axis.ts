// A BVH names no up axis, so the poses have to show it.
import type { Skeleton } from '../core/skeleton.ts';
import { max, mean, min, smoothstep } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';

/** The world position of each joint in one pose. */
export type Places = readonly Vector3[];

/** The usual ones first, which win a tie. */
const AXES = [new Vector3(0, 1, 0), new Vector3(0, 0, 1), new Vector3(1, 0, 0)].flatMap((axis) => [
  axis,
  axis.clone().negate(),
]);
/** In leg lengths from 0: a lowest joint that is surely on the floor, and one that surely is not. */
const [ON_FLOOR, OFF_FLOOR] = [0.1, 0.3];
/** The zero pose's say, against the motion's. It decides for a body that lies or crawls throughout. */
const ZERO_POSE_WEIGHT = 0.5;
/** A zero pose stands if its legs hang by the first of these shares of their length, and its trunk rises by the second. */
const [HANGING, RISING] = [0.8, 0.4];

/** How far the deepest pair of limbs hangs from the joint at which they part. Only legs hang far in twos. */
function hangOf({ joints, order }: Skeleton, places: Places, up: Vector3): number {
  const lowest = places.map((place) => place.dot(up));
  let deepest = 0;
  for (const joint of order.toReversed()) {
    const [first = Infinity, second = Infinity] = joints[joint].children
      .map((child) => lowest[child])
      .sort((a, b) => a - b);
    deepest = Math.max(deepest, lowest[joint] - second);
    lowest[joint] = Math.min(lowest[joint], first);
  }
  return deepest;
}

/** Which way is up in some frames of the motion, and in the zero pose, which converters often leave as it was. */
export function upAxesOf(
  skeleton: Skeleton,
  zero: Places,
  frames: readonly Places[],
): Record<'motion' | 'zero', Vector3> {
  const hangs = AXES.map((up) => mean(frames.map((places) => hangOf(skeleton, places, up))));
  const zeroHangs = AXES.map((up) => hangOf(skeleton, zero, up));
  const leg = Math.max(max(hangs), max(zeroHangs));
  const scores = AXES.map((up, i) => {
    const offFloor = mean(frames.map((places) => Math.abs(min(places.map((place) => place.dot(up))))));
    const isFloored = leg * smoothstep(OFF_FLOOR, ON_FLOOR, offFloor / leg);
    return hangs[i] + ZERO_POSE_WEIGHT * zeroHangs[i] + (up.x + up.y + up.z > 0 ? isFloored : 0);
  });
  const motion = AXES[Math.max(0, scores.indexOf(max(scores)))];
  const stands = (up: Vector3, i: number): boolean => {
    const heights = zero.map((place) => place.dot(up));
    return zeroHangs[i] > HANGING * leg && max(heights) - min(heights) > zeroHangs[i] + RISING * leg;
  };
  const standing = AXES.filter(stands);
  return { motion, zero: standing.length === 1 ? standing[0] : motion };
}
