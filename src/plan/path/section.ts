import type { PreparedBody } from '../../body/prepare.ts';
import { indexIn, lookUp } from '../../math/curves.ts';
import { clamp, smoothstep, square } from '../../math/scalar.ts';
import { type Course, stationAt } from '../ground/course.ts';
import type { Seconds } from '../timeline.ts';
import type { Progress } from './progress.ts';
import { rampCycles } from './ramp.ts';
import { type Halt, type Route, strideFrom } from './route.ts';

/** When a walker is where, as tables with an entry for each of many moments in order. */
export interface Moments {
  times: number[];
  phases: number[];
  stations: number[];
  /** The share of its speed that starting and stopping leave it. */
  shares: number[];
}

const ENTRIES_PER_CYCLE = 64;
/** For how many cycles the tables run on past each end. */
export const OVERRUN = 2;
/** A start or a stop takes at least this many cycles, however short the way. */
const MIN_RAMP = 0.75;
/** A start takes this much of a cycle more than a stop, since it begins with a lean on standing feet. */
const LEANING = 0.25;

/** The integral of `smoothstep(0, ramp, at)`. */
function ramped(at: number, ramp: number): number {
  if (at >= ramp) return at - ramp / 2;
  const t = Math.max(0, at / ramp);
  return ramp * t * square(t) * (1 - t / 2);
}

/** A section of walking between two halts, or an end of the path. */
interface Section {
  /** Stations. */
  from: number;
  to: number;
  /** The cycles that it takes to start and to stop, or 0 where it does not. */
  starting: number;
  braking: number;
}

/** The cycles that a section takes, whose way is worth `cruise` cycles at full speed. */
export const cyclesOf = ({ starting, braking }: Section, cruise: number): number =>
  Math.max(cruise + (starting + braking) / 2, starting + braking);

export function sectionOf(
  body: PreparedBody,
  route: Route,
  course: Course,
  { phases }: Progress,
  ends: (Halt | undefined)[],
): Section {
  const distances = [ends[0]?.distance ?? 0, ends[1]?.distance ?? route.path.length];
  const [from, to] = distances.map((distance) => stationAt(course, distance));
  if (route.cycles) return { from, to: indexIn(phases, route.cycles), starting: 0, braking: 0 };
  const ramps = [distances[0], distances[1] - course.spacing].map((distance, side) =>
    ends[side] ? rampCycles(body, strideFrom(route, distance)) + (side ? 0 : LEANING) : 0,
  );
  // Over a short way it pushes as hard, and so for less time, up to a lower speed.
  const room = Math.sqrt(Math.min(1, (2 * (lookUp(phases, to) - lookUp(phases, from))) / (ramps[0] + ramps[1])));
  const [starting, braking] = ramps.map((ramp) => ramp && Math.max(MIN_RAMP, room * ramp));
  return { from, to, starting, braking };
}

/**
 * Adds a section to the moments, from the last on, and returns the time at which it ends.
 *
 * @param extra Cycles that it takes beyond its own, by shorter steps.
 */
export function addSection(
  moments: Moments,
  route: Route,
  progress: Progress,
  section: Section,
  extra: number,
): Seconds {
  const { from, to, starting, braking } = section;
  const across = (table: Float64Array): number => lookUp(table, to) - lookUp(table, from);
  const perSlack = extra / across(progress.slack);
  const cruise = extra ? progress.phases.map((phase, i) => phase + perSlack * progress.slack[i]) : progress.phases;
  const cycles = cyclesOf(section, across(progress.phases)) + extra;
  const peak = across(cruise) / (cycles - (starting + braking) / 2);
  const tempo = route.isTimed ? 1 - extra / cycles : 1;

  const [phase, origin] = [moments.phases.at(-1) ?? 0, lookUp(cruise, from)];
  const count = Math.ceil(cycles * ENTRIES_PER_CYCLE);
  const step = cycles / count;
  const overrun = Math.ceil(OVERRUN / step);
  let time = moments.times.at(-1) ?? 0;
  let end = time;
  const isFirst = !moments.times.length;
  for (let entry = isFirst ? -overrun : 1; entry <= count + (braking ? 0 : overrun); entry++) {
    const at = entry * step;
    const gained = (starting ? ramped(at, starting) : at) - (braking && ramped(at - cycles + braking, braking));
    const station = indexIn(cruise, origin + peak * gained);
    const [below, above] = [0, 1].map((side) => clamp(Math.floor(station), 0, cruise.length - 2) + side);
    const cycle = (progress.times[above] - progress.times[below]) / (progress.phases[above] - progress.phases[below]);
    time += tempo * cycle * step;
    moments.times.push(time);
    moments.phases.push(phase + at);
    moments.stations.push(station);
    const [started, going] = [
      starting ? smoothstep(0, starting, at) : 1,
      braking ? smoothstep(0, braking, cycles - at) : 1,
    ];
    moments.shares.push(peak * started * going);
    if (entry === count) end = time;
  }
  if (!isFirst) return end;
  const zero = moments.times[overrun];
  moments.times = moments.times.map((moment) => moment - zero);
  return end - zero;
}
