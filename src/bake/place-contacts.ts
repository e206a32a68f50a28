import { spansOf } from '../metrics/spans.ts';
import type { Contact } from '../placement/replant-stance.ts';

/** Each end of a stance may be cut by these shares of it, and of the time that it shares with another foot's. */
const SPARE_OF_STANCE = 0.2;
const SPARE_OF_OVERLAP = 0.4;

/** Each leg's contacts, from whether it is down at each sample, with no more leeway than leaves a walk a walk. */
export function contactsIn(down: readonly (readonly boolean[])[]): Contact[][] {
  const standing = down[0].map((_, k) => down.filter((flags) => flags[k]).length);
  const flies = standing.includes(0);
  return down.map((flags) =>
    spansOf(flags, false).map(({ first, length }) => {
      const last = first + length - 1;
      const spare = (from: number, step: number): number => {
        // The end of the clip is no landing.
        if (flags[from - step] === undefined) return 0;
        let shared = 0;
        while (shared < length && (flies || standing[from + step * shared] > 1)) shared++;
        return Math.floor(Math.min(SPARE_OF_STANCE * length, SPARE_OF_OVERLAP * shared));
      };
      return { first, last, latest: first + spare(first, 1), soonest: last - spare(last, -1) };
    }),
  );
}
