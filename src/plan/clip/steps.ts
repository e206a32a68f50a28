import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { clamp, max, median, range, wrap } from '../../math/scalar.ts';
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

const indexOf = ({ footfalls, loops }: CarriedFoot, sample: number): number =>
  loops ? wrap(sample, footfalls.down.length - 1) : sample;

function momentsOf(body: Body, foot: CarriedFoot, { first, last }: ContactSpan): Moment[] {
  const { leg, footfalls, root, floor } = foot;
  const correction = new Vector3();
  return range(last - first + 1, (i) => {
    const at = 3 * indexOf(foot, first + i);
    const inWorld = (points: Float64Array, later = 0): Vector3 =>
      toWorld(root, first + i + later, new Vector3().fromArray(points, at)).setY(points[at + 1]);
    const [hip, end, hold] = [inWorld(footfalls.hips), inWorld(footfalls.ends), inWorld(footfalls.lows)];
    const reach = Math.max(hip.distanceTo(end), SOFT_REACH * leg.limb.length);
    const slot = clamp(first + i - root.first, 0, root.x.length - 1);
    const grade = body.forward.clone().multiplyScalar(root.gradeAhead[slot]);
    turnLevel(grade.addScaledVector(body.left, root.gradeLeft[slot]), root.yaw[slot]);
    const hover = hold.y - floor;
    const under = toWorld(root, first + i, body.centre.clone()).setY(floor);
    const tilt = rollOnto(between(grade, UP), 1);
    end.sub(hold).applyQuaternion(tilt).add(hold).y += between(under, hold).dot(grade) - hover;
    // A body on more than two legs tilts with the ground, and takes its hips along.
    if (body.legs.length > 2) hip.sub(under).applyQuaternion(tilt).add(under);
    const moment = { hip, end, correction: correction.clone(), reach, grade, hover };
    correction.add(hold.sub(inWorld(footfalls.lowsAfter, 1)).setY(0));
    return moment;
  });
}

/** How far the hips must sink for a foot that does not slip to be in reach, once it has been moved by `shift`. */
function dipFor({ hip, end, correction, reach, grade }: Moment, shift: Vector3): number {
  const move = correction.clone().add(shift);
  return -riseFor(hip, move.setY(move.dot(grade)).add(end), reach);
}

/** The shift that puts such a foot where, on average, the artist had it, or farther along if that spares the hips. */
function bestShift({ length }: BodyLeg, moments: readonly Moment[]): Vector3 {
  const middle = centroid(moments.map(({ correction }) => correction)).negate();
  const travel = between(moments[0].hip, moments[moments.length - 1].hip).setY(0);
  const step = travel.clampLength(0, length).multiplyScalar(SHIFT_STEP);
  const costOf = (steps: number): number => {
    const shift = middle.clone().addScaledVector(step, steps);
    return max([0, ...moments.map((moment) => dipFor(moment, shift))]) + SHIFT_COST * Math.abs(steps) * step.length();
  };
  const way = costOf(1) < costOf(-1) ? 1 : -1;
  let steps = 0;
  while (Math.abs(steps) < MAX_STEPS && costOf(steps + way) < costOf(steps)) steps += way;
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
  return { first, last, place: bestShift(leg, kept).add(end).add(correction) };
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
