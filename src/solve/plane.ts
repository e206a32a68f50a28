import { Vector3 } from '../math/three.ts';
import type { Footing } from '../plan/ground/footing.ts';
import type { Timeline } from '../plan/timeline.ts';
import { riseAt, type Trajectory, toWorld, yawAt } from '../plan/trajectory.ts';

/** A footing that is a plane, in root space and by slot. Clearing it takes no more than the sole's lowest point. */
export interface Plane {
  /** Its height at x = 0, z = 0, and its rise along each of those. */
  heights: Float64Array;
  gradesX: Float64Array;
  gradesZ: Float64Array;
  /** The least height of the sole over a parallel plane through the limb's end. */
  lows: Float64Array;
}

const ORIGIN = new Vector3();

export function planeUnder({ surface, weight }: Footing, root: Trajectory, { first, count }: Timeline): Plane {
  const heights = new Float64Array(count);
  const gradesX = new Float64Array(count);
  const gradesZ = new Float64Array(count);
  const base = surface(0, 0);
  const alongX = surface(1, 0) - base;
  const alongZ = surface(0, 1) - base;
  for (let slot = 0; slot < count; slot++) {
    let ground = base;
    if (alongX || alongZ) {
      const { x, z } = toWorld(root, first + slot, ORIGIN.set(0, 0, 0));
      const yaw = yawAt(root, first + slot);
      ground += alongX * x + alongZ * z;
      gradesX[slot] = weight * (alongX * Math.cos(yaw) - alongZ * Math.sin(yaw));
      gradesZ[slot] = weight * (alongX * Math.sin(yaw) + alongZ * Math.cos(yaw));
    }
    heights[slot] = weight * (ground - riseAt(root, first + slot)) + (1 - weight) * root.anchor.y;
  }
  return { heights, gradesX, gradesZ, lows: new Float64Array(count) };
}
