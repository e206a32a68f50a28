// Sines and exponentials differ in their last bits between processors. What is stored is rounded, so files do not.
import { clamp, significant } from './scalar.ts';

/** The coarsest step of a key, in radians or leg lengths: a four-hundredth of the default key tolerance. */
const KEY_PRECISION = 5e-7;
/** In a key's own units. It binds only under a parent that is scaled down very far, or to nothing. */
const MAX_STEP = 1 / 65_536;
/**
 * Rounds up from just past half-way. A value from a 32-bit key often lies exactly half-way between two steps, where
 * its last bit would otherwise decide which it takes.
 */
const ROUND_UP = 0.4990234137;

/** The step to round keys to, where 1 in a key is `unit` radians or leg lengths. A power of two, so steps are exact. */
export function keyStep(unit: number): number {
  let step = MAX_STEP;
  while (step * unit > KEY_PRECISION) step /= 2;
  return step;
}

/** The nearest multiple of `step`, and never -0. */
export const snap = (value: number, step: number): number => step * Math.floor(value / step + ROUND_UP);

/** Rounded to so many decimals, and never -0. */
export function rounded(value: number, decimals = 6): number {
  let factor = 1;
  for (let place = 0; place < decimals; place++) factor *= 10;
  return Math.round(value * factor) / factor + 0;
}

/** A number for JSON: seven digits, none of them below a billionth of `scale`, and never -0. */
export function tidy(value: number, scale = 1): number {
  const decimals = clamp(9 - Math.round(Math.log10(scale)), 0, 100);
  return significant(Number(value.toFixed(decimals)), 7) + 0;
}
