import type { BodyLeg } from '../body/leg.ts';
import { placePoint, type SkinPoint } from '../core/skinning.ts';
import { max, min, radians } from '../math/scalar.ts';
import type { Matrix4, Vector3 } from '../math/three.ts';
import { leftOf } from '../math/vector.ts';

/** The tilts at which a planted foot may meet the ground, as radians of toe-up pitch and of roll. */
const TILTS = [-80, -55, -35, -18, -6, 6, 25].flatMap((pitch) => [-10, 10].map((roll) => [pitch, roll].map(radians)));
/** In leg lengths: how far under the points that are kept a sole may reach, and how high a part may be and still touch. */
const TOLERANCE = 0.002;
const NEAR = 0.04;
const MOST_POINTS = 16;

/** The few points of a sole that stand for it at every tilt. A controller skins them in each frame. */
export function fewPointsOf({ sole, length }: BodyLeg, world: readonly Matrix4[], forward: Vector3): SkinPoint[] {
  const left = leftOf(forward);
  const places = sole.map((point) => placePoint(point, world));
  const owners = sole.map((point) => point.reduce((a, b) => (b.weight > a.weight ? b : a)).joint);
  // The toes, the foot and the shin tilt apart, so each needs its own lowest point.
  const needs = TILTS.flatMap(([pitch, roll]) => {
    const heights = places.map((place) => {
      const across = place.y * Math.cos(roll) + place.dot(left) * Math.sin(roll);
      // Rounded, so that last bits do not choose between the corners of a flat sole.
      return Number(((across * Math.cos(pitch) + place.dot(forward) * Math.sin(pitch)) / length).toFixed(5));
    });
    return [...new Set(owners)]
      .map((owner) => heights.map((height, at) => (owners[at] === owner ? height : Infinity)))
      .filter((own) => min(own) < min(heights) + NEAR)
      .map((own) => ({
        lowest: own.indexOf(min(own)),
        excess: own.map((height) => Math.min(NEAR, height - min(own))),
      }));
  });
  const kept: number[] = [];
  const errors = needs.map(() => NEAR);
  while (kept.length < MOST_POINTS && max(errors) > TOLERANCE) {
    const gains = needs.map(({ lowest }) =>
      needs.reduce((gain, { excess }, at) => gain + Math.max(0, errors[at] - excess[lowest]), 0),
    );
    const { lowest } = needs[gains.indexOf(max(gains))];
    kept.push(lowest);
    for (const [at, { excess }] of needs.entries()) errors[at] = Math.min(errors[at], excess[lowest]);
  }
  return kept.map((at) => sole[at]);
}
