import type { PreparedBody } from '../../body/prepare.ts';
import { indexIn, lookUp } from '../../math/curves.ts';
import { fraction } from '../../math/scalar.ts';
import type { Course } from '../ground/course.ts';
import { timeScaleOf } from '../moves/transition.ts';
import type { Seconds } from '../timeline.ts';
import type { Progress } from './progress.ts';
import { ANTICIPATION, SETTLING, STILL_SHARE, slowed } from './ramp.ts';
import { type Route, strideFrom } from './route.ts';
import { addSection, cyclesOf, type Moments, OVERRUN, sectionOf } from './section.ts';

/** The times for which the root keeps still at a halt. */
export interface Pause {
  from: Seconds;
  to: Seconds;
  /** The cycles of the braking before it and of the start after it, or 0 at the walk's ends. */
  braking: number;
  starting: number;
  /** The phase at which it halts, and at which the first foot lifts again. */
  halt: number;
  go: number;
  /** Whether the feet come to stand. For a moment's wait they keep stepping. */
  stands: boolean;
}

/** The timing of a whole route. */
export interface Schedule extends Moments {
  pauses: Pause[];
  duration: Seconds;
}

/** In cycles: the shortest wait in which the feet come together, and from a halt until the last foot has landed. */
const MIN_STAND = 0.6;
const LAST_LANDING = 0.28;
/** To end on a whole cycle, steps may be this much longer, and to keep time meanwhile, the cadence this much higher. */
const MAX_STRETCH = 0.08;
const MAX_HURRY = 0.25;

function addMoment(schedule: Schedule, time: Seconds, phase: number, station: number): void {
  schedule.times.push(time);
  schedule.phases.push(phase);
  schedule.stations.push(station);
  schedule.shares.push(0);
}

/**
 * The cycles to add to a section that would end at `phase`, so that it ends on the left strike. A timed one that is too
 * short to make them up by its cadence ends wherever it does.
 */
function toWholeCycle({ isTimed }: Route, phase: number, cycles: number, slack: number): number {
  const over = fraction(phase);
  if (phase >= 1 && over <= Math.min(isTimed ? 0.5 : 0.02, MAX_STRETCH * slack)) return -over;
  return isTimed && 1 - over > MAX_HURRY * cycles ? 0 : 1 - over;
}

/** Strings sections of walking and pauses together. The gait's phase runs on through a pause, though no foot heeds it. */
export function scheduleOf(body: PreparedBody, route: Route, course: Course, progress: Progress): Schedule {
  const { halts, path } = route;
  const schedule: Schedule = { times: [], phases: [], stations: [], shares: [], pauses: [], duration: 0 };
  const [first, last] = [0, path.length].map((end) => halts.find(({ distance }) => distance === end));
  const stops = [first, ...halts.filter((halt) => halt !== first && halt !== last), last];
  const anticipation = ANTICIPATION * timeScaleOf(body);
  let braking = 0;
  stops.slice(0, -1).forEach((halt, i) => {
    const section = sectionOf(body, route, course, progress, [halt, stops[i + 1]]);
    const across = (table: Float64Array): number => lookUp(table, section.to) - lookUp(table, section.from);
    const cycles = cyclesOf(section, across(progress.phases));
    if (halt) {
      const stride = strideFrom(route, halt.distance - course.spacing);
      const cycle = stride.pace.duration;
      const [from, phase] = [schedule.times.at(-1) ?? 0, schedule.phases.at(-1) ?? 0];
      const wait = i ? halt.wait : Math.max(halt.wait, STILL_SHARE * anticipation);
      const stands = !i || wait >= MIN_STAND * cycle;
      // The root sets off a little before the first foot lifts, which is a hind one.
      const [lead, lift] = [((1 - STILL_SHARE) * anticipation) / cycle, slowed(stride, 0).stanceShare];
      const natural = phase + wait / cycle + lead;
      const go = stands ? lift + Math.round(2 * (natural - lift)) / 2 : natural;
      if (!i) for (const back of [OVERRUN, 0]) addMoment(schedule, -back * cycle, go - natural - back, section.from);
      addMoment(schedule, from + wait, go - lead, section.from);
      schedule.pauses.push({ from, to: from + wait, braking, starting: section.starting, halt: phase, go, stands });
    }
    const isOpen = !section.braking && !route.cycles;
    const extra = isOpen
      ? toWholeCycle(route, (schedule.phases.at(-1) ?? 0) + cycles, cycles, across(progress.slack))
      : 0;
    schedule.duration = addSection(schedule, route, progress, section, extra);
    ({ braking } = section);
  });
  if (!last) return schedule;

  const cycle = strideFrom(route, path.length).pace.duration;
  const [from, halt, station] = [schedule.times, schedule.phases, schedule.stations].map(
    (table) => table[table.length - 1],
  );
  const wait = Math.max(last.wait, LAST_LANDING * cycle + SETTLING * timeScaleOf(body));
  addMoment(schedule, from + wait + OVERRUN * cycle, halt + wait / cycle + OVERRUN, station);
  schedule.pauses.push({ from, to: from + wait, braking, starting: 0, halt, go: Infinity, stands: true });
  return { ...schedule, duration: from + wait };
}

/**
 * The schedule with its walking sped up or slowed down evenly, so that it lasts `duration`. Pauses keep their length.
 */
export function lasting(schedule: Schedule, duration: Seconds): Schedule {
  const { pauses } = schedule;
  const edges = [-1, 0, ...pauses.flatMap(({ from, to }) => [from, to]), schedule.duration, schedule.duration + 1];
  const factor = (duration - pausedFor(schedule)) / (schedule.duration - pausedFor(schedule));
  const moved = [-factor];
  // The spans between the edges are two of walking, and then a pause and walking by turns.
  for (let i = 1; i < edges.length; i++) {
    const isPause = i > 2 && i % 2 === 1 && i < edges.length - 1;
    moved.push(moved[i - 1] + (isPause ? 1 : factor) * (edges[i] - edges[i - 1]));
  }
  const retimed = (time: Seconds): Seconds => lookUp(moved, indexIn(edges, time));
  return {
    ...schedule,
    duration,
    times: schedule.times.map(retimed),
    pauses: pauses.map((pause) => ({ ...pause, from: retimed(pause.from), to: retimed(pause.to) })),
  };
}

export const pausedFor = ({ pauses }: Schedule): Seconds =>
  pauses.reduce((total, { from, to }) => total + to - from, 0);
