import type { Leg } from '../../core/rig.ts';
import { spansOf } from '../../metrics/spans.ts';

/** The samples from `first` to `last`, both included, for which a foot is down. */
export interface ContactSpan {
  first: number;
  last: number;
  /** The latest sample at which it may land, and the soonest at which it may lift. */
  latest: number;
  soonest: number;
  /** Whether its pair of legs runs, and so has no foot to keep down. */
  flies?: boolean;
}

/** Each end of a stance may be cut by these shares of it, and of the time that it shares with its twin's. */
const SPARE_OF_STANCE = 0.2;
const SPARE_OF_OVERLAP = 0.4;
/**
 * Where one foot leaves just before its twin lands, there is no overlap to keep, and this share of the stance may go.
 */
const SPARE_AT_GAP = 0.12;
/** A pair of legs that is off the ground for more than this share of the time is running. */
const MIN_FLIGHT = 0.1;

/** At each sample, how many of these feet are down. */
function feetDown(down: readonly (readonly boolean[])[]): Uint8Array {
  const counts = new Uint8Array(down[0].length);
  for (const flags of down) for (let k = 0; k < flags.length; k++) if (flags[k]) counts[k]++;
  return counts;
}

/**
 * Each leg's contacts, from whether it is down at each sample from `from` on. Their leeway never gives a walk a flight.
 */
export function contactsIn(legs: readonly Leg[], down: readonly (readonly boolean[])[], from = 0): ContactSpan[][] {
  return down.map((flags, i) => {
    const pair = down.filter((_, other) => legs[other].pair === legs[i].pair);
    const standing = feetDown(pair);
    const flies = standing.filter((feet) => !feet).length > MIN_FLIGHT * flags.length;
    return spansOf(flags, false).map(({ first, length }) => {
      const last = first + length - 1;
      const spare = (end: number, step: number): number => {
        // The end of the clip is no landing.
        if (flags[end - step] === undefined) return 0;
        let shared = 0;
        while (shared < length && (flies || standing[end + step * shared] > 1)) shared++;
        return Math.floor(
          shared ? Math.min(SPARE_OF_STANCE * length, SPARE_OF_OVERLAP * shared) : SPARE_AT_GAP * length,
        );
      };
      return {
        first: from + first,
        last: from + last,
        latest: from + first + spare(first, 1),
        soonest: from + last - spare(last, -1),
        flies,
      };
    });
  });
}
