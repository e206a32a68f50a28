import type { PreparedBody } from '../../body/prepare.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import { type Stride, shortened, subdued } from '../gait/stride.ts';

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
