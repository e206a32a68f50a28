import type { Poses } from '../../core/poses.ts';
import { type Constraints, smooth } from '../../math/smooth.ts';

/** Evenly spaced poses, which are changed in place. */
export interface Sequence {
  poses: Poses;
  /** A loop's leaves out the closing pose. */
  count: number;
  /** Seconds from one to the next. */
  interval: number;
  cyclic: boolean;
}

/** Seconds over which a correction comes and goes. */
export const EASE = 0.25;

/** A curve with a value for each pose, smoothed over about `seconds`. */
export const smoothOver = ({ interval, cyclic }: Sequence, constraints: Constraints, seconds = EASE): Float64Array =>
  smooth(constraints, seconds / interval, cyclic);
