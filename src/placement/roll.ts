import type { BodyLeg } from '../core/body-leg.ts';
import { movePoint, unmovePoint } from '../core/posture.ts';
import { least, square } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { clearances, type Footing, type FootPlace } from './foot-state.ts';
import type { Stride } from './strides.ts';

/** The share of the stance at which the foot lies flat on its foothold. */
export const FLAT_AT = 0.4;
/** A point's hold on the ground falls by a factor of e for each such height above it, in leg lengths. */
const GRIP_HEIGHT = 0.0006;
/** This many of those heights up, its hold is lost in rounding. */
const OUT_OF_TOUCH = 24;

const scratch = new Vector3();

/** Lowers or raises a foot until it just touches, and returns how high each point of its sole then is. */
function settle(state: FootPlace, footing: Footing): number[] {
  const heights = clearances(state, footing);
  const lowest = least(heights);
  state.end.y -= lowest;
  for (let i = 0; i < heights.length; i++) heights[i] -= lowest;
  return heights;
}

/** How far the point that holds the ground moves from one sample to the next, in the world, if the limb's end does not. */
function slipBetween(leg: BodyLeg, last: FootPlace, next: FootPlace, before: number[], after: number[]): Vector3 {
  const [from, to] = [new Vector3(), new Vector3()];
  let lowest = Infinity;
  for (let i = 0; i < before.length; i++) lowest = Math.min(lowest, before[i] + after[i]);
  let total = 0;
  for (let i = 0; i < before.length; i++) {
    const height = (before[i] + after[i] - lowest) / (2 * GRIP_HEIGHT * leg.length);
    if (height > OUT_OF_TOUCH) continue;
    // Skin that the shin drags about is the last to be trusted.
    const hold = (0.01 + square(square(leg.grip[i]))) * Math.exp(-height);
    from.addScaledVector(scratch.fromArray(last.sole, 3 * i), hold);
    to.addScaledVector(scratch.fromArray(next.sole, 3 * i), hold);
    total += hold;
  }
  return to.applyQuaternion(next.route.turn).sub(from.applyQuaternion(last.route.turn)).divideScalar(total);
}

/**
 * Places a foot through its stance by rolling its real sole without slip: from one sample to the next, whichever
 * point touches stays where it is, and the ankle goes where that takes it.
 */
export function rollStance(
  leg: BodyLeg,
  { stance, foothold }: Pick<Stride, 'foothold'> & { stance: FootPlace[] },
  footing: Footing,
): void {
  const flat = Math.round(FLAT_AT * (stance.length - 1));
  stance[flat].end = unmovePoint(stance[flat].route, foothold);
  const flatHeights = settle(stance[flat], footing);
  for (const direction of [-1, 1]) {
    let heights = flatHeights;
    for (let k = flat + direction; k >= 0 && k < stance.length; k += direction) {
      const last = stance[k - direction];
      const state = stance[k];
      const from = movePoint(last.route, last.end);
      state.end = unmovePoint(state.route, from);
      const guessed = settle(state, footing);
      state.end = unmovePoint(state.route, from.sub(slipBetween(leg, last, state, heights, guessed)));
      heights = settle(state, footing);
    }
  }
}
