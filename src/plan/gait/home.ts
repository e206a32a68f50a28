import { type Body, halfWheelbase, pivotOf } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { valueAt } from '../../math/harmonics.ts';
import { clamp, lerp, radians, square } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, UP } from '../../math/vector.ts';
import type { StepShape } from '../motion-plan.ts';
import { surgeOf } from './body-curves.ts';
import { closing, narrowestTrack, walkingPlace } from './reach.ts';
import { curveThrough, mixOf, profilesOf } from './step-shape.ts';
import { type Stride, sprintOf } from './stride.ts';

/** The farthest from under the hip that a stance is centred, in strides and in leg lengths. */
const MAX_CENTRING = { stride: 0.13, leg: 0.2 };
/** Feet that also pass each other lengthwise need only this share of the room to the side. */
const PASSING_ROOM = 0.6;

/** A sprinter's foot lands this much nearer the centre line, in leg lengths. The other passes high above it. */
const SPRINT_NARROWING = 0.028;

/** How far a foot moves outwards so that, stepping `sideways` to the left, it closes on its twin without crossing it. */
function widening(body: Body, stride: Stride, leg: BodyLeg, place: Vector3, sideways: number): number {
  if (!sideways) return 0;
  const care = lerp(1, PASSING_ROOM, Math.abs(stride.travel.forward));
  const needed = (care * Math.abs(sideways) * closing(0.5, stride.stanceShare)) / 2;
  const spare = between(body.centre, place).dot(body.left) * leg.leftward - narrowestTrack(leg);
  const leads = Math.sign(sideways) * leg.leftward;
  return Math.max(0, needed - Math.max(0, spare)) * (1 + leads * stride.parameters.lateralAsymmetry);
}

/**
 * How far ahead of its hip a vaulting leg centres its stance. As one foot lands, both knees must be able to have
 * their angles at one height of the hips, and a runner must land at the height that it left. That depends on the
 * foot's shape and the stride, so it is solved for.
 */
function balancedCentre(leg: BodyLeg, stride: number, shape: StepShape): number {
  const { stanceShare } = shape;
  if (!shape.flex || !shape.vault || Math.abs(stride) < 1e-6 * leg.length) return 0;
  const pitch = curveThrough(shape.pitch, stanceShare);
  const flex = curveThrough(shape.flex, stanceShare);
  const hipHeightAt = (phase: number, centre: number): number => {
    const angle = pitch(phase / stanceShare);
    const pivot = angle > 0 ? -leg.extent.back : leg.lever;
    const sin = Math.sin(angle);
    const cos = Math.cos(angle);
    const ahead = centre + stride * (stanceShare / 2 - phase) + pivot * (1 - cos) - leg.endHeight * sin;
    return (
      leg.endHeight * cos -
      pivot * sin +
      Math.sqrt(Math.max(0, square(leg.limb.span(flex(phase / stanceShare))) - square(ahead)))
    );
  };
  const mismatch = (centre: number): number => hipHeightAt(0, centre) - hipHeightAt(Math.min(0.5, stanceShare), centre);
  const most = Math.min(MAX_CENTRING.stride * Math.abs(stride), MAX_CENTRING.leg * leg.length);
  const [behind, ahead] = [mismatch(-most), mismatch(most)];
  return clamp((most * (behind + ahead)) / (behind - ahead), -most, most);
}

/** A biped stands with its feet staggered, and steps about where its surging hips are as a foot lands and leaves. */
function shiftOf({ legs, size }: Body, stride: Stride, { leftward }: BodyLeg): number {
  if (legs.length > 2) return 0;
  if (stride.gait.motion === 'stand') return (size * stride.parameters.stagger * leftward) / 2;
  const surge = surgeOf(stride);
  return (size * (valueAt(surge, 0) + valueAt(surge, Math.min(0.5, stride.stanceShare)))) / 2;
}

/** Where a leg's end is at mid-stance, in root space, seen from above. */
export function homeOf(body: Body, stride: Stride, leg: BodyLeg, shape: StepShape): Vector3 {
  const { gait, parameters, hipYaw, turn } = stride;
  const place = gait.motion === 'stand' && leg.build !== 'upright' ? leg.end.clone() : walkingPlace(body, leg);
  const travel = stride.step.clone().applyAxisAngle(UP, -hipYaw);
  const round = UP.clone().cross(place.clone().sub(pivotOf(body)));
  // Crossing feet pass each other lengthwise, and have no use for more room.
  const sideways = (stride.crosses ? 0 : travel.dot(body.left)) + turn * round.dot(body.left);
  const width = parameters.stanceWidth + (leg.leg.pair > 0 ? parameters.straddle : 0);
  const narrowing = leg.build === 'upright' ? SPRINT_NARROWING * sprintOf(stride) * square(Math.cos(hipYaw)) : 0;
  const outwards = widening(body, stride, leg, place, sideways) + (width / 2 - narrowing) * body.size;
  const ahead =
    mixOf(profilesOf(stride, leg), 'centre') * travel.length() +
    balancedCentre(leg, travel.dot(body.forward), shape) +
    shiftOf(body, stride, leg);
  place.addScaledVector(body.left, outwards * leg.leftward).addScaledVector(body.forward, ahead);
  return place.sub(body.centre).applyAxisAngle(UP, hipYaw).add(body.centre);
}

/** The share of a cycle's turn by which the chest leads the hips round. */
export const TURN_LEAD = 1 / 8;
const MAX_BEND = radians(22);

/** Radians by which each end of a long body is turned against its middle, so that both lie along the curve. */
export function bendOf(body: Body, { turn, travel, pace }: Stride): number {
  const along = travel.forward * (halfWheelbase(body) / pace.stride);
  return MAX_BEND * Math.tanh((turn * (along + TURN_LEAD * (1 - Math.abs(travel.forward)))) / MAX_BEND);
}
