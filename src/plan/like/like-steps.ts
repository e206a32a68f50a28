import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import type { Knots } from '../../math/curves.ts';
import { lerp, max, mean, radians, range } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { UP } from '../../math/vector.ts';
import { walkingPlace } from '../gait/reach.ts';
import { curveThrough, mixKnots } from '../gait/step-shape.ts';
import type { Stride } from '../gait/stride.ts';
import type { LegStride, StepShape, SwingCourse } from '../motion-plan.ts';
import type { LearnedFoot } from './learned.ts';
import type { Likeness } from './likeness.ts';

/** Where the artist's own step does not apply, the legs keep this share of how much lower the artist holds the body. */
const POSTURE_SHARE = 0.8;
/** Where the knee shapes a swing, the artist's lift is only its lower bound, and counts by this share. */
const LIFT_UNDER_KNEE = 0.7;
/** A foot that skimmed the floor is lifted this far, in leg lengths. */
const MIN_LIFT = 0.03;
const STRAIGHTEST = radians(3);
/** Under hips that keep to an artist's height, a knee that straightened further would snap. */
const SOFT_KNEE = radians(12);

/** @param isReversed Plays the stance backwards, and the swing too. */
const knotsOf = (values: readonly number[], unit: number, isReversed: boolean): Knots =>
  values
    .map((value, i): [number, number] => {
      const progress = (2 * i) / values.length;
      return [isReversed ? (progress > 1 ? 3 : 1) - progress : progress, value * unit];
    })
    .sort(([a], [b]) => a - b);

const backwards = (knots: Knots, factor: number): Knots =>
  knots.map(([at], i) => [at, factor * knots[(knots.length - i) % knots.length][1]]);

/** A course at some share of its height, played either way. */
const courseFor = ({ ahead, up }: SwingCourse, height: number, isReversed: boolean): SwingCourse => ({
  ahead: isReversed ? backwards(ahead, -1) : ahead,
  up: isReversed ? backwards(up, height) : up.map(([at, value]) => [at, height * value]),
});

/** How much of the artist's own step a stride has: all going forwards in the artist's gait, and none sideways. */
const shareOf = ({ takesSteps }: Likeness, { travel, crosses }: Stride): number =>
  takesSteps ? Math.max(crosses ? -travel.forward : 0, travel.forward) : 0;

/**
 * Whether it takes that step in reverse. A crossing stride is as long backwards as forwards, and the legs reach so far
 * only by the artist's own roll of the foot.
 */
const reverses = (like: Likeness, stride: Stride): boolean => stride.travel.forward < 0 && shareOf(like, stride) > 0;

const ourLegOf = (like: Likeness, stride: Stride, index: number): LegStride =>
  like.ourLegs[reverses(like, stride) ? 'backward' : 'forward'][index];

/** Whether a leg takes the artist's knee. */
const takesKnee = ({ build, limb }: BodyLeg, { knee }: LearnedFoot): boolean =>
  knee !== undefined && build === 'upright' && limb.hinges.length > 0;

/** Whether the hips take their height from the knees, so that the artist's bob is in those. */
export const vaultsLike = ({ legs }: Body, { learned, isSameRig, takesSteps }: Likeness): boolean =>
  !takesSteps || (!isSameRig && takesKnee(legs[0], learned.feet[0]));

function stanceMean(knots: Knots, stanceShare: number): number {
  const curve = curveThrough(knots, stanceShare);
  return mean(range(8, (i) => curve((i + 0.5) / 8)));
}

/**
 * One of our shapes, changed by what sets the artist's step apart from ours.
 *
 * @param level How level the ground is, 0 to 1. A steep step is more ours.
 */
