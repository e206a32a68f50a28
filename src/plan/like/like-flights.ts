import type { Body } from '../../body/body.ts';
import type { Stride } from '../gait/stride.ts';
import type { GaitMotionPlan } from '../motion-plan.ts';
import { vaultsLike } from './like-steps.ts';

/** An artist's bounce has sharper ripples than a walker's vault, so the hips keep to it this much more firmly. */
const FIRMNESS = 8;

/** A plan whose strides fly as the artist's do, and not by the law of gravity. A jump keeps its own. */
export function withFlightsLike(body: Body, plan: GaitMotionPlan, { like }: Stride, isJump: boolean): GaitMotionPlan {
  if (!like?.serves || !plan.gravity || isJump) return plan;
  if (vaultsLike(body, like)) return { ...plan, gravity: plan.gravity * like.learned.fall };
  return { ...plan, gravity: 0, posesHips: FIRMNESS };
}
