import { hermite } from '../math/curves.ts';
import { clamp, lerp, range } from '../math/scalar.ts';
import { Quaternion } from '../math/three.ts';
import { clonePose, type Pose } from './skeleton.ts';

export const CLIP_FORMAT = 1;

/** A span, in seconds, for which a foot is down. One that crosses the loop's seam is listed as two. */
export interface Contact {
  leg: string;
  start: number;
  end: number;
}

/** What a baked clip stores in `extras.gaitbake`. */
export interface ClipMetadata {
  format: typeof CLIP_FORMAT;
  gait: string;
  /** `forward`, `backward_left`…, or degrees clockwise from forward. Absent for an idle. */
  direction?: string | number;
  /** World units per second: move an in-place character at it and its feet stand still. */
  velocity: [number, number, number];
  /** Degrees per second anticlockwise seen from above, about the vertical through `pivot`. Only on turns. */
  turnRate?: number;
  /** World [x, z]. Only on turns. */
  pivot?: [number, number];
  rootMotion: boolean;
  loop: boolean;
  cycles: number;
  contacts: Contact[];
  /** [dy/dx, dy/dz] of the plane that a slope clip walks on. */
  groundGradient?: [number, number];
}

export const PATHS = ['translation', 'rotation', 'scale'] as const;

/** One part of a joint's local transform. */
export interface Channel {
  joint: number;
  path: (typeof PATHS)[number];
}

export interface Track extends Channel {
  interpolation: 'LINEAR' | 'STEP' | 'CUBICSPLINE';
  /** Seconds. Tracks with the same key times share one array. */
  times: Float32Array;
  /** Laid out as in glTF. */
  values: Float32Array;
}

export interface Clip {
  name: string;
  /** Seconds. */
  duration: number;
  tracks: Track[];
  /** Channels that move no joint, such as morph weights, as the file has them. They are good for that file only. */
  otherChannels?: { target: unknown; sampler: unknown }[];
  /** Present on our own clips only. */
  metadata?: ClipMetadata;
}

/** How many numbers a track stores for each key. A cubic spline adds two tangents to each value. */
export const numbersPerKey = ({ path, interpolation }: Pick<Track, 'path' | 'interpolation'>): number =>
  (path === 'rotation' ? 4 : 3) * (interpolation === 'CUBICSPLINE' ? 3 : 1);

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

/** A track's value at `time`, by the interpolation rules of glTF 2.0. */
export function sampleTrack({ path, interpolation, times, values }: Track, time: number): number[] {
  const size = path === 'rotation' ? 4 : 3;
  const before = keyBefore(times, time);
  const after = Math.min(before + 1, times.length - 1);
  const span = times[after] - times[before];
  const t = span > 0 && interpolation !== 'STEP' ? clamp((time - times[before]) / span, 0, 1) : 0;
  if (interpolation !== 'CUBICSPLINE') return blendValues(values, size, before, after, t, new Array(size));
  // Each key holds its in-tangent, its value and its out-tangent.
  const at = (key: number, slot: number, i: number): number => values[(3 * key + slot) * size + i];
  return range(size, (i) =>
    hermite(at(before, 1, i), span * at(before, 2, i), at(after, 1, i), span * at(after, 0, i), t),
  );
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
