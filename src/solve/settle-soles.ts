import { clamp, max, square } from '../math/scalar.ts';
import { feelGround } from './clearance.ts';
import type { FootTrack } from './foot-track.ts';

const MAX_PASSES = 10;
/** In leg lengths: how little the soles must change, and how low a point must be for its change to count. */
const TOLERANCE = 7e-4;
const LOW = 0.005;
/** A foot that is in no gait does not roll far, so its errors do not add up to a slide. */
const STANDING_TOLERANCE = 2.5e-3;
/** The share of a small error in the soles that is left once a first pass has corrected it. */
const FIRST_RESIDUE = 0.1;

/** How far the low points of a standing sole came out from where the solve took them to be, in tolerances. */
function errorOf({ leg, swings, soles, dragged: { places, skinned }, holders, guide }: FootTrack): number {
  const size = 3 * leg.sole.length;
  let worst = 0;
  for (let slot = 0; slot < swings.length; slot++) {
    if (swings[slot]) continue;
    // On a slope, the point that touches is not the lowest.
    const ceiling = soles[size * slot + 3 * holders[slot] + 1] + LOW * leg.length;
    for (let i = 0, at = 3 * places.length * slot; i < places.length; i++, at += 3) {
      const own = size * slot + places[i];
      if (Math.min(skinned[at + 1], soles[own + 1]) > ceiling) continue;
      const level = square(skinned[at] - soles[own]) + square(skinned[at + 2] - soles[own + 2]);
      worst = Math.max(worst, level + square(skinned[at + 1] - soles[own + 1]));
    }
  }
  return Math.sqrt(worst) / ((guide.posed?.swivels ? STANDING_TOLERANCE : TOLERANCE) * leg.length);
}

/** For each foot and slot, how much higher the lowest dragged point came out than it was taken to be. */
function missesOf(tracks: readonly FootTrack[]): Float64Array {
  const { count } = tracks[0].timeline;
  const misses = new Float64Array(tracks.length * count);
  tracks.forEach(({ leg, soles, dragged: { places, skinned } }, i) => {
    for (let slot = 0; places.length && slot < count; slot++) {
      let assumed = Infinity;
      let found = Infinity;
      for (let point = 0; point < places.length; point++) {
        assumed = Math.min(assumed, soles[3 * leg.sole.length * slot + places[point] + 1]);
        found = Math.min(found, skinned[3 * (places.length * slot + point) + 1]);
      }
      misses[i * count + slot] = found - assumed;
    }
  });
  return misses;
}

function correctSoles(track: FootTrack, trust: number): void {
  const { leg, soles, timeline } = track;
  const { places, skinned } = track.dragged;
  for (let slot = 0, at = 0; places.length && slot < timeline.count; slot++) {
    for (let i = 0; i < places.length; i++) {
      const own = 3 * leg.sole.length * slot + places[i];
      for (let axis = 0; axis < 3; axis++) soles[own + axis] += trust * (skinned[at++] - soles[own + axis]);
    }
    feelGround(track, slot);
  }
}

/** The factor by which the last correction fell short, given the misses before it and after. */
function shortfallOf(before: Float64Array, after: Float64Array): number {
  let gain = 0;
  let size = 0;
  for (let at = 0; at < after.length; at++) {
    gain += before[at] * (before[at] - after[at]);
    size += square(before[at] - after[at]);
  }
  return size > 0 ? gain / size : 1;
}

/**
 * Solves until the soles are the ones that were solved for. A sole's skin follows the shin too, so each solve changes
 * it. A whole correction overshoots on some legs and falls short on others, so each is scaled by how the last one
 * worked out (Aitken's relaxation). Errors fall by about the same factor in each pass, so the last needs no check.
 *
 * @param solve Skins the dragged points if it is asked to, and says whether all else has settled.
 */
export function settleSoles(tracks: readonly FootTrack[], solve: (skins: boolean) => boolean): void {
  let skins = tracks.some(({ dragged }) => dragged.places.length);
  let trust = 1;
  let before: { error: number; misses: Float64Array } | undefined;
  for (let pass = 1; ; pass++) {
    const isBalanced = solve(skins);
    const error = skins ? max(tracks.map(errorOf)) : 0;
    if ((isBalanced && error < 1) || pass === MAX_PASSES) return;
    if (!skins) continue;
    const residue = before ? error / before.error : FIRST_RESIDUE;
    skins = !(error * residue < 1);
    if (before || skins) {
      const misses = missesOf(tracks);
      if (before) trust = clamp(trust * shortfallOf(before.misses, misses), 0.3, pass > 2 ? 1.8 : 0.7);
      before = { error, misses };
    }
    for (const track of tracks) {
      correctSoles(track, trust);
      // An error that grows comes of two points that take turns to hold the ground, each moving the foot off itself.
      track.keepsHolders ||= pass > 2 && residue > 1;
    }
  }
}
