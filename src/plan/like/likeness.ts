import type { Vector3 } from '../../math/three.ts';
import type { GaitParameters } from '../gait/parameters.ts';
import type { Manner } from '../manner/manner.ts';
import type { Course, StepShape } from '../motion-plan.ts';
import type { LearnedGait } from './learned.ts';

export interface OwnLeg {
  home: Vector3;
  yaw: number;
  shape: StepShape;
}

/**
 * An artist's gait beside our own forward one at the same pace. Every clip is ours plus what sets the two apart, so
 * directions, speeds, slopes and parameters all keep their effect.
 */
export interface Likeness {
  learned: LearnedGait;
  /** The artist's whole manner, and ours. */
  manner: Manner;
  ownManner: Manner;
  /** Our own legs, stepping forwards and backwards. */
  ownLegs: Record<'forward' | 'backward', readonly OwnLeg[]>;
  /** Whether it was made on this very body. The hips then take the artist's height, not one from the knees. */
  isOwn: boolean;
  /** For each leg, the `course` of its swing, if it was. */
  courses?: readonly Course[];
  /** Whether this is the artist's gait. Any other takes the posture alone. */
  serves: boolean;
  /** Whether the body swings as the artist's does: where it serves, and over two legs that could not take its steps. */
  swings: boolean;
  /** This gait's parameters before any style or `--set`. */
  base: GaitParameters;
}
