import type { Body } from '../../body/body.ts';
import { indexIn, lookUp } from '../../math/curves.ts';
import { clamp, mean } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, UP } from '../../math/vector.ts';
import type { WantedStep } from '../footsteps.ts';
import type { Foothold } from '../ground/foothold.ts';
import type { Footing } from '../ground/footing.ts';
import type { Path } from '../ground/path.ts';
import { standOnTread } from '../ground/tread-foothold.ts';
import { slotAtTime, type Timeline } from '../timeline.ts';
import type { Climb } from './climb.ts';

/** One of a leg's footsteps, moved onto a tread. */
export interface TreadStep {
  leg: number;
  step: number;
  foothold: Foothold;
  /** How far along the path the body should move, to be over it as a climber is. */
  shift: number;
}

/** A footfall keeps to the rhythm of those before it while it is up to this many treads farther off than the nearest. */
const RHYTHM = 0.35;
/** A climber's feet are uphill of its hips by this share of its size for each unit of grade. */
const UPHILL_STANCE = 0.12;
/** How firmly the body keeps to its own progress away from the stairs, where 1 is how it follows a foot on them. */
const OWN_PROGRESS = 0.02;

/** A wanted footstep, and how far along the path the middle of its sole is. */
interface Footfall extends Pick<TreadStep, 'leg' | 'step'> {
  wanted: WantedStep;
  distance: number;
  /** Level unit vector along the foot. */
  ahead: Vector3;
}

const wayAt = (path: Path, distance: number, reach: number): Vector3 =>
  between(path.pointAt(distance - reach), path.pointAt(distance + reach)).normalize();

/**
 * The tread that each of one pair's footfalls comes to, where it comes to any. Rounding each by itself would skip a
 * tread or take one twice wherever they fall midway, so each is rounded the way that the one before it was.
 */
function treadsFor(distances: readonly number[], { treads, treadsPerStep }: Climb): (number | undefined)[] {
  const middles = treads.map(({ middle }) => middle);
  const errors: number[] = [];
  return distances.map((distance) => {
    const exact = indexIn(middles, distance);
    const tread = Math.round(exact - clamp(errors.at(treadsPerStep < 1 ? -2 : -1) ?? 0, -RHYTHM, RHYTHM));
    if (!treads[tread]) return undefined;
    errors.push(exact - tread);
    return tread;
  });
}

/** A standing step may go on for ever, past the timeline's ends. */
const slotsOf = (timeline: Timeline, { land, lift }: WantedStep): number[] =>
  [land, lift].map((time) => slotAtTime(timeline, time));

/**
 * The footsteps that fall on stairs, each with its place on a tread.
 *
 * @param distances How far along the path the body is at each slot.
 */
export function findTreadSteps(
  body: Body,
  steps: readonly WantedStep[][],
  climbs: readonly Climb[],
  footings: readonly Footing[],
  { path, timeline, distances: travelled }: { path: Path; timeline: Timeline; distances: Float64Array },
): TreadStep[] {
  const footfallsOf = (leg: number): Footfall[] =>
    steps[leg].map((wanted, step) => {
      const { front, back } = body.legs[leg].extent;
      const under = lookUp(travelled, mean(slotsOf(timeline, wanted)));
      const ahead = body.forward.clone().applyAxisAngle(UP, wanted.yaw);
      const middle = between(path.pointAt(under), wanted.place).addScaledVector(ahead, (front - back) / 2);
      return { leg, step, wanted, ahead, distance: under + middle.dot(wayAt(path, under, body.size / 8)) };
    });
  const onTread = ({ leg, step, wanted, distance, ahead }: Footfall, climb: Climb, tread: number): TreadStep[] => {
    const { middle, height } = climb.treads[tread];
    const way = wayAt(path, (distance + middle) / 2, climb.depth / 2);
    const near = path.pointAt(middle).setY(0);
    near.add(between(near, wanted.place).projectOnPlane(way)).setY(height);
    const foothold = standOnTread(body.legs[leg], footings[leg].surface, climb, near, way, ahead);
    const uphill = (UPHILL_STANCE * body.size * climb.rise) / climb.depth;
    return foothold ? [{ leg, step, foothold, shift: between(wanted.place, foothold.place).dot(way) - uphill }] : [];
  };
  return [...new Set(body.legs.map(({ leg }) => leg.pair))].flatMap((pair) => {
    const footfalls = body.legs
      .flatMap(({ leg }, index) => (leg.pair === pair && footings[index].weight ? footfallsOf(index) : []))
      .sort((a, b) => a.wanted.land - b.wanted.land);
    const distances = footfalls.map(({ distance }) => distance);
    return climbs.flatMap((climb) =>
      treadsFor(distances, climb).flatMap((tread, i) =>
        tread === undefined ? [] : onTread(footfalls[i], climb, tread),
      ),
    );
  });
}

/** How far along the path the body should move at each slot to stay over its feet, and how much that matters. */
export function followTreadSteps(
  treadSteps: readonly TreadStep[],
  steps: readonly WantedStep[][],
  timeline: Timeline,
): Record<'values' | 'weights', Float64Array> {
  const [totals, counts] = [new Float64Array(timeline.count), new Float64Array(timeline.count)];
  for (const { leg, step, shift } of treadSteps) {
    const [from, to] = slotsOf(timeline, steps[leg][step]);
    for (let slot = from; slot <= to; slot++) {
      totals[slot] += shift;
      counts[slot]++;
    }
  }
  return {
    values: totals.map((total, slot) => total / (counts[slot] || 1)),
    weights: counts.map((count) => (count ? 1 : OWN_PROGRESS)),
  };
}
