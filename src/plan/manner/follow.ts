import type { PreparedBody } from '../../body/prepare.ts';
import { indexIn, lookUp } from '../../math/curves.ts';
import { clamp, radians, smoothstep } from '../../math/scalar.ts';
import type { Stride } from '../gait/stride.ts';
import type { Seconds, Timeline } from '../timeline.ts';
import type { Trajectory } from '../trajectory.ts';
import { mannerOf } from './gait-manner.ts';
import { addManner, type MannerTrack } from './manner.ts';

const MANNERS_PER_CYCLE = 4;
/** The most that the head turns ahead of the hips, and the share of that which the chest takes. */
const MAX_LOOK = radians(55);
const CHEST_LOOK = 0.4;

/**
 * Adds the manner of the stride that a walker has at each moment, eased from one to the next.
 *
 * @param phases The gait's phase at each slot. It never falls.
 * @param weights How much the manner counts at each slot. Default 1.
 */
export function followStrides(
  body: PreparedBody,
  track: MannerTrack,
  strideAt: (phase: number) => Stride,
  phases: Float64Array,
  weights?: Float64Array,
): void {
  const [first, last] = [phases[0], phases[phases.length - 1]].map((phase) => phase * MANNERS_PER_CYCLE);
  for (let key = Math.floor(first); key <= Math.ceil(last); key++) {
    const [from, to] = [key - 1, key + 1].map((at) =>
      clamp(Math.ceil(indexIn(phases, at / MANNERS_PER_CYCLE)), 0, phases.length),
    );
    const near = phases.subarray(from, to);
    const shares = near.map(
      (phase, k) => (weights?.[from + k] ?? 1) * smoothstep(1, 0, Math.abs(phase * MANNERS_PER_CYCLE - key)),
    );
    if (shares.some(Boolean)) addManner(track, mannerOf(body, strideAt(key / MANNERS_PER_CYCLE)), from, near, shares);
  }
}

/**
 * The head turns first: it faces where the hips will in `lead` seconds.
 *
 * @param weights How much it does so at each slot. Default 1.
 */
export function lookAhead(
  track: MannerTrack,
  { interval }: Timeline,
  { yaw }: Trajectory,
  lead: Seconds,
  weights?: Float64Array,
): void {
  for (let k = 0; k < track.headYaw.length; k++) {
    const later = lookUp(yaw, Math.min(k + lead / interval, yaw.length - 1));
    const look = (weights?.[k] ?? 1) * MAX_LOOK * Math.tanh((later - yaw[k]) / MAX_LOOK);
    track.headYaw[k] += look;
    track.chestYaw[k] += CHEST_LOOK * look;
  }
}
