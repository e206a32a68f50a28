import { arch } from '../math/curves.ts';
import { clamp, lerp, power, radians, range, saturate, square } from '../math/scalar.ts';
import { smooth } from '../math/smooth.ts';
import { Vector3 } from '../math/three.ts';
import { riseFor, store } from '../math/vector.ts';
import { toRoot, toWorld } from '../plan/trajectory.ts';
import { clearingAt, TOE_CLEARANCE } from '../pose/reference.ts';
import { clearanceOf } from './clearance.ts';
import type { FootTrack } from './foot-track.ts';
import { endsOf, type Swing } from './swing.ts';
import { highestTuck, tightestFold } from './tucked-paw.ts';

/** Kept between a swinging foot and a riser, in leg lengths. */
const RISER_ROOM = 0.02;
/** The larger this is, the sooner a swinging knee is back on its own curve. */
const FADE_POWER = 5;
/** Until then it folds at most this much past the peak of that curve. */
const MAX_OVERFOLD = radians(12);
/** It returns sooner if it would stray more than this many radians from the curve, as before a hard landing. */
const MAX_OVERSHOOT = 0.25;
/** The larger this is, the farther under its hip a foot stays that is as far off as its knee allows. */
const LEAST_HANG = 0.3;
/** Corrections to a swing are spread over about this share of it. */
const EASE_SHARE = 0.5;

const [END, HIP, ALONG, BESIDE] = range(4, () => new Vector3());

function hipAt({ hips }: FootTrack, rises: Float64Array, slot: number): Vector3 {
  HIP.fromArray(hips, 3 * slot).y += rises[slot];
  return HIP;
}

/** A gap and its rate of change, dying away over a swing. */
function faded(gap: number, rate: number, since: number): number {
  const haste = Math.max(FADE_POWER, Math.abs(rate) / (Math.E * MAX_OVERSHOOT));
  return (gap + (rate + haste * gap) * since) * power(1 - since, haste);
}

/** Gives a swing the heights at which the limb has its own flexion, joined smoothly to that of the two stances. */
function heightsByFlex(
  track: FootTrack,
  swing: Swing,
  flexes: Float64Array,
  rises: Float64Array,
  heights: Float64Array,
): void {
  const { limb } = track.leg;
  const { slots } = swing;
  const { from, leaving, to, landing } = endsOf(
    swing,
    (slot) => limb.flexFor(END.fromArray(track.ends, 3 * slot).distanceTo(hipAt(track, rises, slot))) - flexes[slot],
  );
  // A knee that leaves more bent than its curve has it must not add all that to its peak, or the foot meets the hip.
  let peak = Math.max(flexes[slots[1]] + from, flexes[slots[slots.length - 2]] + to);
  for (let i = 0; i < slots.length; i++) peak = Math.max(peak, flexes[slots[i]]);
  const onCourse = swing.to.step.shape?.onCourse ?? 0;
  for (let i = 2; i < slots.length - 2; i++) {
    const slot = slots[i];
    const at = track.swings[slot];
    const joined = flexes[slot] + faded(from, leaving, at) + faded(to, -landing, 1 - at);
    const flex = joined > peak ? peak + saturate(joined - peak, MAX_OVERFOLD) : joined;
    // A foot that is far behind cannot fold so near. It stays under its hip, where its height would change all at once.
    const { x, y, z } = hipAt(track, rises, slot);
    const level = square(track.ends[3 * slot] - x) + square(track.ends[3 * slot + 2] - z);
    const spare = square(limb.span(clamp(flex, 0, limb.maxFlex))) - level;
    const hang = Math.sqrt((spare + Math.sqrt(square(spare) + square(LEAST_HANG * level * arch(at)))) / 2);
    heights[i] = lerp(y - hang, heights[i], onCourse);
  }
}

/** A riser may stand between two samples, so the foot must also clear what lies as far as the next, and `room` more. */
function minClearance(track: FootTrack, { samples, slots }: Swing, i: number, room: number): number {
  const { root, ends } = track;
  const here = clearanceOf(track, samples[i], END.fromArray(ends, 3 * slots[i]));
  if (track.plane) return here;
  toRoot(root, samples[i], toWorld(root, samples[i + 1], ALONG.fromArray(ends, 3 * slots[i + 1])));
  toRoot(root, samples[i], toWorld(root, samples[i - 1], BESIDE.fromArray(ends, 3 * slots[i - 1])));
  ALONG.sub(BESIDE).setY(0);
  ALONG.setLength(ALONG.length() / 2 + room);
  const ahead = clearanceOf(track, samples[i], BESIDE.addVectors(END, ALONG));
  return Math.min(here, ahead, clearanceOf(track, samples[i], BESIDE.subVectors(END, ALONG)));
}

