import { type Body, bearingJoints } from '../../body/body.ts';
import type { Clip, Track } from '../../core/clip.ts';
import { keyBefore, writeValue } from '../../core/interpolate.ts';
import { clamp, radians } from '../../math/scalar.ts';
import { Quaternion } from '../../math/three.ts';
import { MAX_SAMPLES } from '../source.ts';

/** A leg that turns farther than this from one key to the next carries a planted foot off its place in between. */
const WIDEST_TURN = radians(9);
const MAX_SAMPLES_PER_FRAME = 4;

const VALUE = new Float64Array(4);
const [BEFORE, AFTER] = [new Quaternion(), new Quaternion()];

/** The most radians that a joint turns in one frame. */
function widestTurnOf(track: Track, frames: number, interval: number): number {
  let widest = 0;
  for (let frame = 0; frame <= frames; frame++) {
    writeValue(track, interval * frame, keyBefore(track.times, interval * frame), VALUE, 0);
    AFTER.set(VALUE[0], VALUE[1], VALUE[2], VALUE[3]).normalize();
    if (frame) widest = Math.max(widest, BEFORE.angleTo(AFTER));
    BEFORE.copy(AFTER);
  }
  return widest;
}

/** As many as the legs' quickest move needs. An idle takes one. */
export function samplesPerFrameOf(body: Body, { tracks, duration }: Clip, frames: number): number {
  const bearing = bearingJoints(body);
  let widest = 0;
  for (const track of tracks)
    if (track.path === 'rotation' && bearing.includes(track.joint))
      widest = Math.max(widest, widestTurnOf(track, frames, duration / frames));
  return clamp(Math.ceil(widest / WIDEST_TURN), 1, clamp(Math.floor(MAX_SAMPLES / frames), 1, MAX_SAMPLES_PER_FRAME));
}
