import type { HangingArm } from '../../body/arm-fit.ts';
import { leftwardOf } from '../../body/links.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import { added, cosine, delayed, type Harmonics, scaled } from '../../math/harmonics.ts';
import { clamp, radians, smoothstep, square } from '../../math/scalar.ts';
import { baseCycleOf } from '../gait/base-cycle.ts';
import { bodyCurvesOf, vigourOf } from '../gait/body-curves.ts';
import { type Stride, sprintOf } from '../gait/stride.ts';
import { fitEachArm } from './each-arm.ts';
import { ARM_CHANNELS, type ArmChannel, armChannel, type Manner } from './manner.ts';

/** The share of the chest's lean that a hanging arm takes on. */
export const CHEST_PULL = 0.35;
/** Factors on the swing: going backwards, and of an arm that is held up. */
const BACKWARD_SWING = 0.65;
const LADEN_SWING = 0.45;
/** Shares of the arm's swing: the elbow bends and goes out as it comes forwards, and the collarbone goes with it. */
const FOLLOW = { elbow: 0.8, spread: 0.12, reach: 0.16 };
/** Degrees farther forwards that a sprinter holds the arms, to drive the hands up to the chin. */
const SPRINT_RAISE = 14;
/** An elbow follows no more of a swing than this. */
const MAX_FOLLOWED = radians(38);
/** A forearm that is carried level turns in towards the breastbone, by this share of the swing. */
const INWARD_TWIST = 0.25;
/** That turn is whole for an arm that hangs at the spread `SLIM`, and gone by `STOUT`, where the body is in the way. */
const [SLIM, STOUT] = [radians(12), radians(28)];
/** The hand trails the arm by this much of a cycle, and these shares of its swing. */
const HAND_LAG = 0.18;
const TRAIL = { droop: 0.3, flex: 0.25, pronation: 0.2 };
/** Degrees: a slack wrist's bend towards the palm, and how far a thumb closes beside straight fingers and on a fist. */
const SLACK_WRIST = 6;
const THUMB = { open: 22, fist: 48 };
/** The fingers' curl in a fist, in degrees. A fist holds its wrist firm. */
const FIST = 55;
/** Collarbones add this share to the shoulders' roll, and rise by this many degrees for each of breath. */
const COLLAR_ROLL = 0.7;
const COLLAR_BREATH = 0.8;
/** Side steps carry the thighs out to the hands, so the arms make way by this many degrees. */
const SIDE_STEP_SPREAD = 5;

/** @param uneven The share by which this arm swings more than the mean of the two. */
function leftArm(stride: Stride, { minElbow, spread }: HangingArm, uneven: number): Record<ArmChannel, Harmonics> {
  const { parameters, travel } = stride;
  const { elbowBend, wristDrop, fingerCurl } = parameters;
  const curves = bodyCurvesOf(stride);
  const held = (travel.forward < 0 ? BACKWARD_SWING : 1) * (minElbow > elbowBend ? LADEN_SWING : 1);
  const swing = scaled(baseCycleOf(stride).armSwing, held * (1 + uneven));
  const amplitude = Math.sqrt(square(swing[1]) + square(swing[2]));
  // Going backwards, a leg is farthest back where it would be farthest forwards.
  const timed = (curve: Harmonics): Harmonics => delayed(curve, travel.forward < 0 ? 0.5 : 0);
  const fromRest = (curve: Harmonics, size: number): Harmonics => scaled(added(1, timed(curve)), size);
  // An elbow that is held straight or tightly bent follows less.
  const give = clamp(1 - elbowBend / 200, 0, 1) * Math.min(1, elbowBend / 10);
  const followed = Math.min(amplitude, MAX_FOLLOWED);
  const inward = INWARD_TWIST * smoothstep(STOUT, SLIM, spread) * (1 - sprintOf(stride));
  const grip = smoothstep(0, FIST, fingerCurl);
  const trail = scaled(delayed(swing, HAND_LAG), 1 - grip / 2);
  const breath = cosine(-radians(parameters.breath), 0, 2);
  return {
    Reach: scaled(swing, FOLLOW.reach),
    Shrug: added(
      scaled(curves.shoulderRoll, COLLAR_ROLL * radians(parameters.shoulderRoll) * vigourOf(stride)),
      scaled(breath, COLLAR_BREATH),
    ),
    Spread: added(
      radians(parameters.armSpread + SIDE_STEP_SPREAD * square(travel.lateral)),
      fromRest(curves.armSpread, FOLLOW.spread * followed),
      scaled(breath, 0.6),
    ),
    Swing: added(radians(parameters.armRaise + SPRINT_RAISE * sprintOf(stride)), swing),
    Twist: scaled(added(amplitude, swing), (inward * followed * Math.sin(radians(elbowBend))) / (amplitude || 1)),
    Elbow: added(
      radians(Math.max(elbowBend * (1 - uneven / 2), minElbow)),
      fromRest(curves.elbow, FOLLOW.elbow * give * followed),
    ),
    Droop: added(radians(wristDrop), scaled(trail, -TRAIL.droop)),
    // To droop, a hand first turns its palm from the thigh to the back.
    Pronation: added(radians(clamp(2 * wristDrop, 0, 70)), scaled(trail, TRAIL.pronation)),
    Flex: added(radians(SLACK_WRIST) * (1 - grip), scaled(trail, TRAIL.flex)),
    Curl: [radians(fingerCurl)],
    Thumb: [radians(THUMB.open + (THUMB.fist - THUMB.open) * grip) * Math.min(1, fingerCurl / 10)],
  };
}

/** Each arm swings against the leg on its side. */
export function armManner(body: PreparedBody, stride: Stride): Manner {
  const manner: Manner = {};
  for (const fit of body.arms) {
    const { arm } = fit;
    const curves = leftArm(stride, fit, leftwardOf(arm.side) * stride.parameters.asymmetry);
    for (const channel of ARM_CHANNELS)
      manner[armChannel(arm.side, channel)] ??= arm.side === 'right' ? delayed(curves[channel], 0.5) : curves[channel];
  }
  fitEachArm(body, stride.parameters, manner);
  return manner;
}
