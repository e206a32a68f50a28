import { type Body, halfWheelbase, pivotOf } from '../../body/body.ts';
import { lookUp } from '../../math/curves.ts';
import { clamp, lerp, phaseBetween, radians, smoothstep, square } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, turnLevel } from '../../math/vector.ts';
import type { Scene } from '../cycles.ts';
import { isRun } from '../gait/gaits.ts';
import { gravityFor } from '../gait/pace.ts';
import { type Stride, widestTurn } from '../gait/stride.ts';
import type { Seconds, Timeline } from '../timeline.ts';
import { overGround, type Trajectory } from '../trajectory.ts';
import { frameOf, integrate, overTime, timeScaleOf } from './transition.ts';

/** A loop, and the phase at which a move meets it. */
export interface LoopEnd {
  stride: Stride;
  phase: number;
}

/** From one loop to another, either of which may be the idle. */
export interface Change {
  from: LoopEnd;
  to: LoopEnd;
  /** Stepping on the spot, which is what any gait becomes as it loses its speed. */
  spot: Stride;
  /** Radians to the left. */
  turn: number;
  /** The time to make 90% of the change of velocity. Default: a person's own. */
  response?: Seconds;
}

/** How a change goes over time. */
export interface Course {
  /** How much of the change of velocity is made, 0 to 1. */
  progressAt(time: Seconds): number;
  /** In root space at the start, per second. */
  velocityAt(time: Seconds): Vector3;
  /** How fast the body turns, as a share of its fastest. */
  turningAt(time: Seconds): number;
  /** By when the velocity and the heading are the new ones. */
  end: Seconds;
  /** The cycle of the steps before and after. */
  cycles: readonly [Seconds, Seconds];
  /** The share by which the cadence is raised: at most, and at some time. */
  hurry: number;
  hurryAt(time: Seconds): number;
  /** The cycles that the feet need to change their order, or 0. */
  reorder: number;
  /** The cycles by which a reversal is early or late, to be made on the outside foot. */
  misstep: number;
  /** From a stand: when the first foot lifts, and the phase that the clock then has. */
  opening?: { time: Seconds; phase: number };
}

/** A person takes these seconds to change velocity, and these more for each √(gravity × size) of the change. */
const UNHURRIED = { least: 0.5, more: 0.45 };
/** Seconds in which an unhurried person's weight shifts, before the body sets off. */
const WAIT = 0.2;
/** The first foot lifts after this share of a start. */
const FIRST_LIFT = 0.08;
/** The share of `rise` at which it is 90%. */
const NINETY = 0.68;
/** Past this mean acceleration, in gravities, the cadence rises by as much as the excess, up to `MAX_HURRY`. */
const EASY = 0.1;
export const MAX_HURRY = 0.5;
/** Steps that would be quicker than this many frames to a cycle are not hurried: the keys could not show them. */
const FEWEST_FRAMES = 12;
/** A cut turns the body in the middle of its course, in this share of it, but a person's half turn takes these seconds. */
const CUT_TURN = { share: 0.6, least: 0.45, cycles: 1.2 };
/** The share of a cycle after it lands at which a foot bears the most of a reversal. */
const PLANTED = 0.25;
const REORDER_CYCLES = 1.7;
/** On the spot, two legs and more legs step in these shares of a walk's cycle. */
const PIVOT_CYCLE = { two: 0.72, more: 0.55 };
/** For the few steps of a pivot, they go past what they would in a steady turn by these factors. */
const STRETCH = { two: 1.4, more: 1.15 };
/** Cycles in which a pivot gathers speed, and loses it again. */
const PIVOT_RAMP = 0.55;

export const stands = ({ stride }: LoopEnd): boolean => stride.gait.motion === 'stand';

/** From 0 to 1 as a critically damped spring goes, which is how controllers move, but arriving in a finite time. */
function rise(share: number): number {
  const at = clamp(share, 0, 1);
  return 1 - square(1 - at) * (1 - at) * (1 + 3 * at);
}

/** The most radians that the feet can turn the body by in a cycle on the spot. For a person it is a half turn. */
export const turnPerCycle = (body: Body, spot: Stride): number =>
  Math.min(radians(180), STRETCH[body.legs.length > 2 ? 'more' : 'two'] * widestTurn(body, spot));

