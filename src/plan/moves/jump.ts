import type { PreparedBody } from '../../body/prepare.ts';
import { max, min } from '../../math/scalar.ts';
import type { Scene } from '../cycles.ts';
import type { WantedStep } from '../footsteps.ts';
import { planLeg } from '../gait/leg-stride.ts';
import type { Stride } from '../gait/stride.ts';
import type { GaitMotionPlan } from '../motion-plan.ts';
import { durationOf, looped, onSample, overTime, type Seconds } from '../timeline.ts';
import type { Trajectory } from '../trajectory.ts';
import { type AirborneLeg, flown, hanging, intoHang, outOfHang, springShape } from './flight-steps.ts';
import { fallManner, fallTime, jumpManner } from './jump-manner.ts';
import { endOfBody, type Jump, type JumpTimes, leapOf } from './leap.ts';
import { withMargins } from './margins.ts';
import { type LoopEnd, stands } from './pacing.ts';
import { standingStep } from './standing.ts';
import { finishMove, frameOf, moveTimeline, straightTrajectory, timeScaleOf, transitionSteps } from './transition.ts';

/** Seconds for a person: from the ground to the pose of the fall, and from that to the ground. */
const [RISE, REACH] = [0.3, 0.12];
/** The wind-up into the fall is this share of a whole jump's: a player has pressed a button. */
const PRESSED = 0.4;
/** Keys could show no quicker wind-up, or reach for the ground, on two legs and on more. */
const FEWEST_FRAMES = { two: 4, more: 6 };
/** The forefeet of a long body leave and land before the hind feet by this share of the push. */
const STAGGER = 0.45;
/** A runner has at least this much of a cycle from landing to the loop. */
const RUN_ON = 0.6;
/** From a stand the legs are quick, so samples are this close, and the hips may move as in a cycle of this length. */
const MAX_INTERVAL: Seconds = 1 / 90;
const JUMP_CYCLE: Seconds = 0.6;

const runOf = (end?: LoopEnd): LoopEnd | undefined => (end && !stands(end) ? end : undefined);

/** When things happen in a jump, and the timeline that holds them. */
function timesOf(body: PreparedBody, jump: Jump): JumpTimes {
  const { idle, from, to, height, response } = jump;
  const [before, after] = [runOf(from), runOf(to)];
  const [scale, frame] = [timeScaleOf(body), frameOf(idle)];
  const shortest = FEWEST_FRAMES[body.legs.length > 2 ? 'more' : 'two'] * frame;
  const windUp = (own: Seconds): Seconds => Math.max(shortest, (to ? 1 : PRESSED) * (response ?? own));
  const leap = leapOf(body, idle, { height, gravity: after?.stride.pace.gravity, windUp });
  const airborne = from && to ? leap.flight : Math.max(shortest, (from ? RISE : REACH) * scale);
  if (!after) {
    const off = from ? leap.crouch + leap.push : 0;
    const samplesPerFrame = Math.ceil(frame / (MAX_INTERVAL * Math.min(1, scale)) - 1e-6);
    const duration = off + airborne + (to ? leap.absorb + leap.recovery : 0);
    const timeline = moveTimeline(frame, samplesPerFrame, duration, 0);
    const down = to ? off + airborne : durationOf(timeline) - 2 * timeline.interval;
    return { leap, timeline, off: onSample(timeline, off), down: onSample(timeline, down), landing: 0, last: 0 };
  }
  const { stride, phase } = after;
  const cycle = stride.pace.duration;
  // With time to spare, a runner gathers for a step first.
  const gathers = (response ?? Infinity) > cycle;
  const since = before ? before.phase + (gathers ? 0.6 : 0.1) : -0.1;
  const legs = body.legs.map((_, i) => planLeg(body, stride, i));
  // A runner lands on its next foot, and a long body on its first forefoot.
  const landing = min(
    legs.flatMap(({ strike }, i) => (body.legs[i].leg.pair ? [] : strike + Math.ceil(since - strike))),
  );
  const lifts = legs.map(({ strike, shape }) => strike + Math.ceil(landing - strike - 0.01) - 1 + shape.stanceShare);
  const off = before ? (max(lifts) - before.phase) * cycle : 0;
  const last = phase + Math.ceil(landing + RUN_ON - phase);
  const frames = Math.round((off + airborne + (last - landing) * cycle) / frame);
  const timeline = moveTimeline(frame, stride.samplesPerFrame, frames * frame, 0);
  return { leap, timeline, off, down: durationOf(timeline) - (last - landing) * cycle, landing, last };
}

