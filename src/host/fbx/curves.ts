import { keyBefore } from '../../core/interpolate.ts';
import { damaged } from '../../gltf/schema.ts';
import { hermite } from '../../math/curves.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import { childNamed, int, numbersOf, record } from './records.ts';
import type { FbxObject, Scene } from './scene.ts';

/** One number over time. */
export interface Curve {
  /** Seconds. */
  times: Float64Array;
  valueAt: (time: number) => number;
}

/** Bits of `KeyAttrFlags`. */
const KEY = { constant: 0x2, linear: 0x4, cubic: 0x8, ownSlopes: 0x400 };
/** A key's four further numbers: two slopes, two default weights packed as one, and two velocities. */
const DEFAULT_TANGENTS = Float32Array.of(0, 0, 9.419963346924634e-30, 0);
/** Seconds within which a time counts as a key's own, since ours have 32 bits. */
const ON_KEY = 1e-4;

/** Undefined if it has no keys. */
export function readCurve({ ticksPerSecond }: Scene, curve: FbxObject): Curve | undefined {
  const [ticks, values, flags, tangents, runs] = [
    'KeyTime',
    'KeyValueFloat',
    'KeyAttrFlags',
    'KeyAttrDataFloat',
    'KeyAttrRefCount',
  ].map((name) => numbersOf(childNamed(curve.record, name)));
  if (!ticks.length) return undefined;
  if (values.length < ticks.length || !values.every(Number.isFinite)) throw damaged('a curve lacks a value for a key');
  const times = ticks.map((tick) => tick / ticksPerSecond);
  // Runs of keys share their attributes.
  const attributes = new Uint32Array(times.length);
  let start = 0;
  for (const [run, length] of runs.entries()) {
    attributes.fill(run, start, start + Math.max(length, 0));
    start += Math.max(length, 0);
  }
  const valueAt = (time: number): number => {
    const key = keyBefore(times, time + ON_KEY);
    const span = times[key + 1] - times[key];
    const kind = flags[attributes[key]];
    if (!(span > 0) || kind & KEY.constant) return values[key];
    const share = clamp((time - times[key]) / span, 0, 1);
    const [out, into] = [0, 1].map((at) => span * (tangents[4 * attributes[key] + at] || 0));
    // Some exporters call their keys cubic, and leave the slopes for the reader to make up.
    const isCubic = kind & KEY.cubic && (out || into || kind & KEY.ownSlopes);
    return isCubic
      ? hermite(values[key], out, values[key + 1], into, share)
      : lerp(values[key], values[key + 1], share);
  };
  return { times, valueAt };
}

/** `ticks` is an encoded array of times, which many curves share. */
export const addCurve = (scene: Scene, ticks: Buffer, values: Float32Array): FbxObject =>
  scene.add('AnimationCurve', 'AnimCurve', '', '', [
    record('Default', [values[0]]),
    record('KeyVer', [int(4008)]),
    record('KeyTime', [ticks]),
    record('KeyValueFloat', [values]),
    record('KeyAttrFlags', [Int32Array.of(KEY.linear)]),
    record('KeyAttrDataFloat', [DEFAULT_TANGENTS]),
    record('KeyAttrRefCount', [Int32Array.of(values.length)]),
  ]);
