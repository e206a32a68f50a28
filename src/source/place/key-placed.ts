import type { Body } from '../../body/body.ts';
import type { Clip, Track } from '../../core/clip.ts';
import { keyBefore, writeValue } from '../../core/interpolate.ts';
import { type Curve, distanceFrom, leavesRest, sampleCount } from '../../keys/curves.ts';
import { keyClip } from '../../keys/key-clip.ts';
import { type Sampled, withChannels } from '../../keys/sample-motion.ts';
import { type Playing, replayKeys } from '../../keys/splice-keys.ts';
import { Quaternion } from '../../math/three.ts';
import type { Source } from '../source.ts';

/** In radians or leg lengths: a channel that changes by less has only been through 32-bit times and a posture. */
const UNTOUCHED = 5e-5;

/** Whether a curve is what a track plays. One that never changes has a single sample, so `samples` are tried. */
function plays(curve: Curve, track: Track, duration: number, samples: number): boolean {
  const last = sampleCount(curve) - 1;
  const [value, rotation] = [new Float64Array(4), new Quaternion()];
  for (let sample = 0; sample <= (last || samples); sample++) {
    const time = (duration * sample) / (last || samples);
    writeValue(track, time, keyBefore(track.times, time), value, 0);
    if (curve.path === 'rotation') rotation.fromArray(value).normalize().toArray(value);
    if (distanceFrom(curve, Math.min(sample, last), value) > UNTOUCHED) return false;
  }
  return true;
}

/** Keys the channels that placement has changed, and copies the artist's keys for the rest. */
export function keyPlaced(body: Body, sampled: Sampled, { clip, poses }: Source, playing: Playing): Clip {
  const isSolved = ({ joint }: { joint: number }): boolean => poses.joints.includes(joint);
  const tracks = clip.tracks.map((track) => replayKeys(track, playing));
  const trackOf = ({ joint, path }: Curve): Track | undefined =>
    tracks.find((track) => track.joint === joint && track.path === path);
  const { curves } = withChannels(body, sampled, [...tracks, ...sampled.curves].filter(isSolved));
  const changed = curves.filter((curve) => {
    const track = trackOf(curve);
    return track ? !plays(curve, track, playing.duration, sampled.frames) : leavesRest(body, curve);
  });
  const replaced = new Set(changed.map(trackOf));
  const copied = curves.filter((curve) => !changed.includes(curve));
  const placed = keyClip(body, { ...sampled, curves: changed }, undefined, copied);
  const kept = tracks.filter((track) => !replaced.has(track));
  return { ...placed, tracks: [...placed.tracks, ...kept].sort((a, b) => a.joint - b.joint) };
}
