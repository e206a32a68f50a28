import { radians } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { riseFor } from '../math/vector.ts';
import type { FootTrack } from './foot-track.ts';

/** An artist's limb that spans less than this share of its length is folded, and so is a swinging knee past this angle. */
const FOLDED = 0.55;
const FOLDED_KNEE = radians(115);
/** A knee that was planned to fold about as far may go this much farther. */
const SPARE_FLEX = radians(20);
/** The hips rise for it by this many leg lengths at most. */
const MAX_RISE = 0.15;

const [HIP, END] = [new Vector3(), new Vector3()];

/** The least span that a leg would like at one slot. A long foot under low hips folds a knee more than was planned. */
function easySpan({ leg, guide: { posed, shaped }, swings }: FootTrack, slot: number): number {
  // A sprawled leg is an arch, and no higher body would open it.
  if (!leg.limb.hinges.length || leg.build === 'sprawled') return 0;
  if (posed) return Math.min(posed.spans[slot], FOLDED * posed.lengths[slot]);
  const flex = shaped?.flexes[slot] ?? 0;
  return flex && swings[slot] ? leg.limb.span(Math.max(FOLDED_KNEE, flex + SPARE_FLEX)) : 0;
}

/** How much farther the hips would rise at each slot, so that no folded leg is folded further. Nothing, if none is. */
export function risesToUnfold(tracks: readonly FootTrack[], rises: Float64Array): Float64Array | undefined {
  let more: Float64Array | undefined;
  for (const track of tracks) {
    const { leg, guide, hips, ends } = track;
    for (let slot = 0; slot < rises.length; slot++) {
      const span = easySpan(track, slot);
      if (!span) continue;
      // An artist's hips are wanted where they were posed, and others where they have been solved to be.
      HIP.fromArray(hips, 3 * slot).y += guide.posed ? 0 : rises[slot];
      END.fromArray(ends, 3 * slot);
      const rise = END.y < HIP.y ? Math.min(riseFor(HIP, END, span), MAX_RISE * leg.length) : 0;
      if (!(rise > 0)) continue;
      more ??= new Float64Array(rises.length);
      more[slot] = Math.max(more[slot], rise);
    }
  }
  return more;
}
