import type { PreparedBody } from '../../body/prepare.ts';
import { clamp, smoothstep, square } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import type { Scene } from '../cycles.ts';
import type { WantedStep } from '../footsteps.ts';
import { planLeg } from '../gait/leg-stride.ts';
import { gravityFor } from '../gait/pace.ts';
import type { Stride } from '../gait/stride.ts';
import { emptyTrack } from '../manner/manner.ts';
import type { GaitMotionPlan } from '../motion-plan.ts';
import { durationOf, onSample, type Seconds, type Timeline } from '../timeline.ts';
import type { Trajectory } from '../trajectory.ts';
import { addJumpGestures } from './jump-gestures.ts';
import { DEFAULT_HEIGHT, endOfBody, type Leap, leapOf, leapShape } from './leap.ts';
import { standingStep } from './standing.ts';
import {
  addLoopManner,
  finishMove,
  frameOf,
  moveTimeline,
  overTime,
  straightTrajectory,
  timeScaleOf,
} from './transition.ts';

/** Seconds for a person: to crouch, and to stand up again after landing. */
const CROUCH = 0.42;
export const RECOVERY = 0.5;
/** A landing gives by this share of the crouch. */
export const GIVE = 0.85;
/** The forefeet of a long body leave and land before the hind feet by this share of the push. */
const STAGGER = 0.3;
/** The legs are quick here, so samples are this close, and the hips may move as in a cycle of this length. */
const MAX_INTERVAL: Seconds = 1 / 120;
export const JUMP_CYCLE: Seconds = 0.6;

/** The timeline and the trajectory of a move that stays where it is. */
export function onTheSpot(
  body: PreparedBody,
  idle: Stride,
  duration: Seconds,
  scene: Scene,
): { timeline: Timeline; root: Trajectory } {
  const [frame, scale] = [frameOf(idle), timeScaleOf(body)];
  const timeline = moveTimeline(
    frame,
    Math.ceil(frame / (MAX_INTERVAL * Math.min(1, scale)) - 1e-6),
    duration,
    JUMP_CYCLE * scale,
  );
  return { timeline, root: straightTrajectory(body, timeline, scene, new Vector3(), new Float64Array(timeline.count)) };
}

export const standingLeap = (body: PreparedBody, idle: Stride, height?: number): Leap =>
  leapOf(
    body,
    body.legs.map((_, i) => planLeg(body, idle, i).shape),
    height,
  );

/** How hard the body above the legs works for a leap. */
export const vigourOf = ({ size }: PreparedBody, { height }: Leap): number =>
  clamp(Math.sqrt(height / (DEFAULT_HEIGHT * size)), 0.4, 1.25);

/** A standing step that ends, with a push that starts at `from`. */
export const pushingOff = (standing: WantedStep, from: Seconds, lift: Seconds): WantedStep => ({
  ...standing,
  lift,
  rest: standing.rest && { ...standing.rest, to: from },
});

/** A standing step that begins, with a landing that is over at `to`. */
export const landingOn = (
  standing: WantedStep,
  shape: WantedStep['shape'],
  land: Seconds,
  to: Seconds,
): WantedStep => ({
  ...standing,
  land,
  shape,
  rest: standing.rest && { ...standing.rest, from: to },
});

/**
 * From the idle at phase 0 straight up, and back to the same.
 *
 * @param height World units by which the hips rise in the air.
 */
export function planJump(body: PreparedBody, idle: Stride, scene: Scene, height?: number): GaitMotionPlan {
  const scale = timeScaleOf(body);
  const leap = standingLeap(body, idle, height);
  const { depth, extension, speed, push, flight } = leap;
  const absorb = (2 * (GIVE * depth + extension)) / speed;
  const crouched = CROUCH * scale;
  const { timeline, root } = onTheSpot(body, idle, crouched + push + flight + absorb + RECOVERY * scale, scene);
  const duration = durationOf(timeline);
  const [off, down] = [crouched + push, crouched + push + flight];

  const steps = body.legs.map((leg, i) => {
    const standing = standingStep(body, i, idle, timeline, root, 0);
    const early = STAGGER * push * endOfBody(body, leg);
    const [lift, land] = [off - Math.max(0, early), down + Math.max(0, -early)].map((time) => onSample(timeline, time));
    const shape = leapShape(leg, standing.shape, leap.height + extension);
    return [pushingOff(standing, crouched - push / 2, lift), landingOn(standing, shape, land, down + 1.5 * absorb)];
  });

  const manner = emptyTrack(timeline.count);
  const before = overTime(timeline, (time) => smoothstep(down, off, time));
  addLoopManner(body, manner, timeline, idle, 0, before);
  addLoopManner(
    body,
    manner,
    timeline,
    idle,
    duration,
    before.map((share) => 1 - share),
  );
  const riseAt = (time: Seconds): number => {
    if (time < crouched) return -depth * smoothstep(0, crouched, time);
    if (time < off) return (depth + extension) * square((time - crouched) / push) - depth;
    if (time < down) return extension + (speed * (time - off) * (down - time)) / flight;
    if (time < down + absorb) return (GIVE * depth + extension) * square(1 - (time - down) / absorb) - GIVE * depth;
    return -GIVE * depth * smoothstep(duration, down + absorb, time);
  };
  overTime(timeline, riseAt).forEach((rise, slot) => {
    manner.pelvisUp[slot] += rise / body.size;
  });
  const moments = [
    [0, 'stand'],
    [0.9 * crouched, 'crouch'],
    [off + 0.1 * flight, 'takeOff'],
    [off + 0.5 * flight, 'top'],
    [down, 'touchDown'],
    [down + 1.3 * absorb, 'give'],
    [duration, 'stand'],
  ] as const;
  addJumpGestures(body, manner, timeline, moments, vigourOf(body, leap));
  return finishMove(body, scene, {
    timeline,
    root,
    steps,
    manner,
    cycle: JUMP_CYCLE * scale,
    gravity: gravityFor(body),
  });
}
