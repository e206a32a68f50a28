export const TAU = 2 * Math.PI;

/** The golden ratio's fraction. Its multiples spread evenly over a cycle, and never fall into step with one. */
export const GOLDEN_STEP = 0.6180339887498949;

export const radians = (angle: number): number => (angle * Math.PI) / 180;
export const degrees = (angle: number): number => (angle * 180) / Math.PI;

export const square = (value: number): number => value * value;
export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
export const lerp = (from: number, to: number, share: number): number => from + (to - from) * share;

/** `value` brought into 0 up to `count`. */
export const wrap = (value: number, count: number): number => ((value % count) + count) % count;

/** The angle that points the same way as `angle` and is within half a turn of `near`. Radians. */
export const unwrap = (angle: number, near: number): number => angle - TAU * Math.round((angle - near) / TAU);

/** The part after the point, in [0, 1) for negative values too. */
export const fraction = (value: number): number => value - Math.floor(value);

/** From one phase of a cycle to another by the shorter way round, -0.5 up to 0.5. */
export const phaseBetween = (from: number, to: number): number => fraction(to - from + 0.5) - 0.5;

/** `base` (0 or more) to the power `exponent`. The built-in power gives other last bits from Node 24 on. */
export const power = (base: number, exponent: number): number => (base > 0 ? Math.exp(exponent * Math.log(base)) : 0);

/** Rises from 0 at `from` to 1 at `to`, level at both ends. `from` may be the greater. */
export function smoothstep(from: number, to: number, value: number): number {
  const t = clamp((value - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total;
}

export const mean = (values: ArrayLike<number>): number => sum(values) / values.length;

export function median(values: readonly number[]): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
}

/** Unlike a spread into `Math.min`, this takes a list of any length. */
export function min(values: ArrayLike<number>): number {
  let found = Infinity;
  for (let at = 0; at < values.length; at++) found = Math.min(found, values[at]);
  return found;
}

export function max(values: ArrayLike<number>): number {
  let found = -Infinity;
  for (let at = 0; at < values.length; at++) found = Math.max(found, values[at]);
  return found;
}

/** `[make(0), …, make(count - 1)]`. */
export function range<T>(count: number, make: (index: number) => T): T[] {
  const items: T[] = [];
  for (let index = 0; index < count; index++) items.push(make(index));
  return items;
}

/** As `range`, for numbers. */
export function tabulate(count: number, valueAt: (index: number) => number): Float64Array {
  const values = new Float64Array(count);
  for (let index = 0; index < count; index++) values[index] = valueAt(index);
  return values;
}

/** NaN or an infinity, if there is one among the values. `includes` is quicker than a loop in code that runs once. */
export const nonFiniteIn = (values: Float32Array): number | undefined =>
  [Number.NaN, Infinity, -Infinity].find((odd) => values.includes(odd));

/** Rounded to some significant digits: by default, to the three that messages and tables show. */
export const significant = (value: number, digits = 3): number => Number(value.toPrecision(digits));

/** As `value` while that is small, and then coming smoothly to `limit` on either side. */
export const saturate = (value: number, limit: number): number => limit * Math.tanh(value / limit);
