import type { Keys } from '../core/clip.ts';
import { blendValues, keyBefore } from '../core/interpolate.ts';
import { hermite } from '../math/curves.ts';
import { lerp, range } from '../math/scalar.ts';

/** A value with its rates of change before and after, which only a spline stores. */
interface Key {
  time: number;
  before: number[];
  value: number[];
  after: number[];
}

/** Seconds. Key times are 32-bit and must rise, so keys that are nearer than this are one, and a jump takes this long. */
const INSTANT = 2e-4;

/** A curve whose keys stay apart when their times are moved. Exporters that merge two frame rates write some twice. */
export function withKeysApart<Curve extends Keys>(curve: Curve): Curve {
  const times = curve.times.slice();
  for (let key = times.length - 2; key >= 0; key--) times[key] = Math.min(times[key], times[key + 1] - INSTANT);
  if (times.every((time, key) => time === curve.times[key])) return curve;
  const first = times.findIndex((time) => time >= 0);
  const perKey = Math.floor(curve.values.length / times.length);
  return { ...curve, times: times.subarray(first), values: curve.values.subarray(perKey * first) };
}

function keysIn({ interpolation, times, values }: Keys): Key[] {
  const parts = interpolation === 'CUBICSPLINE' ? 3 : 1;
  const size = Math.floor(values.length / times.length / parts);
  const level = range(size, () => 0);
  return Array.from(times, (time, key) => {
    const part = (at: number): number[] => [
      ...values.subarray(size * (parts * key + at), size * (parts * key + at + 1)),
    ];
    if (parts === 1) return { time, before: level, value: part(0), after: level };
    // The outermost tangents are never played, and must not be once a key stands beyond them.
    return { time, before: key ? part(0) : level, value: part(1), after: key + 1 < times.length ? part(2) : level };
  });
}

/** The key that can be put in at `time` without changing the curve. */
function keyAt({ interpolation, times, path }: Keys, keys: readonly Key[], time: number): Key {
  const at = keyBefore(times, time + INSTANT);
  const [from, to] = [keys[at], keys[at + 1]];
  if (Math.abs(time - from.time) <= INSTANT) return { ...from, time };
  const level = from.value.map(() => 0);
  const held = { time, before: level, value: from.value, after: level };
  if (!to || time < from.time || interpolation === 'STEP') return held;
  const span = to.time - from.time;
  const share = (time - from.time) / span;
  if (interpolation === 'LINEAR') {
    if (path === 'rotation')
      return {
        ...held,
        value: [...blendValues(Float64Array.of(...from.value, ...to.value), 4, 0, 1, share, new Float64Array(4))],
      };
    return { ...held, value: from.value.map((part, i) => lerp(part, to.value[i], share)) };
  }
  const value = from.value.map((part, i) =>
    hermite(part, span * from.after[i], to.value[i], span * to.before[i], share),
  );
  const rate = from.value.map(
    (part, i) =>
      (6 * share * (1 - share) * (to.value[i] - part)) / span +
      (1 - share) * (1 - 3 * share) * from.after[i] +
      share * (3 * share - 2) * to.before[i],
  );
  return { time, before: rate, value, after: rate };
}

const isSame = (a: Key, b: Key): boolean => a.value.every((part, i) => Math.abs(part - b.value[i]) < 1e-6);

/**
 * Some spans of a curve, one after another from time 0, with its own keys and interpolation.
 *
 * @param spans From and to, in the curve's seconds. Past its ends it holds its value.
 * @param stretch The factor on their durations.
 */
export function spliceKeys<Curve extends Keys>(
  curve: Curve,
  spans: readonly (readonly [number, number])[],
  stretch = 1,
): Curve {
  const own = keysIn(curve);
  const keys: Key[] = [];
  let start = 0;
  for (const [from, to] of spans.filter(([from, to]) => to - from > 2 * INSTANT)) {
    const inner = own.filter(({ time }) => from + INSTANT < time && time < to - 2 * INSTANT);
    const piece = [keyAt(curve, own, from), ...inner, keyAt(curve, own, to)].map((key) => ({
      ...key,
      time: start + key.time - from,
    }));
    const last = keys.pop();
    if (last && isSame(last, piece[0])) piece[0].before = last.before;
    else if (last && curve.interpolation !== 'STEP') keys.push({ ...last, time: last.time - INSTANT });
    for (const key of piece) keys.push(key);
    start += to - from;
  }
  const slowed = (rates: number[]): number[] => rates.map((rate) => rate / stretch);
  const values = keys.flatMap(({ before, value, after }) =>
    curve.interpolation === 'CUBICSPLINE' ? [...slowed(before), ...value, ...slowed(after)] : value,
  );
  return { ...curve, times: Float32Array.from(keys, ({ time }) => time * stretch), values: Float32Array.from(values) };
}

/** Which part of a loop is played: `duration` seconds, going round and round, from `from` seconds into it. */
export interface Playing {
  period: number;
  from: number;
  duration: number;
}

/** A loop's curve as it is played. `start` is the time in the curve at which the loop begins. */
export function replayKeys<Curve extends Keys>(curve: Curve, { period, from, duration }: Playing, start = 0): Curve {
  if (!start && !from && Math.abs(duration - period) < INSTANT) return curve;
  const spans = range(Math.ceil((from + duration) / period), (play): [number, number] => [
    start + (play ? 0 : from),
    start + Math.min(period, from + duration - play * period),
  ]);
  return spliceKeys(withKeysApart(curve), spans);
}
