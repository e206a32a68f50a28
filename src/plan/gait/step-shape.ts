import type { BodyLeg } from '../../body/leg.ts';
import { type CyclicCurve, type Knots, loopThrough } from '../../math/curves.ts';
import { clamp, lerp, power, radians, sum } from '../../math/scalar.ts';
import type { StepShape } from '../motion-plan.ts';
import { isRun } from './gaits.ts';
import { DEFAULT_PARAMETERS as NATURAL } from './parameters.ts';
import { PAW_STEPS } from './paw-steps.ts';
import type { StepProfile, StepProfiles } from './step-profiles.ts';
import { type Stride, sprintOf } from './stride.ts';

/**
 * A person's foot pivots this far ahead of the ankle, in limb lengths. A longer foot pitches less for the same lift.
 */
const HUMAN_LEVER = 0.2;
/** The least share of its pitch that it keeps. A paw turns farther to begin with, and may be longer than its limb. */
const MIN_PITCH = { paw: 0.18, other: 0.3 };
/** The foot's pitch and the knee's give grow with the stride up to this effort. */
const MAX_EFFORT = 1.18;
/** In degrees. */
const MAX_PITCH_DOWN = { upright: 95, bent: 125, sprawled: 95 };
const MAX_KNEE = 140;
/** A knee that is modelled more bent than `RELAXED_FLEX` keeps `KEPT_FLEX` of the excess. */
const RELAXED_FLEX = radians(22);
const KEPT_FLEX = 0.4;
/** A spared leg loses this share of its push-off and its swing, and stands this many degrees more bent. */
const SPARED_SHARE = 0.6;
const SPARED_GIVE = 14;

/** A step profile, and its share in a step. */
type ProfileMix<Profile = StepProfile> = readonly (readonly [Profile, number])[];
type CurveMix = ProfileMix<Pick<StepProfile, 'pitch' | 'knee'>>;

/** How much a limp spares this leg: 0 to 1, or below 0 for the leg that does its work. */
export const sparing = ({ parameters, gait }: Stride, leg: BodyLeg): number =>
  gait.motion === 'stand' ? 0 : -parameters.limp * leg.leftward;

function stepsOf({ gait }: Stride, { build, leg }: BodyLeg): StepProfiles {
  if (build === 'upright' || gait.motion === 'stand') return gait.steps;
  return build === 'bent' && gait.paws ? gait.paws[leg.pair ? 'hind' : 'fore'] : PAW_STEPS;
}

/** The profiles that mix into a leg's step on level ground. */
export function profilesOf(stride: Stride, leg: BodyLeg): ProfileMix {
  const { travel } = stride;
  const steps = stepsOf(stride, leg);
  const lengthwise = Math.abs(travel.forward);
  const sprint = steps.sprint ? sprintOf(stride) : 0;
  const backward = (stride.crosses && steps.crossingBack) || steps.backward;
  const profiles: ProfileMix = [
    [travel.forward < 0 ? backward : steps.forward, lengthwise * (1 - sprint)],
    [steps.sprint ?? steps.forward, lengthwise * sprint],
    [steps.sideways, 1 - lengthwise],
  ];
  return profiles.filter((each) => each[1] > 1e-9);
}

/** One of the profiles' numbers, mixed. */
export const mixOf = (profiles: ProfileMix, key: 'centre' | 'lag' | 'tuck' | 'tuckAt', absent = 0): number =>
  sum(profiles.map((each) => (each[0][key] ?? absent) * each[1]));

// Knots are read by index here, since to destructure an array is slow until V8 has optimised the code.

/** Knots at the same places, with other values. */
export const mapKnots = (knots: Knots, change: (value: number, at: number) => number): Knots =>
  knots.map((knot) => [knot[0], change(knot[1], knot[0])]);

/** The curve by progress through knots. It is smooth in time, though a stance and a swing differ in length. */
export function curveThrough(knots: Knots, stanceShare: number): CyclicCurve {
  const phaseAt = (progress: number): number =>
    progress <= 1 ? progress * stanceShare : lerp(stanceShare, 1, progress - 1);
  const curve = loopThrough(knots.map((knot) => [phaseAt(knot[0]), knot[1]]));
  return (progress) => curve(phaseAt(progress));
}

/** Every progress at which one of some curves has a knot, in order. */
export function knotPlaces(curves: readonly Knots[]): number[] {
  const places: number[] = [];
  for (const knots of curves) for (const knot of knots) if (!places.includes(knot[0])) places.push(knot[0]);
  return places.sort((a, b) => a - b);
}

