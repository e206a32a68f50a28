import { clamp, lerp, smoothstep, square, wrap } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { storeRotation, turnLevel } from '../math/vector.ts';
import type { MotionPlan } from '../plan/motion-plan.ts';
import { slotOf, type Timeline } from '../plan/timeline.ts';
import { yawAt } from '../plan/trajectory.ts';
import { TOE_CLEARANCE } from '../pose/reference.ts';
import { clearanceOf } from './clearance.ts';
import type { FootTrack } from './foot-track.ts';
import type { Pin } from './hip-height.ts';

// A move's feet and hips are given those of its loops before its legs are solved. So it meets them exactly, however soon
// it departs from them, and no foot that is down has to slip for it.

/** Where a move meets a loop that has been solved. */
export interface Join {
  /** Of the move. */
  sample: number;
  loop: { timeline: Timeline; feet: readonly FootTrack[]; rises: Float64Array; shifts: Float64Array };
  phase: number;
}

/** A move departs from its loop over at most this share of a cycle: a foot, and the hips. */
const FADE = { foot: 0.4, hips: 0.25 };

const [GAP, POINT, ROTATION] = [new Vector3(), new Vector3(), new Quaternion()];

/** One of the `width` numbers that a loop has for each slot, at a sample of the move, had the loop gone on. */
function inLoop(
  timeline: Timeline,
  join: Join,
  values: Float64Array,
  width: number,
  part: number,
  sample: number,
): number {
  const { count, interval } = join.loop.timeline;
  const at = wrap(join.phase * count + ((sample - join.sample) * timeline.interval) / interval, count);
  const before = Math.floor(at);
  return lerp(values[width * (before % count) + part], values[width * ((before + 1) % count) + part], at - before);
}

/** Fades some parts of a move's numbers into the loop's: wholly at the join, and not at all by either end of `span`. */
function fade(
  timeline: Timeline,
  join: Join,
  span: readonly [number, number],
  [own, theirs]: readonly [Float64Array, Float64Array],
  parts: readonly number[] = [0],
): void {
  const width = own.length / timeline.count;
  for (
    let sample = Math.max(span[0], timeline.first);
    sample <= Math.min(span[1], timeline.first + timeline.count - 1);
    sample++
  ) {
    const weight = sample === join.sample ? 1 : smoothstep(span[sample < join.sample ? 0 : 1], join.sample, sample);
    for (const part of parts) {
      const at = width * slotOf(timeline, sample) + part;
      own[at] = lerp(own[at], inLoop(timeline, join, theirs, width, part, sample), weight);
    }
  }
}

/** The samples about a join for which a foot stays down, or stays in the air, as far as it takes to depart. */
function spanOf({ timeline, stances }: FootTrack, { sample }: Join, { cycle }: MotionPlan): [number, number] {
  const most = Math.round((FADE.foot * cycle) / timeline.interval);
  const edges = stances.flatMap(({ first, last }) => [first, last]);
  const [before, after] = [edges.findLast((edge) => edge < sample), edges.find((edge) => edge > sample)];
  return [Math.max(sample - most, before ?? -Infinity), Math.min(sample + most, after ?? Infinity)];
}

/** Turns a foot, and its knee and toes, as the loops do, and lets the leg straighten as far. */
export function joinTurns(plan: MotionPlan, track: FootTrack, joins: readonly Join[]): void {
  const { timeline, rotations, guide } = track;
  for (const join of joins) {
    const [span, theirs] = [spanOf(track, join, plan), join.loop.feet[track.index]];
    fade(timeline, join, span, [rotations, theirs.rotations], [0, 1, 2, 3]);
    fade(timeline, join, span, [track.reaches, theirs.reaches]);
    for (const key of ['yaws', 'toeBends', 'flexes'] as const)
      if (guide.shaped && theirs.guide.shaped)
        fade(timeline, join, span, [guide.shaped[key], theirs.guide.shaped[key]]);
  }
  for (let at = 0; joins.length && at < rotations.length; at += 4)
    storeRotation(rotations, at, ROTATION.fromArray(rotations, at).normalize());
}

