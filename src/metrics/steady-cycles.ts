// Where a take's cycles lie, found from the feet against the hips alone. So it is the same on a treadmill, in any
// direction and at any scale, and wherever the take was cut.
import { type Clip, numbersPerKey, type Track } from '../core/clip.ts';
import { playerOf } from '../core/player.ts';
import { clamp, max, mean, median, min, radians, range, square, sum } from '../math/scalar.ts';
import type { MeasureContext } from './context.ts';
import { alongMainAxis, feetFromHips, MIN_SHARE, MIN_SWING, reversalsOf } from './cycles.ts';
import { EXACT_SEAM } from './loop.ts';
import { clipShapeOf } from './shape.ts';
import { retime, withClosingKey } from './timing.ts';
import { followHips, type RootTrajectory } from './trajectory.ts';

/** Cycles that follow each other in a clip. */
export interface Cycles {
  /** The clip as it was meant: from time 0, with stepped poses joined and a missing closing key added. */
  clip: Clip;
  /** Seconds at which each starts, and at which the last ends. */
  bounds: number[];
  /** Frames a second. */
  frameRate: number;
}

/** More cycles would hardly change their mean. */
const MAX_CYCLES = 12;
/** Cycles are alike if none is longer than another by more than these factors, in time and in the feet's swing. */
const [STEADY_TIME, STEADY_SWING] = [1.17, 1.25];
/** A cycle in which the hips turn farther is a corner. */
const MAX_TURN = radians(25);
/** Hips that move this many times as far as usual in one sample, and this many leg lengths more, have been spliced. */
const SPLICE = { times: 3, more: 0.1 };
const SAMPLES_PER_SECOND = 60;
const MIN_SAMPLES = 96;
/** The share of a foot's reaches at each end that are taken for kicks and stumbles. */
const OUTLIERS = 0.02;
/** The feet are back where they began once they are within this share of the farthest that they got from there. */
const RETURNED = 0.2;
/** A loop's cycles are evenly spaced if the others put the last within this share of a cycle of its end. */
const EVEN = 0.01;

/** A take's feet against its hips, at even times. */
interface Survey {
  interval: number;
  /** For each leg: x, y and z at each sample, and how far that is along the line of its swing. */
  feet: Float64Array[];
  reaches: number[][];
  hips: RootTrajectory;
}

function surveyOf(context: MeasureContext, clip: Clip): Survey {
  const play = playerOf(context.skeleton, clip, context.legChains);
  const keys = max(clip.tracks.map(({ times }) => times.length));
  const steps = Math.max(MIN_SAMPLES, Math.min(Math.round(SAMPLES_PER_SECOND * clip.duration), 8 * keys));
  const hips = followHips(context, play, clip.duration, steps);
  const feet = feetFromHips(context, play, hips);
  return { interval: clip.duration / steps, feet, reaches: feet.map(alongMainAxis), hips };
}

/** The samples at which a foot passes the middle of its swing, one way and the other. It is timed best there. */
function passingsOf(reach: readonly number[], legLength: number): number[][] {
  const sorted = Float64Array.from(reach).sort();
  const skipped = Math.floor(OUTLIERS * sorted.length);
  const span = sorted[sorted.length - 1 - skipped] - sorted[skipped];
  const turns = reversalsOf(reach, Math.max(MIN_SHARE * span, MIN_SWING * legLength));
  if (turns.length < 2) return [];
  const level = median(turns.slice(1).map((at, i) => (reach[at] + reach[turns[i]]) / 2));
  const ends = [0, ...turns, reach.length - 1];
  return [1, -1].map((sense) =>
    ends.slice(1).flatMap((to, i) => {
      const isPast = (at: number): boolean => sense * (reach[at] - level) > 0;
      if (isPast(ends[i]) || !isPast(to)) return [];
      let at = ends[i];
      while (!isPast(at + 1)) at++;
      return at + (level - reach[at]) / (reach[at + 1] - reach[at]);
    }),
  );
}

interface Cycle {
  /** In samples. */
  time: number;
  /** How far the foot that swings least does. 0 where one take has been joined to another. */
  swing: number;
  /** Whether the hips keep their heading, and the feet go forwards high and back low. */
  isAhead: boolean;
}

function cycleOf(
  { rig, legLength }: MeasureContext,
  { feet, reaches, hips: { x, z, yaw } }: Survey,
  from: number,
  to: number,
): Cycle {
  const [first, last] = [Math.round(from), Math.round(to)];
  const swings = reaches.map((reach) => reach.slice(first, last + 1)).map((part) => max(part) - min(part));
  const circulations = feet.map((foot) => {
    const heights = range(last - first, (k) => foot[3 * (first + k) + 1] + foot[3 * (first + k) + 4]);
    const level = mean(heights);
    const ahead = (at: number): number => foot[3 * at] * rig.forward.x + foot[3 * at + 2] * rig.forward.z;
    return sum(heights.map((height, k) => (height - level) * (ahead(first + k + 1) - ahead(first + k))));
  });
  const isAhead = sum(circulations) > 0 && Math.abs(yaw[last] - yaw[first]) < MAX_TURN;
  const moves = range(last - first, (k) =>
    Math.hypot(x[first + k + 1] - x[first + k], z[first + k + 1] - z[first + k]),
  );
  const isSpliced = max(moves) > SPLICE.times * median(moves) + SPLICE.more * legLength;
  return { time: to - from, swing: isSpliced ? 0 : min(swings), isAhead };
}

