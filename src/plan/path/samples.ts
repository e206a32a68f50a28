import type { PreparedBody } from '../../body/prepare.ts';
import { indexIn, lookUp } from '../../math/curves.ts';
import { clamp, lerp, max, min } from '../../math/scalar.ts';
import { smooth } from '../../math/smooth.ts';
import type { Stride } from '../gait/stride.ts';
import { frameOf, moveTimeline, type Transition } from '../moves/transition.ts';
import { checkSamples, durationOf, overTime, type Seconds, slotOf, type Timeline } from '../timeline.ts';
import { slotsOf } from './pauses.ts';
import { cornerTurn, headingAt, type Progress } from './progress.ts';
import { slowed } from './ramp.ts';
import { blendedStride, type Route } from './route.ts';
import { lasting, pausedFor, type Schedule } from './schedule.ts';
import type { Survey } from './survey.ts';

/** A route at each slot of its timeline, with the jolts smoothed out. */
export interface RouteSamples extends Record<'phases' | 'stations' | 'distances' | 'yaw' | 'vigours', Float64Array> {
  timeline: Timeline;
  /** Fitted to the timeline's whole frames. */
  schedule: Schedule;
  /** The shortest of the strides'. */
  cycle: Seconds;
  /** 1 where the root's place is settled: in a pause, and at the path's ends. */
  pinned: Uint8Array;
}

/** Steps on the spot keep this share of a stride's push-off and knee lift. */
const MIN_EFFORT = 0.4;

/** Smooths values over `wavelength` samples, but for those that are `held`. */
export function eased(
  values: Float64Array,
  held: Uint8Array,
  wavelength: number,
  weights?: Float64Array,
): Float64Array {
  const [floors, ceilings] = [-Infinity, Infinity].map((free) => values.map((value, k) => (held[k] ? value : free)));
  return smooth({ values, weights, floors, ceilings }, wavelength);
}

function timelineOf(body: PreparedBody, { stretches, duration }: Route, schedule: Schedule): Timeline {
  const strides = stretches.map(({ stride }) => stride);
  const frame = frameOf(strides[0]);
  const fewest = Math.floor(pausedFor(schedule) / frame) + 1;
  const frames = Math.max(fewest, Math.round((duration ?? schedule.duration) / frame));
  const samplesPerFrame = max(strides.map((stride) => stride.samplesPerFrame));
  checkSamples(body, frames * samplesPerFrame);
  return moveTimeline(frame, samplesPerFrame, frames * frame, max(strides.map(({ pace }) => pace.duration)));
}

export function sampleRoute(
  body: PreparedBody,
  route: Route,
  { course, progress, schedule: natural }: Survey,
): RouteSamples {
  const timeline = timelineOf(body, route, natural);
  const schedule = lasting(natural, durationOf(timeline));
  const moments = overTime(timeline, (time) => indexIn(schedule.times, time));
  const [phases, stations, shares] = [schedule.phases, schedule.stations, schedule.shares].map((table) =>
    moments.map((moment) => lookUp(table, moment)),
  );
  const cycle = min(route.stretches.map(({ stride }) => stride.pace.duration));

  const [paused, pinned] = [new Uint8Array(timeline.count), new Uint8Array(timeline.count)];
  for (const [first, last] of schedule.pauses.map((pause) => slotsOf(pause, timeline))) paused.fill(1, first, last + 1);
  pinned.set(paused);
  for (const sample of route.cycles ? [0] : [0, timeline.last]) pinned[slotOf(timeline, sample)] = 1;
  const sampled = (valueAt: (station: number, slot: number) => number, held: Uint8Array): Float64Array =>
    eased(stations.map(valueAt), held, cycle / timeline.interval);
  const distances = sampled((at) => course.from + at * course.spacing, pinned);
  const yaw = sampled((at) => headingAt(course, at), paused);
  const vigours = sampled((at, slot) => shares[slot] * lookUp(progress.vigours, at), paused);
  return { timeline, schedule, cycle, pinned, phases, stations, distances, yaw, vigours };
}

/** The stride at each phase: the stretch's own, as long, as hard and as curved as the way there makes it. */
export function stridesAlong(
  body: PreparedBody,
  route: Route,
  { blends, stances }: Progress,
  { phases, stations, distances, yaw, vigours }: RouteSamples,
): Transition['strideAt'] {
  const maxTurns = new Map(route.stretches.map(({ stride }) => [stride, cornerTurn(body, stride)]));
  const lengths = [...route.stretches, route.stretches[0]].map(({ stride }) => stride.step.length());
  return (phase) => {
    const [before, at, after] = [-0.25, 0, 0.25].map((off) =>
      clamp(indexIn(phases, phase + off), 0, phases.length - 1),
    );
    const cycles = lookUp(phases, after) - lookUp(phases, before);
    const perCycle = (table: Float64Array): number => cycles && (lookUp(table, after) - lookUp(table, before)) / cycles;
    const [blend, stance] = [blends, stances].map((table) => lookUp(table, lookUp(stations, at)));
    const [share, turn] = [Math.max(0, perCycle(distances)) / lookUp(lengths, blend), perCycle(yaw)];
    return blendedStride(route, blend, (own): Stride => {
      const vigour = clamp(lookUp(vigours, at), 0, 1);
      const stride = slowed(own, vigour);
      const pace = { ...own.pace, effort: own.pace.effort * lerp(MIN_EFFORT, 1, vigour) };
      const [step, turning] = [own.step.clone().multiplyScalar(share), turn / (maxTurns.get(own) ?? 1)];
      return { ...stride, pace, step, stanceShare: stance * stride.stanceShare, turn, turning: clamp(turning, -1, 1) };
    });
  };
}
