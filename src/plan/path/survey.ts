import { halfWheelbase } from '../../body/body.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import { max, sum } from '../../math/scalar.ts';
import type { Scene } from '../cycles.ts';
import { speedOf } from '../gait/stride.ts';
import { type Course, surveyCourse } from '../ground/course.ts';
import { findFlights } from '../ground/stairs.ts';
import { checkSamples } from '../timeline.ts';
import { type Climb, climbOf } from './climb.ts';
import { type Progress, progressAlong } from './progress.ts';
import { type Route, strideFrom } from './route.ts';
import { type Schedule, scheduleOf } from './schedule.ts';

/** A route, with the ground under it and its timing worked out. */
export interface Survey {
  course: Course;
  climbs: Climb[];
  progress: Progress;
  schedule: Schedule;
}

/** Fine enough to find each riser of a stair. */
const STATIONS_PER_SIZE = 64;
/** Cycles' travel for which a course runs on past each end of the clip. */
const OVERRUN = 3;
/** Feet pass each other only going lengthwise, so a stride that is less so takes stairs as it finds them. */
const LENGTHWISE = 0.7;

/** Throws if the route is too long to be solved, before any time is spent on it. */
export function surveyRoute(body: PreparedBody, route: Route, { ground, placement }: Scene): Survey {
  const { path, stretches, halts, cycles } = route;
  const [{ stride: first }] = stretches;
  const end = cycles ? cycles * first.step.length() : path.length;
  const walking = stretches.map(({ from, stride }, i) => ((stretches[i + 1]?.from ?? end) - from) / speedOf(stride));
  const seconds = sum([...walking, ...halts.map(({ wait }) => wait)]);
  checkSamples(body, (seconds * first.samplesPerCycle) / first.pace.duration);

  const margin = OVERRUN * max(stretches.map(({ stride }) => stride.step.length())) + body.size + halfWheelbase(body);
  const course = surveyCourse(path, ground.surface, first.step, [-margin, end + margin], body.size / STATIONS_PER_SIZE);
  const flights = ground.terrain && placement.weight === 1 ? findFlights(course, body.size) : [];
  const climbs = flights.flatMap((flight) => {
    const stride = strideFrom(route, flight.treads[1].middle);
    return (Math.abs(stride.travel.forward) > LENGTHWISE && climbOf(body, stride, flight)) || [];
  });
  const progress = progressAlong(body, route, course, climbs);
  return { course, climbs, progress, schedule: scheduleOf(body, route, course, progress) };
}