export function courseOf(body: Body, { from, to, spot, turn, response }: Change): Course {
  const [scale, gravity, frame] = [timeScaleOf(body), gravityFor(body), frameOf(spot)];
  const [before, after] = [from, to].map(({ stride }) => stride.step.clone().divideScalar(stride.pace.duration));
  const change = turnLevel(after, turn).distanceTo(before);
  const isPivot = stands(from) && stands(to);

  const lead = (stands(from) ? to : from).stride;
  const shortest = Math.min(spot.pace.duration, FEWEST_FRAMES * frame);
  const pivoting = Math.max(shortest, PIVOT_CYCLE[body.legs.length > 2 ? 'more' : 'two'] * spot.pace.duration);
  const resting = isPivot ? pivoting : Math.min(lead.pace.duration, Math.max(spot.pace.duration, shortest));
  const [cycleFrom, cycleTo] = [from, to].map((end) => (stands(end) ? resting : end.stride.pace.duration));

  const time = response ?? scale * (UNHURRIED.least + (UNHURRIED.more * change) / Math.sqrt(gravity * body.size));
  // Keys are a frame apart, so the first frame keeps the loop's velocity.
  const begin = Math.max(frame, stands(from) && !isPivot && !response ? WAIT * scale : 0);
  const span = Math.max(time - frame, 2 * frame) / NINETY;
  const progressAt = (at: Seconds): number => rise((at - begin) / span);

  const room = Math.min(cycleFrom, cycleTo) / (FEWEST_FRAMES * frame) - 1;
  // Four legs bound off from the hind pair, which needs its time.
  const bounds = stands(from) && body.legs.length > 2 && isRun(lead.stanceShare);
  const hurry = bounds ? 0 : clamp(Math.min(change / (gravity * time) - EASY, room), 0, MAX_HURRY);

  // Two legs turn round over the outside foot, or they would cross.
  const reverses = body.legs.length === 2 && before.dot(after) < -before.lengthSq() / 2;
  const quickest =
    (CUT_TURN.least * scale * Math.sqrt(Math.abs(turn) / Math.PI) * (body.size + 2 * halfWheelbase(body))) / body.size;
  const turns = isPivot
    ? (Math.max(Math.abs(turn) / turnPerCycle(body, spot), PIVOT_RAMP) + PIVOT_RAMP) * pivoting
    : Math.max(Math.min(CUT_TURN.share * span, reverses ? CUT_TURN.cycles * cycleTo : Infinity), quickest);
  const middle = begin + Math.max(0.4 * span, turns / 2);
  const planted = (turn > 0 ? 0.5 : 0) + PLANTED;
  const misstep = reverses ? phaseBetween(from.phase + (middle * (1 + hurry)) / cycleFrom, planted) : 0;
  const ramp = isPivot ? PIVOT_RAMP * pivoting : turns / 2;
  const turnFrom = isPivot
    ? (WAIT * scale) / 2
    : Math.max(begin, middle + (misstep * cycleFrom) / (1 + hurry) - turns / 2);
  const end = Math.max(isPivot ? 0 : begin + span, turn ? turnFrom + turns : 0);

  const reorders = !stands(from) && !stands(to) && from.stride.phases.some((at, i) => at !== to.stride.phases[i]);
  // The foot on the inside of a turn opens it. On four legs that is a forefoot.
  const opener = Math.max(0, turn ? body.legs.findIndex(({ leftward }) => leftward === Math.sign(turn)) : 0);
  return {
    progressAt,
    velocityAt: (at) => before.clone().lerp(after, progressAt(at)),
    turningAt: (at) =>
      smoothstep(turnFrom, turnFrom + ramp, at) * smoothstep(turnFrom + turns, turnFrom + turns - ramp, at),
    end,
    cycles: [cycleFrom, cycleTo],
    hurry,
    hurryAt: (at) => hurry * smoothstep(0, 0.2 * span, at) * smoothstep(end + cycleTo / 2, lerp(0, end, 0.6), at),
    misstep,
    reorder: reorders ? REORDER_CYCLES : 0,
    opening: stands(from)
      ? {
          time: isPivot ? WAIT * scale : begin + FIRST_LIFT * span,
          phase: (isPivot ? spot : lead).phases[opener] + spot.stanceShare,
        }
      : undefined,
  };
}

/** The root's way along a course. The body turns about its pivot. */
export function trajectoryOf(
  body: Body,
  { turn }: Change,
  course: Course,
  timeline: Timeline,
  scene: Scene,
): Trajectory {
  const turned = integrate(timeline, overTime(timeline, course.turningAt));
  const yaw = turned.map((part) => turn && (turn * part) / lookUp(turned, timeline.last - timeline.first));
  const arm = between(pivotOf(body), body.centre);
  const [x, z] = (['x', 'z'] as const).map((axis) =>
    integrate(
      timeline,
      overTime(timeline, (time) => course.velocityAt(time)[axis]),
    ).map((gone, slot) => scene.start[axis] + gone + turnLevel(arm.clone(), yaw[slot])[axis] - arm[axis]),
  );
  return overGround(body, { x, z, yaw }, timeline, scene.ground, 1);
}
