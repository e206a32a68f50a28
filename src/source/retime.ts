import type { Body } from '../body/body.ts';
import { type Clip, numbersPerKey, numbersPerValue, type Track } from '../core/clip.ts';
import { lineage } from '../core/skeleton.ts';
import { spliceKeys, withKeysApart } from '../keys/splice-keys.ts';
import { range } from '../math/scalar.ts';
import { Quaternion } from '../math/three.ts';
import type { ClipAnalysis } from '../metrics/analyse.ts';

/** Frames a second. Slower keys get more frames between them. */
const SLOWEST_RATE = 20;
/** A clip that starts within this many frames of 0 keeps its duration, and so its morph weights. */
const USUAL_START = 1.5;
/** Ends that differ by less in each number differ by an exporter's rounding. */
const SAME_VALUE = 1e-5;

const [TURN, SHARE, KEY] = range(3, () => new Quaternion());

/** A track with the gap between its last value and its first spread over its keys. A switch is left to jump. */
function closed(track: Track): Track {
  const { times, path, interpolation } = track;
  const [size, stride, last] = [numbersPerValue(path), numbersPerKey(track), times.length - 1];
  // A spline's value lies between its tangents.
  const first = stride > size ? size : 0;
  const end = first + stride * last;
  const gap = range(size, (i) => track.values[first + i] - track.values[end + i]);
  if (interpolation === 'STEP' || times[0] === times[last] || gap.every((part) => Math.abs(part) < SAME_VALUE))
    return track;
  const values = track.values.slice();
  if (path === 'rotation')
    TURN.fromArray(values, first).normalize().multiply(KEY.fromArray(values, end).normalize().conjugate());
  for (let key = 0, at = first; key <= last; key++, at += stride) {
    const share = (times[key] - times[0]) / (times[last] - times[0]);
    if (path === 'rotation')
      SHARE.identity().slerp(TURN, share).multiply(KEY.fromArray(values, at).normalize()).toArray(values, at);
    else for (let i = 0; i < size; i++) values[at + i] += share * gap[i];
  }
  return { ...track, values };
}

export const framesIn = ({ clip, frameRate }: ClipAnalysis): number =>
  Math.max(1, Math.round(clip.duration * frameRate)) * Math.ceil(SLOWEST_RATE / frameRate);

/** The clip that was meant, with the artist's own keys. A loop ends as it starts. */
export function retimeClip({ rig, armature }: Body, given: Clip, analysis: ClipAnalysis): Clip {
  const { clip, start, frameRate, loop, rootMotion } = analysis;
  if (clip.metadata) return clip;
  const duration = start * frameRate < USUAL_START ? given.duration : clip.duration;
  // A missing frame goes where the file has room for it, so that the others keep their times.
  const delay = loop === 'open' && !rootMotion && start && duration === given.duration ? 1 / frameRate : 0;
  const spans = [
    [clip.duration - delay, clip.duration],
    [0, clip.duration - delay],
  ] as const;
  const mayTravel = (joint: number): boolean =>
    Boolean(rootMotion) && lineage(armature.skeleton, joint).indexOf(rig.pelvis) < 1;
  const tracks = clip.tracks.map(withKeysApart).map((own) => {
    const track = loop === 'none' || mayTravel(own.joint) ? own : closed(own);
    return delay || duration !== clip.duration ? spliceKeys(track, spans, duration / clip.duration) : track;
  });
  return { ...clip, duration, tracks };
}
