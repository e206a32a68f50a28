import type { PlacementOptions } from '../core/rig.ts';
import type { Vector3 } from '../math/three.ts';
import { riseFor } from '../math/vector.ts';

export type HipLimits = Pick<PlacementOptions, 'maxHipDrop' | 'minWaistFloorDistance' | 'minWaistAnkleDistance'>;

/**
 * The hips move before the legs do: down by the deepest shortfall of any leg, but no farther than the limits allow.
 * This is the range of rises that the rule leaves in one pose, in world units. It is made once and used again.
 */
export class HipRange {
  lowest = -Infinity;
  highest = Infinity;

  /** Starts on a pose, from the heights of its waist, of the ground under that, and of its highest ankle. */
  begin(limits: HipLimits, waist: number, ground: number, ankle: number): this {
    const { maxHipDrop, minWaistFloorDistance: overGround, minWaistAnkleDistance: overAnkle } = limits;
    this.lowest = Math.max(
      -maxHipDrop,
      overGround > 0 ? ground + overGround - waist : -Infinity,
      overAnkle > 0 ? ankle + overAnkle - waist : -Infinity,
    );
    this.highest = Infinity;
    return this;
  }

  /** Takes in a leg that allows the hips to rise by so much. */
  allow(rise: number): void {
    this.highest = this.nearest(rise);
  }

  /** Takes in a leg that must get from `hip` to `target`, and may span `reach`. */
  reach(hip: Vector3, target: Vector3, reach: number): void {
    this.allow(riseFor(hip, target, reach));
  }

  nearest(rise: number): number {
    return Math.max(this.lowest, Math.min(this.highest, rise));
  }
}
