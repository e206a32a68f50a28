import type { Body } from '../core/body.ts';
import type { Clip } from '../core/clip.ts';
import { PATHS } from '../core/clip.ts';
import type { Posture } from '../core/posture.ts';
import type { Move } from '../math/move.ts';
import type { Curve } from './curves.ts';
import { curveOf } from './curves.ts';

/** A clip without its keys. */
export interface Timing extends Omit<Clip, 'tracks'> {
  samplesPerFrame: number;
}

/** A clip as evenly spaced postures. */
export interface Motion {
  timing: Timing;
  /** In root space, from time 0 to the duration, both included. */
  postures: Posture[];
  /** Takes each posture into the world. */
  moves: Move[];
}

/** A clip as evenly spaced values of its channels, which take a tenth of the memory that its postures do. */
export interface Sampled {
  timing: Timing;
  /** The sample at the clip's end. */
  last: number;
  /** A channel that has none is at rest. */
  curves: Curve[];
}

/** The joints that a motion takes away from its base pose. */
export const movedBy = ({ rig }: Body, { postures }: Motion): Set<number> =>
  new Set([...postures[0].placed, ...rig.attachments.map(({ joint }) => joint)]);

/** Every channel of `joints`. Those that are not `moving` are read from the first posture alone. */
export function sampleMotion(
  body: Body,
  { timing, postures, moves }: Motion,
  joints: readonly number[],
  moving: ReadonlySet<number>,
): Sampled {
  const curves = joints.flatMap((joint) => {
    const shown = moving.has(joint) ? postures : postures.slice(0, 1);
    const locals = shown.map((posture, k) => posture.localOf(joint, moves[k]));
    return PATHS.map((path) => curveOf(body, { joint, path }, locals));
  });
  return { timing, last: postures.length - 1, curves };
}