/** Moves the whole of a stance that is under way at a join to where the loop has that foot. */
export function joinStances(track: FootTrack, joins: readonly Join[]): void {
  const { timeline, root, stances, ends } = track;
  for (const join of joins) {
    const stance = stances.find(({ first, last }) => first <= join.sample && join.sample <= last);
    if (!stance) continue;
    const [x, z] = [0, 2].map((axis) => inLoop(timeline, join, join.loop.feet[track.index].ends, 3, axis, join.sample));
    GAP.set(x, 0, z).sub(POINT.fromArray(ends, 3 * slotOf(timeline, join.sample)).setY(0));
    for (let sample = stance.first; sample <= stance.last; sample++) {
      const at = 3 * slotOf(timeline, sample);
      turnLevel(POINT.copy(GAP), yawAt(root, join.sample) - yawAt(root, sample));
      ends[at] += POINT.x;
      ends[at + 2] += POINT.z;
    }
  }
}

/** Takes a foot that is in the air at a join out of the loop's swing and into its own. */
export function joinSwings(plan: MotionPlan, track: FootTrack, joins: readonly Join[]): void {
  const { timeline, swings, ends } = track;
  for (const join of joins.filter(({ sample }) => swings[slotOf(timeline, sample)])) {
    const span = spanOf(track, join, plan);
    fade(timeline, join, span, [ends, join.loop.feet[track.index].ends], [0, 2]);
  }
}

/** Lifts that foot to the loop's height, and gives it the loop's climb. The gap dies away, so the knee keeps its own curve. */
export function joinLifts(plan: MotionPlan, track: FootTrack, joins: readonly Join[]): void {
  const { timeline, swings, ends, guide, leg } = track;
  const isDrawnIn = track.stances.some(({ step }) => step.shape?.onCourse);
  const heightAt = (sample: number): number => 3 * slotOf(timeline, sample) + 1;
  for (const join of joins.filter(({ sample }) => swings[slotOf(timeline, sample)])) {
    const [from, to] = spanOf(track, join, plan);
    // A foot on an artist's course has been drawn towards its hip, which is not straight up.
    fade(timeline, join, [from, to], [ends, join.loop.feet[track.index].ends], isDrawnIn ? [0, 2] : []);
    const [before, gap, after] = [-1, 0, 1].map(
      (side) =>
        inLoop(timeline, join, join.loop.feet[track.index].ends, 3, 1, join.sample + side) -
        ends[heightAt(join.sample + side)],
    );
    for (let sample = from + 1; sample < to; sample++) {
      const [since, reach] = [sample - join.sample, (sample < join.sample ? from : to) - join.sample];
      const left = 1 - since / reach;
      const lift = gap * smoothstep(0, 1, left) + ((after - before) / 2) * since * square(square(left));
      const slot = slotOf(timeline, sample);
      const least = Math.min(guide.clearances[slot], TOE_CLEARANCE * leg.length);
      const spare = clearanceOf(track, sample, POINT.fromArray(ends, 3 * slot)) - least;
      ends[heightAt(sample)] += since ? Math.max(lift, -Math.max(0, spare)) : lift;
    }
  }
}

/** Gives the hips the loops' level shifts. Hips may be keyed on whole frames only, so that holds for a frame. */
export function joinShifts({ timeline, cycle }: MotionPlan, shifts: Float64Array, joins: readonly Join[]): void {
  const { samplesPerFrame, interval, count } = timeline;
  for (const join of joins) {
    for (let slot = 0; slot < count; slot++) {
      const sample = timeline.first + slot;
      const apart = Math.abs(sample - join.sample) - samplesPerFrame;
      const weight = smoothstep(clamp((FADE.hips * cycle) / interval, 1, timeline.last / 3), 0, apart);
      for (const axis of weight ? [0, 2] : [])
        shifts[3 * slot + axis] = lerp(
          shifts[3 * slot + axis],
          inLoop(timeline, join, join.loop.shifts, 3, axis, sample),
          weight,
        );
    }
  }
}

/** Gives the hips the loop's height at a join, and its speed too. */
export const pinsOf = (timeline: Timeline, join: Join): Pin[] =>
  [-1, 0, 1].map((side) => ({
    slot: slotOf(timeline, join.sample + side),
    rise: inLoop(timeline, join, join.loop.rises, 1, 0, join.sample + side),
  }));
