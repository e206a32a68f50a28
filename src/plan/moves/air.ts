import type { PreparedBody } from '../../body/prepare.ts';
import { cosine } from '../../math/harmonics.ts';
import { radians, smoothstep } from '../../math/scalar.ts';
import type { Scene } from '../cycles.ts';
import type { WantedStep } from '../footsteps.ts';
import type { Stride } from '../gait/stride.ts';
import { mannerOf } from '../manner/gait-manner.ts';
import { addGesture } from '../manner/gesture.ts';
import { addManner, emptyTrack, type Manner, type MannerTrack } from '../manner/manner.ts';
import type { GaitMotionPlan } from '../motion-plan.ts';
import { durationOf, onSample, type Seconds, type Timeline } from '../timeline.ts';
import { GIVE, JUMP_CYCLE, landingOn, onTheSpot, pushingOff, RECOVERY, standingLeap } from './jump.ts';
import { addJumpGestures } from './jump-gestures.ts';
import { endOfBody, leapShape } from './leap.ts';
import { standingStep } from './standing.ts';
import { addLoopManner, finishMove, frameOf, overTime, timeScaleOf } from './transition.ts';

/** Seconds for a person. A player has pressed a button, so the crouch is quick and shallow. */
const TIMES = { crouch: 0.2, push: 0.17, rise: 0.3, fall: 1, reach: 0.1, absorb: 0.15 };
const QUICK_DEPTH = 0.7;
/** Where a falling biped's left and right feet hang, in shares of its size. */
const HANG = { up: 0.075, upApart: 0.04, aheadApart: 0.1 };
/** A long body draws its legs up higher, and spreads them fore and aft. */
const LONG_HANG = { up: 0.2, apart: 0.16 };
/** Between the ground and hanging, a sole is this far clear, in leg lengths. */
const SKIM = 0.02;
const HANG_PITCH = 0.65;

/** What a falling body does, over the pose at the top of a jump: the arms row for balance, and the hips drift. */
const FLAILING: Manner = {
  pelvisUp: cosine(0.012, 0.1),
  pelvisAhead: cosine(0.02, 0.35),
  hipsYaw: cosine(radians(4), 0.2),
  chestYaw: cosine(radians(-3), 0.3),
  chestRoll: cosine(radians(2), 0.5),
  leftSwing: cosine(radians(11), 0.25),
  rightSwing: cosine(radians(11), 0.75),
  leftSpread: cosine(radians(7), 0.5),
  rightSpread: cosine(radians(7), 0),
  tailMiddleYaw: cosine(radians(14), 0.4),
  tailTipYaw: cosine(radians(20), 0.6),
};

const fallTime = (body: PreparedBody, idle: Stride): Seconds =>
  frameOf(idle) * Math.ceil((TIMES.fall * timeScaleOf(body)) / frameOf(idle) - 1e-6);

/** A foot that hangs under a falling body, for all time. */
function hangingStep(body: PreparedBody, index: number, standing: WantedStep): WantedStep {
  const leg = body.legs[index];
  const [ahead, up] =
    body.legs.length > 2
      ? [leg.build === 'bent' ? endOfBody(body, leg) * LONG_HANG.apart : 0, LONG_HANG.up]
      : [leg.leftward * HANG.aheadApart, HANG.up + leg.leftward * HANG.upApart];
  const place = standing.place.clone().addScaledVector(body.forward, ahead * body.size);
  const leaping = leapShape(leg, standing.shape, 0);
  const hang = Math.min(up * body.size, leaping.stepHeight);
  const trailing = HANG_PITCH * Math.min(...leaping.pitch.map(([, angle]) => angle));
  const held = { ...leaping, pitch: [[0, trailing]] as const };
  return { ...standing, place, hang, shape: held, rest: standing.rest && { ...standing.rest, shape: held } };
}

/** Adds the manner of the fall, which is at phase 0 at the time `zero`. It keeps the idle's posture. */
function addFalling(
  body: PreparedBody,
  track: MannerTrack,
  timeline: Timeline,
  idle: Stride,
  zero: Seconds,
  weights?: Float64Array,
): void {
  const phases = overTime(timeline, (time) => (time - zero) / fallTime(body, idle));
  const posture = Object.entries(mannerOf(body, idle)).map(([channel, [mean] = [0]]) => [channel, [mean]]);
  for (const manner of [Object.fromEntries(posture), FLAILING]) addManner(track, manner, 0, phases, weights);
}

