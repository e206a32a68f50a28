import type { Body } from '../../body/body.ts';
import { added, cosine, delayed, fitHarmonics, type Harmonics, scaled } from '../../math/harmonics.ts';
import { radians } from '../../math/scalar.ts';
import { leapOfFrog } from '../gait/frog.ts';
import type { Stride } from '../gait/stride.ts';
import type { Manner } from './manner.ts';

/** Degrees on two legs: the trunk folds over the landing and opens in the air, and the head keeps level. */
const FOLD = { hips: 5, chest: 7, head: 2, lag: 0.04 };
/** Both arms swing up with the push, and a tail goes down as the body goes up. The phases are after the lift-off. */
const ARMS = { swing: 22, elbow: 12, peak: 0.08 };
const TAIL = { lift: 20, peak: 0.55, lag: 0.08 };
/** The share by which folded wings flick open in the air. */
const FLICK = 0.1;
/** A frog's leap is abrupt, and takes this many harmonics. */
const ORDERS = 10;

function onTwoLegs({ stanceShare, parameters, pace }: Stride): Manner {
  const vigour = Math.min(1, pace.effort);
  const fold = (degrees: number): Harmonics => cosine(vigour * radians(degrees), stanceShare / 2 + FOLD.lag);
  const arm = (degrees: number): Harmonics => cosine(vigour * radians(degrees), stanceShare + ARMS.peak);
  const tail = cosine(vigour * radians(TAIL.lift), stanceShare + TAIL.peak);
  return {
    hipsPitch: fold(FOLD.hips),
    chestPitch: fold(FOLD.chest),
    headPitch: fold(FOLD.head),
    leftSwing: arm(ARMS.swing),
    rightSwing: delayed(arm(ARMS.swing), parameters.asymmetry / 4),
    leftElbow: arm(ARMS.elbow),
    rightElbow: arm(ARMS.elbow),
    tailBaseLift: tail,
    tailMiddleLift: delayed(tail, TAIL.lag),
    tailTipLift: delayed(tail, 2 * TAIL.lag),
    wingFold: scaled(added(1, cosine(1, (1 + stanceShare) / 2)), (-FLICK * parameters.wingFold) / 2),
  };
}

/** A frog sits still while its root goes on, and makes that up in the air. */
function asFrog({ size, forward }: Body, { step, stanceShare, travel, pace }: Stride): Manner {
  const { aheads, rises, pitches } = leapOfFrog(stanceShare);
  const vigour = travel.forward * Math.min(1, pace.effort);
  const pitch = scaled(fitHarmonics(pitches, ORDERS), vigour);
  return {
    pelvisAhead: scaled(fitHarmonics(aheads, ORDERS), step.dot(forward) / size),
    pelvisUp: scaled(fitHarmonics(rises, ORDERS), vigour),
    hipsPitch: pitch,
    chestPitch: pitch,
    headPitch: scaled(pitch, 0.6),
  };
}

/** What a hop adds to the way that the body is held. A rabbit's back works as in any bound, and needs nothing more. */
export const hopManner = (body: Body, stride: Stride): Manner =>
  stride.gait.sits ? asFrog(body, stride) : body.legs.length > 2 ? {} : onTwoLegs(stride);
