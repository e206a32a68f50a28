import type { PreparedBody } from '../../body/prepare.ts';
import { added, type Harmonics, scaled } from '../../math/harmonics.ts';
import { clamp, radians, smoothstep, square } from '../../math/scalar.ts';
import type { GaitParameters } from '../gait/parameters.ts';
import { type ArmChannel, armChannel, type Manner } from './manner.ts';

/** The channels that move as an arm swings. */
const SWINGING = ['Reach', 'Swing', 'Twist', 'Elbow', 'Droop', 'Pronation', 'Flex'] as const;
/** An arm with a load keeps this share of its swing. */
const LADEN_SWING = 0.65;
/** The wrist lowers a blade by this share of the forearm's rise above `from`, up to `max`. */
const BLADE_DROOP = { share: 0.7, from: radians(20), max: radians(45) };
/** The wrist takes this share of the forearm's swing out of a load's, which has weight. */
const STEADYING = 0.45;
/** A laden arm turns outwards, so that a blade passes beside the face. */
const LADEN_TURN_OUT = radians(12);
/** In body sizes: from a forearm and hand as long as a person's to an ape's, which would cross the body if turned in. */
const LONG_FOREARM = [0.55, 0.9] as const;
/** The elbow of the longest is held this much farther back when it is bent square, to balance the hand in front. */
const COUNTERWEIGHT = radians(18);

/** Gives each arm what is its own: the way it carries a load, and the parameters for its side. */
export function fitEachArm({ arms, size }: PreparedBody, parameters: GaitParameters, manner: Manner): void {
  for (const side of ['left', 'right'] as const) {
    const fit = arms.find(({ arm }) => armChannel(arm.side, 'Swing') === armChannel(side, 'Swing'));
    if (!fit) continue;
    const curveOf = (channel: ArmChannel): Harmonics => manner[armChannel(side, channel)] ?? [0];
    const meanOf = (channel: ArmChannel): number => curveOf(channel)[0];
    const add = (channel: ArmChannel, angle: Harmonics | number): void => {
      if (angle) manner[armChannel(side, channel)] = added(curveOf(channel), angle);
    };
    const { load } = fit;
    const swing = parameters[`${side}ArmSwing`] * (load ? LADEN_SWING : 1);
    for (const channel of swing === 1 ? [] : SWINGING)
      manner[armChannel(side, channel)] = added(scaled(curveOf(channel), swing), (1 - swing) * meanOf(channel));
    const long = smoothstep(...LONG_FOREARM, (fit.length - fit.upperBone.length()) / size);
    manner[armChannel(side, 'Twist')] = scaled(curveOf('Twist'), 1 - long);
    add('Swing', -long * COUNTERWEIGHT * square(Math.sin(meanOf('Elbow'))));
    if (load) {
      // A load points ahead and stands upright, however far out the arm must be held.
      manner[armChannel(side, 'Twist')] = [-LADEN_TURN_OUT];
      const rise = meanOf('Swing') + meanOf('Elbow');
      add('Droop', clamp(BLADE_DROOP.share * (rise - BLADE_DROOP.from), 0, BLADE_DROOP.max));
      add('Droop', scaled(added(curveOf('Swing'), curveOf('Elbow'), -rise), STEADYING));
      const [pitch, tilt] = [rise - meanOf('Droop'), fit.spread + meanOf('Spread')];
      add('Pronation', -Math.atan2(Math.sin(tilt) * Math.sin(pitch), Math.cos(tilt)));
      add('Flex', Math.asin(Math.sin(tilt) * Math.cos(pitch)));
    }
    add('Swing', radians(parameters[`${side}ArmRaise`]));
    add('Spread', radians(parameters[`${side}ArmSpread`]));
    add('Twist', radians(parameters[`${side}ArmTwist`]));
    add('Elbow', radians(parameters[`${side}ElbowBend`]));
    add('Pronation', radians(parameters[`${side}ForearmTwist`]));
    add('Droop', radians(parameters[`${side}WristDrop`]));
    add('Curl', radians(parameters[`${side}FingerCurl`]));
  }
}