/**
 * The bounds, in samples, of the run of like cycles in which the feet swing farthest in all, since a take also starts,
 * turns and stops. Empty if no foot passes the same place twice.
 */
function steadiestOf(context: MeasureContext, survey: Survey): number[] {
  let best = { bounds: [] as number[], isAhead: false, worth: 0 };
  for (const bounds of survey.reaches.flatMap((reach) => passingsOf(reach, context.legLength))) {
    const cycles = bounds.slice(1).map((to, i) => cycleOf(context, survey, bounds[i], to));
    cycles.forEach(({ isAhead }, from) => {
      for (let count = 1; count <= Math.min(MAX_CYCLES, cycles.length - from); count++) {
        const run = cycles.slice(from, from + count);
        const [times, swings] = [run.map(({ time }) => time), run.map(({ swing }) => swing)];
        const isAlike = max(times) <= STEADY_TIME * min(times) && max(swings) <= STEADY_SWING * min(swings);
        if (!isAlike || run[count - 1].isAhead !== isAhead || min(swings) < MIN_SWING * context.legLength) break;
        // By speed, so that of two single cycles the one that is under way wins.
        const worth = sum(run.map(({ swing, time }) => swing / time));
        if (isAhead === best.isAhead ? worth > best.worth : isAhead)
          best = { bounds: bounds.slice(from, from + count + 1), isAhead, worth };
      }
    });
  }
  return best.bounds;
}

/** The sample at which the feet, having left their first places, first pass them again, if they come back. */
function returnOf({ feet, reaches }: Survey): number | undefined {
  const gaps = reaches[0].map((_, at) =>
    sum(feet.flatMap((foot) => range(3, (axis) => square(foot[3 * at + axis] - foot[axis])))),
  );
  const farthest = max(gaps);
  const left = gaps.indexOf(farthest);
  const at = gaps.findIndex((gap, k) => k > left && gap < square(RETURNED) * farthest && !(gaps[k + 1] < gap));
  if (at < 0) return undefined;
  const [before, here, after = before] = gaps.slice(at - 1, at + 2);
  return at + clamp((before - after) / (2 * (before - 2 * here + after)) || 0, -0.5, 0.5);
}

/** The first time at which a track leaves its first value, and the last at which it has not reached its last. */
function movingSpanOf(track: Track): [number, number] {
  const { times, values } = track;
  const size = numbersPerKey(track);
  const first = values.findIndex((value, at) => value !== values[at % size]);
  const last = values.findLastIndex((value, at) => value !== values[values.length - size + (at % size)]);
  return first < 0 ? [Infinity, -Infinity] : [times[Math.floor(first / size) - 1], times[Math.floor(last / size) + 1]];
}

/** A clip less any pose that it holds at its start or its end. */
function withoutHolds(clip: Clip): Clip {
  const spans = clip.tracks.map(movingSpanOf);
  const [from, to] = [min(spans.map(([first]) => first)), max(spans.map(([, last]) => last))];
  if (!(from < to) || (from <= 0 && to >= clip.duration)) return clip;
  const tracks = clip.tracks.map((track) => {
    const first = Math.max(
      0,
      track.times.findLastIndex((time) => time <= from),
    );
    const end = track.times.findIndex((time) => time >= to) + 1 || track.times.length;
    const size = numbersPerKey(track);
    const times = track.times.slice(first, end).map((time) => time - from);
    return { ...track, times, values: track.values.subarray(size * first, size * end) };
  });
  return { ...clip, duration: to - from, tracks };
}

/** All the cycles of a loop, or the steadiest of a take. Undefined if it holds no whole one. */
export function steadyCyclesOf(context: MeasureContext, given: Clip): Cycles | undefined {
  const { timing, clip: keyed } = retime(given, context.legChains);
  const { frameRate } = timing;
  const clip = withoutHolds(keyed);
  const survey = surveyOf(context, clip);
  const bounds = steadiestOf(context, survey).map((sample) => sample * survey.interval);
  const count = bounds.length - 1;
  const period = (bounds[count] - bounds[0]) / count;
  const steady = count > 0 ? { clip, bounds, frameRate } : undefined;
  if (steady && clip.duration > (count + 1.5) * period) return steady;

  // A take that happens to end near a whole cycle passes for a loop, so a loop counts only where its feet agree.
  const { loop, cycles, seam = 0, clip: meant } = clipShapeOf(context, clip);
  // Keys that start at frame 1 and do not quite close have left frame 0 for that.
  const hasRoom = Math.round(timing.start * frameRate) === 1 && seam > EXACT_SEAM * context.legLength;
  const closed = loop === 'closed' && hasRoom ? withClosingKey(meant, frameRate) : meant;
  const each = closed.duration / cycles;
  const whole = loop === 'none' ? undefined : { clip: closed, bounds: range(cycles + 1, (i) => i * each), frameRate };
  if (steady) return whole && Math.abs(each - period) * cycles < EVEN * period ? whole : steady;
  if (whole && !context.isBare) return whole;
  const longer = withClosingKey(clip, frameRate);
  const again = surveyOf(context, longer);
  const back = returnOf(again);
  if (back === undefined || (whole && Math.abs(back * again.interval - each) * frameRate < 0.5)) return whole;
  return { clip: longer, bounds: [0, back * again.interval], frameRate };
}
