import { type Body, pivotOf } from '../../body/body.ts';
import { clamp, range, smoothstep, square } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, turnLevel } from '../../math/vector.ts';
import type { Scene } from '../cycles.ts';
import { isRun } from '../gait/gaits.ts';
import { gravityFor } from '../gait/pace.ts';
import type { Stride } from '../gait/stride.ts';
import type { Seconds, Timeline } from '../timeline.ts';
import { integrate, overTime } from '../timeline.ts';
import { overGround, type Trajectory } from '../trajectory.ts';
import { cutTurning, pivotTurning, reverses, turningAt } from './heading.ts';
import { frameOf, timeScaleOf } from './transition.ts';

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
export interface Pacing {
  /** How much of the change of velocity is made, 0 to 1. */
  progressAt(time: Seconds): number;
  /** Velocities in root space at the start, per second: at each end, and at some time. */
  before: Vector3;
  after: Vector3;
  velocityAt(time: Seconds): Vector3;
  /** How fast the body turns, as a share of its fastest. */
  turningAt(time: Seconds): number;
  /** By when the velocity and the heading are the new ones, and by when the cadence is too. */
  end: Seconds;
  calm: Seconds;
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
/** An artist's gait may be many times as fast as a person's run, and is reached as soon as that. */
const ARTISTS_GAIN = 1.2;
/** Seconds in which an unhurried person's weight shifts, before the body sets off. */
const WAIT = 0.15;
/** The first foot lifts after this share of a start. */
const FIRST_LIFT = 0.1;
/** No change of velocity takes fewer frames. */
const FEWEST_RISING = 4;
/** Past this mean acceleration, in gravities, the cadence rises by as much as the excess, up to `MAX_HURRY`. */
const EASY = 0.1;
export const MAX_HURRY = 0.5;
/** Steps that would be quicker than this many frames to a cycle are not hurried: the keys could not show them. */
const FEWEST_FRAMES = 14;
/** The cycles in which more than two feet change their order. */
const REORDER_CYCLES = 1.7;
/** On the spot, two legs and more legs step in these shares of a walk's cycle. */
const PIVOT_CYCLE = { two: 0.72, more: 0.55 };

export const stands = ({ stride }: LoopEnd): boolean => stride.gait.motion === 'stand';

/** How a velocity changes, from 0 to 1, with the shares of the time by which it is half made and 90% made. */
const RISES = {
  even: { at: (share: number) => smoothstep(0, 1, share), half: 0.5, most: 0.804 },
  // As a critically damped spring goes, which is how controllers move, but arriving in a finite time.
  responsive: { at: (share: number) => 1 - square(1 - share) * (1 - share) * (1 + 3 * share), half: 0.39, most: 0.68 },
};

/** The cycles of the steps at each end of a change. Where that is a stand, they are about the other end's. */
function cyclesOf({ legs }: Body, { from, to, spot }: Change): [Seconds, Seconds] {
  const walking = spot.pace.duration;
  const shown = Math.min(walking, FEWEST_FRAMES * frameOf(spot));
  const pivoting = Math.max(shown, PIVOT_CYCLE[legs.length > 2 ? 'more' : 'two'] * walking);
  const cycleOf = (end: LoopEnd, other: LoopEnd): Seconds =>
    stands(end) ? (stands(other) ? pivoting : Math.min(walking, other.stride.pace.duration)) : end.stride.pace.duration;
  return [cycleOf(from, to), cycleOf(to, from)];
}

export function pacingOf(body: Body, change: Change): Pacing {
  const { from, to, spot, turn, response } = change;
  const [scale, gravity, frame] = [timeScaleOf(body), gravityFor(body), frameOf(spot)];
  const [before, after] = [from, to].map(({ stride }) => stride.step.clone().divideScalar(stride.pace.duration));
  const gain = turnLevel(after, turn).distanceTo(before);
  const most = from.stride.like?.takesSteps || to.stride.like?.takesSteps ? ARTISTS_GAIN : Infinity;
  const time =
    response ?? scale * (UNHURRIED.least + UNHURRIED.more * Math.min(gain / Math.sqrt(gravity * body.size), most));

  const cycles = cyclesOf(body, change);
  const room = Math.min(...cycles) / (FEWEST_FRAMES * frame) - 1;
  // Four legs bound off from the hind pair, which needs its time.
  const bounds = stands(from) && body.legs.length > 2 && isRun(to.stride.stanceShare);
  const hurry = bounds ? 0 : clamp(Math.min(gain / (gravity * time) - EASY, room), 0, MAX_HURRY);
  const cycle = cycles[0] / (1 + hurry);

  // Keys are a frame apart, so the first frame keeps the loop's velocity.
  const begin = Math.max(frame, stands(from) && !(response && gain) ? WAIT * scale : 0);
  const rise = RISES[response && !reverses(turn) ? 'responsive' : 'even'];
  const least = gain && Math.max(time - frame, FEWEST_RISING * frame) / rise.most;
  const turning = gain
    ? cutTurning(body, turn, from, cycle, [begin, begin + rise.half * least, least])
    : pivotTurning(body, spot, turn, begin / 2, cycle);
  // A body that changed its velocity before it could turn would run backwards.
  const turned = reverses(turn) ? turning.from + turning.duration / 2 - begin : turn && rise.half * turning.duration;
  const span = gain && Math.max(least, turned / rise.half);
  const progressAt = (at: Seconds): number => span && rise.at(clamp((at - begin) / span, 0, 1));
  const end = Math.max(begin + span, turn && turning.from + turning.duration);

  const reorders = !stands(from) && !stands(to) && from.stride.phases.some((at, i) => at !== to.stride.phases[i]);
  // The foot on the inside of a turn opens it. On four legs that is a forefoot.
  const opener = Math.max(
    0,
    body.legs.findIndex(({ leftward }) => turn && leftward === Math.sign(turn)),
  );
  const lifts = (gain ? to.stride : spot).phases[opener] + spot.stanceShare;
  const calm = end + cycles[1] / (stands(to) ? 2 : 4);
  return {
    progressAt,
    before,
    after,
    velocityAt: (at) => before.clone().lerp(after, progressAt(at)),
    turningAt: (at) => turn && turningAt(turning, at),
    end,
    calm: hurry > MAX_HURRY / 4 ? calm : end,
    cycles,
    hurry,
    hurryAt: (at) => hurry && hurry * smoothstep(0, 0.2 * span, at) * smoothstep(calm, 0.6 * end, at),
    misstep: turning.misstep,
    reorder: reorders ? REORDER_CYCLES : 0,
    opening: stands(from) ? { time: begin + FIRST_LIFT * span, phase: lifts } : undefined,
  };
}

/** The root's way along a pacing. The body turns about its pivot. */
export function trajectoryOf(
  body: Body,
  { turn }: Change,
  pacing: Pacing,
  timeline: Timeline,
  scene: Scene,
): Trajectory {
  const { before, after } = pacing;
  const { first, count, interval } = timeline;
  const yaw = turn ? integrate(timeline, overTime(timeline, pacing.turningAt)) : new Float64Array(count);
  const perTurned = turn && turn / yaw[timeline.last - first];
  // The seconds' worth of the change of velocity that the body has had by each slot.
  const changed = integrate(timeline, overTime(timeline, pacing.progressAt));
  const gain = between(before, after);
  const arm = between(pivotOf(body), body.centre);
  const [x, z] = range(2, () => new Float64Array(count));
  const at = arm.clone();
  for (let slot = 0; slot < count; slot++) {
    yaw[slot] *= perTurned;
    turnLevel(at.copy(arm), yaw[slot]);
    const time = (first + slot) * interval;
    x[slot] = scene.start.x + before.x * time + gain.x * changed[slot] + at.x - arm.x;
    z[slot] = scene.start.z + before.z * time + gain.z * changed[slot] + at.z - arm.z;
  }
  return overGround(body, { x, z, yaw }, timeline, scene.ground, 1);
}
