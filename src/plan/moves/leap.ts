import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import { clamp, lerp, min, radians, square } from '../../math/scalar.ts';
import { between, riseFor, UP } from '../../math/vector.ts';
import { broadnessOf } from '../gait/exaggeration.ts';
import { planLeg } from '../gait/leg-stride.ts';
import { gravityFor } from '../gait/pace.ts';
import { footLengthFactor } from '../gait/step-shape.ts';
import type { Stride } from '../gait/stride.ts';
import type { StepShape } from '../motion-plan.ts';
import type { Seconds, Timeline } from '../timeline.ts';
import type { LoopEnd } from './pacing.ts';
import { timeScaleOf } from './transition.ts';

/** A jump's sizes and times. Lengths are world units, of the hips against where they stand. */
export interface Leap {
  /** How far they rise after the feet have left the ground, and the gravity that they fall at. */
  height: number;
  gravity: number;
  /** How far they sink before it and after it, and how far above standing the legs can push them. */
  depth: number;
  give: number;
  extension: number;
  /** To sink, to push, to fly, to sink again, and to stand up. */
  crouch: Seconds;
  push: Seconds;
  flight: Seconds;
  absorb: Seconds;
  recovery: Seconds;
  /** How hard the body above the legs works: 1 for a full jump. */
  vigour: number;
}

/** In shares of the body's size. People jump 15 to 40 cm from a crouch of 15 to 28. */
const DEFAULT_HEIGHT = 0.38;
const [MIN_DEPTH, MAX_DEPTH] = [0.16, 0.32];
const DEPTH_PER_HEIGHT = 0.65;
/** Two legs and two arms that are drawn up lift the centre of mass this much more than the hips. */
const LIMBS_RISE = 0.047;
/** A landing gives by this share of a full crouch. */
const GIVE = 0.85;
/** A crouch uses this share of how far the legs can fold, and of the room under the body. */
const FOLD_SHARE = 0.6;
/** Seconds for a person: to crouch, and to stand up again after landing. */
const [CROUCH, RECOVERY] = [0.42, 0.42];
/** Animators make a cartoon's jump snap: it falls this many times as fast, and takes this share of a person's time. */
const CARTOON = { gravity: 2.2, time: 0.45 };
/** The legs push until they are bent this much more than their straightest, and the sole is this steep. */
const TAKE_OFF = { flex: radians(15), pitch: radians(38) };

export const foldRoomOf = ({ limb }: BodyLeg): number =>
  limb.hinges.length ? limb.span(limb.baseFlex) - limb.minSpan : 0.45 * limb.length;
export const pitchFactorOf = (leg: BodyLeg): number => (leg.foot ? footLengthFactor(leg) : 0);

/**
 * The straightest that a leg leaves and lands. A knee would snap as it took the fall, the more so over a tall foot, but a
 * sprawled leg needs all its length.
 */
export const leastFlexOf = ({ build, length, limb }: BodyLeg, { minFlex }: StepShape): number =>
  minFlex + (build === 'sprawled' ? 0 : TAKE_OFF.flex * Math.min(2, square(length / limb.length)));

/** How far one leg can push its hip above where it stands, heel up. */
function extensionOf(leg: BodyLeg, standing: StepShape): number {
  const pitch = TAKE_OFF.pitch * pitchFactorOf(leg);
  const heel = Math.max(0, leg.lever * Math.sin(pitch) - leg.endHeight * (1 - Math.cos(pitch)));
  const end = leg.end.clone().addScaledVector(UP, 0.8 * heel);
  return riseFor(leg.hip, end, leg.limb.span(leastFlexOf(leg, standing)));
}

/** What is asked of a jump. */
interface LeapRequest {
  height?: number;
  /** Default: the body's own. */
  gravity?: number;
  /** From standing until the feet leave the ground, given the time that the body would take by itself. */
  windUp(own: Seconds): Seconds;
}

export function leapOf(body: PreparedBody, idle: Stride, request: LeapRequest): Leap {
  const { legs, size } = body;
  const standing = legs.map((_, i) => planLeg(body, idle, i).shape);
  const cartoon = legs.length > 2 ? 0 : broadnessOf(body) - 1;
  const scale = timeScaleOf(body) * lerp(1, CARTOON.time, cartoon);
  const { height = DEFAULT_HEIGHT * size, gravity = gravityFor(body) * lerp(1, CARTOON.gravity, cartoon) } = request;
  const vigour = clamp(Math.sqrt(height / (DEFAULT_HEIGHT * size)), 0.4, 1.25);
  const speed = Math.sqrt(2 * gravity * (height + (legs.length > 2 ? 0 : LIMBS_RISE * vigour * size)));
  const room = min(legs.map((leg, i) => Math.min(foldRoomOf(leg), standing[i].hipHeight)));
  const full = Math.min(clamp(DEPTH_PER_HEIGHT * height, MIN_DEPTH * size, MAX_DEPTH * size), FOLD_SHARE * room);
  const extension = clamp(min(legs.map((leg, i) => extensionOf(leg, standing[i]))), -full / 4, MIN_DEPTH * size);
  // The legs push, and give, at an even acceleration.
  const timeOver = (depth: number): Seconds => (2 * Math.max(depth + extension, depth / 2)) / speed;
  const own = CROUCH * scale + timeOver(full);
  const windUp = request.windUp(own);
  // A quicker crouch is a shallower one.
  const depth = full * Math.min(1, windUp / own);
  const push = Math.min(timeOver(depth), windUp / 2);
  return {
    height,
    gravity,
    depth,
    give: GIVE * full,
    extension,
    crouch: windUp - push,
    push,
    flight: (2 * speed) / gravity,
    absorb: timeOver(GIVE * full),
    recovery: RECOVERY * scale,
    vigour,
  };
}

/** 1 for the foremost legs of a long body, -1 for the hindmost, and 0 for a biped's. */
export function endOfBody({ legs, centre, forward }: Body, { hip }: BodyLeg): number {
  const aheadOf = (point: typeof hip): number => between(centre, point).dot(forward);
  return legs.length > 2 ? aheadOf(hip) / Math.max(...legs.map((leg) => Math.abs(aheadOf(leg.hip))), 1e-12) : 0;
}

/** A jump between two loops. An end that is absent is the fall, at phase 0. */
export interface Jump {
  idle: Stride;
  from?: LoopEnd;
  to?: LoopEnd;
  /** World units by which the hips rise in the air. */
  height?: number;
  /** How long the wind-up takes. Default: a person's own time. */
  response?: Seconds;
}

/** When things happen in a jump. */
export interface JumpTimes {
  leap: Leap;
  timeline: Timeline;
  /** When the last foot leaves the ground, and the first is back on it. */
  off: Seconds;
  down: Seconds;
  /** Of a run that it goes on into: the phase at `down`, and at the end. */
  landing: number;
  last: number;
}
