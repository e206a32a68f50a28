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
  const profiles: ProfileMix = [
    [travel.forward < 0 ? steps.backward : steps.forward, lengthwise * (1 - sprint)],
    [steps.sprint ?? steps.forward, lengthwise * sprint],
    [steps.sideways, 1 - lengthwise],
  ];
  return profiles.filter(([, weight]) => weight > 1e-9);
}

/** One of the profiles' numbers, mixed. */
export const mixOf = (stride: Stride, leg: BodyLeg, key: 'centre' | 'lag' | 'tuck' | 'tuckAt', absent = 0): number =>
  sum(profilesOf(stride, leg).map(([profile, weight]) => (profile[key] ?? absent) * weight));

/** The curve by progress through knots. It is smooth in time, though a stance and a swing differ in length. */
export function curveThrough(knots: Knots, stanceShare: number): CyclicCurve {
  const phaseAt = (progress: number): number =>
    progress <= 1 ? progress * stanceShare : lerp(stanceShare, 1, progress - 1);
  const curve = loopThrough(knots.map(([progress, value]) => [phaseAt(progress), value]));
  return (progress) => curve(phaseAt(progress));
}

/** Every progress at which one of some curves has a knot, in order. */
export const knotPlaces = (curves: readonly Knots[]): number[] =>
  [...new Set(curves.flat().map(([progress]) => progress))].sort((a, b) => a - b);

/** The weighted sum of curves, with a knot wherever one of them has. */
export function mixKnots(mix: readonly (readonly [Knots, number])[], stanceShare: number): Knots {
  if (mix.length === 1) return mix[0][0];
  const curves = mix.map(([knots]) => curveThrough(knots, stanceShare));
  return knotPlaces(mix.map(([knots]) => knots)).map((progress) => [
    progress,
    sum(curves.map((curve, i) => mix[i][1] * curve(progress))),
  ]);
}

/** The shape that is `share` of the way from one to another. */
export function mixShapes(from: StepShape, to: StepShape, share: number): StepShape {
  if (share <= 0 || share >= 1) return share <= 0 ? from : to;
  const numbers = Object.entries(from).filter(([, value]) => typeof value === 'number');
  const mixed = numbers.map(([key, value]) => [key, lerp(value, to[key as keyof StepShape] as number, share)]);
  const stanceShare = lerp(from.stanceShare, to.stanceShare, share);
  const knots = (a: Knots, b: Knots): Knots =>
    mixKnots(
      [
        [a, 1 - share],
        [b, share],
      ],
      stanceShare,
    );
  const [flex, lift] = (['flex', 'lift'] as const).map((key) =>
    from[key] && to[key] ? knots(from[key], to[key]) : (share < 0.5 ? from : to)[key],
  );
  return {
    ...Object.fromEntries(mixed),
    pitch: knots(from.pitch, to.pitch),
    flex,
    lift,
    course: from.course ?? to.course,
  };
}

const inRadians = (knots: Knots, adjust: (angle: number, progress: number) => number): Knots =>
  knots.map(([progress, angle]) => [progress, radians(adjust(angle, progress))]);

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
  const adjust = (angle: number): number => Math.max(-MAX_PITCH_DOWN[leg.build], angle * (angle < 0 ? down : up));
  return mixKnots(
    profiles.map(([{ pitch }, weight]) => [inRadians(pitch, adjust), weight]),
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
    inRadians(knee, (angle, progress) => {
      // Only the bend beyond that at the strike is scaled, and the knot at lift-off stays, between the two scales.
      const straightest = Math.min(angle, knee[0][1]);
      const scale = progress < 1 ? give : progress > 1.1 ? fold : 1;
      const bend = straightest + (angle - straightest) * scale + (progress < 1 ? SPARED_GIVE * spared : 0);
      return Math.min(MAX_KNEE, lerp(crouch, MAX_KNEE, bend / MAX_KNEE));
    }).map(([progress, angle]) => [progress, angle + modelled]);
  return mixKnots(
    profiles.map(([profile, weight]) => [adjusted(profile), weight]),
    stanceShare,
  );
}
