import type { PreparedBody } from '../../body/prepare.ts';
import { smoothstep } from '../../math/scalar.ts';
import { between } from '../../math/vector.ts';
import { gravityOf, type Scene } from '../cycles.ts';
import type { WantedStep } from '../footsteps.ts';
import { longestSweep, walkingPlace } from '../gait/reach.ts';
import type { Stride } from '../gait/stride.ts';
import { followStrides } from '../manner/follow.ts';
import { emptyTrack } from '../manner/manner.ts';
import type { GaitMotionPlan } from '../motion-plan.ts';
import { durationOf, type Seconds } from '../timeline.ts';
import { toWorld } from '../trajectory.ts';
import { ANTICIPATION, addWeightShift, rampCycles, STEADY, STILL_SHARE, slowed } from './ramp.ts';
import { leaveStanding, standingStep } from './standing.ts';
import {
  addLoopManner,
  finishMove,
  frameOf,
  integrate,
  moveTimeline,
  overTime,
  straightTrajectory,
  type Transition,
  timeScaleOf,
  transitionSteps,
} from './transition.ts';

/** A start takes up to this many half cycles more, so that no standing foot trails by over this share of its sweep. */
const MAX_EXTRA_HALVES = 3;
const MAX_TRAIL = 0.58;
/** A step is shaped for the speed that the body has this much of a cycle after it lands. */
const SHAPE_LEAD = 0.25;

/** The stepping of a start, whose first foot lifts at `go`. */
interface Start extends Transition {
  go: Seconds;
  steps: WantedStep[][];
}

/** @param halves Half cycles from when the first foot to lift would have landed, to the loop. */
function startOf(body: PreparedBody, idle: Stride, stride: Stride, halves: number, scene: Scene): Start {
  const cycle = stride.pace.duration;
  const firstLift = slowed(stride, 0).stanceShare - halves / 2;
  const wait = ANTICIPATION * timeScaleOf(body);
  const timeline = moveTimeline(frameOf(stride), stride.samplesPerFrame, wait - firstLift * cycle, cycle);
  const duration = durationOf(timeline);
  const go = duration + firstLift * cycle;

  const phases = overTime(timeline, (time) => (time - duration) / cycle);
  const speedAt = (phase: number): number => smoothstep((STILL_SHARE * go - duration) / cycle, -STEADY, phase);
  const rates = phases.map((phase) => speedAt(phase) / cycle);
  const root = straightTrajectory(body, timeline, scene, stride.step, integrate(timeline, rates));
  const strideAt = (phase: number): Stride => slowed(stride, speedAt(phase + SHAPE_LEAD));
  const transition = { timeline, root, phases, strideAt };
  const steps = transitionSteps(body, transition).map((own, i) =>
    leaveStanding(own, standingStep(body, i, idle, timeline, root, 0), timeline, 0, go),
  );
  return { ...transition, go, steps };
}

/** Whether the body gets out of reach of a foot that has yet to take its first step. */
function outrunsFeet(body: PreparedBody, { timeline, root, steps }: Start): boolean {
  return body.legs.some((leg, i) => {
    const [{ place, lift }] = steps[i];
    const behind = between(place, toWorld(root, lift / timeline.interval, walkingPlace(body, leg))).dot(body.forward);
    return behind > MAX_TRAIL * longestSweep(body, leg, body.forward);
  });
}

/** From the idle at phase 0 to a loop at phase 0. */
export function planStart(body: PreparedBody, idle: Stride, stride: Stride, scene: Scene): GaitMotionPlan {
  const cycle = stride.pace.duration;
  // The first foot to lift is a hind one, on whichever side brings the left down as the speed is reached.
  const fewest = Math.round(2 * (rampCycles(body, stride) + STEADY - 0.2 + slowed(stride, 0).stanceShare));
  let halves = fewest;
  let start = startOf(body, idle, stride, halves, scene);
  while (halves < fewest + MAX_EXTRA_HALVES && outrunsFeet(body, start))
    start = startOf(body, idle, stride, ++halves, scene);
  const { timeline, root, phases, strideAt, go, steps } = start;

  const manner = emptyTrack(timeline.count);
  const going = overTime(timeline, (time) => smoothstep(0, go + 0.4 * cycle, time));
  followStrides(body, manner, strideAt, phases, going);
  addLoopManner(
    body,
    manner,
    timeline,
    idle,
    0,
    going.map((share) => 1 - share),
  );
  addWeightShift(body, manner, timeline, [0, go, cycle], halves % 2 === 0);
  return finishMove(body, scene, { timeline, root, steps, manner, cycle, gravity: gravityOf(stride) });
}
