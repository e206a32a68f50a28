import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { clamp, median, wrap } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { between, centroid, riseFor, turnLevel, UP } from '../../math/vector.ts';
import { findFoothold, rollOnto } from '../ground/foothold.ts';
import type { Footing } from '../ground/footing.ts';
import type { Footstep } from '../motion-plan.ts';
import { flatSampleOf } from '../stances.ts';
import type { Timeline } from '../timeline.ts';
import { type Trajectory, toWorld, yawAt } from '../trajectory.ts';
import type { ContactSpan } from './contacts.ts';

/**
 * What one of an artist's feet does at each sample of one play, both ends included. Points are x, y, z in root space.
 */
export interface Footfalls {
  down: boolean[];
  hips: Float64Array;
  ends: Float64Array;
  /** The sole's lowest point, and where that same point is one sample later. */
  lows: Float64Array;
  lowsAfter: Float64Array;
  /** How far its stillest low point moves over the ground in a sample, as a mean over the frame, with any root motion. */
  slips: Float64Array;
  /** Radians to the left of the body's forward. */
  yaws: Float64Array;
}

/** An artist's foot on its way over the ground. */
export interface CarriedFoot {
  leg: BodyLeg;
  footfalls: Footfalls;
  root: Trajectory;
  loops: boolean;
  /** The height in root space of the floor that the artist worked on. */
  floor: number;
  /** Samples from one strike to the next. */
  cycle: number;
}

/** A sample of a stance, in the world, as if the ground went on at the slope that it has under the body. */
interface Moment {
  hip: Vector3;
  /** The limb's end, were the sole on the floor, and how far it must move from there to undo the slip so far. */
  end: Vector3;
  correction: Vector3;
  reach: number;
  /** The level way uphill, with the rise per unit as its length. */
  grade: Vector3;
  /** How far the artist had the sole off the floor. */
  hover: number;
}

/** Past this share of its length a knee snaps at the least change. */
export const SOFT_REACH = 0.975;
/** In leg lengths: rather than pull the hips farther down than this, a foot lands later or leaves sooner. */
const MAX_DIP = 0.03;
/** It does the same where the artist has it slip or rise at more than this share of the body's speed. */
const MAX_SLIP = 0.4;
/** And where the artist has the sole this many leg lengths above or below the rest of its stance. */
const MAX_HOVER = 0.03;
/** A runner's stance is cut to as little as half, rather than pull the hips down by this many leg lengths. */
const MAX_RUN_DIP = 0.08;
/** A foothold moves in these shares of the stance's length; moving it by 1 is worth it to spare the hips this much. */
const SHIFT_STEP = 0.01;
const SHIFT_COST = 0.2;
const MAX_STEPS = 30;

const [POINT, HOLD] = [new Vector3(), new Vector3()];

const indexOf = ({ footfalls, loops }: CarriedFoot, sample: number): number =>
  loops ? wrap(sample, footfalls.down.length - 1) : sample;

/** A point of the foot's at `at`, carried over the level to where the body is at `sample`. */
const overFloor = (root: Trajectory, sample: number, points: Float64Array, at: number, target: Vector3): Vector3 =>
  toWorld(root, sample, target.fromArray(points, at)).setY(points[at + 1]);

function momentAt(body: Body, foot: CarriedFoot, sample: number, correction: Vector3): Moment {
  const { leg, footfalls, root, floor } = foot;
  const at = 3 * indexOf(foot, sample);
  const hip = overFloor(root, sample, footfalls.hips, at, new Vector3());
  const end = overFloor(root, sample, footfalls.ends, at, new Vector3());
  const reach = Math.max(hip.distanceTo(end), SOFT_REACH * leg.limb.length);
  const hover = footfalls.lows[at + 1] - floor;
  const slot = clamp(sample - root.first, 0, root.x.length - 1);
  const grade = body.forward.clone().multiplyScalar(root.gradeAhead[slot]);
  turnLevel(grade.addScaledVector(body.left, root.gradeLeft[slot]), root.yaw[slot]);
  if (grade.lengthSq()) {
    overFloor(root, sample, footfalls.lows, at, HOLD);
    toWorld(root, sample, POINT.copy(body.centre)).setY(floor);
    const tilt = rollOnto(between(grade, UP), 1);
    end.sub(HOLD).applyQuaternion(tilt).add(HOLD).y += between(POINT, HOLD).dot(grade);
    // A body on more than two legs tilts with the ground, and takes its hips along.
    if (body.legs.length > 2) hip.sub(POINT).applyQuaternion(tilt).add(POINT);
  }
  end.y -= hover;
  return { hip, end, correction, reach, grade, hover };
}

