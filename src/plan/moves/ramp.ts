import type { PreparedBody } from '../../body/prepare.ts';
import { clamp, lerp, radians } from '../../math/scalar.ts';
import { type Stride, shortened, subdued } from '../gait/stride.ts';
import { addGesture } from '../manner/gesture.ts';
import type { MannerTrack } from '../manner/manner.ts';
import type { Seconds, Timeline } from '../timeline.ts';

/** Seconds that a person takes to shift the weight before the first step, and to settle after the last. */
export const ANTICIPATION = 0.42;
export const SETTLING = 0.38;
/** The root keeps still for this share of the time before the first step. */
export const STILL_SHARE = 0.05;
/** The mean acceleration of a start or a stop, in gravities, and the fewest and most cycles that it takes. */
export const ACCELERATION = 0.27;
const [MIN_CYCLES, MAX_CYCLES] = [0.75, 2.4];
/** Slow steps have no flight, whatever the gait. */
const SLOW_STANCE = 0.56;
/** In shares of the body's size: how far the hips go over the foot that stays, and how far they give as it halts. */
const WEIGHT_SHIFT = 0.04;
const HALT_DIP = 0.02;
/** The chest carries on by this much as the hips halt, for each cycle of braking. */
const HALT_NOD = radians(3);
/** A foot that lands this much of a cycle before the halt, or later, goes straight to where it will stand. */
export const LAST_STEP = 0.72;

/** A stride at `share` of its speed, with the same cadence. */
export function slowed(stride: Stride, share: number): Stride {
  if (share >= 1) return stride;
  const longer = lerp(Math.max(stride.stanceShare, SLOW_STANCE), stride.stanceShare, share);
  // A foot that stays down longer must not sweep more ground than it does at full speed.
  const stanceShare = Math.min(longer, stride.stanceShare / share);
  return { ...subdued(shortened(stride, share), share), stanceShare };
}

/** How many cycles a body takes to reach a stride's speed, or to lose it. One on many legs must move them all. */
export function rampCycles(body: PreparedBody, { step, pace }: Stride): number {
  return clamp(
    step.length() / (ACCELERATION * pace.gravity),
    MIN_CYCLES + (body.legs.length > 2 ? 0.4 : 0),
    MAX_CYCLES,
  );
}

/** The hips go over the foot that stays, from the time `from` on, for a first step at `go`. */
export function addWeightShift(
  { legs }: PreparedBody,
  manner: MannerTrack,
  timeline: Timeline,
  [from, go, cycle]: readonly Seconds[],
  leftLifts: boolean,
): void {
  const shift = [
    [from, 0],
    [go + 0.1 * cycle, WEIGHT_SHIFT],
    [go + 0.55 * cycle, 0],
  ] as const;
  addGesture(manner.pelvisLeft, timeline, shift, (leftLifts ? -1 : 1) / (legs.length / 2));
}

/** The hips give and the chest carries on as the body halts, after `ramp` cycles of braking. */
export function addHalt(
  manner: MannerTrack,
  timeline: Timeline,
  [from, peak, to]: readonly Seconds[],
  ramp: number,
): void {
  const give = [
    [from, 0],
    [peak, 1],
    [to, 0],
  ] as const;
  addGesture(manner.pelvisUp, timeline, give, -HALT_DIP * ramp);
  addGesture(manner.chestPitch, timeline, give, HALT_NOD * ramp);
  addGesture(manner.headPitch, timeline, give, HALT_NOD * ramp);
}
