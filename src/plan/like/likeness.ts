import type { GaitParameters } from '../gait/parameters.ts';
import type { Manner } from '../manner/manner.ts';
import type { LegStride, SwingCourse } from '../motion-plan.ts';
import type { LearnedGait } from './learned.ts';

/**
 * An artist's gait, and our own forward one at the same pace. The difference between the two is added to each clip that
 * we plan, so directions, speeds, slopes and parameters all keep their effect.
 */
export interface Likeness {
  learned: LearnedGait;
  /** The artist's whole manner, and ours. */
  manner: Manner;
  ourManner: Manner;
  /** Our own legs, stepping forwards and backwards. */
  ourLegs: Record<'forward' | 'backward', readonly LegStride[]>;
  /** Whether the artist's gait was made on this very rig. The hips then take the artist's height, not one from the knees. */
  isSameRig: boolean;
  /** For each leg, the course of its swing, if it was made on this rig. */
  courses?: readonly SwingCourse[];
  /** Whether the legs take the artist's steps, as they do in the artist's own gait. */
  takesSteps: boolean;
  /** Whether the body sways as the artist's does: with those steps, or on two legs that could not take them. */
  takesSway: boolean;
  /** This gait's parameters before any style or `--set`. */
  base: GaitParameters;
}
