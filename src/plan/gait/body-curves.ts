import { type Harmonics, scaled } from '../../math/harmonics.ts';
import { clampTravel } from './cycle.ts';
import { isRun } from './gaits.ts';
import type { GaitPlan, Stride } from './stride.ts';

// What people do besides the gait solver's cycle (base-cycle.ts), as shapes from the left foot's strike, each with a
// mean of 0 and a range of 2. Parameters give their sizes.
// They have the signs of a manner's channels, and the arm is the left one. test/fit/body-curves.ts fits them to
// recordings by the Open Motion Project (ACCAD, The Ohio State University) and the Carnegie Mellon Graphics Lab.

/** Six people at 1.1 to 1.7 m/s. */
const WALKING = {
  surge: [0, 0, 0, -0.58, 0.82],
  pelvisPitch: [0, 0, 0, 0.99, -0.11],
  trunkPitch: [0, 0, 0, 0.92, -0.39],
  shoulderRoll: [0, -0.54, -0.64, 0, 0, 0.14, -0.07],
  headYaw: [0, 0.74, 0.67],
  headPitch: [0, 0, 0, -0.38, -0.93],
  headRoll: [0, -0.41, -0.69, 0, 0, 0.05, 0.26],
  armSpread: [0, -0.95, -0.3],
  elbow: [0, -0.92, -0.33, 0.17, 0.01],
};

type BodyCurves = Readonly<Record<keyof typeof WALKING, Harmonics>>;

/** Four people at 2.6 to 4.9 m/s. */
const RUNNING: BodyCurves = {
  surge: [0, 0, 0, 0.91, -0.42],
  pelvisPitch: [0, 0, 0, 0, -1],
  trunkPitch: [0, 0, 0, -0.59, 0.81],
  shoulderRoll: [0, -0.35, -0.81, 0, 0, 0.1, 0.06],
  headYaw: [0, 0.88, -0.48],
  headPitch: [0, 0, 0, 1, -0.01],
  headRoll: [0, 0.6, -0.62, 0, 0, -0.11, 0.23],
  armSpread: [0, -0.99, 0.1],
  elbow: [0, -0.63, 0.61, 0.16, -0.33],
};

export const bodyCurvesOf = ({ stanceShare }: GaitPlan): BodyCurves => (isRun(stanceShare) ? RUNNING : WALKING);

/** The body's own motions grow with the stride up to this effort. */
const MAX_EFFORT = 1.3;

/** How much of those motions a stride has: 1 at its natural pace, and none on the spot. */
export const vigourOf = ({ travel, pace }: Stride): number =>
  clampTravel(travel).size * Math.min(pace.effort, MAX_EFFORT);

/** How far the hips are ahead of their steady travel, in leg lengths. Each footfall checks them. */
export const surgeOf = (stride: Stride): Harmonics =>
  scaled(bodyCurvesOf(stride).surge, stride.parameters.surge * stride.travel.forward * vigourOf(stride));
