import type { BodyLeg } from '../body/leg.ts';
import { placePoints, type SkinPoint } from '../core/skinning.ts';
import { min, radians } from '../math/scalar.ts';
import type { Matrix4, Vector3 } from '../math/three.ts';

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

/** What one joint's part of a sole needs at one tilt. Heights are in leg lengths. */
interface Need {
  /** By point: how far it is above the part's lowest, or `NEAR` if it is of another part. */
  gaps: number[];
  lowest: number;
  /** The least gap of the points that are kept. */
  error: number;
}

/** The toes, the foot and the shin tilt apart, so each needs its own lowest point. */
function needsOf({ sole, length }: BodyLeg, world: readonly Matrix4[], { x, z }: Vector3): Need[] {
  const places = placePoints(sole, world);
  const owners = sole.map((point) => point.reduce((a, b) => (b.weight > a.weight ? b : a)).joint);
  const parts = [...new Set(owners)].map((owner) => [...owners.keys()].filter((at) => owners[at] === owner));
  const far = sole.map(() => NEAR);
  const heights = far.slice();
  const needs: Need[] = [];
  for (const { up, across, ahead } of TILTS) {
    let bottom = Infinity;
    for (let at = 0; at < heights.length; at++) {
      const level = (across * z + ahead * x) * places[3 * at] + (ahead * z - across * x) * places[3 * at + 2];
      // Rounded, so that last bits do not choose between the corners of a flat sole.
      heights[at] = Math.round((1e5 * (up * places[3 * at + 1] + level)) / length) / 1e5;
      if (heights[at] < bottom) bottom = heights[at];
    }
    for (const part of parts) {
      let lowest = part[0];
      for (let at = 1; at < part.length; at++) if (heights[part[at]] < heights[lowest]) lowest = part[at];
      if (heights[lowest] >= bottom + NEAR) continue;
      const gaps = far.slice();
      for (let at = 0; at < part.length; at++) gaps[part[at]] = heights[part[at]] - heights[lowest];
      needs.push({ gaps, lowest, error: NEAR });
    }
  }
  return needs;
}

/** The few points of a sole that stand for it at every tilt. A controller skins them in each frame. */
export function fewPointsOf(leg: BodyLeg, world: readonly Matrix4[], forward: Vector3): SkinPoint[] {
  const needs = needsOf(leg, world, forward);
  const candidates = [...new Set(needs.map(({ lowest }) => lowest))];
  const errors = new Float64Array(candidates.length);
  const kept: SkinPoint[] = [];
  while (kept.length < MOST_POINTS && needs.some(({ error }) => error > TOLERANCE)) {
    errors.fill(0);
    for (const { gaps, error } of needs)
      for (let at = 0; error && at < errors.length; at++) errors[at] += Math.min(gaps[candidates[at]], error);
    const best = candidates[errors.indexOf(min(errors))];
    kept.push(leg.sole[best]);
    for (const need of needs) need.error = Math.min(need.error, need.gaps[best]);
  }
  return kept;
}
