import { hermite } from '../math/curves.ts';
import { clamp } from '../math/scalar.ts';
import { Quaternion } from '../math/three.ts';
import { type Clip, numbersPerValue, type Track } from './clip.ts';
import { clonePose, type Pose } from './skeleton.ts';

/** Plain arrays are kept out: with a third kind of array, these inner loops take twice as long. */
type Numbers = Float32Array | Float64Array;

/** The index of the last key at or before `time`, or 0. */
export function keyBefore(times: ArrayLike<number>, time: number): number {
  let low = 0;
  for (let high = times.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Writes into `target`, at `offset`, the value `share` of the way between two of `values`. Rotations have size 4. */
export function blendValues<Target extends Numbers>(
  values: Numbers,
  size: number,
  from: number,
  to: number,
  share: number,
  target: Target,
  offset = 0,
): Target {
  if (size === 4) {
    const source = values as unknown as number[];
    Quaternion.slerpFlat(target as unknown as number[], offset, source, 4 * from, source, 4 * to, share);
  } else {
    for (let i = 0; i < 3; i++) {
      const start = values[3 * from + i];
      target[offset + i] = start + (values[3 * to + i] - start) * share;
    }
  }
  return target;
}

/** Writes into `target`, at `offset`, a track's value at `time`, by the rules of glTF 2.0. `key` is `keyBefore` it. */
export function writeValue(track: Track, time: number, key: number, target: Numbers, offset: number): void {
  const { path, interpolation, times, values } = track;
  const size = numbersPerValue(path);
  const next = Math.min(key + 1, times.length - 1);
  const span = times[next] - times[key];
  const share = span > 0 && interpolation !== 'STEP' ? clamp((time - times[key]) / span, 0, 1) : 0;
  if (interpolation !== 'CUBICSPLINE') {
    blendValues(values, size, key, next, share, target, offset);
    return;
  }
  // Each key holds its in-tangent, its value and its out-tangent.
  for (let i = 0; i < size; i++) {
    const from = (3 * key + 1) * size + i;
    const to = (3 * next + 1) * size + i;
    target[offset + i] = hermite(values[from], span * values[from + size], values[to], span * values[to - size], share);
  }
}

/** A track's value at `time` seconds. */
export function sampleTrack(track: Track, time: number): number[] {
  const value = new Float64Array(numbersPerValue(track.path));
  writeValue(track, time, keyBefore(track.times, time), value, 0);
  return [...value];
}

/** The pose at `time` seconds. Joints that the clip does not key are as in `rest`. */
export function sampleClip(clip: Clip, rest: Pose, time: number): Pose {
  const pose = clonePose(rest);
  for (const track of clip.tracks) {
    pose[track.joint][track.path].fromArray(sampleTrack(track, time));
    if (track.path === 'rotation') pose[track.joint].rotation.normalize();
  }
  return pose;
}
