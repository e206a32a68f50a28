import { pivotOf } from '../../body/body.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import { lookUp } from '../../math/curves.ts';
import { clamp, radians, smoothstep } from '../../math/scalar.ts';
import { between, turnLevel } from '../../math/vector.ts';
import { gravityOf, type Scene } from '../cycles.ts';
import type { WantedStep } from '../footsteps.ts';
import { reachRadius } from '../gait/reach.ts';
import { type GaitPlan, type Stride, standingStride, widestTurn } from '../gait/stride.ts';
import { followStrides, lookAhead } from '../manner/follow.ts';
import { emptyTrack } from '../manner/manner.ts';
import type { GaitMotionPlan } from '../motion-plan.ts';
import { durationOf, type Seconds } from '../timeline.ts';
import { overGround, toWorld } from '../trajectory.ts';
import { allLandedAfter, comeToStand, leaveStanding, standingStep } from './standing.ts';
import {
  addLoopManner,
  finishMove,
  frameOf,
  integrate,
  moveTimeline,
  overTime,
  type Transition,
  timeScaleOf,
  transitionSteps,
} from './transition.ts';

/** Seconds for a person: before the first foot lifts, after the last has landed, and by which the head leads. */
const ANTICIPATION = 0.2;
const SETTLING = 0.26;
const HEAD_LEAD = 0.25;
/** A pivot's steps take this share of the time of a walk's. */
const HASTE = 0.72;
/** More legs need more steps, so they patter, as long as a cycle has these frames for the turn to be read from. */
const PATTER = { haste: 0.55, frames: 12 };
/** The most that two legs turn by in a cycle: a half turn is three steps. */
const BIPED_TURN = radians(180);
/** For the few steps of a pivot, legs go past what they would in a steady turn by this factor. */
const STRETCH = { two: 1.4, more: 1.15 };
/** Cycles in which the turn gathers speed, and loses it again. */
const RAMP = 0.55;
/** The body starts to turn this much of a cycle before the first foot lifts. */
const EARLY = 0.1;
/** A foot that lands this much of a cycle before the turn ends, or later, goes straight to where it will stand. */
const LAST_STEP = 0.7;
/** The turn starts later, by this much of a cycle at a time and so often at most, while it outruns a standing paw. */
const DELAY = { step: 0.08, times: 5 };
/** It does if the paw trails its hip by this share of its reach as it first lifts. */
const MAX_TRAIL = 0.8;

/** The stepping of a pivot. Its first foot lifts at `go`, its last is down by `landed`, and `middle` is a phase. */
interface Pivot extends Transition {
  steps: WantedStep[][];
  cycle: Seconds;
  go: Seconds;
  landed: Seconds;
  middle: number;
}

