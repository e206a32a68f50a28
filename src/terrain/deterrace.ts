import { clamp } from '../math/scalar.ts';
import type { Grid, Sampler } from './grid.ts';

type Extent = Pick<Grid, 'columns' | 'rows'>;

/** How far to look for the edge of a terrace, in samples. One that is wider is taken to be level ground. */
const REACH = 128;
/** Samples are remembered in square tiles, 2 to this power wide. */
const TILE_BITS = 4;
const TILE_MASK = (1 << TILE_BITS) - 1;
const RAYS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
] as const;

/** Works each sample out once, when it is first wanted: a walk visits a sliver of a large map. */
function tiled(sample: Sampler, { columns }: Extent): Sampler {
  const tiles = new Map<number, Float64Array>();
  const tilesInRow = (columns >> TILE_BITS) + 1;
  let lastKey = -1;
  let tile: Float64Array = new Float64Array();
  return (column, row) => {
    const key = (row >> TILE_BITS) * tilesInRow + (column >> TILE_BITS);
    if (key !== lastKey) {
      tile = tiles.get(key) ?? new Float64Array(1 << (2 * TILE_BITS)).fill(Number.NaN);
      tiles.set(key, tile);
      lastKey = key;
    }
    const at = ((row & TILE_MASK) << TILE_BITS) | (column & TILE_MASK);
    if (Number.isNaN(tile[at])) tile[at] = sample(column, row);
    return tile[at];
  };
}

/**
 * Recovers the slopes that rounding to multiples of `step` turned into terraces. No sample moves by more than half a
 * step, and a jump of two steps or more, which rounding cannot explain, stays as sharp as it is.
 */
export function deterrace(heights: Sampler, extent: Extent, step: number): Sampler {
  const { columns, rows } = extent;
  /** Whole steps above `base`, or NaN off the grid. */
  const stepsAbove = (base: number, column: number, row: number): number =>
    column >= 0 && column < columns && row >= 0 && row < rows
      ? Math.round((heights(column, row) - base) / step)
      : Number.NaN;

  // At a terrace's edge the true ground is half a step above or below it. Weights of 1 / distance draw a straight
  // line between two opposite edges, and fade to nothing at the limit of the search.
  const ramped: Sampler = (column, row) => {
    const own = heights(column, row);
    let pull = 0;
    let weights = 1 / REACH;
    for (const [dx, dz] of RAYS) {
      let distance = 1;
      while (distance < REACH && stepsAbove(own, column + distance * dx, row + distance * dz) === 0) distance++;
      const rise = stepsAbove(own, column + distance * dx, row + distance * dz);
      // On a steep slope every sample is a terrace of its own, and only the blur applies.
      const isSteep = distance === 1 && Math.abs(stepsAbove(own, column - dx, row - dz)) > 1;
      if (Math.abs(rise) !== 1 || isSteep) continue;
      const weight = 1 / (distance - 0.5) - 1 / REACH;
      pull += (weight * rise) / 2;
      weights += weight;
    }
    return own + (step * pull) / weights;
  };

  // Rounding bends a straight slope by one step at most, so a sharper bend is real and is left alone.
  const blurred = (source: Sampler, [dx, dz]: readonly [number, number]): Sampler => {
    const input = tiled(source, extent);
    return (column, row) => {
      const own = heights(column, row);
      const bend = stepsAbove(own, column - dx, row - dz) + stepsAbove(own, column + dx, row + dz);
      if (!(Math.abs(bend) <= 1)) return input(column, row);
      const blur = (input(column - dx, row - dz) + input(column + dx, row + dz)) / 4 + input(column, row) / 2;
      return clamp(blur, own - step / 2, own + step / 2);
    };
  };

  // Each axis twice.
  return tiled(RAYS.reduce(blurred, ramped), extent);
}
