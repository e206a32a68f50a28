import { arch } from '../math/curves.ts';
import { clamp, lerp, max, power, radians, range, square, tabulate } from '../math/scalar.ts';
import { smooth } from '../math/smooth.ts';
import { Vector3 } from '../math/three.ts';
import { riseFor } from '../math/vector.ts';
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

/** The height at each sample that gives the limb its own flexion, joined smoothly to that of the two stances. */
function heightsByFlex(track: FootTrack, swing: Swing, flexes: Float64Array, rises: Float64Array): Float64Array {
  const { limb } = track.leg;
  const [from, leaving, to, landing] = endsOf(
    swing,
    (slot) => limb.flexFor(END.fromArray(track.ends, 3 * slot).distanceTo(hipAt(track, rises, slot))) - flexes[slot],
  );
  const fade = (value: number, rate: number, since: number): number => {
    const haste = Math.max(FADE_POWER, Math.abs(rate) / (Math.E * MAX_OVERSHOOT));
    return (value + (rate + haste * value) * since) * power(1 - since, haste);
  };
  // A knee that leaves more bent than its curve has it must not add all that to its peak, or the foot meets the hip.
  const [first, last] = [swing.slots[1], swing.slots[swing.slots.length - 2]];
  const peak = max([flexes[first] + from, flexes[last] + to, ...swing.slots.map((slot) => flexes[slot])]);
  return tabulate(swing.slots.length, (i) => {
    const slot = swing.slots[i];
    const at = track.swings[slot];
    END.fromArray(track.ends, 3 * slot);
    if (!at) return END.y;
    const joined = flexes[slot] + fade(from, leaving, at) + fade(to, -landing, 1 - at);
    const eased = joined > peak ? peak + MAX_OVERFOLD * Math.tanh((joined - peak) / MAX_OVERFOLD) : joined;
    const flex = clamp(eased, 0, limb.maxFlex);
    // A foot that is far behind cannot fold so near. It stays under its hip, where its height would change all at once.
    const { x, y, z } = hipAt(track, rises, slot);
    const level = square(END.x - x) + square(END.z - z);
    const spare = square(limb.span(flex)) - level;
    return y - Math.sqrt((spare + Math.sqrt(square(spare) + square(LEAST_HANG * level * arch(at)))) / 2);
  });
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
function eased({ slots }: Swing, floors: Float64Array, ceilings: Float64Array): Float64Array {
  for (const i of [0, 1, slots.length - 2, slots.length - 1]) floors[i] = ceilings[i] = 0;
  return smooth({ values: new Float64Array(slots.length), floors, ceilings }, EASE_SHARE * slots.length);
}

/** Gives a swing its height: its own, then higher wherever the ground or the leg's reach demands. */
export function liftFoot(track: FootTrack, swing: Swing, rises: Float64Array): void {
  const { leg, guide, ends, swings } = track;
  const { slots } = swing;
  const heights =
    guide.shaped && swing.to.step.shape?.flex && leg.limb.hinges.length
      ? heightsByFlex(track, swing, guide.shaped.flexes, rises)
      : tabulate(slots.length, (i) => ends[3 * slots[i] + 1]);
  const { tuck, leaps, lift, onCourse = 0 } = swing.to.step.shape ?? {};
  for (let i = 0; onCourse && i < slots.length; i++) heights[i] = lerp(heights[i], ends[3 * slots[i] + 1], onCourse);
  // A sprawled leg lifts its foot beside its hip, and so does not fold for it.
  const folds = leg.build === 'upright' || (leg.build === 'bent' && (lift || tuck || leaps));
  const isOnCourse = onCourse > 0.5 && leg.limb.hinges.length > 0;
  const isTucked = leg.limb.hinges.length && folds && !isOnCourse;
  const ceilings = new Float64Array(slots.length).fill(Infinity);
  const floors = heights.map((height, i) => {
    const slot = slots[i];
    if (!swings[slot]) return 0;
    const clearance = minClearance(track, swing, i, RISER_ROOM * leg.length * clearingAt(swings[slot]));
    // An artist's foot keeps its line, and is drawn in along it instead.
    const inReach =
      guide.posed || isOnCourse ? -Infinity : -riseFor(hipAt(track, rises, slot), END, track.reaches[slot]);
    const liftFor = (wanted: number): number => END.y + Math.max(wanted - clearance, inReach) - height;
    // A tucked paw gives up its lift, all but its toes' clearance, where the leg cannot fold so far.
    if (isTucked) {
      const toes = Math.min(guide.clearances[slot], TOE_CLEARANCE * leg.length);
      ceilings[i] = Math.max(highestTuck(track, slot, rises[slot]) - height, liftFor(toes));
    }
    return Math.min(ceilings[i], liftFor(guide.clearances[slot]));
  });
  const lifts = eased(swing, floors, ceilings);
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
  slots.forEach((slot, i) => {
    const span = hipAt(track, rises, slot).distanceTo(END.fromArray(ends, 3 * slot));
    const spare = Math.min(0, TOE_CLEARANCE * leg.length - clearanceOf(track, samples[i], END));
    floors[i] = Math.max(span - reaches[slot], spare);
    ceilings[i] = Math.max(span - folds[slot], spare);
  });
  const draws = eased(swing, floors, ceilings);
  for (let i = 2; i < slots.length - 2; i++) {
    END.fromArray(ends, 3 * slots[i]);
    END.add(hipAt(track, rises, slots[i]).sub(END).setLength(draws[i])).toArray(ends, 3 * slots[i]);
  }
}
