import { cosine, type Harmonics, scaled } from '../../math/harmonics.ts';
import { radians, square } from '../../math/scalar.ts';
import { baseCycleOf } from '../gait/base-cycle.ts';
import { clampTravel } from '../gait/cycle.ts';
import type { Stride } from '../gait/stride.ts';

/** A side step twists the hips by this share of what a stride does. */
const SIDEWAYS_TWIST = 0.25;

/** The phase at which the weight is most over the left foot. */
export const weightPhase = ({ stanceShare }: Stride): number => Math.min(stanceShare / 2, 0.3);

/** A girdle's yaw, by the phase of its left leg. Its leading side goes with the leg, so backwards it is reversed. */
export function twistOf(stride: Stride): Harmonics {
  const { forward, lateral } = clampTravel(stride.travel);
  return scaled(baseCycleOf(stride).hipsYaw, forward + SIDEWAYS_TWIST * square(lateral));
}

/** A girdle's roll. The standing side is highest as it takes the weight, which in a step is before it bears all of it. */
export function rollOf(stride: Stride): Harmonics {
  const { parameters, travel, stanceShare } = stride;
  const loaded = weightPhase(stride) - 0.6 * stanceShare * (1 - stanceShare);
  return cosine(radians(parameters.pelvisRoll) * (1 - square(travel.lateral) / 2), loaded);
}

export const breathOf = ({ parameters }: Stride): Harmonics => cosine(radians(parameters.breath), 0, 2);
