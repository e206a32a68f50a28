import { type Knots, loopThrough } from '../../math/curves.ts';
import type { Timeline } from '../timeline.ts';

/**
 * Adds to a channel the smooth curve through `[seconds, value]` knots, of which the first and last are level. Before
 * and after them it adds their own values.
 */
export function addGesture(column: Float64Array, { first, interval }: Timeline, knots: Knots, factor = 1): void {
  const [[from, before], [to, after]] = [knots[0], knots[knots.length - 1]];
  // The gesture is half of a loop, whose other half holds each end's value.
  const phaseAt = (time: number): number => (0.5 * (time - from)) / (to - from);
  const curve = loopThrough([
    ...knots.map((knot) => [phaseAt(knot[0]), knot[1]] as const),
    [0.6, after],
    [0.9, before],
  ]);
  for (let slot = 0; slot < column.length; slot++) {
    const phase = phaseAt((first + slot) * interval);
    column[slot] += factor * (phase <= 0 ? before : phase >= 0.5 ? after : curve(phase));
  }
}
