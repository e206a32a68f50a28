import type { PreparedBody } from '../../body/prepare.ts';
import { indexIn } from '../../math/curves.ts';
import { max, min, radians, smoothstep } from '../../math/scalar.ts';
import { gravityOf, type Scene } from '../cycles.ts';
import { gravityFor } from '../gait/pace.ts';
import type { Stride } from '../gait/stride.ts';
import { followStrides } from '../manner/follow.ts';
import { addArmGesture, addGesture } from '../manner/gesture.ts';
import { emptyTrack } from '../manner/manner.ts';
import type { GaitMotionPlan, StepShape } from '../motion-plan.ts';
import { addJumpGestures } from './jump-gestures.ts';
import { DEFAULT_HEIGHT, leapShape } from './leap.ts';
import { finishMove, frameOf, moveTimeline, overTime, straightTrajectory, transitionSteps } from './transition.ts';

/** The leap lies in the middle of this many cycles, so that no swing at either end is part of it. */
const CYCLES = 2;
/** In shares of the body's size: how far the hips sink in the steps before and after the flight. */
const [GATHER, GIVE] = [0.07, 0.1];
/** A runner's trunk and arms keep their swing, and take this share of a standing jump's poses. */
const BIPED_VIGOUR = 0.45;
const BALANCING_SPREAD = radians(18);

/** Degrees of a runner's knees by progress: the leading one drives up and reaches, and the trailing one folds behind. */
const LEADING = {
  lag: -0.3,
  knee: [
    [1.3, 102],
    [1.55, 88],
    [1.8, 42],
  ],
} as const;
const TRAILING = {
  lag: 0.3,
  knee: [
    [1.25, 70],
    [1.5, 100],
    [1.75, 70],
  ],
} as const;

/** A step's shape, with the flight in its swing. A knee that has a curve takes its foot up with the hips. */
function stridingLeap({ legs }: PreparedBody, index: number, shape: StepShape, height: number): StepShape {
  if (!shape.flex || legs.length > 2 || !legs[index].limb.hinges.length)
    return {
      ...shape,
      flex: undefined,
      lift: undefined,
      leaps: true,
      stepHeight: leapShape(legs[index], shape, height).stepHeight,
    };
  const { lag, knee } = legs[index].leftward > 0 ? LEADING : TRAILING;
  const swing = knee.map(([at, angle]) => [at, radians(angle)] as const);
  const flex = [...shape.flex.filter(([at]) => at < 1.1), ...swing, ...shape.flex.filter(([at]) => at > 1.9)];
  return { ...shape, leaps: true, lag, flex };
}

/**
 * From a loop at phase 0 to the same, by way of a flight that is longer than its own. A biped leaves from its right
 * foot and lands on its left, and a long body leaves from its hind feet and lands on its forefeet.
 *
 * @param height World units by which the hips rise in the air.
 */
export function planRunningJump(
  body: PreparedBody,
  stride: Stride,
  scene: Scene,
  height: number = DEFAULT_HEIGHT * body.size,
): GaitMotionPlan {
  const cycle = stride.pace.duration;
  const gravity = gravityFor(body);
  const isBiped = body.legs.length <= 2;
  const landing = 1 + (isBiped ? 0 : min(body.legs.flatMap(({ leg }, i) => (leg.pair ? [] : stride.phases[i]))));
  const lastLift =
    stride.stanceShare + max(stride.phases.map((strike) => strike + Math.ceil(landing - strike - 0.01) - 1));
  const frame = frameOf(stride);
  const flight = Math.sqrt((8 * height) / gravity);
  const extra = frame * Math.max(1, Math.round((flight - (landing - lastLift) * cycle) / frame));
  const timeline = moveTimeline(frame, stride.samplesPerFrame, CYCLES * cycle + extra, cycle);
  const [off, down] = [lastLift * cycle, landing * cycle + extra];

  const steady = overTime(timeline, (time) => time / cycle);
  const root = straightTrajectory(body, timeline, scene, stride.step, steady);
  const isLater = (land: number): boolean => land > (landing - 0.01) * cycle;
  const steps = transitionSteps(body, { timeline, root, phases: steady, strideAt: () => stride }).map((own, i) =>
    own.map((step, k) => {
      if (!isLater(step.land)) return step;
      const place = step.place.clone().addScaledVector(stride.step, extra / cycle);
      const later = { ...step, land: step.land + extra, lift: step.lift + extra, place };
      if (isLater(own[k - 1].land)) return later;
      return { ...later, shape: stridingLeap(body, i, step.shape, height) };
    }),
  );

  // The gait's clock all but stops in the air.
  const times = steady.map(
    (phase) => phase * cycle + extra * smoothstep(Math.min(lastLift, landing) - 0.2, landing + 0.05, phase),
  );
  const phases = overTime(timeline, (time) => (timeline.first + indexIn(times, time)) / stride.samplesPerCycle);
  const manner = emptyTrack(timeline.count);
  followStrides(body, manner, () => stride, phases);
  const stance = stride.stanceShare * cycle;
  const dips = [
    [off - 1.3 * stance, 0],
    [off - 0.55 * stance, -GATHER],
    [off, 0],
    [down, 0],
    [down + 0.55 * stance, -GIVE],
    [down + 1.5 * stance, 0],
  ] as const;
  addGesture(manner.pelvisUp, timeline, dips);
  const moments = [
    [off - 1.5 * stance, 'stand'],
    [off + 0.15 * flight, 'takeOff'],
    [(off + down) / 2, 'top'],
    [down, 'touchDown'],
    [down + 0.7 * stance, 'give'],
    [Math.min(down + 2.5 * stance, CYCLES * cycle + extra), 'stand'],
  ] as const;
  addJumpGestures(body, manner, timeline, moments, isBiped ? BIPED_VIGOUR : 1);
  addArmGesture(manner, 'Spread', timeline, [
    [off, 0],
    [down - 0.3 * flight, BALANCING_SPREAD],
    [down + stance, 0],
  ]);
  const leap = { from: off, to: down, gravity };
  return finishMove(body, scene, { timeline, root, steps, manner, cycle, gravity: gravityOf(stride), leap });
}
