import type { Body } from '../../body/body.ts';
import { max, phaseBetween, radians, smoothstep } from '../../math/scalar.ts';
import { between } from '../../math/vector.ts';
import { type Stride, widestTurn } from '../gait/stride.ts';
import type { Seconds } from '../timeline.ts';

/** When a body turns. It gathers speed for `ramp`, and loses it again for as long. */
export interface Turning {
  from: Seconds;
  duration: Seconds;
  ramp: Seconds;
  /** The cycles by which it is early or late, so as to be made on the outside foot. */
  misstep: number;
}

/** For the few steps of a pivot, two legs and more legs go past what they would in a steady turn by these factors. */
const STRETCH = { two: 1.4, more: 1.15 };
/** Cycles in which a pivot gathers speed. */
const PIVOT_RAMP = 0.55;
/** In cycles: the quickest that a slim body turns right round at a run, and the longest that two legs take. */
const REVERSAL = { quickest: 0.8, longest: 1.2 };
/** A cut turns the body in this share of its change of velocity. */
const CUT_SHARE = 0.6;
/** The share of a cycle after it lands at which a foot bears the most of a reversal. */
const PLANTED = 0.25;

/** Whether a runner who turns by so many radians must all but stop. */
export const reverses = (turn: number): boolean => Math.abs(turn) > radians(120);

/** How fast the body turns at some time, as a share of its fastest. */
export const turningAt = ({ from, duration, ramp }: Turning, time: Seconds): number =>
  smoothstep(0, ramp, time - from) * smoothstep(0, ramp, from + duration - time);

/** The most radians that the feet can turn the body by in a cycle on the spot. For a person it is a half turn. */
export const turnPerCycle = (body: Body, spot: Stride): number =>
  Math.min(radians(180), STRETCH[body.legs.length > 2 ? 'more' : 'two'] * widestTurn(body, spot));

export function pivotTurning(body: Body, spot: Stride, turn: number, from: Seconds, cycle: Seconds): Turning {
  const cycles = Math.max(Math.abs(turn) / turnPerCycle(body, spot), PIVOT_RAMP) + PIVOT_RAMP;
  return { from, duration: cycles * cycle, ramp: PIVOT_RAMP * cycle, misstep: 0 };
}

/** The fewest cycles in which a runner's steps can take it round: more for a wide or a long body, and for a short reach. */
function quickestCut(body: Body, stride: Stride, turn: number): number {
  const radius = max(body.legs.map(({ hip }) => between(body.centre, hip).setY(0).length()));
  const swinging = REVERSAL.quickest * Math.sqrt(Math.abs(turn) / Math.PI) * (1 + (2 * radius) / body.size);
  return Math.max(swinging, (stride.stanceShare * Math.abs(turn)) / widestTurn(body, stride));
}

/**
 * The turn of a cut, while the body is at its slowest. Two legs turn round over the outside foot, or they would cross.
 *
 * @param span When the velocity begins to change, when half of that is made, and how long that takes.
 */
export function cutTurning(
  body: Body,
  turn: number,
  { stride, phase }: { stride: Stride; phase: number },
  cycle: Seconds,
  [begin, half, span]: readonly Seconds[],
): Turning {
  const plants = body.legs.length === 2 && reverses(turn);
  const longest = plants ? REVERSAL.longest * cycle : Infinity;
  const duration = Math.max(Math.min(CUT_SHARE * span, longest), cycle * quickestCut(body, stride, turn));
  const middle = Math.max(half, begin + duration / 2);
  const misstep = plants ? phaseBetween(phase + middle / cycle, (turn > 0 ? 0.5 : 0) + PLANTED) : 0;
  return { from: Math.max(begin, middle + misstep * cycle - duration / 2), duration, ramp: duration / 2, misstep };
}
