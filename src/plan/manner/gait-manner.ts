import type { Body } from '../../body/body.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import { square } from '../../math/scalar.ts';
import { memoize } from '../../support/memoize.ts';
import { leanInto, type Stride } from '../gait/stride.ts';
import { likeManner } from '../like/like-manner.ts';
import { vaultsLike } from '../like/like-steps.ts';
import type { Trajectory } from '../trajectory.ts';
import { armManner } from './arms.ts';
import { hopManner } from './hop.ts';
import { type Manner, type MannerTrack, mixManners, sumManners } from './manner.ts';
import { tailManner } from './tail.ts';
import { trunkManners } from './trunk.ts';
import { HIP_LEAN } from './two-legs.ts';

/** The share of a slope's angle by which a biped leans into a climb. It leans back a third as much going down. */
const SLOPE_LEAN = 0.45;
/** The share of the slope under a creature that its head takes on. */
const HEAD_SLOPE = 0.6;

const ownManner = (body: PreparedBody, stride: Stride): Manner =>
  sumManners(
    ...trunkManners(body, stride),
    armManner(body, stride),
    body.rig.tails.length ? tailManner(body, stride) : {},
    { wingFold: [stride.parameters.wingFold] },
    stride.gait.hops ? hopManner(body, stride) : {},
  );

function styledManner(body: PreparedBody, stride: Stride): Manner {
  const { like, travel } = stride;
  if (!like) return ownManner(body, stride);
  const plain = ownManner(body, { ...stride, parameters: like.base, lean: leanInto(like.base, travel) });
  return likeManner(like, stride, ownManner(body, stride), plain, vaultsLike(body, like));
}

const manners = new WeakMap<Stride, Manner>();

/** The manner that a stride's parameters give, or an artist's as those change it. */
export function mannerOf(body: PreparedBody, stride: Stride): Readonly<Manner> {
  const { blend } = stride;
  if (blend) return mixManners(mannerOf(body, blend.from), mannerOf(body, blend.to), blend.share);
  return memoize(manners, stride, () => styledManner(body, stride));
}

/** Radians by which a body that stands on ground of these grades pitches and rolls with it. */
export const pitchOnGrade = (ahead: number): number => -Math.atan(ahead);
export const rollOnGrade = (ahead: number, left: number): number => Math.atan(left / Math.sqrt(1 + square(ahead)));

/** A biped leans into a climb. A body on more legs tilts with the ground. */
export function leanOnGround({ legs }: Body, track: MannerTrack, { gradeAhead, gradeLeft }: Trajectory): void {
  for (let k = 0; k < track.hipsPitch.length; k++) {
    if (!gradeAhead[k] && !gradeLeft[k]) continue;
    const tilt = pitchOnGrade(gradeAhead[k]);
    if (legs.length <= 2) {
      const lean = SLOPE_LEAN * Math.max(-tilt, -tilt / 3);
      track.hipsPitch[k] += HIP_LEAN * lean;
      track.chestPitch[k] += lean;
      continue;
    }
    const roll = rollOnGrade(gradeAhead[k], gradeLeft[k]);
    track.hipsPitch[k] += tilt;
    track.chestPitch[k] += tilt;
    track.headPitch[k] += HEAD_SLOPE * tilt;
    track.hipsRoll[k] += roll;
    track.chestRoll[k] += roll;
  }
}
