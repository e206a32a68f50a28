import { lerp, saturate, square } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import type { FootTrack } from './foot-track.ts';

/** Shares of its limb's span, from the hip and level: where a flung paw is first checked, and where it stops. */
const FLUNG = { from: 0.62, to: 0.84 };
/** A foot stays this share of its limb's span short of the tightest fold, near which a long shin would whip round. */
const FOLD_MARGIN = { upright: 0.18, bent: 0.1, sprawled: 0.1 };

const [END, HIP] = [new Vector3(), new Vector3()];

/** The next call overwrites it. */
const levelFromHip = ({ ends, hips }: FootTrack, slot: number): Vector3 =>
  END.fromArray(ends, 3 * slot)
    .sub(HIP.fromArray(hips, 3 * slot))
    .setY(0);

/**
 * A paw that is flung ahead or behind comes softly to the end of its leg's reach, and does not drag the body down.
 *
 * @param slots A swing's, with two of a stance at each end.
 * @param onCourse How much of an artist's swing it is, which these legs are known to reach.
 */
export function reinIn(track: FootTrack, slots: readonly number[], onCourse: number): void {
  const { maxSpan } = track.leg.limb;
  const atEnds = [1, slots.length - 2].map((i) => levelFromHip(track, slots[i]).length());
  const free = Math.max(lerp(FLUNG.from, FLUNG.to, onCourse) * maxSpan, ...atEnds);
  const room = lerp(FLUNG.to - FLUNG.from, 1 - FLUNG.to, onCourse) * maxSpan;
  for (let i = 2; i < slots.length - 2; i++) {
    const beyond = levelFromHip(track, slots[i]).length() - free;
    if (beyond <= 0) continue;
    END.setLength(beyond - saturate(beyond, room));
    track.ends[3 * slots[i]] -= END.x;
    track.ends[3 * slots[i] + 2] -= END.z;
  }
}

/** The nearest that a swinging foot comes to its hip. */
export const tightestFold = ({ leg: { limb, build } }: FootTrack): number =>
  limb.minSpan + FOLD_MARGIN[build] * limb.maxSpan;

/** The highest that a leg can fold its end, under a hip that has risen by `rise`. It dips to pass under the hip. */
export function highestTuck(track: FootTrack, slot: number, rise: number): number {
  const nearest = tightestFold(track);
  // This parabola lies just outside the circle that the end cannot enter, and has no corner.
  const depth = nearest - Math.min(levelFromHip(track, slot).lengthSq(), square(nearest)) / (2 * nearest);
  return track.hips[3 * slot + 1] + rise - depth;
}
