import type { GaitParameters } from '../gait/parameters.ts';
import type { Manner } from '../manner/manner.ts';
import type { LegStride, SwingCourse } from '../motion-plan.ts';
import type { LearnedGait } from './learned.ts';

/**
 * An artist's gait beside our own forward one at the same pace. Every clip is ours plus what sets the two apart, so
 * directions, speeds, slopes and parameters all keep their effect.
 */
export interface Likeness {
  learned: LearnedGait;
  /** The artist's whole manner, and ours. */
  manner: Manner;
  ourManner: Manner;
  /** Our own legs, stepping forwards and backwards. */
  ourLegs: Record<'forward' | 'backward', readonly LegStride[]>;
  /** Whether it was made on this very body. The hips then take the artist's height, not one from the knees. */
  isSameRig: boolean;
  /** For each leg, the `course` of its swing, if it was. */
  courses?: readonly SwingCourse[];
  /** Whether the legs take the artist's steps, as they do in the artist's own gait. */
  takesSteps: boolean;
  /** Whether the body sways as the artist's does: with those steps, or on two legs that could not take them. */
  takesSway: boolean;
  /** This gait's parameters before any style or `--set`. */
  base: GaitParameters;
}
