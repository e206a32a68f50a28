import type { Body } from '../body/body.ts';
import { GaitbakeError } from '../support/error.ts';

export type Seconds = number;

/** The evenly spaced samples on which a clip is solved. Sample 0 is time 0. */
export interface Timeline {
  /** From one sample to the next. */
  interval: Seconds;
  samplesPerFrame: number;
  /** The sample at which the clip ends. */
  last: number;
  /** A cyclic timeline holds one loop, which the clip may repeat. An open one may run on past both ends of the clip. */
  cyclic: boolean;
  /** The first sample that is solved, 0 or less, and how many are. */
  first: number;
  count: number;
}

/** Makes every timeline, so that V8 sees one class of them. */
const timeline = (
  interval: Seconds,
  samplesPerFrame: number,
  last: number,
  cyclic: boolean,
  first: number,
  count: number,
): Timeline => ({ interval, samplesPerFrame, last, cyclic, first, count });

/** A timeline with more samples before the clip and after it, so that the clip's own ends are not special. */
export const openTimeline = (
  interval: Seconds,
  samplesPerFrame: number,
  last: number,
  before: number,
  after = before,
): Timeline => timeline(interval, samplesPerFrame, last, false, 0 - before, before + last + 1 + after);

/** The timeline that solves only one loop of `count` samples. */
export const looped = ({ interval, samplesPerFrame, last }: Timeline, count: number): Timeline =>
  timeline(interval, samplesPerFrame, last, true, 0, count);

export const durationOf = ({ interval, last }: Timeline): Seconds => interval * last;

/** The nearest sample. The nudge settles a tie the same way each time. */
export const sampleAt = ({ interval }: Pick<Timeline, 'interval'>, time: Seconds): number =>
  Math.round(time / interval + 1e-6);

export const onSample = (timeline: Pick<Timeline, 'interval'>, time: Seconds): Seconds =>
  sampleAt(timeline, time) * timeline.interval;

/** Where a sample is kept in arrays that have an entry for each one that is solved. */
export const slotOf = ({ cyclic, first, count }: Timeline, sample: number): number =>
  // Not by `wrap` and `clamp`, which V8 has seen take fractions, and so are slow for whole numbers too.
  cyclic ? ((sample % count) + count) % count : Math.min(Math.max(sample - first, 0), count - 1);

export const slotAtTime = (timeline: Timeline, time: Seconds): number => slotOf(timeline, sampleAt(timeline, time));

/** A value for each slot, by its time. */
export function overTime({ first, count, interval }: Timeline, valueAt: (time: Seconds) => number): Float64Array {
  const values = new Float64Array(count);
  for (let slot = 0; slot < count; slot++) values[slot] = valueAt((first + slot) * interval);
  return values;
}

/** How long a frame lasts. */
export const frameIn = ({ interval, samplesPerFrame }: Timeline): Seconds => interval * samplesPerFrame;

/** How far a rate has got by each slot, since time 0. */
export function integrate({ first, interval }: Timeline, rates: Float64Array): Float64Array {
  const totals = new Float64Array(rates.length);
  for (let slot = 1; slot < rates.length; slot++)
    totals[slot] = totals[slot - 1] + (interval * (rates[slot - 1] + rates[slot])) / 2;
  const atZero = totals[-first];
  for (let slot = 0; slot < rates.length; slot++) totals[slot] -= atZero;
  return totals;
}

/** Refuses more samples than fit in about a gigabyte, before any time is spent on them. */
export function checkSamples({ legs }: Body, samples: number): void {
  // A sample's trunk and arms cost as much as four legs do.
  const most = Math.floor(300_000 / (legs.length + 4));
  if (samples <= most) return;
  throw new GaitbakeError(
    `the clips would take over ${most} poses, which is the most for ${legs.length} legs`,
    'Ask for fewer --cycles, a shorter path or a lower --fps, or bake fewer clips at a time.',
  );
}
