import type { Body } from '../body/body.ts';
import { clamp } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { between } from '../math/vector.ts';
import { planLeg, shapeOf } from './gait/leg-stride.ts';
import type { Stride } from './gait/stride.ts';
import { type Foothold, findFoothold } from './ground/foothold.ts';
import type { Footing } from './ground/footing.ts';
import { footLead } from './lean.ts';
import type { Footstep, StepShape } from './motion-plan.ts';
import { onSample, type Seconds, type Timeline } from './timeline.ts';
import { type Trajectory, toWorld, yawAt } from './trajectory.ts';

/** A footstep as a gait wants it, before it is fitted to the ground. */
export interface WantedStep extends Omit<Footstep, 'normal'> {
  shape: StepShape;
  stride: Stride;
  /** Where the foot belongs in root space, at a steady speed. */
  home: Vector3;
  /** Set where a planner has already chosen one. */
  foothold?: Foothold;
}

/** A clock that counts a gait's cycles. The left foot, or the left hind foot, strikes as it reads a whole number. */
export interface Stepping {
  timeAt(phase: number): Seconds;
  strideAt(phase: number): Stride;
}

/** One leg's footsteps in the cycles from `from` to `to`, each at its home at mid-stance, but for the body's lean. */
export function wantedSteps(
  body: Body,
  index: number,
  { timeAt, strideAt }: Stepping,
  timeline: Timeline,
  root: Trajectory,
  [from, to]: readonly [number, number],
): WantedStep[] {
  const steps: WantedStep[] = [];
  let { strike } = planLeg(body, strideAt(from), index);
  for (let cycle = from; cycle <= to; cycle++) {
    const stride = strideAt(cycle + strike);
    const leg = planLeg(body, stride, index);
    const { home, yaw, shape } = leg;
    // Another gait's strike is reached the shorter way round the cycle.
    strike = leg.strike + Math.round(strike - leg.strike);
    const land = onSample(timeline, timeAt(cycle + strike));
    const lift = onSample(timeline, timeAt(cycle + strike + shape.stanceShare));
    const middle = (land + lift) / 2 / timeline.interval;
    steps.push({
      land,
      lift,
      place: toWorld(root, middle, footLead(body, body.legs[index], timeline, root, { land, lift }).add(home)),
      yaw: yawAt(root, middle) + yaw,
      shape,
      stride,
      home,
    });
  }
  return steps;
}

/** A shape with every field, in one order. V8 gives each spread a class of its own, which slows the solver. */
const uniform = (shape: StepShape, setDown = shape.setDown): StepShape => ({
  stanceShare: shape.stanceShare,
  pitch: shape.pitch,
  flex: shape.flex,
  vault: shape.vault,
  hipHeight: shape.hipHeight,
  endDip: shape.endDip,
  middleDip: shape.middleDip,
  minFlex: shape.minFlex,
  stepHeight: shape.stepHeight,
  tuck: shape.tuck,
  tuckAt: shape.tuckAt,
  lift: shape.lift,
  lag: shape.lag,
  course: shape.course,
  onCourse: shape.onCourse,
  overreach: shape.overreach,
  setDown,
  leaps: shape.leaps,
  riser: shape.riser,
});

/**
 * Finds each step its foothold, and gives it the shape for the climb that leads there.
 *
 * @param setDown See `StepShape`.
 */
export function onFootholds(
  body: Body,
  index: number,
  wanted: readonly WantedStep[],
  footing: Footing,
  setDown?: number,
): Footstep[] {
  const footholds = wanted.map((step, i) => {
    if (step.foothold) return step.foothold;
    const [before, after] = [wanted[i - 1], wanted[i + 1]];
    const stride = between((before ?? step).place, (after ?? step).place).divideScalar(before && after ? 2 : 1);
    return findFoothold(body, body.legs[index], footing, step, stride);
  });
  return wanted.map(({ land, lift, yaw, shape, stride, rest, hang }, i) => {
    const to = clamp(i, 1, wanted.length - 1);
    const climb = to ? footing.weight * between(footholds[to - 1].place, footholds[to].place).normalize().y : 0;
    const { place, normal } = footholds[i];
    return {
      land,
      lift,
      place,
      normal,
      yaw,
      shape: uniform(climb ? shapeOf(body, stride, index, climb) : shape, setDown),
      rest: rest && { shape: uniform(rest.shape), from: rest.from, to: rest.to },
      hang,
    };
  });
}
