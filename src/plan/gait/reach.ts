import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { clamp, fraction, min, smoothstep, square } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between } from '../../math/vector.ts';

/** The deepest that the hips may sink to lengthen a step, as a share of their height above the ankles. */
const DEEPEST_DROP = 0.13;
/** A leg stops this far short of full stretch. */
const USABLE_SPAN = 0.98;
/** A sprawled foot stands no farther out than this share of its reach, so that it has room to go both ways. */
const SPRAWLED_REACH = 0.7;
/** Between feet that pass each other, in leg lengths. */
const FOOT_GAP = 0.035;

const level = (vector: Vector3): Vector3 => vector.setY(0);

/** How far from under its hip the leg's end can be on the floor, with the hips at their lowest. */
function reachRadius({ limb, hip, end }: BodyLeg): number {
  const longest = USABLE_SPAN * limb.maxSpan;
  const height = Math.min(Math.abs(hip.y - end.y), limb.maxSpan) * (1 - DEEPEST_DROP);
  return Math.sqrt(square(longest) - square(height));
}

/** The least distance from the centre line to a foot that does not touch its twin. */
export function narrowestTrack({ extent, leftward, length }: BodyLeg): number {
  return Math.max(leftward > 0 ? extent.right : extent.left, 0.04 * length) + (FOOT_GAP * length) / 2;
}

/** Where a leg's end belongs when the character is on the move, seen from above. */
export function walkingPlace(body: Body, leg: BodyLeg): Vector3 {
  const fromHip = level(between(leg.hip, leg.end));
  if (leg.build === 'sprawled') return fromHip.clampLength(0, SPRAWLED_REACH * reachRadius(leg)).add(leg.hip);
  if (leg.build === 'bent') return leg.end.clone().addScaledVector(body.forward, -0.75 * fromHip.dot(body.forward));
  // People walk with their feet a little inside their hips.
  const hipOut = between(body.centre, leg.hip).dot(body.left) * leg.leftward;
  const out = Math.max(hipOut - 0.03 * leg.length, narrowestTrack(leg));
  // A leg with no ankle stands flat only at the slant that it was modelled with.
  const ahead = leg.foot ? 0 : fromHip.dot(body.forward);
  return leg.hip
    .clone()
    .addScaledVector(body.left, (out - hipOut) * leg.leftward)
    .addScaledVector(body.forward, ahead);
}

/** The most ground that a leg can cover along a level unit direction while its foot stays down. */
export function longestSweep(body: Body, leg: BodyLeg, direction: Vector3): number {
  const fromHip = level(walkingPlace(body, leg).sub(leg.hip));
  const along = Math.abs(fromHip.dot(direction));
  const across = fromHip.lengthSq() - square(along);
  const half = Math.sqrt(Math.max(0, square(reachRadius(leg)) - across)) - along;
  if (leg.build === 'sprawled') return 2 * clamp(half, 0.1 * leg.length, 0.45 * fromHip.length());
  // Rolling from heel to toe carries the ankle some of the way.
  const roll = Math.min(0.3 * leg.limb.length, 1.6 * Math.max(0, leg.lever) + 0.6 * Math.max(0, leg.endHeight));
  return leg.hold * (2 * Math.max(half, 0.1 * leg.length) + roll * Math.abs(direction.dot(body.forward)));
}

/** The most that a foot gains on one that strikes `lag` of a cycle after it, in strides. */
export function closing(lag: number, stanceShare: number): number {
  const aheadAt = (phase: number): number =>
    smoothstep(stanceShare, 1, fraction(phase)) - fraction(phase) + stanceShare / 2;
  let most = -Infinity;
  for (let i = 0; i < 48; i++) most = Math.max(most, aheadAt(i / 48) - aheadAt(i / 48 - lag));
  return most;
}

/** The longest stride along a direction at which no foot treads on its neighbour on the same side. */
export function clearStride(body: Body, phases: readonly number[], stanceShare: number, direction: Vector3): number {
  return min(
    body.legs.map((leg, i) => {
      const j = body.legs.findIndex((other) => other.leftward === leg.leftward && other.leg.pair === leg.leg.pair - 1);
      if (j < 0) return Infinity;
      const apart = level(walkingPlace(body, body.legs[j]).sub(walkingPlace(body, leg)));
      const room = Math.max(
        apart.length() - leg.extent.front - body.legs[j].extent.back,
        0.3 * apart.length(),
        FOOT_GAP * leg.length,
      );
      const approach = apart.normalize().dot(direction);
      const gain = Math.abs(approach) * closing(Math.sign(approach) * (phases[j] - phases[i]), stanceShare);
      return (0.9 * room) / Math.max(gain, 1e-9);
    }),
  );
}
