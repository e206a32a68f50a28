import type { BodyLeg } from '../../body/leg.ts';
import type { Surface } from '../../core/ground.ts';
import { max, min } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { leftOf } from '../../math/vector.ts';
import { type Foothold, normalAt } from './foothold.ts';
import type { StairFlight } from './stairs.ts';

/** The room kept between a sole and the riser above it: in leg lengths, and at most this share of the tread. */
const RISER_ROOM = { up: 0.08, down: 0.04 };
const MAX_ROOM = 0.25;
const PROBES_PER_TREAD = 48;

/**
 * Where a foot stands on a tread: in its middle, or with the heel or the toes over the edge if it would otherwise
 * touch the riser. Nothing, if that tread is not under `near`.
 *
 * @param near A point about midway along the tread, at its height, in line with the limb's end.
 * @param way Level unit vector of the travel.
 * @param ahead Level unit vector along the foot.
 */
export function standOnTread(
  { extent, length, foot }: BodyLeg,
  surface: Surface,
  { depth, rise }: StairFlight,
  near: Vector3,
  way: Vector3,
  ahead: Vector3,
): Foothold | undefined {
  const uphill = way.clone().multiplyScalar(Math.sign(rise));
  const left = leftOf(ahead);
  const corners = [extent.front, -extent.back].flatMap((along) =>
    [extent.left, -extent.right].map((across) => ahead.clone().multiplyScalar(along).addScaledVector(left, across)),
  );
  const isOnTread = (from: Vector3, distance: number): boolean =>
    Math.abs(surface(from.x + distance * uphill.x, from.z + distance * uphill.z) - near.y) < Math.abs(rise) / 4;
  if (!isOnTread(near, 0)) return undefined;

  // Stairs may be crossed at an angle, so each corner of the sole looks for the tread's ends along its own line.
  const limitsTowards = (side: number): number[] =>
    corners.map((corner) => {
      const from = corner.clone().projectOnPlane(uphill).add(near);
      let probe = 0;
      while (probe < PROBES_PER_TREAD && isOnTread(from, (side * (probe + 1) * depth) / PROBES_PER_TREAD)) probe++;
      const end = probe < PROBES_PER_TREAD ? (probe * depth) / PROBES_PER_TREAD : depth / 2;
      return side * end - corner.dot(uphill);
    });
  const [atRiser, atEdge] = [min(limitsTowards(1)), max(limitsTowards(-1))];
  // A leg with no ankle tips its whole foot at the riser as it leans.
  const room = Math.min(foot ? RISER_ROOM[rise > 0 ? 'up' : 'down'] * length : Infinity, MAX_ROOM * depth);
  const place = near.clone().addScaledVector(uphill, Math.min(atRiser - room, (atRiser + atEdge) / 2));
  return { place: place.setY(surface(near.x, near.z)), normal: normalAt(surface, near, Math.min(length, depth)) };
}
