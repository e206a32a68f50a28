import type { Body } from '../core/body.ts';
import type { BodyLeg } from '../core/body-leg.ts';
import type { LegCycle } from '../core/leg-cycle.ts';
import { type CyclicCurve, loopThrough, wave } from '../math/curves.ts';
import { turnAbout, UP } from '../math/rotation.ts';
import { clamp, fraction, lerp, mean, power, radians, square, sum } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { DEFAULT_PARAMETERS as NATURAL } from './parameters.ts';
import { type Plan, pivotOf } from './plan.ts';
import { closing, narrowestTrack, walkingPlace } from './reach.ts';
import { type Knots, PAW_STEPS, type StepShape } from './step-shapes.ts';

/** A person's foot pivots this far ahead of the ankle, in limb lengths. A longer foot pitches less for the same lift. */
const HUMAN_LEVER = 0.2;
/** The farthest from under the hip that a stance is centred, in strides. */
const MOST_CENTRING = 0.13;
/** In leg lengths. */
const LEAST_HIP_HEIGHT = 0.17;
/** Leg lengths for each degree of breath. */
const BREATH_DIP = 0.015;
/** In leg lengths: the lowest step that reads as one, and about what a swinging knee adds. */
const LOWEST_STEP = 0.025;
const KNEE_LIFT = 0.07;
/** The highest step, as a share of how far the limb can fold. */
const HIGHEST_STEP = { upright: 0.42, bent: 0.26, sprawled: 0.5 };
/** The share of their height that the hips of bent legs lose for each degree of crouch. */
const CROUCH_DROP = 0.003;
/** A limp moves this share of the cycle from the spared leg's stance to the other's. */
const LIMP_SHIFT = 0.07;
/** A knee that is modelled more bent than this keeps some of that bend. */
const RELAXED_FLEX = radians(22);

/** How much a limp spares this leg: 0 to 1, or below 0 for the leg that does its work. */
const sparing = (plan: Plan, leg: BodyLeg): number => -plan.parameters.limp * leg.leftward;

/** The shapes that mix into a leg's step, with their weights. */
function shapesOf({ gait, travel }: Plan, leg: BodyLeg): [StepShape, number][] {
  const steps = leg.build === 'upright' || gait.motion === 'stand' ? gait.steps : PAW_STEPS;
  const lengthwise = Math.abs(travel.forward);
  const shapes: [StepShape, number][] = [
    [travel.forward < 0 ? steps.backward : steps.forward, lengthwise],
    [steps.sideways, 1 - lengthwise],
  ];
  return shapes.filter(([, weight]) => weight > 1e-9);
}

/** Knots by progress as a curve of radians by phase, with each angle first passed through `adjust`. */
function curveOf(knots: Knots, stanceShare: number, adjust: (angle: number, progress: number) => number): CyclicCurve {
  const phaseAt = (progress: number): number =>
    progress <= 1 ? progress * stanceShare : lerp(stanceShare, 1, progress - 1);
  return loopThrough(knots.map(([progress, angle]) => [phaseAt(progress), radians(adjust(angle, progress))]));
}

function mixCurves(shapes: [StepShape, number][], curveFor: (shape: StepShape) => CyclicCurve): CyclicCurve {
  const curves = shapes.map(([shape, weight]) => ({ curve: curveFor(shape), weight }));
  return (phase) => sum(curves.map(({ curve, weight }) => weight * curve(phase)));
}

function pitchCurve(plan: Plan, leg: BodyLeg, stanceShare: number): CyclicCurve {
  const { toeAmplitude, heelStrike } = plan.parameters;
  const forLength = clamp((HUMAN_LEVER * leg.limb.length) / Math.max(leg.lever, 1e-9), 0.3, 1);
  const vigour = power(Math.min(plan.pace.effort, 1.15), 0.8) * (1 - 0.6 * Math.max(0, sparing(plan, leg)));
  const down = (forLength * vigour * toeAmplitude) / NATURAL.toeAmplitude;
  const up = Math.sqrt(forLength) * vigour * heelStrike;
  return mixCurves(shapesOf(plan, leg), ({ pitch }) =>
    curveOf(pitch, stanceShare, (angle) => Math.max(-95, angle * (angle < 0 ? down : up))),
  );
}

