import type { Body } from '../../body/body.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import { indexIn } from '../../math/curves.ts';
import { smoothstep } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import type { Scene } from '../cycles.ts';
import { onFootholds, type WantedStep, wantedSteps } from '../footsteps.ts';
import { gravityFor } from '../gait/pace.ts';
import type { Stride } from '../gait/stride.ts';
import { footingOf } from '../ground/footing.ts';
import { mannerOf } from '../manner/gait-manner.ts';
import { addManner, type MannerTrack } from '../manner/manner.ts';
import type { GaitMotionPlan } from '../motion-plan.ts';
import { durationOf, frameIn, openTimeline, overTime, type Seconds, type Timeline } from '../timeline.ts';
import { overGround, type Trajectory } from '../trajectory.ts';

/** Stepping whose speed, cadence or gait changes as it goes. */
export interface Transition {
  timeline: Timeline;
  root: Trajectory;
  /** The gait's phase at each slot. It always rises. */
  phases: Float64Array;
  strideAt(phase: number): Stride;
}

/** √(size / gravity) for a person, in seconds. */
const PERSON_BEAT = 0.3;

/** A foot that changes the body's speed is put down crisply, where a steady one may brush the ground as it lands. */
const SET_DOWN = 0.06;

/** How many times as long as a person this body takes to shift its weight. */
export const timeScaleOf = (body: Body): number => Math.sqrt(body.size / gravityFor(body)) / PERSON_BEAT;

export const frameOf = ({ pace, samplesPerCycle, samplesPerFrame }: Stride): Seconds =>
  (pace.duration * samplesPerFrame) / samplesPerCycle;

/** A timeline of the whole frames that hold `duration`, which runs on for `margin` into the loops at its ends. */
export function moveTimeline(frame: Seconds, samplesPerFrame: number, duration: Seconds, margin: Seconds): Timeline {
  const [last, extra] = [duration, margin].map((time) => samplesPerFrame * Math.max(1, Math.ceil(time / frame - 1e-6)));
  return openTimeline(frame / samplesPerFrame, samplesPerFrame, last, extra);
}

/** At each slot, 1 in the body of a move, easing to 0 a frame from each end: keys are a frame apart, and a join keeps its loop's speed. */
export function awayFromJoins(timeline: Timeline, ease: Seconds): Float64Array {
  const [duration, frame] = [durationOf(timeline), frameIn(timeline)];
  return overTime(timeline, (time) => smoothstep(0, ease, Math.min(time, duration - time) - frame));
}

/** Straight on from the scene's start, by some multiple of `step` at each slot. */
export function straightTrajectory(
  body: Body,
  timeline: Timeline,
  scene: Scene,
  step: Vector3,
  steps: Float64Array,
): Trajectory {
  const [x, z] = (['x', 'z'] as const).map((axis) => steps.map((count) => scene.start[axis] + count * step[axis]));
  return overGround(body, { x, z, yaw: new Float64Array(steps.length) }, timeline, scene.ground, 1);
}

/** Each leg's footsteps through the whole of a transition. */
export function transitionSteps(body: Body, { timeline, root, phases, strideAt }: Transition): WantedStep[][] {
  const timeAt = (phase: number): Seconds => (timeline.first + indexIn(phases, phase)) * timeline.interval;
  const span = [Math.floor(phases[0]) - 1, Math.ceil(phases[phases.length - 1])] as const;
  return body.legs.map((_, i) => wantedSteps(body, i, { timeAt, strideAt }, timeline, root, span));
}

/** Adds a loop's manner, which is at phase 0 at the time `zero`. */
export function addLoopManner(
  body: PreparedBody,
  track: MannerTrack,
  timeline: Timeline,
  loop: Stride,
  zero: Seconds,
  weights: Float64Array,
): void {
  addManner(
    track,
    mannerOf(body, loop),
    0,
    overTime(timeline, (time) => (time - zero) / loop.pace.duration),
    weights,
  );
}

/** The plan of a move, from its parts. */
export function finishMove(
  body: Body,
  { ground, placement }: Scene,
  { steps, ...parts }: Omit<GaitMotionPlan, 'steps' | 'ground' | 'placement'> & { steps: WantedStep[][] },
): GaitMotionPlan {
  const footsteps = steps.map((own, i) => onFootholds(body, i, own, footingOf(ground, placement, i), SET_DOWN));
  return { ...parts, steps: footsteps, ground, placement };
}