/** @param delay Cycles by which the turn starts late. */
function pivotAfter(
  delay: number,
  body: PreparedBody,
  idle: Stride,
  gait: GaitPlan,
  angle: number,
  scene: Scene,
): Pivot {
  const scale = timeScaleOf(body);
  const frames = gait.samplesPerCycle / gait.samplesPerFrame;
  const haste = body.legs.length > 2 ? clamp(PATTER.frames / frames, PATTER.haste, HASTE) : HASTE;
  const cycle = haste * gait.pace.duration;
  const widest = Math.min(BIPED_TURN, STRETCH[body.legs.length > 2 ? 'more' : 'two'] * widestTurn(body, gait));
  const span = Math.max(Math.abs(angle) / widest, RAMP) + RAMP;
  // The foot on the inside of the turn opens it. On four legs that is a forefoot.
  const opener = body.legs.findIndex(({ leftward }) => leftward === Math.sign(angle));
  const firstLift = (gait.phases[opener] ?? 0) + gait.stanceShare;
  const [begin, end] = [0, span].map((since) => firstLift - EARLY + delay + since);
  const go = ANTICIPATION * scale;
  const timeAt = (phase: number): number => go + (phase - firstLift) * cycle;
  const standing = standingStride(gait);
  const landed = timeAt(allLandedAfter(body, standing, end - LAST_STEP));
  const settled = Math.max(landed + SETTLING * scale, timeAt(end + EARLY));
  const timeline = moveTimeline(frameOf(standing), Math.ceil(gait.samplesPerFrame / haste), settled, cycle);
  const duration = durationOf(timeline);

  const phases = overTime(timeline, (time) => firstLift + (time - go) / cycle);
  const rateAt = (phase: number): number => smoothstep(begin, begin + RAMP, phase) * smoothstep(end, end - RAMP, phase);
  const turned = integrate(timeline, phases.map(rateAt));
  const whole = lookUp(turned, timeline.last - timeline.first);
  const yaw = turned.map((part) => (angle * part) / whole);
  const arm = between(pivotOf(body), body.centre);
  const [x, z] = (['x', 'z'] as const).map((axis) =>
    yaw.map((at) => scene.start[axis] + turnLevel(arm.clone(), at)[axis] - arm[axis]),
  );
  const root = overGround(body, { x, z, yaw }, timeline, scene.ground, 1);

  const strideAt = (phase: number): Stride => ({ ...standing, turn: (rateAt(phase) * angle * cycle) / whole });
  const steps = transitionSteps(body, { timeline, root, phases, strideAt }).map((own, i) => {
    const [from, to] = [0, duration].map((time) => standingStep(body, i, idle, timeline, root, time));
    const [leaving, ...rest] = leaveStanding(own, from, timeline, 0, go);
    return [leaving, ...comeToStand(rest, to, timeAt(end - LAST_STEP) - timeline.interval / 2, duration)];
  });
  return { timeline, root, phases, strideAt, steps, cycle, go, landed, middle: firstLift + delay + span / 2 };
}

/** A person rises on the toes of a trailing foot, but a paw would pull the whole body down. */
function outrunsPaws({ legs }: PreparedBody, { timeline, root, steps }: Pivot): boolean {
  return legs.some((leg, i) => {
    const [{ place, lift }] = steps[i];
    const trail = between(place, toWorld(root, lift / timeline.interval, leg.hip.clone())).setY(0);
    return legs.length > 2 && leg.build === 'bent' && trail.length() > MAX_TRAIL * reachRadius(leg);
  });
}

/**
 * From the idle at phase 0 to the same, turned about the body's pivot.
 *
 * @param gait The gait that turns on the spot.
 * @param angle Radians to the left.
 */
export function planPivot(
  body: PreparedBody,
  idle: Stride,
  gait: GaitPlan,
  angle: number,
  scene: Scene,
): GaitMotionPlan {
  let pivot = pivotAfter(0, body, idle, gait, angle, scene);
  for (let tries = 1; tries <= DELAY.times && outrunsPaws(body, pivot); tries++)
    pivot = pivotAfter(tries * DELAY.step, body, idle, gait, angle, scene);
  const { timeline, root, phases, strideAt, steps, cycle, go, landed, middle } = pivot;
  const duration = durationOf(timeline);

  const manner = emptyTrack(timeline.count);
  const going = overTime(timeline, (time) => smoothstep(0, 2 * go, time) * smoothstep(duration, landed - go, time));
  followStrides(
    body,
    manner,
    (phase) => ({ ...strideAt(phase), turn: body.legs.length > 2 ? strideAt(phase).turn : 0 }),
    phases,
    going,
  );
  addLoopManner(
    body,
    manner,
    timeline,
    idle,
    0,
    going.map((share, slot) => (phases[slot] < middle ? 1 - share : 0)),
  );
  addLoopManner(
    body,
    manner,
    timeline,
    idle,
    duration,
    going.map((share, slot) => (phases[slot] < middle ? 0 : 1 - share)),
  );
  lookAhead(
    manner,
    timeline,
    root,
    HEAD_LEAD * timeScaleOf(body),
    overTime(timeline, (time) => smoothstep(0, go, time)),
  );
  return finishMove(body, scene, { timeline, root, steps, manner, cycle, gravity: gravityOf(standingStride(gait)) });
}