function kneeCurve(plan: Plan, leg: BodyLeg, stanceShare: number): CyclicCurve {
  const { kneeAmplitude, crouch } = plan.parameters;
  const spared = Math.max(0, sparing(plan, leg));
  const give = Math.min(plan.pace.effort, 1.2);
  // Sprinters fold their knees far more than joggers do; walkers change theirs little.
  const fold = power(plan.pace.effort, stanceShare < 0.5 ? 0.5 : 0.2) * (kneeAmplitude / NATURAL.kneeAmplitude);
  const modelled = 0.4 * Math.max(0, leg.limb.baseFlex - RELAXED_FLEX);
  const curve = mixCurves(shapesOf(plan, leg), ({ knee }) =>
    curveOf(knee, stanceShare, (angle, progress) => {
      const straightest = Math.min(angle, knee[0][1]);
      const scale = progress < 1 ? give : progress > 1.1 ? fold * (1 - 0.6 * spared) : 1;
      const bend = straightest + (angle - straightest) * scale + (progress < 1 ? 14 * spared : 0);
      return Math.min(140, crouch + bend * (1 - crouch / 140));
    }),
  );
  return (phase) => curve(phase) + modelled;
}

/** A walker is lowest as the foot lands and leaves, and a runner in between. */
function dipCurve({ parameters, gait }: Plan, leg: BodyLeg, stanceShare: number, size: number): CyclicCurve {
  // A standing crawler has no chest to lift, so its whole body breathes.
  const breath = leg.build === 'sprawled' ? BREATH_DIP * size * parameters.breath : 0;
  if (gait.motion === 'stand') return (phase) => breath * (1 + wave(2 * phase, 0));
  // An upright leg's vault already gives the natural bob.
  const bob = size * (parameters.hipBob - (leg.build === 'upright' && gait.motion === 'travel' ? NATURAL.hipBob : 0));
  const sinksMidStance = stanceShare < 0.5 === bob > 0;
  return (phase) => {
    const middle = square(Math.sin((Math.PI * fraction(phase)) / stanceShare));
    return Math.abs(bob) * (sinksMidStance ? middle : 1 - middle);
  };
}

/** How far a foot moves outwards so that, stepping sideways, it closes on its twin without crossing it. */
function widening(body: Body, plan: Plan, leg: BodyLeg, place: Vector3, ownStep: Vector3): number {
  const sideways = ownStep.dot(body.left);
  // Feet that also pass each other lengthwise may come closer.
  const care = lerp(1, 0.6, Math.abs(plan.travel.forward));
  const needed = (care * Math.abs(sideways) * closing(0.5, plan.stanceShare)) / 2;
  const spare = place.clone().sub(body.centre).dot(body.left) * leg.leftward - narrowestTrack(leg);
  const leads = Math.sign(sideways) * leg.leftward;
  return Math.max(0, needed - Math.max(0, spare)) * (1 + leads * plan.parameters.lateralAsymmetry);
}

/**
 * How far ahead of its hip a vaulting leg centres its stance, so that as one foot lands, both legs can have the knees
 * that they should at one height of the hips; a runner lands at the height that it left. It depends on the foot's shape and the stride, so it is solved for.
 */
function balancedCentre(
  leg: BodyLeg,
  stride: number,
  stanceShare: number,
  pitch: CyclicCurve,
  knee: CyclicCurve,
): number {
  const hipHeightAt = (phase: number, centre: number): number => {
    const angle = pitch(phase);
    const pivot = angle > 0 ? -leg.extent.back : leg.lever;
    const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
    const ahead = centre + stride * (stanceShare / 2 - phase) + pivot * (1 - cos) - leg.endHeight * sin;
    return (
      leg.endHeight * cos - pivot * sin + Math.sqrt(Math.max(0, square(leg.limb.span(knee(phase))) - square(ahead)))
    );
  };
  const mismatch = (centre: number): number => hipHeightAt(0, centre) - hipHeightAt(Math.min(0.5, stanceShare), centre);
  const most = MOST_CENTRING * Math.abs(stride);
  const [behind, ahead] = [mismatch(-most), mismatch(most)];
  return clamp((most * (behind + ahead)) / (behind - ahead), -most, most);
}

