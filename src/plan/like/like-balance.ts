import type { Body } from '../../body/body.ts';
import { bounceOf } from '../gait/exaggeration.ts';
import type { Stride } from '../gait/stride.ts';
import type { GaitMotionPlan, Tilts } from '../motion-plan.ts';
import { vaultsLike } from './like-steps.ts';

/** An artist's bounce has sharper ripples than a walker's vault, so the hips keep to it this much more firmly. */
const FIRMNESS = 8;

/** Whether the hips rise and fall as an artist posed them on this very body, whatever gravity would have them do. */
export const hasPosedHips = (body: Body, { like }: Stride): boolean => like !== undefined && !vaultsLike(body, like);

/**
 * A plan whose strides fly as an artist's or a cartoon's do, and not by real gravity.
 *
 * @param jumps Keeps the gravity of a jump, unless the manner holds its arc.
 */
export function withFlightsLike(body: Body, plan: GaitMotionPlan, stride: Stride, jumps: boolean): GaitMotionPlan {
  const { like, gait, parameters } = stride;
  if (!plan.gravity || gait.hops) return plan;
  if (hasPosedHips(body, stride)) return { ...plan, gravity: 0, posesHips: FIRMNESS };
  if (jumps) return plan;
  return { ...plan, gravity: plan.gravity * (like?.takesSteps ? like.learned.fall : bounceOf(body, parameters)) };
}

/** An artist's gait leans as it was drawn to, and is often far faster than ours, so it takes this share of a start's lean. */
const LEAN_SHARE = 0.4;

export const leanLike = (lean: Tilts | undefined, { like }: Stride): Tilts | undefined =>
  lean && like?.takesSteps && like.isSameRig ? { ...lean, ahead: lean.ahead.map((angle) => LEAN_SHARE * angle) } : lean;
