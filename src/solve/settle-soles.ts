import { clamp, square } from '../math/scalar.ts';
import type { FootTrack } from './foot-track.ts';

const MAX_PASSES = 10;
/** In leg lengths: how little the soles must change, and how low a point must be for its change to count. */
const TOLERANCE = 5e-4;
const LOW = 0.005;
/** A foot that is in no gait does not roll far, so its errors do not add up to a slide. */
const STANDING_TOLERANCE = 2.5e-3;

/** Whether the low points of a standing sole came out where the solve took them to be. */
function isSettled({ leg, swings, soles, skinned, holders, guide }: FootTrack): boolean {
  const size = 3 * leg.sole.length;
  const allowed = square((guide.posed?.swivels ? STANDING_TOLERANCE : TOLERANCE) * leg.length);
  for (let slot = 0; slot < swings.length; slot++) {
    if (swings[slot]) continue;
    // On a slope, the point that touches is not the lowest.
    const ceiling = skinned[size * slot + 3 * holders[slot] + 1] + LOW * leg.length;
    for (let at = size * slot; at < size * (slot + 1); at += 3) {
      if (skinned[at + 1] > ceiling) continue;
      const level = square(skinned[at] - soles[at]) + square(skinned[at + 2] - soles[at + 2]);
      if (!(level + square(skinned[at + 1] - soles[at + 1]) < allowed)) return false;
    }
  }
  return true;
}

/** For each foot and slot, how much higher the sole's lowest point came out than it was taken to be. */
function errorsOf(tracks: readonly FootTrack[]): Float64Array {
  const { count } = tracks[0].timeline;
  const errors = new Float64Array(tracks.length * count);
  tracks.forEach(({ leg, soles, skinned }, i) => {
    const size = 3 * leg.sole.length;
    for (let slot = 0; slot < count; slot++) {
      let assumed = Infinity;
      let found = Infinity;
      for (let at = size * slot + 1; at < size * (slot + 1); at += 3) {
        if (soles[at] < assumed) assumed = soles[at];
        if (skinned[at] < found) found = skinned[at];
      }
      errors[i * count + slot] = found - assumed;
    }
  });
  return errors;
}

function correctSoles({ soles, skinned }: FootTrack, trust: number): void {
  if (trust === 1) soles.set(skinned);
  else for (let at = 0; at < soles.length; at++) soles[at] += trust * (skinned[at] - soles[at]);
}

/**
 * Solves until the soles are the ones that were solved for. A sole's skin follows the shin too, so each solve changes
 * it. A whole correction overshoots on some legs and falls short on others, so each is scaled by how the last one
 * worked out (Aitken's relaxation).
 *
 * @param solve Says whether all else has settled.
 */
export function settleSoles(tracks: readonly FootTrack[], solve: () => boolean): void {
  let isBalanced = solve();
  let trust = 1;
  let before: Float64Array | undefined;
  for (let pass = 1; pass < MAX_PASSES && !(isBalanced && tracks.every(isSettled)); pass++) {
    const errors = errorsOf(tracks);
    let [gain, size] = [0, 0];
    for (let at = 0; before && at < before.length; at++) {
      gain += before[at] * (before[at] - errors[at]);
      size += square(before[at] - errors[at]);
    }
    if (size > 0) trust = clamp((trust * gain) / size, 0.3, pass > 2 ? 1.8 : 0.7);
    before = errors;
    for (const track of tracks) correctSoles(track, trust);
    isBalanced = solve();
  }
}
