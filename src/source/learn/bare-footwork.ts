// Bones with no mesh have no heel and no tip to the toe, and a recording's feet are seldom true to the floor. So a
// stance is read from the foot's way back under the hips, as gait laboratories do without force plates (Zeni, Richards
// and Higginson, 2008), and the stride from its speed there. A treadmill then gives what a room does.
import type { Body } from '../../body/body.ts';
import { max, mean, median, min, phaseBetween, range, wrap } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, centroid } from '../../math/vector.ts';
import type { Footfalls } from '../../plan/clip/steps.ts';
import { flatSampleOf } from '../../plan/stances.ts';
import { type CycleFootwork, type CycleStance, pointAt, slipsOf } from './planting.ts';

/** In leg lengths: the least that a stepping foot passes under the body, and the lowest hips that do not crawl. */
const [MIN_SWEEP, MIN_HIP_HEIGHT] = [0.08, 0.4];
/** A foot is down while it goes back at this share of its speed at mid-stance, or faster. */
const BEARING = 0.3;
/** Speeds are taken over this share of a cycle, which spans a frame or two. */
const SPEED_WINDOW = 0.04;
/** A walker's feet go back for more than this share of the cycle. A runner's do so in the air too, but for less. */
const WALKING_SHARE = 0.52;
/** In leg lengths: how high the lowest bone is as a runner's sole lands, and as the toes beyond it leave. */
const [LANDING_HEIGHT, LEAVING_HEIGHT] = [0.025, 0.06];
/** Two feet that land within this share of a cycle of each other jump. */
const TOGETHER = 0.15;

/** The samples round `from` over which `holds` does for each step, backwards (-1) or forwards (1). */
function spanAround(from: number, longest: number, holds: (step: number, way: number) => boolean): [number, number] {
  let [first, last] = [from, from];
  while (from - first < longest / 2 && holds(first - 1, -1)) first--;
  while (last - from < longest / 2 && holds(last, 1)) last++;
  return [first, last];
}

/** A foot's way back, from its foremost place to its hindmost. Speeds are world units a sample. */
function sweepOf({ forward, left }: Body, { lows, lowsAfter, ends }: Footfalls, legLength: number) {
  const count = ends.length / 3 - 1;
  const [reaches, sides] = [forward, left].map((axis) => range(count, (k) => pointAt(ends, k).dot(axis)));
  const first = reaches.indexOf(max(reaches));
  const length = wrap(reaches.indexOf(min(reaches)) - first, count);
  const middle = range((length >> 1) + 1, (k) => first + (length >> 2) + k);
  const steps = range(count, (k) => between(pointAt(lowsAfter, k), pointAt(lows, k)).dot(forward));
  const half = Math.ceil((SPEED_WINDOW * count) / 2);
  const speedAt = (k: number): number => mean(range(2 * half + 1, (i) => steps[wrap(k - half + i, count)]));
  const heightAt = (k: number): number => pointAt(lows, k).y;
  const speed = median(middle.map(speedAt));
  const bears = (k: number): boolean => middle.includes(k) || speedAt(k) > BEARING * speed;
  const lowest = middle.reduce((a, b) => (heightAt(b) < heightAt(a) ? b : a));
  const isLow = (k: number, way: number): boolean =>
    heightAt(k) < heightAt(lowest) + legLength * (way < 0 ? LANDING_HEIGHT : LEAVING_HEIGHT);
  const walking = spanAround(first + (length >> 1), count, bears);
  const meanHeight = (samples: number[]): number => mean(samples.map((k) => pointAt(ends, k).y));
  return {
    speed,
    /** Its mean speed over the half of a cycle about the middle of a walker's stance. */
    stepSpeed: mean(range(count >> 1, (k) => speedAt(((walking[0] + walking[1]) >> 1) - (count >> 2) + k))),
    steps: max(reaches) - min(reaches) > Math.max(MIN_SWEEP * legLength, max(sides) - min(sides)),
    /** How much higher it comes forwards than it goes back. */
    lift: meanHeight(range(count - length, (k) => first + length + k)) - meanHeight(middle),
    walking,
    running: spanAround(lowest, count, (k, way) => bears(k) && isLow(k, way)),
  };
}

/** The stance that keeps a foot which does not slip nearest to the actor's, which may. */
function stanceOf(foot: Footfalls, [first, last]: [number, number], step: Vector3): CycleStance {
  const { lows, ends } = foot;
  const samples = range(last - first + 1, (k) => first + k);
  const slips = slipsOf(foot, first, last, step);
  const flat = flatSampleOf({ first, last });
  const home = pointAt(ends, flat)
    .add(between(slips[flat - first], centroid(slips)))
    .addScaledVector(step, flat - (first + last) / 2);
  return { first, last, home, floor: median(samples.map((k) => pointAt(lows, k).y)) };
}

/** The footwork of a cycle of bones alone. Undefined if the feet take no steps forwards. */
export function bareFootwork(body: Body, feet: readonly Footfalls[]): CycleFootwork | undefined {
  const { legs, forward } = body;
  const count = feet[0].down.length - 1;
  const sweeps = feet.map((foot, i) => sweepOf(body, foot, legs[i].length));
  const walks = mean(sweeps.map(({ walking: [first, last] }) => last - first)) > WALKING_SHARE * count;
  // Over a whole step the hips' surge cancels, whether or not the file has kept it.
  const speed = mean(sweeps.map((sweep) => (walks ? sweep.stepSpeed : sweep.speed)));
  if (!(speed > 0 && sweeps.every(({ steps }) => steps) && mean(sweeps.map(({ lift }) => lift)) > 0)) return undefined;
  const step = forward.clone().multiplyScalar(speed);
  const stances = sweeps.map(({ walking, running }, i) => stanceOf(feet[i], walks ? walking : running, step));
  if (legs.length === 2) {
    const [one, other] = stances;
    const hops = Math.abs(phaseBetween(one.first / count, other.first / count)) < TOGETHER;
    if (hops || pointAt(feet[0].hips, one.first).y - one.floor < MIN_HIP_HEIGHT * legs[0].length) return undefined;
  }
  return { stances, stride: count * speed };
}
