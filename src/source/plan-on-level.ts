import type { Body } from '../body/body.ts';
import type { Vector3 } from '../math/three.ts';
import { type ClipFacts, planArtistClip } from '../plan/clip/plan-clip.ts';
import { placementFor } from '../plan/ground/footing.ts';
import { setUpGround } from '../plan/ground/ground-setup.ts';
import type { MotionPlan } from '../plan/motion-plan.ts';

/** One play of an artist's clip on the character's own floor. */
export function planOnLevel(body: Body, clip: ClipFacts, start: Vector3 = body.centre.clone()): MotionPlan {
  const scene = { start, ground: setUpGround(body, {}, start), placement: placementFor(body.legLength) };
  return planArtistClip(body, clip, { last: clip.samples }, scene);
}