/** The loop in the air, at the height at which the body stands. The engine's physics gives the rest. */
export function planFall(body: PreparedBody, idle: Stride, scene: Scene): GaitMotionPlan {
  const duration = fallTime(body, idle);
  const open = onTheSpot(body, idle, duration, scene);
  const timeline = { ...open.timeline, cyclic: true, first: 0, count: open.timeline.last };
  const { root } = open;
  const steps = body.legs.map((_, i) => [
    { ...hangingStep(body, i, standingStep(body, i, idle, timeline, root, 0)), land: 0, lift: duration },
  ]);
  const manner = emptyTrack(timeline.count);
  addFalling(body, manner, timeline, idle, 0);
  addJumpGestures(
    body,
    manner,
    timeline,
    [
      [0, 'falling'],
      [duration, 'falling'],
    ],
    1,
  );
  return finishMove(body, scene, { timeline, root, steps, manner, cycle: duration, gravity: 0 });
}

/** From the idle at phase 0 to the fall at phase 0. The engine should launch the body as the feet leave the ground. */
export function planJumpUp(body: PreparedBody, idle: Stride, scene: Scene, height?: number): GaitMotionPlan {
  const scale = timeScaleOf(body);
  const leap = standingLeap(body, idle, height);
  const [crouched, pushed] = [TIMES.crouch * scale, (TIMES.crouch + TIMES.push) * scale];
  const { timeline, root } = onTheSpot(body, idle, pushed + TIMES.rise * scale, scene);
  const [off, duration] = [onSample(timeline, pushed), durationOf(timeline)];
  const steps = body.legs.map((leg, i) => {
    const standing = standingStep(body, i, idle, timeline, root, 0);
    const hanging = hangingStep(body, i, standing);
    const shape = { ...leapShape(leg, standing.shape, 0), stepHeight: SKIM * leg.length };
    const pitch = [
      ...hanging.shape.pitch,
      [0.3, hanging.shape.pitch[0][1]] as const,
      ...shape.pitch.filter(([at]) => at > 0.5 && at < 1.5),
    ];
    const land = onSample(timeline, duration - 2 * timeline.interval);
    return [pushingOff(standing, crouched / 2, off), landingOn(hanging, { ...shape, pitch }, land, duration)];
  });

  const manner = emptyTrack(timeline.count);
  const falling = overTime(timeline, (time) => smoothstep(crouched, duration, time));
  addLoopManner(
    body,
    manner,
    timeline,
    idle,
    0,
    falling.map((share) => 1 - share),
  );
  addFalling(body, manner, timeline, idle, duration, falling);
  const rises = [
    [0, 0],
    [crouched, -QUICK_DEPTH * leap.depth],
    [off + 0.04 * scale, leap.extension],
    [duration, 0],
  ] as const;
  addGesture(manner.pelvisUp, timeline, rises, 1 / body.size);
  const moments = [
    [0, 'stand'],
    [crouched, 'dip'],
    [off + 0.08 * scale, 'takeOff'],
    [duration, 'falling'],
  ] as const;
  addJumpGestures(body, manner, timeline, moments, 1);
  return finishMove(body, scene, { timeline, root, steps, manner, cycle: JUMP_CYCLE * scale, gravity: 0 });
}

/** From the fall at phase 0 to the idle at phase 0. The engine should start it as the body reaches the ground. */
export function planLand(body: PreparedBody, idle: Stride, scene: Scene, height?: number): GaitMotionPlan {
  const scale = timeScaleOf(body);
  const leap = standingLeap(body, idle, height);
  const lowest = (TIMES.reach + TIMES.absorb) * scale;
  const { timeline, root } = onTheSpot(body, idle, lowest + RECOVERY * scale, scene);
  const [down, duration] = [onSample(timeline, TIMES.reach * scale), durationOf(timeline)];
  const steps = body.legs.map((leg, i) => {
    const standing = standingStep(body, i, idle, timeline, root, 0);
    const hanging = hangingStep(body, i, standing);
    const shape = { ...leapShape(leg, standing.shape, 0), stepHeight: SKIM * leg.length };
    const [[, trailing]] = hanging.shape.pitch;
    const pitch = [...shape.pitch.filter(([at]) => at < 0.5), [0.6, trailing] as const, [1, trailing] as const];
    return [pushingOff(hanging, -timeline.interval, 0), landingOn(standing, { ...shape, pitch }, down, lowest)];
  });

  const manner = emptyTrack(timeline.count);
  const falling = overTime(timeline, (time) => smoothstep(lowest, 0, time));
  addFalling(body, manner, timeline, idle, 0, falling);
  addLoopManner(
    body,
    manner,
    timeline,
    idle,
    duration,
    falling.map((share) => 1 - share),
  );
  addGesture(
    manner.pelvisUp,
    timeline,
    [
      [0, 0],
      [lowest, -GIVE * leap.depth],
      [duration, 0],
    ],
    1 / body.size,
  );
  const moments = [
    [0, 'falling'],
    [lowest + 0.05 * scale, 'give'],
    [duration, 'stand'],
  ] as const;
  addJumpGestures(body, manner, timeline, moments, 1);
  return finishMove(body, scene, { timeline, root, steps, manner, cycle: JUMP_CYCLE * scale, gravity: 0 });
}