/** The weighted sum of curves, with a knot wherever one of them has. */
export function mixKnots(mix: readonly (readonly [Knots, number])[], stanceShare: number): Knots {
  if (mix.length === 1) return mix[0][0];
  const all = mix.map((each) => each[0]);
  const curves = all.map((knots) => curveThrough(knots, stanceShare));
  return knotPlaces(all).map((progress) => {
    let total = 0;
    for (let i = 0; i < mix.length; i++) total += mix[i][1] * curves[i](progress);
    return [progress, total];
  });
}

/** The shape that is `share` of the way from one to another. */
export function mixShapes(from: StepShape, to: StepShape, share: number): StepShape {
  if (share <= 0 || share >= 1) return share <= 0 ? from : to;
  const stanceShare = lerp(from.stanceShare, to.stanceShare, share);
  const knots = (a: Knots, b: Knots): Knots =>
    mixKnots(
      [
        [a, 1 - share],
        [b, share],
      ],
      stanceShare,
    );
  const nearer = share < 0.5 ? from : to;
  return {
    stanceShare,
    pitch: knots(from.pitch, to.pitch),
    flex: from.flex && to.flex ? knots(from.flex, to.flex) : nearer.flex,
    vault: lerp(from.vault, to.vault, share),
    hipHeight: lerp(from.hipHeight, to.hipHeight, share),
    endDip: lerp(from.endDip, to.endDip, share),
    middleDip: lerp(from.middleDip, to.middleDip, share),
    minFlex: lerp(from.minFlex, to.minFlex, share),
    stepHeight: lerp(from.stepHeight, to.stepHeight, share),
    tuck: lerp(from.tuck, to.tuck, share),
    tuckAt: lerp(from.tuckAt, to.tuckAt, share),
    lift: from.lift && to.lift ? knots(from.lift, to.lift) : nearer.lift,
    lag: lerp(from.lag, to.lag, share),
    course: from.course ?? to.course,
    onCourse: lerp(from.onCourse, to.onCourse, share),
    overreach: lerp(from.overreach, to.overreach, share),
  };
}

/** The share of a person's pitch that lifts this foot's heel as far. */
export const footLengthFactor = ({ limb, lever, build }: BodyLeg): number =>
  clamp((HUMAN_LEVER * limb.length) / Math.max(lever, 1e-9), build === 'bent' ? MIN_PITCH.paw : MIN_PITCH.other, 1);

export function pitchKnots(stride: Stride, leg: BodyLeg, profiles: CurveMix, stanceShare: number): Knots {
  const { toeAmplitude, heelStrike } = stride.parameters;
  const forLength = footLengthFactor(leg);
  const vigour =
    power(Math.min(stride.pace.effort, MAX_EFFORT), 0.8) * (1 - SPARED_SHARE * Math.max(0, sparing(stride, leg)));
  const down = (forLength * vigour * toeAmplitude) / NATURAL.toeAmplitude;
  const up = Math.sqrt(forLength) * vigour * heelStrike;
  const steepest = -MAX_PITCH_DOWN[leg.build];
  const adjust = (angle: number): number => radians(Math.max(steepest, angle * (angle < 0 ? down : up)));
  return mixKnots(
    profiles.map(([{ pitch }, weight]) => [mapKnots(pitch, adjust), weight]),
    stanceShare,
  );
}

export function kneeKnots(stride: Stride, leg: BodyLeg, profiles: CurveMix, stanceShare: number): Knots {
  const { kneeAmplitude, crouch } = stride.parameters;
  const spared = Math.max(0, sparing(stride, leg));
  const give = Math.min(stride.pace.effort, MAX_EFFORT);
  // Sprinters fold their knees far more than joggers do; walkers change theirs little.
  const forSpeed = power(stride.pace.effort, isRun(stanceShare) ? 0.5 : 0.2);
  const fold = forSpeed * (kneeAmplitude / NATURAL.kneeAmplitude) * (1 - SPARED_SHARE * spared);
  const modelled = KEPT_FLEX * Math.max(0, leg.limb.baseFlex - RELAXED_FLEX);
  const adjusted = ({ knee }: Pick<StepProfile, 'knee'>): Knots =>
    mapKnots(knee, (angle, progress) => {
      // Only the bend beyond that at the strike is scaled, and the knot at lift-off stays, between the two scales.
      const straightest = Math.min(angle, knee[0][1]);
      const scale = progress < 1 ? give : progress > 1.1 ? fold : 1;
      const bend = straightest + (angle - straightest) * scale + (progress < 1 ? SPARED_GIVE * spared : 0);
      return radians(Math.min(MAX_KNEE, lerp(crouch, MAX_KNEE, bend / MAX_KNEE))) + modelled;
    });
  return mixKnots(
    profiles.map(([profile, weight]) => [adjusted(profile), weight]),
    stanceShare,
  );
}
