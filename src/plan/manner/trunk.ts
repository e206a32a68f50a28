import type { PreparedBody } from '../../body/prepare.ts';
import { cosine, scaled } from '../../math/harmonics.ts';
import { radians } from '../../math/scalar.ts';
import type { Stride } from '../gait/stride.ts';
import { onAllFours } from './all-fours.ts';
import { weightPhase } from './girdle.ts';
import type { Manner } from './manner.ts';
import { onTwoLegs } from './two-legs.ts';

/** The share of the chest's lean that the head takes on. */
const HEAD_LEAN = 0.2;

/** What adds up to the motion of the pelvis, the spine and the head, which looks where the body goes. */
export function trunkManners(body: PreparedBody, stride: Stride): Manner[] {
  const { parameters, lean, hipYaw, turning } = stride;
  const girdles = body.legs.length > 2 ? [onAllFours(body, stride)] : onTwoLegs(body, stride);
  const sway = cosine(parameters.sway, weightPhase(stride));
  return [
    ...girdles,
    {
      pelvisLeft: scaled(sway, Math.cos(hipYaw)),
      pelvisAhead: scaled(sway, -Math.sin(hipYaw)),
      headYaw: [radians(turning * parameters.headYaw - lean.headYaw)],
      headPitch: [radians(parameters.headPitch + HEAD_LEAN * (lean.pitch + parameters.stoop))],
      headRoll: [radians(parameters.headRoll)],
    },
  ];
}
