import { pivotOf } from '../body/body.ts';
import type { PreparedBody } from '../body/prepare.ts';
import type { PlacementOptions } from '../core/rig.ts';
import { range, square, tabulate } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { between, turnLevel } from '../math/vector.ts';
import { onFootholds, wantedSteps } from './footsteps.ts';
import { type Stride, shortened } from './gait/stride.ts';
import { strideOnGrade } from './ground/course.ts';
import { footingOf } from './ground/footing.ts';
import type { GroundSetup } from './ground/ground-setup.ts';
import { leanOnGround, mannerOf } from './manner/gait-manner.ts';
import { addManner, emptyTrack } from './manner/manner.ts';
import type { GaitMotionPlan } from './motion-plan.ts';
import { looped, openTimeline, type Timeline } from './timeline.ts';
import { entriesFor, type LevelTrajectory, overGround } from './trajectory.ts';

/** Where a clip happens. */
export interface Scene {
  /** World position of the point under the hips at time 0, seen from above. */
  start: Vector3;
  ground: GroundSetup;
  placement: PlacementOptions;
}

/** A speed or stride that was asked for is kept, along a slope. Otherwise steps shorten as they do on any climb. */
export function onSlope(level: Stride, { grade }: GroundSetup, isAsked: boolean): Stride {
  const climb = level.step.clone().normalize().dot(grade);
  return shortened(level, isAsked ? 1 / Math.sqrt(1 + square(climb)) : strideOnGrade(climb));
}

/** The point of root space that a stride turns about: the body's pivot, or beside it if the stride travels too. */
export const centreOfTurn = (body: PreparedBody, { step, turn }: Stride): Vector3 =>
  turnLevel(step.clone(), Math.PI / 2)
    .divideScalar(turn || Infinity)
    .add(pivotOf(body));

/** Straight on at one speed, or round a point at one rate. */
function steadyTrajectory(body: PreparedBody, stride: Stride, timeline: Timeline, start: Vector3): LevelTrajectory {
  const count = entriesFor(timeline);
  const [x, z, yaw] = range(3, () => new Float64Array(count));
  const arm = between(centreOfTurn(body, stride), body.centre);
  const at = arm.clone();
  for (let k = 0; k < count; k++) {
    const cycles = (timeline.first + k) / stride.samplesPerCycle;
    yaw[k] = stride.turn * cycles;
    if (stride.turn) turnLevel(at.copy(arm), yaw[k]);
    const steps = stride.turn ? 0 : cycles;
    x[k] = at.x - arm.x + start.x + stride.step.x * steps;
    z[k] = at.z - arm.z + start.z + stride.step.z * steps;
  }
  return { x, z, yaw };
}

/** The same stride over and over. It loops, unless the ground under it changes. */
export function planCycles(body: PreparedBody, stride: Stride, cycles: number, scene: Scene): GaitMotionPlan {
  const { samplesPerCycle, samplesPerFrame, pace } = stride;
  const { start, ground, placement } = scene;
  // A turn on a slope faces another way after each cycle.
  const cyclic = !ground.terrain && !(stride.turn && ground.grade.lengthSq());
  const open = openTimeline(
    pace.duration / samplesPerCycle,
    samplesPerFrame,
    cycles * samplesPerCycle,
    samplesPerCycle,
  );
  const timeline = cyclic ? looped(open, samplesPerCycle) : open;
  const root = overGround(body, steadyTrajectory(body, stride, timeline, start), timeline, ground, samplesPerCycle);

  const stands = stride.gait.motion === 'stand';
  const stepping = { timeAt: (phase: number) => phase * pace.duration, strideAt: () => stride };
  const span = stands ? ([0, 0] as const) : cyclic ? ([0, 1] as const) : ([-2, cycles] as const);
  const steps = body.legs.map((_, i) =>
    onFootholds(body, i, wantedSteps(body, i, stepping, timeline, root, span), footingOf(ground, placement, i)),
  );
  if (stands && !cyclic)
    for (const [step] of steps) Object.assign(step, { land: -pace.duration, lift: (cycles + 1) * pace.duration });

  const manner = emptyTrack(timeline.count);
  const phases = tabulate(timeline.count, (k) => (timeline.first + k) / samplesPerCycle);
  addManner(manner, mannerOf(body, stride), 0, phases);
  leanOnGround(body, manner, root);
  return { timeline, root, steps, manner, cycle: pace.duration, gravity: pace.gravity, ground, placement };
}
