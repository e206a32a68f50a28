export const TAU = 2 * Math.PI;

export const radians = (angle: number): number => (angle * Math.PI) / 180;
export const degrees = (angle: number): number => (angle * 180) / Math.PI;

export const square = (value: number): number => value * value;
export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
export const lerp = (from: number, to: number, share: number): number => from + (to - from) * share;

/** The part after the point, in [0, 1) for negative values too. */
export const fraction = (value: number): number => value - Math.floor(value);

/** `base` (0 or more) to the power `exponent`. The built-in power gives other last bits from Node 24 on. */
export const power = (base: number, exponent: number): number => (base > 0 ? Math.exp(exponent * Math.log(base)) : 0);

/** Rises from 0 at `from` to 1 at `to`, level at both ends. `from` may be the greater. */
export function smoothstep(from: number, to: number, value: number): number {
  const t = clamp((value - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: readonly number[]): number => sum(values) / values.length;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
}

/** Unlike a spread into `Math.min`, these take lists of any length. */
export const least = (values: readonly number[]): number => values.reduce((a, b) => Math.min(a, b), Infinity);
export const greatest = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b), -Infinity);

/** `[make(0), …, make(count - 1)]`. */
export function range<T>(count: number, make: (index: number) => T): T[] {
  const items: T[] = [];
  for (let index = 0; index < count; index++) items.push(make(index));
  return items;
}
