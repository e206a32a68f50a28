import { added, cosine, delayed, fitHarmonics, type Harmonics, scaled } from '../../math/harmonics.ts';
import { radians, range, smoothstep } from '../../math/scalar.ts';
import type { Stride } from '../gait/stride.ts';
import type { Manner } from './manner.ts';

/** 1 between two phases and 0 elsewhere, with each change taking `turn` of the cycle. */
const held = (from: number, to: number, turn: number): Harmonics =>
  fitHarmonics(
    range(128, (k) => smoothstep(from, from + turn, k / 128) - smoothstep(to, to + turn, k / 128)),
    14,
  );

/** Shares of the look: the chest's turn, and the head's dip and tilt. */
const LOOK_SHARES = { chest: 0.18, dip: 0.12, tilt: -0.1 };
/** Radians by which the hips turn with staggered feet, for each leg length between them. */
const STAGGER_TURN = 0.6;
/** The share of that turn that reaches the chest, and of the hips' tilt that the chest makes the other way. */
const CHEST_TURN = 0.4;
/** The rear leg takes more weight: for each leg length of stagger, the hips shift this far over it and lift its side. */
const REAR_WEIGHT = { shift: 0.14, roll: 0.26 };
/** A person sways from the ankles, so the trunk tips by about this many radians for each leg length of it. */
const SWAY_TIP = 0.8;
/** The arms hang late on that sway, by this many radians for each leg length of it. */
const DANGLE = 2;
/** Radians by which the arm on the side of the rear foot is more bent, for each leg length of stagger. */
const STAGGER_ELBOW = 0.8;

/** What a body on two legs does while it waits: it drifts fore and aft, out of time with its sway, and looks round. */
export function standingManner({ parameters }: Stride): Manner {
  const drift = added(cosine(0.7 * parameters.surge, 0.42), cosine(0.4 * parameters.surge, 0.12, 2));
  const turn = -STAGGER_TURN * parameters.stagger;
  const tilt = -REAR_WEIGHT.roll * parameters.stagger;
  const glance = radians(parameters.glance);
  // The head looks away, rests and comes back, well clear of phase 0, where moves join. The chest follows it.
  const [look, following] = [held(0.42, 0.68, 0.13), held(0.44, 0.68, 0.2)];
  const dangle = (lag: number): Harmonics => scaled(delayed(drift, lag), DANGLE);
  const bend = STAGGER_ELBOW * parameters.stagger;
  return {
    pelvisLeft: [-REAR_WEIGHT.shift * parameters.stagger],
    pelvisAhead: drift,
    hipsYaw: [turn],
    hipsPitch: scaled(drift, SWAY_TIP),
    hipsRoll: [tilt],
    chestRoll: [-CHEST_TURN * tilt],
    chestYaw: added(CHEST_TURN * turn, scaled(following, LOOK_SHARES.chest * glance)),
    chestPitch: scaled(drift, SWAY_TIP),
    headYaw: scaled(look, glance),
    headPitch: scaled(following, LOOK_SHARES.dip * Math.abs(glance)),
    headRoll: scaled(following, LOOK_SHARES.tilt * glance),
    leftSwing: dangle(0.1),
    rightSwing: dangle(0.16),
    leftElbow: added(dangle(0.18), Math.max(0, -bend)),
    rightElbow: added(dangle(0.26), Math.max(0, bend)),
  };
}
