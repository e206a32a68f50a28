import type { Body } from '../body/body.ts';
import { arch, hermite, loopThrough } from '../math/curves.ts';
import { clamp, lerp, max, power, radians, range, smoothstep, square, tabulate } from '../math/scalar.ts';
import { smooth } from '../math/smooth.ts';
import { Vector3 } from '../math/three.ts';
import { riseFor } from '../math/vector.ts';
import type { Course, Tilts } from '../plan/motion-plan.ts';
import type { Stance } from '../plan/stances.ts';
import { slotOf } from '../plan/timeline.ts';
import { toRoot, toWorld } from '../plan/trajectory.ts';
import { clearingAt, TOE_CLEARANCE } from '../pose/reference.ts';
import { clearanceOf } from './clearance.ts';
import type { FootTrack } from './foot-track.ts';
import { highestTuck, reinIn, tightestFold } from './tucked-paw.ts';

/** A foot's way from one stance to the next. */
export interface Swing {
  /** Its samples, with the last two of the stance before it and the first two of the next, and their slots. */
  samples: number[];
  slots: number[];
  to: Stance;
}

/** How far a foot may coast on behind the body after lift-off, or be thrown past its foothold, in leg lengths. A tucked paw goes farther. */
const MAX_COAST = 0.16;
/** The larger this is, the later a foot slows to the ground's speed, and the less it overshoots its foothold. */
const LANDING_POWER = 5;
const THROWN_POWER = 2;
/** The larger this is, the sooner a foot is on an artist's course. */
const JOIN_POWER = 6;
/** The smaller this is, the more of its swing a tucked paw stays up for. */
const TUCK_POWER = 0.8;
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

export function swingsOf({ stances, timeline }: FootTrack): Swing[] {
  return stances.flatMap(({ first, last, next }) => {
    if (!next) return [];
    const samples = [Math.max(first, last - 1)];
    for (let sample = last; sample <= next.first; sample++) samples.push(sample);
    samples.push(Math.min(next.last, next.first + 1));
    return { samples, slots: samples.map((sample) => slotOf(timeline, sample)), to: next };
  });
}

/** A value at each end of a swing, and its rates of change there, per whole swing. */
function endsOf({ slots }: Swing, valueAt: (slot: number) => number): [number, number, number, number] {
  const last = slots.length - 1;
  const [before, from, to, after] = [0, 1, last - 1, last].map((i) => valueAt(slots[i]));
  return [from, (from - before) * (last - 2), to, (after - to) * (last - 2)];
}

/** How far a foot is from where an artist had it, along one axis. With no artist, from the origin. */
const offsetOf = ({ ends, guide }: FootTrack, slot: number, axis: number): number =>
  ends[3 * slot + axis] - (guide.posed?.ends[3 * slot + axis] ?? 0);

function setOffset({ ends, guide }: FootTrack, slot: number, axis: number, offset: number): void {
  ends[3 * slot + axis] = offset + (guide.posed?.ends[3 * slot + axis] ?? 0);
}

/** An arch over a swing that is highest at `peak`. */
const skewedArch = (at: number, peak: number): number => arch((at * (1 - peak)) / lerp(peak, 1 - peak, at));

/** Takes a foot `share` of the way to an artist's course, whose own speeds at both ends give way to the stances'. */
function keepToCourse(track: FootTrack, { slots }: Swing, course: Course, share: number, ends: number[][]): void {
  const [ahead, up] = [course.ahead, course.up].map(loopThrough);
  const steps = slots.length - 3;
  ends.forEach(([from, leaving, to, landing], axis) => {
    const placeAt = (at: number): number => lerp(from, to, at) + (axis === 1 ? up(at) : (to - from) * ahead(at));
    const leavingGap = leaving - steps * (placeAt(1 / steps) - from);
    const landingGap = landing - steps * (to - placeAt(1 - 1 / steps));
    for (let i = 2; i < slots.length - 2; i++) {
      const at = track.swings[slots[i]];
      const joined = leavingGap * at * power(1 - at, JOIN_POWER) + landingGap * (at - 1) * power(at, JOIN_POWER);
      setOffset(track, slots[i], axis, lerp(offsetOf(track, slots[i], axis), placeAt(at) + joined, share));
    }
  });
}

