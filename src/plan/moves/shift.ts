import type { PreparedBody } from '../../body/prepare.ts';
import { arch, indexIn } from '../../math/curves.ts';
import { clamp, lerp, smoothstep, tabulate } from '../../math/scalar.ts';
import { gravityOf, type Scene } from '../cycles.ts';
import type { WantedStep } from '../footsteps.ts';
import { type Stride, speedOf } from '../gait/stride.ts';
import { followStrides } from '../manner/follow.ts';
import { emptyTrack } from '../manner/manner.ts';
import type { GaitMotionPlan } from '../motion-plan.ts';
import { bridged } from './bridge.ts';
import { ACCELERATION } from './ramp.ts';
import {
  finishMove,
  frameOf,
  integrate,
  moveTimeline,
  overTime,
  straightTrajectory,
  transitionSteps,
} from './transition.ts';

/** A change of gait begins at this phase, and is over this long before its end: the feet down there are a loop's. */
const [FROM, SPARE] = [0.3, 0.6];
const MAX_CYCLES = 4;
/** Out of a gallop it waits this much longer, for the forefeet that are in the air at the join to land. */
const LANDING = 0.2;
/** A swing within this factor of its usual time keeps its shape. */
const USUAL_SWING = 1.1;
/** Of the table from phases to times: its entries in a cycle, and the cycles that it has past each end. */
const STEPS = 64;
const OVERRUN = 3;

/** Feet that must change their order take a cycle longer. */
const reorders = (from: Stride, to: Stride): boolean => from.phases.some((at, i) => at !== to.phases[i]);
/** The fewest cycles in which the feet can go from one gait to the other. */
export const changeCycles = (from: Stride, to: Stride): number => (reorders(from, to) ? 3 : 2) - FROM - SPARE;

/** The whole cycles of a shift, which are more where the speeds are far apart. */
function cyclesOf(from: Stride, to: Stride): number {
  const cycle = (from.pace.duration + to.pace.duration) / 2;
  const gravity = (gravityOf(from) + gravityOf(to)) / 2;
  const pushing = Math.abs(speedOf(to) - speedOf(from)) / (ACCELERATION * gravity * cycle);
  return Math.min(MAX_CYCLES, Math.ceil(Math.max(pushing, changeCycles(from, to)) + FROM + SPARE - 1e-9));
}

/** How far through the change a phase is, 0 to 1. */
function progressAt(from: Stride, to: Stride, phase: number): number {
  const wait = reorders(from, to) && from.stanceShare < 0.5 ? LANDING : 0;
  return clamp((phase - FROM - wait) / (cyclesOf(from, to) - FROM - SPARE), 0, 1);
}

const shareAt = (from: Stride, to: Stride, phase: number): number => smoothstep(0, 1, progressAt(from, to, phase));
const phaseOf = (entry: number): number => entry / STEPS - OVERRUN;

/** The time at each entry. The cadence goes from one gait's to the other's, and `extra` seconds are spread over that. */
function timesOf(from: Stride, to: Stride, extra: number): Float64Array {
  const cycles = cyclesOf(from, to);
  const count = (cycles + 2 * OVERRUN) * STEPS + 1;
  const bump = tabulate(count, (entry) => arch(progressAt(from, to, phaseOf(entry + 0.5))));
  const area = bump.reduce((total, value) => total + value);
  const times = new Float64Array(count);
  for (let entry = 1; entry < count; entry++) {
    const cycle = lerp(from.pace.duration, to.pace.duration, shareAt(from, to, phaseOf(entry - 0.5)));
    times[entry] = times[entry - 1] + cycle / STEPS + (extra * bump[entry - 1]) / area;
  }
  return times.map((time) => time - times[OVERRUN * STEPS]);
}

/** The speed at which a foot's sweep over the ground is between the two gaits'. An even mix would be beyond both. */
function speedBetween(from: Stride, to: Stride, share: number): number {
  const mixed = (read: (stride: Stride) => number): number => lerp(read(from), read(to), share);
  const sweep = mixed(({ step, stanceShare }) => step.length() * stanceShare);
  return sweep / (mixed(({ stanceShare }) => stanceShare) * mixed(({ pace }) => pace.duration));
}

/**
 * To reach its new beat, a paw's swing is cut short or drawn out. In a short one it has time to fold and to rise only
 * so much less. In a long one it still leaves the ground as soon.
 */
function retimed(step: WantedStep, before?: WantedStep): WantedStep {
  const { land, lift, shape } = step;
  if (!before || !shape.tuck) return step;
  const length = ((land - before.lift) * shape.stanceShare) / ((lift - land) * (1 - shape.stanceShare));
  const share = Math.min(1, length * USUAL_SWING);
  const pitch = shape.pitch.map(([progress, angle]) => [progress, progress > 1 ? share * angle : angle] as const);
  const tuckAt = shape.tuckAt / Math.max(1, length / USUAL_SWING);
  return { ...step, shape: { ...shape, pitch, tuck: share * shape.tuck, tuckAt } };
}

/** From one forward loop at phase 0 to another at phase 0. */
export function planShift(body: PreparedBody, from: Stride, to: Stride, scene: Scene): GaitMotionPlan {
  const frame = frameOf(from);
  const cycles = cyclesOf(from, to);
  const natural = timesOf(from, to, 0)[(OVERRUN + cycles) * STEPS];
  const duration = frame * Math.max(1, Math.round(natural / frame));
  const times = timesOf(from, to, duration - natural);
  const [quicker, slower] = [from, to].sort((a, b) => a.pace.duration - b.pace.duration);
  const timeline = moveTimeline(
    frame,
    Math.max(from.samplesPerFrame, to.samplesPerFrame),
    duration,
    slower.pace.duration,
  );

  const phases = overTime(timeline, (time) => phaseOf(indexIn(times, time)));
  const speeds = phases.map((phase) => speedBetween(from, to, shareAt(from, to, phase)));
  const root = straightTrajectory(body, timeline, scene, from.step.clone().normalize(), integrate(timeline, speeds));
  const strideAt = (phase: number): Stride => ({ ...from, towards: { stride: to, share: shareAt(from, to, phase) } });
  // A stance has the length and the shape of the gait at its middle.
  const stepAt = (phase: number): Stride => strideAt(phase + Math.min(FROM, from.stanceShare / 2));
  const steps = transitionSteps(body, { timeline, root, phases, strideAt: stepAt }).map((own) =>
    own.map((step, k) => retimed(bridged(step, own[k - 1]), own[k - 1])),
  );
  const manner = emptyTrack(timeline.count);
  followStrides(body, manner, strideAt, phases);
  const flier = from.stanceShare < to.stanceShare ? from : to;
  return finishMove(body, scene, {
    timeline,
    root,
    steps,
    manner,
    cycle: quicker.pace.duration,
    gravity: gravityOf(flier),
  });
}
