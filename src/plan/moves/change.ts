import type { PreparedBody } from '../../body/prepare.ts';
import { indexIn, lookUp } from '../../math/curves.ts';
import { lerp, max, smoothstep } from '../../math/scalar.ts';
import type { Scene } from '../cycles.ts';
import type { Stride } from '../gait/stride.ts';
import type { GaitMotionPlan } from '../motion-plan.ts';
import { durationOf, integrate, overTime, type Seconds, type Timeline } from '../timeline.ts';
import { changeManner } from './change-manner.ts';
import { changeSteps } from './change-steps.ts';
import { reslotted, withMargins } from './margins.ts';
import { type Change, type Pacing, pacingOf, stands, trajectoryOf } from './pacing.ts';
import { finishMove, frameOf, moveTimeline, timeScaleOf } from './transition.ts';

/** Seconds that a person takes to settle after the last step. */
const SETTLING = 0.3;
/** Cycles that are planned past the end of a pacing, in which the feet find the loop or come to stand. */
const SPARE_CYCLES = 2;
/** A move that is up to this much of a cycle past the phase that it must end on slows its steps to end there. */
const OVERRUN = 0.1;

/** The gait's phase at each slot. It starts at `phase` and always rises. */
function clockOf(pacing: Pacing, timeline: Timeline, phase: number): Float64Array {
  const cadences = overTime(
    timeline,
    (time) => (1 + pacing.hurryAt(time)) / lerp(pacing.cycles[0], pacing.cycles[1], pacing.progressAt(time)),
  );
  return integrate(timeline, cadences).map((cycles) => phase + cycles);
}

/** A clock that reads the phase of the loop that it reaches on a whole frame, and how long it takes. */
function intoLoop(change: Change, pacing: Pacing, timeline: Timeline, clock: Float64Array): [Float64Array, Seconds] {
  const { first, interval, samplesPerFrame } = timeline;
  const { stride, phase } = change.to;
  const phaseAt = (time: Seconds): number => lookUp(clock, time / interval - first);
  // From a stand, a gait whose two sides are alike may open with either.
  const unit = stands(change.from) && Math.abs(Math.abs(stride.phases[0] - stride.phases[1]) - 0.5) < 0.05 ? 0.5 : 1;
  // The last step is the loop's own, so it must land when the change is nearly made.
  const least = Math.max(phaseAt(pacing.calm), phaseAt(0.75 * pacing.end) + 0.5, phaseAt(0) + pacing.reorder);
  const last = phase + unit * Math.ceil((least - OVERRUN - phase) / unit);
  const frames = Math.round((first + indexIn(clock, last)) / samplesPerFrame);
  const duration = interval * samplesPerFrame * Math.max(frames, Math.ceil(pacing.end / interval / samplesPerFrame));
  const [late, shift] = [last - phaseAt(duration), (last - phase) % 1];
  const phases = overTime(timeline, (time) =>
    time < duration
      ? phaseAt(time) + late * smoothstep(0, duration, time) - shift
      : last + (time - duration) / stride.pace.duration - shift,
  );
  return [phases, duration];
}

/**
 * A start, a stop, a shift, a cut or a pivot: each is a change of velocity and heading over time, a cadence that goes
 * with it, and the footsteps that follow from the two.
 */
export function planChange(body: PreparedBody, change: Change, scene: Scene): GaitMotionPlan {
  const { from, to, spot } = change;
  const pacing = pacingOf(body, change);
  const loops: Stride[] = [from, to].flatMap((end) => (stands(end) ? [] : end.stride));
  const [flier = spot] = loops.sort((a, b) => a.stanceShare - b.stanceShare);
  const [longest, cycle] = [max(pacing.cycles), Math.min(...pacing.cycles) / (1 + pacing.hurry)];
  const frame = frameOf(flier);

  // The move's length is known only once its steps are, so they are planned on a timeline with room to spare.
  const ample = moveTimeline(
    frame,
    flier.samplesPerFrame,
    pacing.end + (SPARE_CYCLES + pacing.reorder / 2) * longest,
    0,
  );
  const root = trajectoryOf(body, change, pacing, ample, scene);
  let phases = clockOf(pacing, ample, from.phase);
  if (pacing.opening) {
    const early = pacing.opening.phase - lookUp(phases, pacing.opening.time / ample.interval - ample.first);
    phases = phases.map((phase) => phase + early);
  }
  let duration = durationOf(ample);
  if (!stands(to)) [phases, duration] = intoLoop(change, pacing, ample, phases);
  const steps = changeSteps(body, change, pacing, { timeline: ample, root, phases }, duration);
  const landed = max(steps.map((own) => own[own.length - 1].land));
  if (stands(to)) duration = Math.max(landed + SETTLING * timeScaleOf(body), pacing.end + 2 * frame);

  const parts = withMargins({ timeline: ample, root, steps }, duration);
  const manner = changeManner(body, change, pacing, parts, reslotted(phases, ample, parts.timeline));
  return finishMove(body, scene, { ...parts, manner, cycle, gravity: flier.pace.gravity });
}
