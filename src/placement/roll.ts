import type { BodyLeg } from '../core/body-leg.ts';
import { movePoint, unmovePoint } from '../core/posture.ts';
import { least } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { clearances, type Footing, type FootPlace } from './foot-state.ts';
import type { Stride } from './strides.ts';

/** The share of the stance at which the foot lies flat on its foothold. */
export const FLAT_AT = 0.4;
/** Skin that the shin drags about holds the ground only if it is this much lower than the foot's own, in leg lengths. */
const DRAGGED_SKIN = 0.003;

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
  const heightOf = (point: number): number =>
    (before[point] + after[point]) / 2 + DRAGGED_SKIN * leg.length * Math.min(1, 10 * (1 - leg.grip[point]));
  let holder = 0;
  for (let point = 1; point < before.length; point++) if (heightOf(point) < heightOf(holder)) holder = point;
  const offsetIn = ({ sole, route }: FootPlace): Vector3 =>
    new Vector3().fromArray(sole, 3 * holder).applyQuaternion(route.turn);
  return offsetIn(next).sub(offsetIn(last));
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