function stepsOf(body: PreparedBody, jump: Jump, times: JumpTimes, root: Trajectory): WantedStep[][] {
  const { idle, from, to } = jump;
  const { leap, timeline, off, down, last } = times;
  const duration = durationOf(timeline);
  const running = (end: LoopEnd | undefined, phase: number, at: Seconds): WantedStep[][] | undefined => {
    const stride = runOf(end)?.stride;
    const phases = stride && overTime(timeline, (time) => phase + (time - at) / stride.pace.duration);
    return phases && transitionSteps(body, { timeline, root, phases, strideAt: () => stride });
  };
  const [runUp, runOn] = [running(from, from?.phase ?? 0, 0), running(to, last, duration)];
  const slack = 2 * timeline.interval;

  return body.legs.map((leg, i) => {
    const standing = standingStep(body, i, idle, timeline, root, 0);
    const spring = springShape(leg, standing.shape);
    const hung = hanging(body, leg, standing);
    const end = endOfBody(body, leg);
    const until = (step: WantedStep, to: Seconds, lift: Seconds): WantedStep[] => [
      { ...step, lift: onSample(timeline, lift), rest: step.rest && { ...step.rest, to } },
    ];
    const since = (step: WantedStep, land: Seconds, from: Seconds): WantedStep[] => [
      { ...step, land: onSample(timeline, land), rest: step.rest && { ...step.rest, from } },
    ];
    const before =
      runUp?.[i].filter(({ land }) => land < off - slack) ??
      (from
        ? until(standing, Math.max(0, leap.crouch - leap.push / 2), off - STAGGER * leap.push * Math.max(0, end))
        : until(hung, -timeline.interval, 0));
    const [landing, ...after] =
      runOn?.[i].filter(({ land }) => land > down - slack) ??
      (to
        ? since(
            { ...standing, shape: spring },
            down + STAGGER * leap.absorb * Math.max(0, -end),
            down + 1.5 * leap.absorb,
          )
        : since({ ...hung, shape: intoHang(hung, spring) }, down, duration));
    if (!from)
      return [
        ...before,
        { ...landing, shape: outOfHang(hung, landing.shape, !runOn || landing.land < down + 4 * slack) },
        ...after,
      ];
    if (!to) return [...before, landing];
    const { lift } = before[before.length - 1];
    const ofRunner: AirborneLeg = lift < off - slack ? 'leading' : 'trailing';
    const flight = end ? (end > 0 ? 'fore' : 'hind') : runUp ? ofRunner : 'together';
    return [
      ...before,
      flown(leg, landing, lift, flight, { off, down, height: leap.height + leap.extension }),
      ...after,
    ];
  });
}

/**
 * A jump, or a part of one: from a stand, a run or the fall, through the air, to any of them. A biped at a run leaves
 * from one foot and lands on the other, and a long body leaves from its hind feet and lands on its forefeet.
 */
export function planJump(body: PreparedBody, jump: Jump, scene: Scene): GaitMotionPlan {
  const times = timesOf(body, jump);
  const { timeline, leap } = times;
  const { step, pace } = runOf(jump.to)?.stride ?? jump.idle;
  const cycles = overTime(timeline, (time) => time / pace.duration);
  const root = straightTrajectory(body, timeline, scene, step, cycles);
  const parts = withMargins({ timeline, root, steps: stepsOf(body, jump, times, root) });
  const manner = jumpManner(body, jump, { ...times, timeline: parts.timeline });
  const cycle = runOf(jump.to) ? pace.duration : JUMP_CYCLE * timeScaleOf(body);
  // In and out of the fall, the game's physics gives the height.
  const gravity = (jump.from && jump.to) || runOf(jump.to) ? leap.gravity : 0;
  return finishMove(body, scene, { ...parts, manner, cycle, gravity });
}

/** The loop in the air, at the height at which the body stands. */
export function planFall(body: PreparedBody, idle: Stride, scene: Scene): GaitMotionPlan {
  const cycle = fallTime(body, idle);
  const open = moveTimeline(frameOf(idle), 2, cycle, cycle);
  const root = straightTrajectory(body, open, scene, idle.step, new Float64Array(open.count));
  const timeline = looped(open, open.last);
  const steps = body.legs.map((leg, i) => [
    { ...hanging(body, leg, standingStep(body, i, idle, timeline, root, 0)), land: 0, lift: cycle },
  ]);
  return finishMove(body, scene, {
    timeline,
    root,
    steps,
    manner: fallManner(body, idle, timeline),
    cycle,
    gravity: 0,
  });
}
