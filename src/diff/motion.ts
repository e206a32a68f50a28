import type { Character } from '../core/character.ts';
import type { Clip } from '../core/clip.ts';
import { playerOf } from '../core/player.ts';
import { jointLabel, positionOf, type Skeleton, transformOf, worldMatrices } from '../core/skeleton.ts';
import { degrees, range } from '../math/scalar.ts';
import { Box3, Matrix4, Vector3 } from '../math/three.ts';

/** The most that any joint differs, and where. `time` is in seconds of the later clip. */
export interface Worst {
  value: number;
  joint: string;
  time: number;
}

/** In the world: distance in its units, angle in degrees, scale as a share. */
export type MotionGap = Record<'distance' | 'angle' | 'scale', Worst>;

interface PlayedClip {
  skeleton: Skeleton;
  clip: Clip;
}

/** A curve can stray farthest between its keys, so each gap between keys is looked at this many times. */
const LOOKS = 3;
/** And a long gap no less often than this share of the clip. */
const LONGEST_GAP = 1 / 24;
/** Keys that are nearer than this share of the clip are one key, stored with different rounding. */
const SAME_PHASE = 1e-6;

/** The shares of their durations at which to compare two sets of curves: at every key of either, and between. */
export function phasesOf(keys: readonly [times: Float32Array, duration: number][]): number[] {
  const all = range(1 / LONGEST_GAP + 1, (step) => step * LONGEST_GAP);
  for (const [times, duration] of new Map(keys)) for (const time of times) all.push(Math.max(time / duration || 0, 0));
  // The last of a cluster, so that a step has been taken in both.
  const marks = all.sort((a, b) => a - b).filter((phase, at) => !(all[at + 1] - phase < SAME_PHASE));
  return marks.flatMap((phase, at) =>
    at + 1 < marks.length
      ? range(LOOKS, (look) => phase + SAME_PHASE + ((marks[at + 1] - phase) * look) / LOOKS)
      : phase,
  );
}

/** The diagonal of the box round a character's joints, or round all its nodes where it has no skin. */
export function sizeOf({ skeleton }: Character): number {
  const places = worldMatrices(skeleton, skeleton.rest).map(positionOf);
  const bones = places.filter((_, joint) => skeleton.joints[joint].inSkin);
  return (
    new Box3()
      .setFromPoints(bones.length > 1 ? bones : places)
      .getSize(new Vector3())
      .length() || 1
  );
}

/** How far apart two clips put the same joints, compared at equal shares of their durations. q equals -q. */
export function motionGap(before: PlayedClip, after: PlayedClip, pairs: readonly [number, number][]): MotionGap {
  const none = (): Worst => ({ value: 0, joint: '', time: 0 });
  const gap: MotionGap = { distance: none(), angle: none(), scale: none() };
  const [playBefore, playAfter] = [before, after].map(({ skeleton, clip }) => playerOf(skeleton, clip));
  const keys = [before, after].flatMap(({ clip }) =>
    clip.tracks.map(({ times }): [Float32Array, number] => [times, clip.duration]),
  );
  const [was, is] = range(2, () => transformOf(new Matrix4()));
  for (const phase of keys.length ? phasesOf(keys) : [0]) {
    const time = phase * after.clip.duration;
    const [earlier, later] = [playBefore(phase * before.clip.duration), playAfter(time)];
    for (const [from, to] of pairs) {
      if (earlier[from].equals(later[to])) continue;
      transformOf(earlier[from], was);
      transformOf(later[to], is);
      const note = (kind: keyof MotionGap, value: number): void => {
        // Children share their parent's turn, and rounding must not shift the blame to them.
        if (value > gap[kind].value * (1 + 1e-4)) gap[kind] = { value, joint: jointLabel(after.skeleton, to), time };
      };
      note('distance', was.translation.distanceTo(is.translation));
      note('angle', degrees(was.rotation.angleTo(is.rotation)));
      note('scale', was.scale.distanceTo(is.scale) / Math.max(was.scale.length(), is.scale.length()));
    }
  }
  return gap;
}
