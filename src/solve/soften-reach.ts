import { square } from '../math/scalar.ts';
import { SOFT_REACH } from '../plan/clip/steps.ts';
import type { FootTrack } from './foot-track.ts';

/** A leg that an artist had nearly straight may stay so, less this share of the foot's largest correction. */
const SLACK_PER_CORRECTION = 0.3;

/** Keeps an artist's leg from being pulled straight by what the solve has changed. */
export function softenReach({ timeline, leg, guide, ends, swings, reaches }: FootTrack): void {
  if (!guide.posed || !leg.limb.hinges.length) return;
  const posed = guide.posed.ends;
  let correction = 0;
  // A timeline's margins cut stances short, which then need other corrections than the clip's own do.
  const [from, to] = [-timeline.first, Math.min(timeline.count, timeline.last + 1 - timeline.first)];
  for (let at = 3 * from; at < 3 * to; at += 3) {
    const gap =
      square(ends[at] - posed[at]) + square(ends[at + 1] - posed[at + 1]) + square(ends[at + 2] - posed[at + 2]);
    if (!swings[at / 3]) correction = Math.max(correction, Math.sqrt(gap));
  }
  guide.reaches.forEach((reach, slot) => {
    reaches[slot] = Math.max(reach - SLACK_PER_CORRECTION * correction, Math.min(reach, SOFT_REACH * leg.limb.length));
  });
}
