import { type Clip, isRetargeted } from '../core/clip.ts';
import { max, sum } from '../math/scalar.ts';
import { percentOfLeg } from './context.ts';
import { type Footwork, slipsUnder, TOUCH_ENDS } from './footwork.ts';
import { joinsOf } from './move.ts';
import { spansOf } from './spans.ts';

/** Percentages of the leg's length. All are null for a clip that is no move and was not retargeted, and the joins where its loops are absent. */
export interface MoveFigures {
  skid: number | null;
  join: number | null;
  /** For each second. */
  jolt: number | null;
}

/** The farthest that a foot slips in one touch. */
function skidOf(footwork: Footwork): number {
  const { feet, floor, context, shape, times } = footwork;
  const skids = feet.flatMap((foot) => {
    const slips = slipsUnder(foot, floor + context.touch, footwork);
    return spansOf(Array.from(slips, Number.isFinite), false).map(({ first, length }) => {
      const ends = Math.ceil(TOUCH_ENDS * length);
      return sum(slips.subarray(first + ends, first + length - ends));
    });
  });
  return (max([0, ...skids]) * shape.clip.duration) / times.length;
}

/** `clips` are those among which a move's loops are looked for. */
export function moveFiguresOf(footwork: Footwork, clips: readonly Clip[] = []): MoveFigures {
  const { context, shape } = footwork;
  if (!shape.clip.metadata?.move && !isRetargeted(shape.clip)) return { skid: null, join: null, jolt: null };
  const percent = (length?: number): number | null => (length === undefined ? null : percentOfLeg(context, length));
  const joins = joinsOf(context, shape.clip, clips);
  return { skid: percent(skidOf(footwork)), join: percent(joins?.gap), jolt: percent(joins?.jolt) };
}
