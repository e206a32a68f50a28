import { type CyclicCurve, type Knots, loopThrough } from '../../math/curves.ts';
import { lerp, power, range, smoothstep, square, sum } from '../../math/scalar.ts';
import { memoize } from '../../support/memoize.ts';
import { curveThrough } from '../gait/step-shape.ts';
import type { PosedPlan, StepShape } from '../motion-plan.ts';

/** At full softness: the share of a swing over which its curves are blurred, and the share of its height that it loses. */
const [BLUR, LOWER] = [0.16, 0.55];
/** The share of its bend that a swinging knee loses. */
const UNFOLD = 0.25;
/** The share of their firmness that posed hips keep. */
const SLACKEST = 0.1;
/** Past this softness, the hips of a move are left to the legs, which a hard stop folds further than the artist did. */
const FREE_HIPS = 0.3;

const WEIGHTS = range(9, (i) => Math.exp(-square(i / 2 - 2) / 2));

/** A curve's value under a Gaussian of standard deviation `width`. */
const blurredAt = (curve: CyclicCurve, at: number, width: number): number =>
  sum(WEIGHTS.map((weight, i) => weight * curve(at + (i / 2 - 2) * width))) / sum(WEIGHTS);

/** Knots over a stance and a swing, with the swing blurred and scaled. */
function softSwing(knots: Knots, stanceShare: number, softness: number, factor = 1): Knots {
  const curve = curveThrough(knots, stanceShare);
  return range(24, (i) => {
    const progress = i / 12;
    const inSwing = smoothstep(0.9, 1.2, progress) * smoothstep(2, 1.8, progress);
    return [progress, lerp(curve(progress), factor * blurredAt(curve, progress, BLUR * softness), inSwing)];
  });
}

/** A course's knots, blurred and scaled. They still start at 0. */
function softCourse(knots: Knots, softness: number, factor: number): Knots {
  const curve = loopThrough(knots);
  const start = blurredAt(curve, 0, BLUR * softness);
  return knots.map(([at]) => [
    at,
    factor * (blurredAt(curve, at, BLUR * softness) - start * smoothstep(0.3, 0, Math.min(at, 1 - at))),
  ]);
}

function softShape(shape: StepShape, softness: number): StepShape {
  const { pitch, flex, lift, course, stanceShare, stepHeight } = shape;
  const height = 1 - LOWER * square(softness);
  return {
    ...shape,
    pitch: softSwing(pitch, stanceShare, softness, height),
    flex: flex && softSwing(flex, stanceShare, softness, 1 - UNFOLD * softness),
    lift: lift && softSwing(lift, stanceShare, softness),
    course: course && {
      ahead: softCourse(course.ahead, softness / 2, 1),
      up: softCourse(course.up, softness, height),
    },
    stepHeight: height * stepHeight,
  };
}

/** A plan with less of the snap and the height of an artist's steps, by 0 to 1. Its timing and footholds stay. */
export function softened(plan: PosedPlan, softness: number): PosedPlan {
  if (!softness) return plan;
  const freesHips = !plan.timeline.cyclic && softness > FREE_HIPS;
  const shapes = new Map<StepShape, StepShape>();
  const soft = (shape?: StepShape): StepShape | undefined =>
    shape && memoize(shapes, shape, () => softShape(shape, softness));
  return {
    ...plan,
    posesHips: plan.posesHips && !freesHips ? plan.posesHips * power(SLACKEST, softness) : undefined,
    steps: plan.steps.map((own) => own.map((step) => ({ ...step, shape: soft(step.shape) }))),
  };
}
