import type { PreparedBody } from '../../body/prepare.ts';
import { smoothstep } from '../../math/scalar.ts';
import { gravityOf, type Scene } from '../cycles.ts';
import type { Stride } from '../gait/stride.ts';
import { followStrides } from '../manner/follow.ts';
import { emptyTrack } from '../manner/manner.ts';
import type { GaitMotionPlan } from '../motion-plan.ts';
import { durationOf } from '../timeline.ts';
import { bridged } from './bridge.ts';
import { addHalt, LAST_STEP, rampCycles, SETTLING, STEADY, slowed } from './ramp.ts';
import { allLandedAfter, comeToStand, standingStep } from './standing.ts';
import {
  addLoopManner,
  finishMove,
  frameOf,
  integrate,
  moveTimeline,
  overTime,
  straightTrajectory,
  timeScaleOf,
  transitionSteps,
} from './transition.ts';

/** From a loop at the phase `from` to the idle at phase 0. */
export function planStop(body: PreparedBody, stride: Stride, from: number, idle: Stride, scene: Scene): GaitMotionPlan {
  const cycle = stride.pace.duration;
  const ramp = rampCycles(body, stride);
  const halt = from + STEADY + ramp;
  const arrive = halt - LAST_STEP;
  const timeAt = (phase: number): number => (phase - from) * cycle;
  const landed = timeAt(allLandedAfter(body, stride, arrive));
  const settled = Math.max(landed + SETTLING * timeScaleOf(body), timeAt(halt + 0.15));
  const timeline = moveTimeline(frameOf(stride), stride.samplesPerFrame, settled, cycle);
  const duration = durationOf(timeline);

  const phases = overTime(timeline, (time) => from + time / cycle);
  const speedAt = (phase: number): number => smoothstep(halt, from + STEADY, phase);
  const root = straightTrajectory(
    body,
    timeline,
    scene,
    stride.step,
    integrate(
      timeline,
      phases.map((phase) => speedAt(phase) / cycle),
    ),
  );
  const strideAt = (phase: number): Stride => slowed(stride, speedAt(phase));
  const steps = transitionSteps(body, { timeline, root, phases, strideAt }).map((own, i) =>
    comeToStand(
      own.map((step, k) => bridged(step, own[k - 1])),
      standingStep(body, i, idle, timeline, root, duration),
      timeAt(arrive) - timeline.interval / 2,
      duration,
    ),
  );

  const manner = emptyTrack(timeline.count);
  const going = overTime(timeline, (time) => smoothstep(duration, timeAt(halt - ramp / 2), time));
  followStrides(body, manner, strideAt, phases, going);
  addLoopManner(
    body,
    manner,
    timeline,
    idle,
    duration,
    going.map((share) => 1 - share),
  );
  addHalt(manner, timeline, [timeAt(halt - 0.6), Math.min(timeAt(halt), landed), duration], ramp);
  return finishMove(body, scene, { timeline, root, steps, manner, cycle, gravity: gravityOf(stride) });
}
