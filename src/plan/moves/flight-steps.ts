import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import type { Knots } from '../../math/curves.ts';
import { radians } from '../../math/scalar.ts';
import type { WantedStep } from '../footsteps.ts';
import { knots } from '../gait/step-profiles.ts';
import type { StepShape } from '../motion-plan.ts';
import type { Seconds } from '../timeline.ts';
import { endOfBody, foldRoomOf, leastFlexOf, pitchFactorOf } from './leap.ts';

/** Degrees of the sole, toes up, by progress: from a stand it leaves from its ball and lands on it. */
const PITCH = knots([0, 0.3, 0.6, 0.8, 1, 1.25, 1.6, 1.9], [-20, 0, 0, -8, -38, -46, -28, -22]);

/** How a leg moves in the air: how far it is folded, as a share of how far it can be, by the share of the flight. */
const AIRBORNE_LEGS = {
  together: { lag: 0, folds: knots([0.15, 0.55, 0.88], [0.01, 0.22, 0.02]) },
  // A runner drives one knee up and then reaches with that foot, while the other leg trails and then folds.
  leading: { lag: -0.38, folds: knots([0.08, 0.45, 0.85], [0.45, 0.25, 0]) },
  trailing: { lag: 0.42, folds: knots([0.12, 0.5, 0.95], [0, 0.18, 0.45]) },
  // A long body folds its forelegs as it rears and reaches down with them, and gathers its hind legs late.
  fore: { lag: -0.1, folds: knots([0.25, 0.5, 0.88], [0.45, 0.4, 0]) },
  hind: { lag: 0.35, folds: knots([0.2, 0.8], [0.03, 0.4]) },
};
export type AirborneLeg = keyof typeof AIRBORNE_LEGS;
/** How far a leg that has no hinge under the body is drawn up, as a share of how far it can be. */
const TUCK = 0.12;

/** Where a falling biped's left and right feet hang, in shares of its size. */
const HANG = { up: 0.075, upApart: 0.04, aheadApart: 0.1 };
/** A long body draws its legs up higher, and spreads them fore and aft. */
const LONG_HANG = { up: 0.2, apart: 0.16 };
const HANG_PITCH = radians(-30);
/** Between the ground and hanging, a sole is this far clear, in leg lengths. */
const SKIM = 0.02;
/** The share of a flight in which a sole leaves the ground. */
const CLEARING = 0.12;

/** The knots of a curve, with others in place of those between two progresses. */
const spliced = (curve: Knots, from: number, middle: Knots, to: number): Knots => [
  ...curve.filter(([at]) => at < from),
  ...middle,
  ...curve.filter(([at]) => at > to),
];

/** The shape of a step on both feet at once, between a stand and a flight. */
export function springShape(leg: BodyLeg, standing: StepShape): StepShape {
  return {
    ...standing,
    stanceShare: 0.5,
    pitch: PITCH.map(([progress, angle]) => [progress, radians(angle) * pitchFactorOf(leg)]),
    flex: undefined,
    lift: undefined,
    vault: 0,
    minFlex: leastFlexOf(leg, standing),
    stepHeight: SKIM * leg.length,
    overreach: 1,
    leaps: true,
  };
}

/**
 * A step whose swing, since `lift`, holds a flight. Its leg folds against the hips, wherever the flight takes those.
 *
 * @param height How far the hips rise above where they stand.
 */
export function flown(
  leg: BodyLeg,
  step: WantedStep,
  lift: Seconds,
  flight: AirborneLeg,
  { off, down, height }: { off: Seconds; down: Seconds; height: number },
): WantedStep {
  const { limb, build } = leg;
  const shape = {
    ...step.shape,
    leaps: true,
    lift: undefined,
    onCourse: 0,
    tuck: 0,
    tuckAt: 0.5,
    lag: AIRBORNE_LEGS[flight].lag,
  };
  if (!limb.hinges.length || build === 'sprawled')
    return { ...step, shape: { ...shape, flex: undefined, stepHeight: height + TUCK * foldRoomOf(leg) } };
  const straight = step.rest ? shape.minFlex : leastFlexOf(leg, shape);
  const folds: Knots = AIRBORNE_LEGS[flight].folds.map(([share, fold]) => [
    1 + (Math.max(off, lift) + share * (Math.min(down, step.land) - Math.max(off, lift)) - lift) / (step.land - lift),
    limb.flexFor(limb.span(straight) - fold * (limb.span(straight) - limb.minSpan)),
  ]);
  const ends =
    shape.flex?.map(([at, angle]) => [at, Math.max(angle, straight)] as const) ?? knots([0, 1], [straight, straight]);
  const flex = spliced(ends, 1.03, folds, Math.max(1.9, folds[folds.length - 1][0] + 0.03));
  // However long the swing, the sole is soon clear.
  const soon = (CLEARING * (down - off)) / (step.land - lift);
  const clear = knots([0, 1, 1 + soon, 2 - soon], [0, 0, 1, 1]);
  return { ...step, shape: { ...shape, flex, minFlex: straight, lift: clear, stepHeight: 2 * SKIM * leg.length } };
}

/** A foot that hangs under a falling body, for as long as it would have stood. */
export function hanging(body: Body, leg: BodyLeg, standing: WantedStep): WantedStep {
  const [ahead, up] =
    body.legs.length > 2
      ? [leg.build === 'bent' ? endOfBody(body, leg) * LONG_HANG.apart : 0, LONG_HANG.up]
      : [leg.leftward * HANG.aheadApart, HANG.up + leg.leftward * HANG.upApart];
  const place = standing.place.clone().addScaledVector(body.forward, ahead * body.size);
  const hang = Math.min(up * body.size, (leg.build === 'bent' ? 0.4 : TUCK) * foldRoomOf(leg));
  const shape = { ...springShape(leg, standing.shape), pitch: [[0, HANG_PITCH * pitchFactorOf(leg)]] as const };
  return { ...standing, place, hang, shape, rest: standing.rest && { ...standing.rest, shape } };
}

/** The shape of the step from a push-off to hanging. */
export function intoHang({ shape }: WantedStep, spring: StepShape): StepShape {
  const [[, held]] = shape.pitch;
  return { ...spring, pitch: knots([0, 0.3, 0.55, 1, 1.4], [held, held, 0, 0.75 * held, held]) };
}

/** The shape of a step that a hanging foot lands with. It has only to reach down, or to come through as a runner's does. */
export function outOfHang(from: WantedStep, shape: StepShape, isNear: boolean): StepShape {
  const [[, held]] = from.shape.pitch;
  const until = isNear ? 2 : 1.6;
  const pitch = spliced(shape.pitch, 0.6, knots([0.8, 1], [held, held]), until);
  const flex = shape.flex && isNear ? spliced(shape.flex, 1.1, [], 1.9) : shape.flex;
  return {
    ...shape,
    pitch,
    flex,
    leaps: true,
    onCourse: 0,
    ...(isNear && { lag: 0, tuck: 0, lift: undefined, stepHeight: from.shape.stepHeight }),
  };
}