function homeOf(body: Body, plan: Plan, leg: BodyLeg, balance: number): Vector3 {
  const { gait, parameters, hipYaw, step, turn } = plan;
  const place = gait.motion === 'stand' && leg.build !== 'upright' ? leg.end.clone() : walkingPlace(body, leg);
  const round = UP.clone()
    .cross(place.clone().sub(pivotOf(body)))
    .multiplyScalar(turn);
  const ownStep = step.clone().applyQuaternion(turnAbout(UP, -hipYaw)).add(round);
  const straddle = leg.leg.pair > 0 ? parameters.straddle : 0;
  const outwards = widening(body, plan, leg, place, ownStep) + ((parameters.stanceWidth + straddle) * body.size) / 2;
  const ahead = sum(shapesOf(plan, leg).map(([{ centre }, weight]) => centre * weight)) * step.length() + balance;
  place.addScaledVector(body.left, outwards * leg.leftward).addScaledVector(body.forward, ahead);
  return place.sub(body.centre).applyQuaternion(turnAbout(UP, hipYaw)).add(body.centre);
}

/** A crawler that is modelled with its belly on the floor stands up to walk. */
function bellyLift({ legs, rig }: Body): number {
  return Math.max(0, mean(legs.map(({ hip, length }) => LEAST_HIP_HEIGHT * length - (hip.y - rig.floor))));
}

function stepHeightOf({ legs, size }: Body, { parameters }: Plan, { limb, build, length }: BodyLeg): number {
  // A biped's step height counts on the swing of an upright knee, which lifts the foot by itself.
  const lacksKnee = legs.length <= 2 && (build !== 'upright' || limb.joints.length < 2);
  const asked =
    (parameters.stepHeight * parameters.kneeAmplitude) / NATURAL.kneeAmplitude + (lacksKnee ? KNEE_LIFT : 0);
  const room = HIGHEST_STEP[build] * (limb.span(limb.baseFlex) - limb.minSpan);
  return clamp(asked * size, LOWEST_STEP * length, Math.max(room, (LOWEST_STEP + KNEE_LIFT) * length));
}

/** An upright knee all but locks. A leg that is modelled bent keeps most of that, and more for stepping than standing. */
function leastFlexOf({ limb, build }: BodyLeg, stands: boolean): number {
  if (build === 'upright') return radians(3);
  return stands ? limb.baseFlex / 2 : clamp(0.7 * limb.baseFlex, radians(16), radians(26));
}

export function planLeg(body: Body, plan: Plan, index: number): LegCycle {
  const { gait, parameters, samplesPerCycle } = plan;
  const leg = body.legs[index];
  const stands = gait.motion === 'stand';
  const isUpright = leg.build === 'upright';
  const spared = stands ? 0 : sparing(plan, leg);
  const phase = plan.phases[index] + (leg.leftward < 0 ? LIMP_SHIFT * spared : 0);
  // The nudge settles a tie the same way for both sides.
  const sampleAt = (share: number): number => Math.round(share * samplesPerCycle + 1e-6);
  const stance = stands
    ? samplesPerCycle
    : clamp(sampleAt(plan.stanceShare - LIMP_SHIFT * spared), 4, samplesPerCycle - 4);
  const stanceShare = stance / samplesPerCycle;
  const toeOut = radians(parameters.toeOut + 18 * Math.max(0, spared)) * leg.leftward;
  const pitch = pitchCurve(plan, leg, stanceShare);
  const knee = isUpright ? kneeCurve(plan, leg, stanceShare) : undefined;
  const lengthwise = plan.step.dot(body.forward.clone().applyAxisAngle(UP, plan.hipYaw));
  const vaults = knee && Math.abs(lengthwise) > 1e-6 * leg.length;
  const balance = vaults ? balancedCentre(leg, lengthwise, stanceShare, pitch, knee) : 0;

  return {
    strike: sampleAt(phase) % samplesPerCycle,
    stance,
    home: homeOf(body, plan, leg, balance),
    yaw: plan.hipYaw + (isUpright ? toeOut : leg.heading),
    pitch,
    knee,
    hipHeight: (leg.hip.y - body.rig.floor) * (1 - CROUCH_DROP * parameters.crouch) + bellyLift(body),
    dip: dipCurve(plan, leg, stanceShare, body.size),
    leastFlex: leastFlexOf(leg, stands),
    stepHeight: stepHeightOf(body, plan, leg),
    overreach: parameters.overreach,
    lag:
      sum(shapesOf(plan, leg).map(([{ lag }, weight]) => lag * weight)) -
      parameters.swingLead * Math.max(0, plan.travel.forward),
  };
}