/** Carries a foot from one stance to the next. It leaves and lands with the speed that the stances have. */
export function carryFoot(track: FootTrack, swing: Swing): void {
  const {
    lag = 0,
    overreach = 1,
    tuck = 0,
    tuckAt = 0.5,
    lift,
    flex,
    course,
    onCourse = 0,
  } = swing.to.step.shape ?? {};
  const [xs, ys, zs] = [0, 1, 2].map((axis) => endsOf(swing, (slot) => offsetOf(track, slot, axis)));
  const coast = MAX_COAST * track.leg.length + tuck;
  const coasting = Math.sqrt(square(xs[1]) + square(zs[1])) / (Math.E * coast);
  const throwing = Math.max(
    lerp(LANDING_POWER, THROWN_POWER, overreach),
    flex ? Math.sqrt(square(xs[3]) + square(zs[3])) / (Math.E * coast) : 0,
  );
  for (let i = 2; i < swing.slots.length - 2; i++) {
    const slot = swing.slots[i];
    const at = track.swings[slot];
    const leaving = at * power(1 - at, Math.max(2, coasting));
    const landing = (at - 1) * power(at, throwing);
    const arched = skewedArch(at, tuckAt);
    const across = smoothstep(0, 1, at) - lag * arched;
    setOffset(track, slot, 0, lerp(xs[0], xs[2], across) + leaving * xs[1] + landing * xs[3]);
    setOffset(track, slot, 1, hermite(ys[0], ys[1], ys[2], ys[3], at) + tuck * power(arched, TUCK_POWER));
    setOffset(track, slot, 2, lerp(zs[0], zs[2], across) + leaving * zs[1] + landing * zs[3]);
  }
  if (course && onCourse) keepToCourse(track, swing, course, onCourse, [xs, ys, zs]);
  if (tuck || lift) reinIn(track, swing.slots, onCourse);
}

/** A banked body draws its foot up along the lean, and not straight up, or the heel would kick out of the bend. */
export function leanSwing(
  body: Body,
  { leg, guide, ends, swings }: FootTrack,
  { slots, to }: Swing,
  lean: Tilts,
): void {
  for (const slot of slots) {
    if (!swings[slot]) continue;
    const folded = to.step.shape?.flex ? leg.limb.maxSpan - leg.limb.span(guide.shaped?.flexes[slot] ?? 0) : 0;
    const lift = (folded + (to.step.shape?.tuck ?? 0)) * Math.sin(Math.PI * swings[slot]);
    END.fromArray(ends, 3 * slot).addScaledVector(body.left, lift * Math.sin(lean.left[slot]));
    END.toArray(ends, 3 * slot);
  }
}

/** Before its first stance and after its last, a foot keeps the offset that it has there. */
export function holdAtEnds(track: FootTrack): void {
  const { timeline, stances } = track;
  if (timeline.cyclic && stances.length) return;
  const [from, to] = [stances[0]?.first, stances.at(-1)?.last].map((sample = 0) => sample - timeline.first);
  for (let slot = 0; slot < timeline.count; slot++) {
    const nearest = stances.length ? clamp(slot, from, to) : -1;
    for (let axis = 0; nearest !== slot && axis < 3; axis++)
      setOffset(track, slot, axis, nearest < 0 ? 0 : offsetOf(track, nearest, axis));
  }
}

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
    return y - Math.sqrt((spare + Math.hypot(spare, LEAST_HANG * level * arch(at))) / 2);
  });
}

/** A riser may stand between two samples, so the foot must also clear what lies as far as the next, and `room` more. */
function minClearance(track: FootTrack, { samples, slots }: Swing, i: number, room: number): number {
  const { root, ends } = track;
  const here = clearanceOf(track, samples[i], END.fromArray(ends, 3 * slots[i]));
  if (track.footing.isPlane) return here;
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