export function likeShape(
  body: Body,
  like: Likeness,
  stride: Stride,
  index: number,
  shape: StepShape,
  level: number,
): StepShape {
  const [leg, foot, own] = [body.legs[index], like.learned.feet[index], ourLegOf(like, stride, index).shape];
  const isReversed = reverses(like, stride);
  const share = level * shareOf(like, stride);
  const posture = lerp(POSTURE_SHARE, 1, share);
  const changed = (knots: Knots, theirs: Knots, ours: Knots): Knots =>
    share
      ? mixKnots(
          [
            [knots, 1],
            [theirs, share],
            [ours, -share],
          ],
          shape.stanceShare,
        )
      : knots;
  const held = foot.hipHeight * (leg.hip.y - body.rig.floor);
  // A crouch takes the lower of the two heights. Lowered by both, the legs could not fold to step.
  const hipHeight = stride.gait.crouches
    ? Math.min(shape.hipHeight, held)
    : shape.hipHeight + posture * (held - own.hipHeight);
  const pitch = leg.foot ? changed(shape.pitch, knotsOf(foot.pitch, radians(1), isReversed), own.pitch) : shape.pitch;
  const lag = shape.lag + share * ((isReversed ? -foot.lag : foot.lag) - own.lag);
  const theirs: StepShape = { ...shape, hipHeight, pitch, lag };

  const hasKnee = takesKnee(leg, foot);
  if (hasKnee && shape.flex && own.flex && foot.knee) {
    const knee = knotsOf(foot.knee, radians(1), isReversed);
    const bend =
      (posture - share) * Math.max(0, stanceMean(knee, foot.stanceShare) - stanceMean(own.flex, own.stanceShare));
    theirs.flex = changed(shape.flex, knee, own.flex).map(([at, angle]) => [at, Math.max(STRAIGHTEST, angle + bend)]);
  }
  if (!like.takesSteps) return theirs;

  const vaults = vaultsLike(body, like);
  const course = like.courses?.[index];
  const highest = Math.max(max(foot.lift) * body.size, 1e-9);
  const height =
    Math.max(highest * (hasKnee || course ? LIFT_UNDER_KNEE : 1), MIN_LIFT * leg.length) *
    (shape.stepHeight / own.stepHeight);
  return {
    ...theirs,
    flex: hasKnee ? theirs.flex : undefined,
    vault: vaults ? shape.vault : 0,
    minFlex: lerp(shape.minFlex, vaults ? shape.minFlex : SOFT_KNEE, share),
    endDip: shape.endDip - own.endDip,
    middleDip: shape.middleDip - own.middleDip,
    tuck: 0,
    ...(course && { course: courseFor(course, shape.stepHeight / own.stepHeight, isReversed), onCourse: share }),
    leaps: share > 0.5 && like.learned.gait === 'run' && (like.isSameRig || body.legs.length <= 2),
    stepHeight: lerp(Math.min(shape.stepHeight, height), height, lerp(0.5, 1, share)),
    lift: share > 0.5 ? knotsOf(foot.lift, body.size / highest, isReversed) : undefined,
  };
}

/** Where one of our feet stands and points, changed in the same way. */
export function likeHome(
  body: Body,
  like: Likeness,
  stride: Stride,
  index: number,
  home: Vector3,
  yaw: number,
): { home: Vector3; yaw: number } {
  const [leg, foot, own] = [body.legs[index], like.learned.feet[index], ourLegOf(like, stride, index)];
  const gap = walkingPlace(body, leg).sub(own.home);
  const ahead = gap.dot(body.forward) + foot.ahead * body.size;
  const out = gap.dot(body.left) * leg.leftward + foot.out * body.size;
  const share = shareOf(like, stride);
  // Feet that step and close, or stand side by side, have no room to be nearer than ours.
  const wider = out > 0 ? out : out * share;
  const shift = body.forward.clone().multiplyScalar(ahead * (like.takesSteps ? Math.abs(stride.travel.forward) : 0));
  return {
    home: shift
      .addScaledVector(body.left, wider * leg.leftward)
      .applyAxisAngle(UP, stride.hipYaw)
      .add(home),
    yaw: yaw + (leg.foot ? radians(foot.toeOut) * leg.leftward - own.yaw : 0),
  };
}
