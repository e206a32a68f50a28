import { type Body, halfWheelbase } from '../../body/body.ts';
import { lookUp } from '../../math/curves.ts';
import { lerp, radians, square } from '../../math/scalar.ts';
import { gravityFor } from '../gait/pace.ts';
import { type Stride, widestTurn } from '../gait/stride.ts';
import { type Course, gradesOf, stationAt, strideOnGrade } from '../ground/course.ts';
import type { Climb } from './climb.ts';
import { blendsAlong, type Route, strideTable } from './route.ts';

/** How a walker who never halts gets along a course, by station. */
export interface Progress {
  /** Cycles and seconds since the path's start. */
  phases: Float64Array;
  times: Float64Array;
  /** As `phases`, but counting little on stairs: the cycles whose steps may be stretched or shortened. */
  slack: Float64Array;
  /** See `blendsAlong`. */
  blends: Float64Array;
  /** The shares of its speed that corners leave it, and of its stance that stairs do. */
  vigours: Float64Array;
  stances: Float64Array;
}

/** People take a half turn in three or four steps. */
const MAX_TURN = radians(105);
/** The share of gravity at which a walker slows for a corner, and speeds up after it. */
const BRAKING = 0.25;
const STAIR_SLACK = 0.02;

/** The most radians that a cycle of this stride turns by at a corner. */
export const cornerTurn = (body: Body, stride: Stride): number => Math.min(MAX_TURN, widestTurn(body, stride));

/** From where along the path a body has a foot on a flight, and up to where. */
function spanOf(body: Body, { treads, depth }: Climb): [number, number] {
  const reach = halfWheelbase(body) + depth / 2;
  return [treads[0].middle - reach, treads[treads.length - 1].middle + reach];
}

/** Units per cycle at each station if the way were straight, and how far off the nearest stairs are, up to a size. */
function straightOn(
  body: Body,
  level: Float64Array,
  course: Course,
  climbs: readonly Climb[],
): Record<'lengths' | 'gaps' | 'stances', Float64Array> {
  const lengths = gradesOf(course, body.size).map((grade, i) => level[i] * strideOnGrade(grade));
  const [gaps, stances] = [body.size, 1].map((value) => new Float64Array(level.length).fill(value));
  for (const climb of climbs) {
    const [from, to] = spanOf(body, climb);
    const last = Math.min(level.length - 1, stationAt(course, to + body.size));
    for (let i = Math.max(0, Math.ceil(stationAt(course, from - body.size))); i <= last; i++) {
      const distance = course.from + i * course.spacing;
      const gap = Math.max(0, from - distance, distance - to);
      if (gap >= gaps[i]) continue;
      gaps[i] = gap;
      lengths[i] = lerp(2 * climb.treadsPerStep * climb.depth, level[i], gap / body.size);
      stances[i] = lerp(climb.stance, 1, gap / body.size);
    }
  }
  return { lengths, gaps, stances };
}

/** A walker keeps its stride's cadence, and slows by taking shorter steps. At a sharp corner it turns on the spot. */
export function progressAlong(body: Body, route: Route, course: Course, climbs: readonly Climb[]): Progress {
  const { headings, spacing } = course;
  const blends = blendsAlong(route, course);
  const tableOf = (read: (stride: Stride) => number): Float64Array => strideTable(route, blends, read);
  // Between two gaits, it is a foot's sweep over the ground that mixes. An even mix of strides would be beyond both.
  const stanceShares = tableOf(({ stanceShare }) => stanceShare);
  const sweeps = tableOf(({ step, stanceShare }) => step.length() * stanceShare);
  const level = sweeps.map((sweep, i) => sweep / stanceShares[i]);
  const { lengths: free, gaps, stances } = straightOn(body, level, course, climbs);
  const maxTurns = tableOf((stride) => cornerTurn(body, stride));
  // Travel and turn share the legs' reach, as a root sum of squares. Each turn comes just after its corner, so that
  // a walker who halts there still faces the way that it came.
  const lengths = free.map((length, i) => {
    const turn = i > 1 ? headings[i - 1] - headings[i - 2] : 0;
    return spacing / Math.sqrt(square(spacing / length) + square(turn / maxTurns[i]));
  });
  const gains = tableOf(({ pace }) => 2 * BRAKING * gravityFor(body) * square(pace.duration) * spacing);
  const easeFrom = (i: number, other: number): void => {
    if (lengths[other] < free[other]) lengths[i] = Math.min(lengths[i], Math.sqrt(square(lengths[other]) + gains[i]));
  };
  for (let i = 1; i < lengths.length; i++) easeFrom(i, i - 1);
  for (let i = lengths.length - 2; i >= 0; i--) easeFrom(i, i + 1);

  const totalOf = (perCycle: (i: number) => number): Float64Array => {
    const totals = new Float64Array(lengths.length);
    for (let i = 1; i < totals.length; i++) totals[i] = totals[i - 1] + (perCycle(i - 1) * spacing) / lengths[i - 1];
    const start = lookUp(totals, stationAt(course, 0));
    return totals.map((total) => total - start);
  };
  const durations = tableOf(({ pace }) => pace.duration);
  return {
    phases: totalOf(() => 1),
    times: totalOf((i) => durations[i]),
    slack: totalOf((i) => (gaps[i] ? 1 : STAIR_SLACK)),
    blends,
    vigours: lengths.map((length, i) => length / free[i]),
    stances,
  };
}

/** The heading at a station, which lags as the turns of `progressAlong` do. */
export const headingAt = ({ headings }: Course, station: number): number => lookUp(headings, station - 2);
