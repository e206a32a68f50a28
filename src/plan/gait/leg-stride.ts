import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { clamp, lerp, mean, radians, smoothstep, square, wrap } from '../../math/scalar.ts';
import { between } from '../../math/vector.ts';
import { memoize } from '../../support/memoize.ts';
import { meanStanceShare } from '../like/learned.ts';
import { likeHome, likeShape } from '../like/like-steps.ts';
import type { LegStride, StepShape } from '../motion-plan.ts';
import { isRun } from './gaits.ts';
import { bendOf, homeOf } from './home.ts';
import { DEFAULT_PARAMETERS as NATURAL } from './parameters.ts';
import { kneeKnots, mapKnots, mixOf, mixShapes, pitchKnots, profilesOf, sparing } from './step-shape.ts';
import type { Stride } from './stride.ts';

/** In leg lengths. */
const MIN_HIP_HEIGHT = { upright: 0.17, bent: 0.62, sprawled: 0.17 };
/** In leg lengths: the lowest step that reads as one, and about what a swinging knee adds. */
const LOWEST_STEP = 0.025;
const KNEE_LIFT = 0.07;
/** The highest step, as a share of how far the limb can fold. */
const HIGHEST_STEP = { upright: 0.42, bent: 0.26, sprawled: 0.5 };
const HIGHEST_TUCK = 0.85;
/** The share of their height that the hips of bent legs lose for each degree of crouch. */
const CROUCH_DROP = 0.003;
/** A limp moves this share of the cycle from the spared leg's stance to the other's, and turns that foot out. */
const LIMP_SHIFT = 0.07;
const LIMP_TOE_OUT = 18;
/** Neither a stance nor a swing can be shaped in fewer samples. */
const MIN_SAMPLES = 4;
/** The sines of a climb that is still level, and of one that is steep. */
const [LEVEL, STEEP] = [0.05, 0.38];
/** On a steep climb the knees keep this much more bend, to cushion the reach for the next step. */
const STEEP_FLEX = radians(12);
/** On a steep climb a foot keeps this share of its push-off, and none of its heel strike. */
const STEEP_PUSH = 0.55;

/** A creature that is modelled squatting, or with its belly on the floor, stands up to walk. */
function bellyLift({ legs, rig }: Body): number {
  return Math.max(0, mean(legs.map(({ hip, length, build }) => MIN_HIP_HEIGHT[build] * length - (hip.y - rig.floor))));
}

function stepHeightOf({ legs, size }: Body, { parameters }: Stride, { limb, build, length }: BodyLeg): number {
  // A biped's `stepHeight` assumes an upright knee, whose swing lifts the foot too.
  const lacksKnee = legs.length <= 2 && (build !== 'upright' || limb.joints.length < 2);
  const asked =
    (parameters.stepHeight * parameters.kneeAmplitude) / NATURAL.kneeAmplitude + (lacksKnee ? KNEE_LIFT : 0);
  const room = HIGHEST_STEP[build] * (limb.span(limb.baseFlex) - limb.minSpan);
  return clamp(asked * size, LOWEST_STEP * length, Math.max(room, (LOWEST_STEP + KNEE_LIFT) * length));
}

function tuckOf(stride: Stride, { limb }: BodyLeg, share: number): number {
  const vigour = (Math.min(1, stride.pace.effort) * stride.parameters.kneeAmplitude) / NATURAL.kneeAmplitude;
  return Math.min(share * vigour, HIGHEST_TUCK) * (limb.span(limb.baseFlex) - limb.minSpan);
}

/** An upright knee all but locks. A leg that is modelled bent keeps most of that, and more for stepping than standing. */
function minFlexOf({ limb, build }: BodyLeg, { gait, travel, stanceShare }: Stride): number {
  // A leg that runs, or reaches back for the ground, would snap, were it straight as it lands.
  if (build === 'upright') return radians(lerp(3, 10, isRun(stanceShare) ? 1 : Math.max(0, -travel.forward)));
  return gait.motion === 'stand' ? limb.baseFlex / 2 : clamp(0.7 * limb.baseFlex, radians(16), radians(26));
}

/** When a leg lands and how long it stays, as shares of the cycle that fall on samples. */
function timingOf(stride: Stride, index: number, leg: BodyLeg): { strike: number; stanceShare: number } {
  const { samplesPerCycle } = stride;
  if (stride.gait.motion === 'stand') return { strike: 0, stanceShare: 1 };
  const shift = LIMP_SHIFT * sparing(stride, leg);
  // The nudge settles a tie the same way for both sides.
  const sampleAt = (share: number): number => Math.round(share * samplesPerCycle + 1e-6);
  // The left foot keeps its beat, so that a limp blends with other clips.
  const strike = wrap(sampleAt(stride.phases[index] + (leg.leftward < 0 ? shift : 0)), samplesPerCycle);
  const feet = stride.like?.takesSteps ? stride.like.learned.feet : undefined;
  const uneven = feet ? feet[index].stanceShare - meanStanceShare(feet) : 0;
  const stance = clamp(sampleAt(stride.stanceShare + uneven - shift), MIN_SAMPLES, samplesPerCycle - MIN_SAMPLES);
  return { strike: strike / samplesPerCycle, stanceShare: stance / samplesPerCycle };
}