/** The smoothest correction within bounds, which is none while the foot is down. */
function correctionOf({ slots }: Swing, floors: Float64Array, ceilings: Float64Array): Float64Array {
  for (const i of [0, 1, slots.length - 2, slots.length - 1]) floors[i] = ceilings[i] = 0;
  return smooth({ values: new Float64Array(slots.length), floors, ceilings }, EASE_SHARE * slots.length);
}

/** Gives a swing its height: its own, then higher wherever the ground or the leg's reach demands. */
export function liftFoot(track: FootTrack, swing: Swing, rises: Float64Array): void {
  const { leg, guide, ends, swings } = track;
  const { slots } = swing;
  const { flex, tuck, leaps, lift, onCourse = 0 } = swing.to.step.shape ?? {};
  const heights = new Float64Array(slots.length);
  for (let i = 0; i < slots.length; i++) heights[i] = ends[3 * slots[i] + 1];
  if (guide.shaped && flex && leg.limb.hinges.length) heightsByFlex(track, swing, guide.shaped.flexes, rises, heights);
  // A sprawled leg lifts its foot beside its hip, and so does not fold for it.
  const folds = leg.build === 'upright' || (leg.build === 'bent' && (lift || tuck || leaps));
  const isOnCourse = onCourse > 0.5 && leg.limb.hinges.length > 0;
  const isTucked = leg.limb.hinges.length && folds && !isOnCourse;
  const ceilings = new Float64Array(slots.length).fill(Infinity);
  const floors = new Float64Array(slots.length);
  /** The most by which the ground pushes the foot past the fold that its leg would like. */
  let jam = 0;
  for (let i = 2; i < slots.length - 2; i++) {
    const slot = slots[i];
    const clearance = minClearance(track, swing, i, RISER_ROOM * leg.length * clearingAt(swings[slot]));
    // An artist's foot keeps its line, and is drawn in along it instead.
    const inReach =
      guide.posed || isOnCourse ? -Infinity : -riseFor(hipAt(track, rises, slot), END, track.reaches[slot]);
    const above = END.y - heights[i];
    // A tucked paw gives up its lift, all but its toes' clearance, where the leg cannot fold so far.
    if (isTucked) {
      const toes = Math.min(guide.clearances[slot], TOE_CLEARANCE * leg.length);
      const tucked = highestTuck(track, slot, rises[slot]) - heights[i];
      ceilings[i] = Math.max(tucked, above + Math.max(toes - clearance, inReach));
      jam = Math.max(jam, ceilings[i] - tucked);
    }
    floors[i] = Math.min(ceilings[i], above + Math.max(guide.clearances[slot] - clearance, inReach));
  }
  // An artist's foot that is jammed under its hip needs room to ease in and out, or it hugs the ground and then flicks up.
  for (let i = 0; guide.posed && i < slots.length; i++) ceilings[i] += jam / 2;
  const lifts = correctionOf(swing, floors, ceilings);
  for (let i = 2; i < slots.length - 2; i++) ends[3 * slots[i] + 1] = heights[i] + lifts[i];
  if (isOnCourse) keepInReach(track, swing, rises, new Float64Array(swings.length).fill(tightestFold(track)));
}

/**
 * Draws a foot in towards its hip where it is out of reach. Where the leg cannot fold enough, it gives up some lift.
 */
export function keepInReach(track: FootTrack, swing: Swing, rises: Float64Array, folds: Float64Array): void {
  const { leg, ends, reaches } = track;
  const { samples, slots } = swing;
  const [floors, ceilings] = [new Float64Array(slots.length), new Float64Array(slots.length)];
  for (let i = 0; i < slots.length; i++) {
    const slot = slots[i];
    const span = hipAt(track, rises, slot).distanceTo(END.fromArray(ends, 3 * slot));
    const spare = Math.min(0, TOE_CLEARANCE * leg.length - clearanceOf(track, samples[i], END));
    floors[i] = Math.max(span - reaches[slot], spare);
    ceilings[i] = Math.max(span - folds[slot], spare);
  }
  const draws = correctionOf(swing, floors, ceilings);
  for (let i = 2; i < slots.length - 2; i++) {
    END.fromArray(ends, 3 * slots[i]);
    store(ends, 3 * slots[i], END.add(hipAt(track, rises, slots[i]).sub(END).setLength(draws[i])));
  }
}
