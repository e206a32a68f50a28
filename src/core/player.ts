import type { Matrix4 } from '../math/three.ts';
import { type Clip, type Track, varies } from './clip.ts';
import { keyBefore, writeValue } from './interpolate.ts';
import { Kinematics, offsetOf } from './kinematics.ts';
import type { Skeleton } from './skeleton.ts';

/** World matrices at a time in seconds, by joint. The next call overwrites them. */
export type Player = (time: number) => readonly Matrix4[];

/** Exporters key every channel of every joint, and most of them hold one value throughout. */
const changes = (track: Track): boolean => track.interpolation === 'CUBICSPLINE' || varies(track, 0);

/** The tracks that change, and where each one's value goes. */
interface Playback {
  tracks: Track[];
  offsets: number[];
  kinematics: Kinematics;
}

function play({ tracks, offsets, kinematics }: Playback, time: number): readonly Matrix4[] {
  let key = 0;
  for (let at = 0; at < tracks.length; at++) {
    const track = tracks[at];
    if (at === 0 || track.times !== tracks[at - 1].times) key = keyBefore(track.times, time);
    writeValue(track, time, key, kinematics.locals, offsets[at]);
  }
  return kinematics.update();
}

/** Plays a clip on `joints` alone, which lists parents first. A call allocates nothing. */
export function playerOf(skeleton: Skeleton, clip: Clip, joints: readonly number[] = skeleton.order): Player {
  const wanted = new Set(joints);
  // Of two tracks for one channel, the later wins.
  const byOffset = new Map<number, Track>();
  for (const track of clip.tracks) if (wanted.has(track.joint)) byOffset.set(offsetOf(track), track);
  const all = [...byOffset.values()];
  const tracks = all.filter(changes);
  const playback = { tracks, offsets: tracks.map(offsetOf), kinematics: new Kinematics(skeleton, joints, tracks) };
  for (const track of all) writeValue(track, 0, 0, playback.kinematics.locals, offsetOf(track));
  return (time) => play(playback, time);
}
