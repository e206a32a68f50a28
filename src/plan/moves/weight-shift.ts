import type { Body } from '../../body/body.ts';
import { radians } from '../../math/scalar.ts';
import { addGesture } from '../manner/gesture.ts';
import type { MannerTrack } from '../manner/manner.ts';
import type { Seconds, Timeline } from '../timeline.ts';

/** In shares of the body's size: how far the hips go over the foot that stays, and how far they give as it halts. */
const WEIGHT_SHIFT = 0.04;
const HALT_DIP = 0.02;
/** The chest carries on by this much as the hips halt, for each cycle of braking. */
const HALT_NOD = radians(3);

/** The hips go over the foot that stays, from the time `from` on, for a first step at `go`. */
export function addWeightShift(
  { legs }: Body,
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
