import { radians } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { UP } from '../../math/vector.ts';
import type { Actor } from './actor.ts';
import { GivingChain } from './give-way.ts';
import { LEANING } from './hands.ts';
import type { Sequence } from './sequence.ts';
import { lowOf } from './surface.ts';
import type { Touches } from './touches.ts';

/** Radians by which the back, and the neck, may bend in all. */
const [BACK_GIVE, NECK_GIVE] = [radians(50), radians(35)];
/** In leg lengths: a part that sinks less is left to the body's rise. */
const SLIGHT = 0.01;
/** An arm that props the body up reaches this share of its length downwards, at most. */
const PROPPING = 0.97;

const POINT = new Vector3();

/**
 * Bends the back down until short arms reach the floor that they lean on, and up until a large head or chest is out of
 * it. Only what is left then raises the whole body.
 */
export function bendBack({ body, surface }: Actor, sequence: Sequence, touches: Touches): void {
  const { rig, legs, arms, size } = body;
  const back = legs.length > 2 ? [] : [rig.pelvis, ...rig.spine];
  const neck = [...rig.neck, rig.head ?? []].flat();
  const gives = [
    ...back.map((joint) => ({ joint, limit: BACK_GIVE / back.length })),
    ...neck.map((joint) => ({ joint, limit: NECK_GIVE / neck.length })),
  ];
  const parts = [
    { part: surface.head, touch: touches.head, joints: gives.length },
    { part: surface.chest, touch: touches.chest, joints: Math.min(1, back.length) },
  ];
  const thighs = legs.map(({ limb }) => limb.joints[0]);
  const chain = new GivingChain(sequence, gives, thighs);
  for (const k of chain.rounds()) {
    for (let i = 0; back.length && i < arms.length; i++) {
      const { arm, upperBone, lowerBone, radius } = arms[i];
      const { weights, heights } = touches.hands[i];
      if (weights[k] < LEANING) continue;
      const reach = PROPPING * (upperBone.length() + lowerBone.length()) + radius;
      const shortfall = chain.posture.positionOf(arm.shoulder, POINT).y - reach - heights[k];
      if (shortfall > SLIGHT * size) chain.push(POINT, UP, -shortfall, back.length);
    }
    for (const { part, touch, joints } of parts) {
      const depth = touch.floors[k] - lowOf(chain.posture, part, touch.floors[k], POINT);
      if (depth > SLIGHT * size) chain.push(POINT, UP, depth, joints);
    }
  }
}