/** A walker is lowest as the foot lands and leaves, and a runner in between. */
function dipsOf({ size }: Body, { parameters, gait, stanceShare, step, pace }: Stride, leg: BodyLeg): [number, number] {
  if (gait.motion === 'stand') return [0, 0];
  // An upright leg's vault already gives the natural bob.
  const bob = size * (parameters.hipBob - (leg.build === 'upright' && gait.motion === 'travel' ? NATURAL.hipBob : 0));
  // A leg's arc deepens as the square of its step, so a side step has little of that.
  const dip = Math.abs(bob) * (gait.motion === 'travel' ? Math.min(1, step.lengthSq() / square(pace.stride)) : 1);
  return bob > 0 === isRun(stanceShare) ? [0, dip] : [dip, 0];
}

/** @param steep How steep the climb is, 0 to 1. */
function ownShape(body: Body, stride: Stride, index: number, steep: number): StepShape {
  const { parameters } = stride;
  const leg = body.legs[index];
  const isUpright = leg.build === 'upright';
  const { stanceShare } = timingOf(stride, index, leg);
  const profiles = profilesOf(stride, leg);
  const [endDip, middleDip] = dipsOf(body, stride, leg);
  const pitch = pitchKnots(stride, leg, profiles, stanceShare);
  return {
    stanceShare,
    pitch: steep ? mapKnots(pitch, (angle) => angle * lerp(1, angle > 0 ? 0 : STEEP_PUSH, steep)) : pitch,
    flex: isUpright ? kneeKnots(stride, leg, profiles, stanceShare) : undefined,
    vault: Number(isUpright),
    hipHeight: (leg.hip.y - body.rig.floor) * (1 - CROUCH_DROP * parameters.crouch) + bellyLift(body),
    endDip,
    middleDip,
    minFlex: minFlexOf(leg, stride) + STEEP_FLEX * steep,
    stepHeight: stepHeightOf(body, stride, leg),
    tuck: tuckOf(stride, leg, mixOf(profiles, 'tuck')) * (1 - steep),
    tuckAt: mixOf(profiles, 'tuckAt', 0.5),
    lag: mixOf(profiles, 'lag') - parameters.swingLead * Math.max(0, stride.travel.forward),
    onCourse: 0,
    overreach: parameters.overreach,
  };
}

/** @param climb The sine of the slope from the footstep before to this one. */
export function shapeOf(body: Body, stride: Stride, index: number, climb: number): StepShape {
  const { blend } = stride;
  if (blend)
    return mixShapes(shapeOf(body, blend.from, index, climb), shapeOf(body, blend.to, index, climb), blend.share);
  const steep = smoothstep(LEVEL, STEEP, Math.abs(climb));
  const shape = ownShape(body, stride, index, steep);
  return stride.like ? likeShape(body, stride.like, stride, index, shape, 1 - steep) : shape;
}

/** The strike moves the shorter way round the cycle, so it may leave 0 to 1. */
function mixLegs(from: LegStride, to: LegStride, share: number): LegStride {
  const later = to.strike - from.strike;
  return {
    strike: from.strike + share * (later - Math.round(later)),
    home: from.home.clone().lerp(to.home, share),
    yaw: lerp(from.yaw, to.yaw, share),
    shape: mixShapes(from.shape, to.shape, share),
  };
}

function ownLeg(body: Body, stride: Stride, index: number): LegStride {
  const leg = body.legs[index];
  const { like } = stride;
  const shape = ownShape(body, stride, index, 0);
  const toeOut = radians(stride.parameters.toeOut + LIMP_TOE_OUT * Math.max(0, sparing(stride, leg)));
  const end = body.legs.length > 2 ? Math.sign(between(body.centre, leg.hip).dot(body.forward)) : 0;
  const { strike } = timingOf(stride, index, leg);
  const home = homeOf(body, stride, leg, shape);
  const yaw =
    stride.hipYaw + end * bendOf(body, stride) + (leg.build === 'upright' ? toeOut * leg.leftward : leg.heading);
  const footprint = stride.footprints?.[index];
  if (footprint) return { strike, home: footprint.home.clone().setY(home.y), yaw: footprint.yaw, shape };
  if (!like) return { strike, home, yaw, shape };
  return {
    strike,
    ...likeHome(body, like, stride, index, home, yaw),
    shape: likeShape(body, like, stride, index, shape, 1),
  };
}

const planned = new WeakMap<Stride, LegStride[]>();

/** Loops and the moves between them share the result, so clone its `home` before changing it. */
export function planLeg(body: Body, stride: Stride, index: number): LegStride {
  const { blend } = stride;
  if (blend) return mixLegs(planLeg(body, blend.from, index), planLeg(body, blend.to, index), blend.share);
  const legs = memoize(planned, stride, (): LegStride[] => []);
  legs[index] ??= ownLeg(body, stride, index);
  return legs[index];
}
