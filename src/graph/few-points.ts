import type { BodyLeg } from '../body/leg.ts';
import { placePoint, type SkinPoint } from '../core/skinning.ts';
import { min, radians } from '../math/scalar.ts';
import type { Matrix4, Vector3 } from '../math/three.ts';
import { leftOf } from '../math/vector.ts';

/** The way up as a foot sees it, at each tilt at which it may meet the ground: by degrees of toe-up pitch, and of roll. */
const TILTS = [-80, -55, -35, -18, -6, 6, 25].map(radians).flatMap((pitch) =>
  [-10, 10].map(radians).map((roll) => ({
    up: Math.cos(pitch) * Math.cos(roll),
    across: Math.cos(pitch) * Math.sin(roll),
    ahead: Math.sin(pitch),
  })),
);
/** In leg lengths: how far under the points that are kept a sole may reach, and how high a part may be and still touch. */
const TOLERANCE = 0.002;
const NEAR = 0.04;
const MOST_POINTS = 16;

/** The few points of a sole that stand for it at every tilt. A controller skins them in each frame. */
export function fewPointsOf({ sole, length }: BodyLeg, world: readonly Matrix4[], forward: Vector3): SkinPoint[] {
  const left = leftOf(forward);
  const places = sole.map((point) => placePoint(point, world).divideScalar(length));
  const [acrosses, aheads] = [left, forward].map((axis) => places.map((place) => place.dot(axis)));
  const owners = sole.map((point) => point.reduce((a, b) => (b.weight > a.weight ? b : a)).joint);
  // The toes, the foot and the shin tilt apart, so each needs its own lowest point.
  const needs = TILTS.flatMap(({ up, across, ahead }) => {
    // Rounded, so that last bits do not choose between the corners of a flat sole.
    const heights = places.map(
      ({ y }, at) => Math.round(1e5 * (up * y + across * acrosses[at] + ahead * aheads[at])) / 1e5,
    );
    const lowests = new Map<number, number>();
    owners.forEach((owner, at) => {
      if (!(heights[lowests.get(owner) ?? -1] <= heights[at])) lowests.set(owner, at);
    });
    const bottom = min(heights);
    return [...lowests.values()]
      .filter((lowest) => heights[lowest] < bottom + NEAR)
      .map((lowest) => ({ heights, lowest, error: NEAR }));
  });
  const errorWith = (point: number, { heights, lowest, error }: (typeof needs)[number]): number =>
    owners[point] === owners[lowest] ? Math.min(error, heights[point] - heights[lowest]) : error;
  const candidates = [...new Set(needs.map(({ lowest }) => lowest))];
  const kept: number[] = [];
  while (kept.length < MOST_POINTS && needs.some(({ error }) => error > TOLERANCE)) {
    const errors = candidates.map((point) => needs.reduce((total, need) => total + errorWith(point, need), 0));
    const best = candidates[errors.indexOf(min(errors))];
    kept.push(best);
    for (const need of needs) need.error = errorWith(best, need);
  }
  return kept.map((at) => sole[at]);
}
