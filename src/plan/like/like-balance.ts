import type { Body } from '../../body/body.ts';
import { bounceOf } from '../gait/exaggeration.ts';
import type { Stride } from '../gait/stride.ts';
import type { GaitMotionPlan, Tilts } from '../motion-plan.ts';
import { vaultsLike } from './like-steps.ts';

/** An artist's bounce has sharper ripples than a walker's vault, so the hips keep to it this much more firmly. */
const FIRMNESS = 8;

/** A plan whose strides fly as an artist's or a cartoon's do, and not by real gravity. */
export function withFlightsLike(
  body: Body,
  plan: GaitMotionPlan,
  stride: Stride,
  keepsGravity: boolean,
): GaitMotionPlan {
  const { like, gait, parameters } = stride;
  if (!plan.gravity || keepsGravity || gait.name === 'hop') return plan;
  if (!like?.serves) return { ...plan, gravity: plan.gravity * bounceOf(body, parameters) };
  if (vaultsLike(body, like)) return { ...plan, gravity: plan.gravity * like.learned.fall };
  return { ...plan, gravity: 0, posesHips: FIRMNESS };
}

/** An artist's gait leans as it was drawn to, and is often far faster than ours, so it takes this share of a start's lean. */
const LEAN_SHARE = 0.4;

export const leanLike = (lean: Tilts | undefined, { like }: Stride): Tilts | undefined =>
  lean && like?.serves && like.isOwn ? { ...lean, ahead: lean.ahead.map((angle) => LEAN_SHARE * angle) } : lean;
