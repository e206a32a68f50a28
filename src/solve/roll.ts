import { clamp, range, square, sum, tabulate } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { store, turnLevel } from '../math/vector.ts';
import { FLAT_AT, flatSampleOf, type Stance } from '../plan/stances.ts';
import { sampleAt, slotOf } from '../plan/timeline.ts';
import { toRoot, toWorld, yawAt } from '../plan/trajectory.ts';
import { clearanceOf } from './clearance.ts';
import type { FootTrack } from './foot-track.ts';

/**
 * Skin that the shin drags about holds the ground only if it is this much lower than the foot's own, in leg lengths.
 */
const DRAGGED_SKIN = 0.003;

/** In leg lengths: any point that is this near to the lowest may be the one that an artist's foot turns on. */
const PIVOT_BAND = 0.005;

const [END, HELD, POINT, MOVE, TO] = range(5, () => new Vector3());
const [BEFORE, AFTER] = [new Quaternion(), new Quaternion()];

/** The point of the sole that holds the ground between two samples: the lowest at both, after its handicap. */
function holderOf(handicaps: Float64Array, before: Float64Array, after: Float64Array): number {
  let holder = 0;
  let lowest = Infinity;
  for (let point = 0; point < before.length; point++) {
    const height = (before[point] + after[point]) / 2 + handicaps[point];
    if (height >= lowest) continue;
    holder = point;
    lowest = height;
  }
  return holder;
}

/**
 * Which point of a flat sole is lowest is chance. An artist's foot that swivels does so on the one that it keeps stillest,
 * of those that are about as low as `lowest` both before and after.
 */
function swivelPointOf(
  { leg, timeline, root, soles }: FootTrack,
  posed: Float64Array,
  from: number,
  to: number,
  before: Float64Array,
  after: Float64Array,
  lowest: number,
): number {
  const slotBefore = slotOf(timeline, from);
  const slotAfter = slotOf(timeline, to);
  const yawBefore = yawAt(root, from);
  const yawAfter = yawAt(root, to);
  toWorld(root, to, MOVE.fromArray(posed, 3 * slotAfter));
  MOVE.sub(toWorld(root, from, POINT.fromArray(posed, 3 * slotBefore)));
  const band = PIVOT_BAND * leg.length;
  let pivot = lowest;
  let least = Infinity;
  for (let point = 0; point < before.length; point++) {
    if (before[point] > before[lowest] + band || after[point] > after[lowest] + band || leg.grip[point] < 0.9) continue;
    turnLevel(TO.fromArray(soles, 3 * (before.length * slotAfter + point)), yawAfter).add(MOVE);
    TO.sub(turnLevel(POINT.fromArray(soles, 3 * (before.length * slotBefore + point)), yawBefore));
    const slip = square(TO.x) + square(TO.z);
    if (slip >= least) continue;
    pivot = point;
    least = slip;
  }
  return pivot;
}

/**
 * A foot that never lifts has no swing in which to undo its creep. That is spread over the whole loop, or where a foot
 * swivels, over the time that it does so and slips anyway.
 */
function closeLoop({ ends, timeline: { count }, guide, rotations }: FootTrack, creep: Vector3): void {
  const turnAt = (slot: number): number =>
    BEFORE.fromArray(rotations, 4 * slot).angleTo(AFTER.fromArray(rotations, 4 * ((slot + 1) % count)));
  const shares = tabulate(count, (slot) => (guide.posed?.swivels ? square(turnAt(slot)) + 1e-9 : 1));
  const total = sum(shares);
  for (let slot = 0, done = 0; slot < count; done += shares[slot++]) {
    END.fromArray(ends, 3 * slot).addScaledVector(creep, FLAT_AT - done / total);
    store(ends, 3 * slot, END);
  }
}

/**
 * Places a foot through a stance by rolling its real sole without slip: from one sample to the next, whichever
 * point touches stays where it is, and the ankle goes where that takes it.
 */
export function rollStance(track: FootTrack, stance: Stance): void {
  const { leg, timeline, root, ends, soles, holders, plane } = track;
  const { first, last, step } = stance;
  const handicaps = new Float64Array(leg.grip.map((grip) => DRAGGED_SKIN * leg.length * Math.min(1, 10 * (1 - grip))));
  let before = new Float64Array(leg.sole.length);
  let after = new Float64Array(leg.sole.length);
  const pivots = track.guide.posed?.swivels ? track.guide.posed.ends : undefined;
  const pointAt = (sample: number, point: number): Vector3 =>
    POINT.fromArray(soles, 3 * (leg.sole.length * slotOf(timeline, sample) + point));

  if (step.hang !== undefined) {
    for (let sample = first; sample <= last; sample++) {
      // It goes with the body.
      toRoot(root, 0, END.copy(step.place));
      END.y += step.hang - clearanceOf(track, sample, END);
      store(ends, 3 * slotOf(timeline, sample), END);
    }
    return;
  }
  const { from, to } = step.rest ?? { from: step.land, to: step.lift };
  const flat = clamp(clamp(flatSampleOf(stance), sampleAt(timeline, from), sampleAt(timeline, to)), first, last);
  for (const direction of [-1, 1]) {
    toRoot(root, flat, END.copy(step.place));
    END.y -= clearanceOf(track, flat, END, before);
    store(ends, 3 * slotOf(timeline, flat), END);
    holders[slotOf(timeline, flat)] = holderOf(handicaps, before, before);
    for (let sample = flat + direction; sample >= first && sample <= last; sample += direction) {
      HELD.copy(END);
      // Which point is lowest depends on where the foot is only where the ground is uneven.
      if (!plane) toRoot(root, sample, toWorld(root, sample - direction, END));
      clearanceOf(track, sample, END, after);
      const slot = slotOf(timeline, sample);
      let holder = holders[slot];
      if (!track.keepsHolders) {
        holder = holderOf(handicaps, before, after);
        if (pivots) holder = swivelPointOf(track, pivots, sample - direction, sample, before, after, holder);
      }
      toWorld(root, sample - direction, HELD.add(pointAt(sample - direction, holder)));
      toRoot(root, sample, END.copy(HELD)).sub(pointAt(sample, holder));
      END.y -= clearanceOf(track, sample, END, plane ? undefined : after);
      const spare = before;
      before = after;
      after = spare;
      if (sample - first === timeline.count) {
        closeLoop(
          track,
          HELD.fromArray(ends, 3 * slot)
            .negate()
            .add(END)
            .setY(0),
        );
        return;
      }
      store(ends, 3 * slot, END);
      holders[slot] = holder;
    }
  }
}
