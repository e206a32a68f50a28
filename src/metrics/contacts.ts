import type { Contact } from '../core/clip.ts';
import { max } from '../math/scalar.ts';
import { standingHeight } from './fit-velocity.ts';
import { type Footwork, slideOf, slipScaleOf, slipsUnder } from './footwork.ts';
import { debounced, spansOf } from './spans.ts';
import type { FootTrace } from './trace.ts';

/** A contact, or a gap in one, that is shorter than this share of a cycle is noise in the keys. */
const SHORTEST = 0.06;
/**
 * A foot may be one more `touch` above the floor and still be down, for each this many per cent that the clip slides.
 */
const SLIDE_PER_TOUCH = 4;
/** But never more than this share of its lift. */
const HIGHEST_SHARE = 0.5;
/** A foot stands on the modelled floor if it is within this many `touch` of it for this share of the time. */
const ON_THE_FLOOR = { touches: 3, share: 0.2 };

/** The height at which a foot stands. Long toes may be under that for longer than the foot is on it. */
function baseOf(foot: FootTrace, footwork: Footwork): number {
  const { floor, onTerrain, speed, context } = footwork;
  if (onTerrain || !speed) return floor;
  const base = Math.max(floor, standingHeight(foot, context.touch));
  const [modelled, near] = [context.rig.floor, ON_THE_FLOOR.touches * context.touch];
  if (base > modelled - 2 * near) return base;
  const standing = slipsUnder(foot, modelled + near, footwork).filter(
    (slip, at) => slip < speed && foot.low[at] > modelled - near,
  );
  return standing.length > ON_THE_FLOOR.share * foot.low.length ? modelled : base;
}

/**
 * Whether each foot bears weight, by sample: it is low, and it moves over the ground more slowly than the body does.
 * A foot that skims the floor as it swings is not down; one that an animator let hover in its stance is.
 */
export function stancesOf(footwork: Footwork): boolean[][] {
  const { feet, loops, shape } = footwork;
  const { touch } = footwork.context;
  const slack = touch * (1 + (slideOf(footwork) ?? 0) / SLIDE_PER_TOUCH);
  const fastest = slipScaleOf(footwork);
  return feet.map((foot) => {
    const base = baseOf(foot, footwork);
    const ceiling = base + Math.max(touch, Math.min(slack, HIGHEST_SHARE * (max(foot.low) - base)));
    const isDown = Array.from(slipsUnder(foot, ceiling, footwork), (slip) => slip < fastest);
    return debounced(isDown, (SHORTEST * isDown.length) / shape.cycles, loops);
  });
}

/** Each leg's stances, by sample, as spans of seconds. */
export function contactsOf({ context, shape }: Footwork, stances: readonly boolean[][]): Contact[] {
  return stances.flatMap((isDown, leg) => {
    const timeOf = (sample: number): number => (shape.clip.duration * sample) / isDown.length;
    return spansOf(isDown, false).map(({ first, length }) => ({
      leg: context.rig.legs[leg].name,
      start: timeOf(first),
      end: timeOf(first + length),
    }));
  });
}
