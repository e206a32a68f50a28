import type { Body } from '../../body/body.ts';
import { lerp, smoothstep } from '../../math/scalar.ts';
import type { Stride } from '../gait/stride.ts';
import { strideOnGrade } from '../ground/course.ts';
import type { StairFlight } from '../ground/stairs.ts';

/** A flight, and how a body takes it. */
export interface Climb extends StairFlight {
  /** How many treads a pair of legs gains with each footfall: 1, more, or 1/2 where both feet come to each. */
  treadsPerStep: number;
  /** The share of the stride's own stance that it keeps. */
  stance: number;
}

/** In shares of the body's size: the shortest step that it takes, and the most that it rises in one by choice. */
const MIN_STEP = 0.17;
const EASY_RISE = 0.3;
/** The highest riser over which the feet pass each other, and the highest that can have a foot on either side. */
const MAX_PASSING_RISE = 0.35;
const MAX_STRADDLED_RISE = 0.6;
/** A step may be this many times its level length in order to keep to the treads. */
const MAX_STRETCH = 1.3;
/** Past risers of this share of its size, a biped has both feet down ever more briefly, down to this stance share. */
const HIGH_RISE = 0.2;
const BRIEF_STANCE = 0.52;
/** A foot that leaps on sweeps this share of the body's size while it is down, in at most this share of the cycle. */
const LEAP_SWEEP = 0.6;
const LEAP_STANCE = 0.35;

/** How a stride takes a flight. Undefined where the treads are so deep that each riser is taken as a single step. */
export function climbOf({ size, legs }: Body, stride: Stride, flight: StairFlight): Climb | undefined {
  const { stanceShare } = stride;
  const { depth } = flight;
  const rise = Math.abs(flight.rise);
  const step = stride.step.length() / 2;
  if (rise > MAX_STRADDLED_RISE * size) {
    const leaping = Math.min(stanceShare, LEAP_STANCE, (LEAP_SWEEP * size) / (2 * depth));
    return { ...flight, treadsPerStep: 1, stance: leaping / stanceShare };
  }
  if (depth > Math.min(2 * MAX_STRETCH * step, size)) return undefined;
  if (depth > MAX_STRETCH * step || rise > MAX_PASSING_RISE * size)
    return { ...flight, treadsPerStep: 1 / 2, stance: 1 };

  const fewest = Math.ceil(Math.min(MIN_STEP * size, step) / depth);
  const easy = Math.min((step * strideOnGrade(rise / depth)) / depth + 0.25, (EASY_RISE * size) / rise);
  const high = legs.length > 2 ? 0 : smoothstep(HIGH_RISE, EASY_RISE, rise / size);
  return {
    ...flight,
    treadsPerStep: Math.max(fewest, Math.floor(easy)),
    stance: lerp(1, Math.min(1, BRIEF_STANCE / stanceShare), high),
  };
}
