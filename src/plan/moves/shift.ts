import type { Stride } from '../gait/stride.ts';

/** The fewest cycles in which the feet can go from one gait to the other. To change their order takes one more. */
export const changeCycles = (from: Stride, to: Stride): number =>
  from.phases.some((at, i) => at !== to.phases[i]) ? 2.1 : 1.1;
