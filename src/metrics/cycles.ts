// Footfalls are found as the farthest reach of each foot from the hips (Zeni, Richards and Higginson, 2008). That needs
// no floor and no speed, so it holds for a clip in place, on uneven ground, or with feet that slide.
import type { Player } from '../core/player.ts';
import { writePoints } from '../core/skinning.ts';
import { max, mean, median, min, range } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { UP } from '../math/vector.ts';
import type { MeasureContext } from './context.ts';
import type { RootTrajectory } from './trajectory.ts';

/** A swing covers at least this share of the foot's widest, and this many leg lengths. */
export const MIN_SHARE = 0.35;
export const MIN_SWING = 0.08;
/** A clip with no footfalls has a cycle for each whole span of this many seconds, and no one-shot has longer cycles. */
const CYCLE_SECONDS = 1.5;
const AXIS_ROUNDS = 8;

/** For each leg, x, y and z of a point of its sole at each step of `hips`, in the hips' level frame. */
export function feetFromHips(
  { soles }: MeasureContext,
  play: Player,
  { duration, x, z, yaw }: RootTrajectory,
): Float64Array[] {
  const feet = soles.map(() => new Float64Array(3 * x.length));
  const markers = soles.map((sole) => sole.slice(0, 1));
  const [point, hips] = [new Vector3(), new Vector3()];
  for (let at = 0; at < x.length; at++) {
    const world = play((duration * at) / (x.length - 1));
    hips.set(x[at], 0, z[at]);
    for (let leg = 0; leg < soles.length; leg++) {
      writePoints(markers[leg], world, feet[leg], 3 * at);
      point
        .fromArray(feet[leg], 3 * at)
        .sub(hips)
        .applyAxisAngle(UP, -yaw[at])
        .toArray(feet[leg], 3 * at);
    }
  }
  return feet;
}

/** Points along the line on which they spread most, which is found by power iteration. */
export function alongMainAxis(points: Float64Array): number[] {
  const count = points.length / 3;
  const [middle, point, next] = [new Vector3(), new Vector3(), new Vector3()];
  for (let at = 0; at < count; at++) middle.addScaledVector(point.fromArray(points, 3 * at), 1 / count);
  const axis = new Vector3(0.3, 0.5, 0.8);
  for (let round = 0; round < AXIS_ROUNDS; round++) {
    next.set(0, 0, 0);
    for (let at = 0; at < count; at++)
      next.addScaledVector(point.fromArray(points, 3 * at).sub(middle), point.dot(axis));
    axis.copy(next).normalize();
  }
  return range(count, (at) => point.fromArray(points, 3 * at).dot(axis));
}

/** Where a curve turns back by more than `least`, crests and troughs alike. Its first extreme is no turn. */
export function reversalsOf(curve: readonly number[], least: number): number[] {
  const reversals: number[] = [];
  let [high, low, direction] = [0, 0, 0];
  for (let at = 0; at < curve.length; at++) {
    if (curve[at] > curve[high]) high = at;
    if (curve[at] < curve[low]) low = at;
    const falls = direction >= 0 && curve[at] < curve[high] - least;
    if (!falls && !(direction <= 0 && curve[at] > curve[low] + least)) continue;
    if (direction) reversals.push(falls ? high : low);
    direction = falls ? -1 : 1;
    high = low = at;
  }
  return reversals;
}

/** The cycles of one foot's swinging, or none if it shows no whole swing. */
function cyclesOfFoot(reach: readonly number[], least: number, loops: boolean): number[] {
  const steps = reach.length - 1;
  if (loops) {
    // The middle one of three loops has no ends.
    const thrice = range(3 * steps, (at) => reach[at % steps]);
    const reversals = reversalsOf(thrice, least).filter((at) => steps <= at && at < 2 * steps);
    return reversals.length ? [Math.ceil(reversals.length / 2)] : [];
  }
  const reversals = reversalsOf(reach, least);
  if (reversals.length === 2) return [steps / (2 * (reversals[1] - reversals[0]))];
  return reversals.slice(2).map((at, before) => steps / (at - reversals[before]));
}

/** How many gait cycles a clip holds, 1 or more: a whole number in a loop. `hips` is its trajectory with its sway. */
export function countCycles(context: MeasureContext, play: Player, hips: RootTrajectory, loops: boolean): number {
  const byFoot = feetFromHips(context, play, hips).map((foot) => {
    const reach = alongMainAxis(foot);
    const least = Math.max(MIN_SHARE * (max(reach) - min(reach)), MIN_SWING * context.legLength);
    return cyclesOfFoot(reach, least, loops);
  });
  const byTime = Math.max(1, Math.floor(hips.duration / CYCLE_SECONDS));
  const counts = byFoot.flat();
  if (2 * byFoot.filter((own) => own.length).length <= byFoot.length) return byTime;
  return loops ? Math.floor(median(counts)) : Math.max(byTime, mean(counts));
}
