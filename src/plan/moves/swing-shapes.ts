import type { Knots } from '../../math/curves.ts';
import { lerp, smoothstep } from '../../math/scalar.ts';
import type { WantedStep } from '../footsteps.ts';
import { curveThrough, knotPlaces, mapKnots } from '../gait/step-shape.ts';
import type { Stride } from '../gait/stride.ts';
import { ROLL_SHARE } from '../stances.ts';
import type { Seconds } from '../timeline.ts';

/** A swing within this factor of its usual time and length keeps its shape. */
const USUAL = 1.1;
/** One that takes this many times as long is a long one. */
const LONG = 1.5;
/** One that goes nowhere keeps this share of its fold. */
const ON_THE_SPOT = 0.3;

const lengthOf = ({ step, blend }: Stride): number =>
  lerp(step.length(), blend?.to.step.length() ?? 0, blend?.share ?? 0);

/** A step that pushes off as the one before it would, since that one's stance is as long, and changes in the air. */
export function bridged(step: WantedStep, before: WantedStep): WantedStep {
  if (step.shape === before.shape) return step;
  const [old, shape] = [before.shape, step.shape];
  const oldShareAt = (progress: number): number => smoothstep(0.3, 0.7, progress) * smoothstep(1.8, 1.1, progress);
  const knots = (from: Knots, to: Knots): Knots => {
    const leaving = curveThrough(from, old.stanceShare);
    const landing = curveThrough(to, shape.stanceShare);
    return knotPlaces([from, to]).map((at) => [at, lerp(landing(at), leaving(at), oldShareAt(at))]);
  };
  const flex = old.flex && shape.flex ? knots(old.flex, shape.flex) : shape.flex;
  return { ...step, shape: { ...shape, pitch: knots(old.pitch, shape.pitch), flex } };
}

/**
 * A step whose swing is fitted to its time and its length. A leg folds less in one that is quicker or shorter than its
 * stride's, and in a slower one still leaves the ground as soon.
 */
export function fitted(step: WantedStep, before: WantedStep, cycle: Seconds): WantedStep {
  const { land, place, shape, stride } = step;
  const time = (land - before.lift) / (cycle * (1 - shape.stanceShare));
  const usual = Math.max(lengthOf(stride), lengthOf(before.stride));
  const length = usual ? place.distanceTo(before.place) / usual : 1;
  const share = Math.min(1, USUAL * time, lerp(ON_THE_SPOT, USUAL, length));
  // Curves are smooth in time through the lift-off only if they know how long that stance really is.
  const stance = before.rest ? (before.lift - before.rest.to) / ROLL_SHARE : before.lift - before.land;
  const scaled = (curve: Knots): Knots => {
    const angleAt = curveThrough(curve, shape.stanceShare);
    const [leaving, landing] = [angleAt(1), angleAt(0)];
    return mapKnots(curve, (angle, at) => (at > 1 ? lerp(lerp(leaving, landing, at - 1), angle, share) : angle));
  };
  return {
    ...step,
    shape: {
      ...shape,
      stanceShare: stance / (stance + land - before.lift),
      pitch: mapKnots(shape.pitch, (angle, at) =>
        at > 0.5 ? angle * lerp(Math.sqrt(share), share, smoothstep(1, 1.4, at)) : angle,
      ),
      flex: shape.flex && share < 1 ? scaled(shape.flex) : shape.flex,
      stepHeight: Math.sqrt(share) * shape.stepHeight,
      tuck: share * shape.tuck,
      // A paw that is left behind in a long swing must not drag the body down.
      leaps: shape.leaps || (shape.tuck > 0 && time > LONG),
      tuckAt: shape.tuckAt / Math.max(1, time / USUAL),
      onCourse: share * share * shape.onCourse,
    },
  };
}
