import { type Body, bearingJoints } from '../body/body.ts';
import type { Clip, Track } from '../core/clip.ts';
import { blendValues } from '../core/interpolate.ts';
import { Kinematics, offsetOf } from '../core/kinematics.ts';
import { writePoints } from '../core/skinning.ts';
import { square } from '../math/scalar.ts';
import { type Curve, errorAt, isSteady, keysOf, sampleCount } from './curves.ts';
import { chooseKeys, type Fits } from './reduce-keys.ts';
import type { Sampled } from './sample-motion.ts';
import { type KeyLimits, keyLimitsOf } from './tolerance.ts';

function feetFit(
  { body, footPoints, atFeet }: KeyLimits,
  curves: readonly Curve[],
  copied: readonly Curve[],
  samples: number,
): Fits {
  const moving = curves.filter((curve) => sampleCount(curve) > 1);
  const isCopied = moving.map((curve) => copied.includes(curve));
  const offsets = moving.map(offsetOf);
  const kinematics = new Kinematics(body.armature.skeleton, bearingJoints(body), moving);
  const { locals } = kinematics;
  for (const curve of curves) locals.set(curve.values.subarray(0, curve.size), offsetOf(curve));
  const place = (sample: number, from: number, to: number, target: Float64Array, offset: number): void => {
    const share = (sample - from) / (to - from || 1);
    for (let at = 0; at < moving.length; at++) {
      const { values, size } = moving[at];
      if (isCopied[at]) blendValues(values, size, sample, sample, 0, locals, offsets[at]);
      else blendValues(values, size, from, to, share, locals, offsets[at]);
    }
    writePoints(footPoints, kinematics.update(), target, offset);
  };

  const shown = new Float64Array(3 * footPoints.length);
  const exact = new Float64Array(shown.length * samples);
  const isKnown = new Uint8Array(samples);
  return (sample, from, to) => {
    const first = shown.length * sample;
    if (!isKnown[sample]) place(sample, sample, sample, exact, first);
    isKnown[sample] = 1;
    place(sample, from, to, shown, 0);
    for (let at = 0; at < shown.length; at += 3) {
      const x = shown[at] - exact[first + at];
      const y = shown[at + 1] - exact[first + at + 1];
      const z = shown[at + 2] - exact[first + at + 2];
      if (x * x + y * y + z * z > square(atFeet)) return false;
    }
    return true;
  };
}

/** Whether every curve is within `slack`, in its own unit. */
function jointsFit(curves: readonly Curve[], slack: number): Fits {
  // The curve that failed last is the likeliest to fail next, so the search starts there.
  let suspect = 0;
  return (sample, from, to) => {
    for (let tried = 0; tried < curves.length; tried++, suspect = (suspect + 1) % curves.length) {
      if (errorAt(curves[suspect], sample, from, to) > slack) return false;
    }
    return slack > 0;
  };
}

/**
 * Keys every curve of a clip, with as few keys as keep it within `tolerance`.
 *
 * @param tolerance World units at the feet.
 * @param copied Curves that get no keys, since the clip will have the very tracks that they were sampled from.
 */
export function keyClip(
  body: Body,
  { timing, frames, curves, joins = [] }: Sampled,
  tolerance?: number,
  copied: readonly Curve[] = [],
): Clip {
  const { samplesPerFrame, ...clip } = timing;
  const last = frames * samplesPerFrame;
  const bearing = new Set(bearingJoints(body));
  const steady = new Set(curves.filter(isSteady));
  // Joints that bear weight share their keys: their errors then cancel at the foot, as their motions do.
  const legs = [...curves, ...copied].filter(({ joint }) => bearing.has(joint));
  const loaded = curves.filter((curve) => !steady.has(curve) && bearing.has(curve.joint));
  const free = curves.filter((curve) => !steady.has(curve) && !bearing.has(curve.joint));
  const limits = keyLimitsOf(body, tolerance);
  // The joints have a limit too, since in an idle the body moves while the feet show no error.
  const [joints, feet] = [jointsFit(loaded, limits.atJoints), feetFit(limits, legs, copied, last + 1)];
  const kept = joins.map((phase) => Math.round((phase * last) / (clip.metadata?.cycles ?? 1)));
  const loadedKeys = chooseKeys(
    frames,
    samplesPerFrame,
    (at, from, to) => joints(at, from, to) && feet(at, from, to),
    kept,
  );

  const tracks = new Map<Curve, Track>();
  const key = (members: Iterable<Curve>, keys: readonly number[]): void => {
    const times = Float32Array.from(keys, (at) => (clip.duration * at) / keys[keys.length - 1]);
    for (const curve of members) {
      const { joint, path } = curve;
      tracks.set(curve, { joint, path, interpolation: 'LINEAR', times, values: keysOf(curve, keys) });
    }
  };
  key(loaded, loadedKeys);
  key(
    free,
    chooseKeys(
      frames,
      1,
      jointsFit(free, limits.atJoints),
      kept.map((sample) => sample / samplesPerFrame),
    ),
  );
  key(steady, [0, last]);
  return { ...clip, tracks: curves.flatMap((curve) => tracks.get(curve) ?? []) };
}
