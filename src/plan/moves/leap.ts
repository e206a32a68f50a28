import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { clamp, min, radians } from '../../math/scalar.ts';
import { between, riseFor, UP } from '../../math/vector.ts';
import { gravityFor } from '../gait/pace.ts';
import { footLengthFactor } from '../gait/step-shape.ts';
import type { StepShape } from '../motion-plan.ts';
import type { Seconds } from '../timeline.ts';

/** A flight, and the crouch that pays for it. Lengths are world units, of the hips against where they stand. */
export interface Leap {
  /** How far they rise after the feet have left the ground. */
  height: number;
  /** The speed at which they leave, and how long the flight is. */
  speed: number;
  flight: Seconds;
  /** How far they sink first, and how far above standing the legs can push them. */
  depth: number;
  extension: number;
  /** From the bottom of the crouch to the take-off, at an even acceleration. */
  push: Seconds;
}

/** In shares of the body's size. People jump 15 to 40 cm from a crouch of 15 to 28. */
export const DEFAULT_HEIGHT = 0.38;
const [MIN_DEPTH, MAX_DEPTH] = [0.16, 0.32];
const DEPTH_PER_HEIGHT = 0.65;
/** A crouch uses this share of how far the legs can fold, and of the room under the body. */
const FOLD_SHARE = 0.6;
/** The legs push until they are bent this much more than their straightest. */
const TAKE_OFF_FLEX = radians(16);
/** Degrees of the sole, toes up, by progress: it lands on its ball and leaves from it. */
const PITCH = [
  [0, -20],
  [0.3, 0],
  [0.6, 0],
  [0.8, -8],
  [1, -38],
  [1.25, -46],
  [1.6, -28],
  [1.9, -22],
] as const;
const TAKE_OFF_PITCH = radians(38);
/** How far the feet are drawn up at the top, as a share of how far the legs can fold. */
const TUCK = { upright: 0.12, bent: 0.4, sprawled: 0.12 };

const foldRoomOf = ({ limb }: BodyLeg): number =>
  limb.hinges.length ? limb.span(limb.baseFlex) - limb.minSpan : 0.45 * limb.length;
const pitchFactorOf = (leg: BodyLeg): number => (leg.foot ? footLengthFactor(leg) : 0);

/** How far one leg can push its hip above where it stands, heel up. */
function extensionOf(leg: BodyLeg, standing: StepShape): number {
  const pitch = TAKE_OFF_PITCH * pitchFactorOf(leg);
  const heel = Math.max(0, leg.lever * Math.sin(pitch) - leg.endHeight * (1 - Math.cos(pitch)));
  const end = leg.end.clone().addScaledVector(UP, 0.8 * heel);
  return riseFor(leg.hip, end, leg.limb.span(standing.minFlex + TAKE_OFF_FLEX));
}

/** @param standing Each leg's shape in the idle. */
export function leapOf(body: Body, standing: readonly StepShape[], height: number = DEFAULT_HEIGHT * body.size): Leap {
  const { legs, size } = body;
  const gravity = gravityFor(body);
  const speed = Math.sqrt(2 * gravity * height);
  const room = min(legs.map((leg, i) => Math.min(foldRoomOf(leg), standing[i].hipHeight)));
  const depth = Math.min(clamp(DEPTH_PER_HEIGHT * height, MIN_DEPTH * size, MAX_DEPTH * size), FOLD_SHARE * room);
  const extension = clamp(min(legs.map((leg, i) => extensionOf(leg, standing[i]))), -depth / 4, MIN_DEPTH * size);
  return { height, speed, flight: (2 * speed) / gravity, depth, extension, push: (2 * (depth + extension)) / speed };
}

/** The shape of a step that leaves the ground with the whole body, which rises by `height` under it. */
export function leapShape(leg: BodyLeg, standing: StepShape, height: number): StepShape {
  return {
    ...standing,
    stanceShare: 0.5,
    pitch: PITCH.map(([progress, angle]) => [progress, radians(angle) * pitchFactorOf(leg)]),
    flex: undefined,
    lift: undefined,
    vault: 0,
    minFlex: standing.minFlex + TAKE_OFF_FLEX / 2,
    stepHeight: height + TUCK[leg.build] * foldRoomOf(leg),
    overreach: 1,
    leaps: true,
  };
}

/** 1 for the foremost legs of a long body, -1 for the hindmost, and 0 for a biped's. */
export function endOfBody({ legs, centre, forward }: Body, { hip }: BodyLeg): number {
  const aheadOf = (point: typeof hip): number => between(centre, point).dot(forward);
  return legs.length > 2 ? aheadOf(hip) / Math.max(...legs.map((leg) => Math.abs(aheadOf(leg.hip))), 1e-12) : 0;
}