function momentsOf(body: Body, foot: CarriedFoot, { first, last }: ContactSpan): Moment[] {
  const { footfalls, root } = foot;
  const correction = new Vector3();
  const moments: Moment[] = [];
  for (let sample = first; sample <= last; sample++) {
    moments.push(momentAt(body, foot, sample, correction.clone()));
    const at = 3 * indexOf(foot, sample);
    overFloor(root, sample, footfalls.lows, at, HOLD);
    correction.add(HOLD.sub(overFloor(root, sample + 1, footfalls.lowsAfter, at, POINT)).setY(0));
  }
  return moments;
}

/** How far the hips must sink for a foot that does not slip to be in reach, once it has been moved by `shift`. */
function dipFor({ hip, end, correction, reach, grade }: Moment, shift: Vector3): number {
  POINT.addVectors(correction, shift);
  return -riseFor(hip, POINT.setY(POINT.dot(grade)).add(end), reach);
}

/** What it costs to move a foot from `middle` by so many of `step`: the hips' deepest dip, and a little for the move. */
function costOf(moments: readonly Moment[], middle: Vector3, step: Vector3, steps: number): number {
  HOLD.copy(middle).addScaledVector(step, steps);
  let deepest = 0;
  for (let i = 0; i < moments.length; i++) deepest = Math.max(deepest, dipFor(moments[i], HOLD));
  return deepest + SHIFT_COST * Math.abs(steps) * step.length();
}

/** The shift that puts such a foot where, on average, the artist had it, or farther along if that spares the hips. */
function bestShift({ length }: BodyLeg, moments: readonly Moment[]): Vector3 {
  const middle = centroid(moments.map(({ correction }) => correction)).negate();
  const travel = between(moments[0].hip, moments[moments.length - 1].hip).setY(0);
  const step = travel.clampLength(0, length).multiplyScalar(SHIFT_STEP);
  let least = costOf(moments, middle, step, 0);
  if (!least) return middle;
  const way = costOf(moments, middle, step, 1) < costOf(moments, middle, step, -1) ? 1 : -1;
  let steps = 0;
  for (; Math.abs(steps) < MAX_STEPS; steps += way) {
    const cost = costOf(moments, middle, step, steps + way);
    if (!(cost < least)) break;
    least = cost;
  }
  return middle.addScaledVector(step, steps);
}

/** A contact, shortened to what the leg can stand through, and where the foot then lies flat. */
function fitStance(
  body: Body,
  foot: CarriedFoot,
  contact: ContactSpan,
): { first: number; last: number; place: Vector3 } {
  const { leg, cycle } = foot;
  const moments = momentsOf(body, foot, contact);
  const at = (sample: number): Moment => moments[sample - contact.first];
  let { first, last } = contact;
  const maxSlip = MAX_SLIP * Math.max(at(last).hip.distanceTo(at(first).hip) / moments.length, leg.length / cycle);
  const shift = bestShift(leg, moments);
  const usualHover = median(moments.map(({ hover }) => hover));
  const isStrained = (sample: number, inner: number): boolean =>
    dipFor(at(sample), shift) > MAX_DIP * leg.length ||
    Math.abs(at(sample).hover - usualHover) > MAX_HOVER * leg.length ||
    Math.hypot(at(sample).correction.distanceTo(at(inner).correction), at(sample).hover - at(inner).hover) > maxSlip;
  while (first < contact.latest && isStrained(first, first + 1)) first++;
  while (last > contact.soonest && isStrained(last, last - 1)) last--;
  const isOutOfReach = (sample: number): boolean =>
    Boolean(contact.flies) &&
    2 * (last - first) > moments.length &&
    dipFor(at(sample), shift) > MAX_RUN_DIP * leg.length;
  while (isOutOfReach(first)) first++;
  while (isOutOfReach(last)) last--;
  const { end, correction } = at(flatSampleOf({ first, last }));
  const kept = moments.slice(first - contact.first, last + 1 - contact.first);
  return { first, last, place: (kept.length < moments.length ? bestShift(leg, kept) : shift).add(end).add(correction) };
}

/** The footsteps that an artist's contacts come to: each near where the artist had it, or off an edge near there. */
export function clipSteps(
  body: Body,
  foot: CarriedFoot,
  contacts: readonly ContactSpan[],
  { interval }: Timeline,
  footing: Footing,
): Footstep[] {
  const { leg, footfalls, root, cycle } = foot;
  return contacts.map((contact) => {
    const { first, last, place } = fitStance(body, foot, contact);
    const flat = flatSampleOf({ first, last });
    const yaw = yawAt(root, flat) + footfalls.yaws[indexOf(foot, flat)];
    const [before, after] = [-0.5, 0.5].map((side) => toWorld(root, flat + side * cycle, leg.end.clone()));
    const foothold = findFoothold(body, leg, footing, { place, yaw }, after.sub(before));
    return { land: first * interval, lift: last * interval, yaw, ...foothold };
  });
}
