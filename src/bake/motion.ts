import type { Body } from '../core/body.ts';
import type { Clip } from '../core/clip.ts';
import { PATHS } from '../core/clip.ts';
import type { Posture } from '../core/posture.ts';
import type { Move } from '../math/move.ts';
import { range } from '../math/scalar.ts';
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
  frames: number;
  /** Those of `bearingJoints` have every sample, and the others whole frames. A channel that has none is at rest. */
  curves: Curve[];
}

/** The joints that a motion takes away from its base pose. */
export const movedBy = ({ rig }: Body, { postures }: Motion): Set<number> =>
  new Set([...postures[0].placed, ...rig.attachments.map(({ joint }) => joint)]);

/** Whatever is attached to a leg, such as an IK target. */
export const legAttachments = ({ legs, armature, rig }: Body): number[] =>
  rig.attachments
    .map(({ joint }) => joint)
    .filter((joint) => legs.some(({ limb }) => armature.carriedBy(limb.joints[0]).has(joint)));

/** The joints that place the feet, parents first. */
export const bearingJoints = (body: Body): number[] =>
  body.armature.withAncestors([...body.legs.flatMap(({ soleJoints }) => soleJoints), ...legAttachments(body)]);

/** Every channel of `joints`. Those that are not `moving` are read from the first posture alone. */
export function sampleMotion(
  body: Body,
  { timing, postures, moves }: Motion,
  joints: readonly number[],
  moving: ReadonlySet<number>,
): Sampled {
  const bearing = new Set(bearingJoints(body));
  const last = postures.length - 1;
  const curves = joints.flatMap((joint) => {
    const step = bearing.has(joint) ? 1 : timing.samplesPerFrame;
    const count = moving.has(joint) ? last / step + 1 : 1;
    const locals = range(count, (k) => postures[k * step].localOf(joint, moves[k * step]));
    return PATHS.map((path) => curveOf(body, { joint, path }, locals));
  });
  return { timing, frames: last / timing.samplesPerFrame, curves };
}
