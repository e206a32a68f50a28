import { hermite } from '../math/curves.ts';
import { clamp, lerp, range } from '../math/scalar.ts';
import { Quaternion } from '../math/three.ts';
import { type Clip, numbersPerValue, type Track } from './clip.ts';
import { clonePose, type Pose } from './skeleton.ts';

/** The index of the last key at or before `time`, or 0. */
export function keyBefore(times: Float32Array, time: number): number {
  let low = 0;
  for (let high = times.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Writes into `target` the value `share` of the way between two of `values`. Those of four numbers are rotations. */
export function blendValues(
  values: ArrayLike<number>,
  size: number,
  from: number,
  to: number,
  share: number,
  target: number[],
): number[] {
  if (size === 4) Quaternion.slerpFlat(target, 0, values as number[], 4 * from, values as number[], 4 * to, share);
  else for (let i = 0; i < 3; i++) target[i] = lerp(values[3 * from + i], values[3 * to + i], share);
  return target;
}

/** Each key holds its in-tangent, its value and its out-tangent. `span` is the seconds between the two keys. */
function splineValue(
  values: Float32Array,
  size: number,
  from: number,
  to: number,
  share: number,
  span: number,
): number[] {
  const at = (key: number, slot: number, i: number): number => values[(3 * key + slot) * size + i];
  return range(size, (i) => hermite(at(from, 1, i), span * at(from, 2, i), at(to, 1, i), span * at(to, 0, i), share));
}

/** A track's value at `time`, by the interpolation rules of glTF 2.0. */
export function sampleTrack({ path, interpolation, times, values }: Track, time: number): number[] {
  const size = numbersPerValue(path);
  const before = keyBefore(times, time);
  const after = Math.min(before + 1, times.length - 1);
  const span = times[after] - times[before];
  const t = span > 0 && interpolation !== 'STEP' ? clamp((time - times[before]) / span, 0, 1) : 0;
  if (interpolation === 'CUBICSPLINE') return splineValue(values, size, before, after, t, span);
  return blendValues(values, size, before, after, t, new Array(size));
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
