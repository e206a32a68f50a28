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
  let stride = strideAt(from);
  let leg = planLeg(body, stride, index);
  let { strike } = leg;
  for (let cycle = from; cycle <= to; cycle++) {
    const next = strideAt(cycle + strike);
    if (next !== stride) [stride, leg] = [next, planLeg(body, next, index)];
    const { home, yaw, shape } = leg;
    // Another gait's strike is reached the shorter way round the cycle.
    strike = leg.strike + Math.round(strike - leg.strike);
    const [land, lift] = [0, shape.stanceShare].map((since) => onSample(timeline, timeAt(cycle + strike + since)));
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

/** Finds each step its foothold, and gives it the shape for the climb that leads there. */
export function onFootholds(body: Body, index: number, wanted: readonly WantedStep[], footing: Footing): Footstep[] {
  const footholds = wanted.map((step, i) => {
    if (step.foothold) return step.foothold;
    const [before, after] = [wanted[i - 1], wanted[i + 1]];
    const stride = between((before ?? step).place, (after ?? step).place).divideScalar(before && after ? 2 : 1);
    return findFoothold(body, body.legs[index], footing, step, stride);
  });
  return wanted.map(({ shape, stride, home: _, ...step }, i) => {
    const to = clamp(i, 1, wanted.length - 1);
    const climb = to ? footing.weight * between(footholds[to - 1].place, footholds[to].place).normalize().y : 0;
    return { shape: climb ? shapeOf(body, stride, index, climb) : shape, ...step, ...footholds[i] };
  });
}
