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

/** Lowers or raises a foot until it just touches, and returns how high each point of its sole then is. */
function settle(state: FootPlace, footing: Footing): number[] {
  const heights = clearances(state, footing);
  const lowest = least(heights);
  state.end.y -= lowest;
  return heights.map((height) => height - lowest);
}

/** The world offset from the limb's end to the point that holds the ground, by the weights in `holds`. */
function pivotOf({ sole, route }: FootPlace, holds: readonly number[]): Vector3 {
  const pivot = new Vector3();
  let total = 0;
  holds.forEach((hold, i) => {
    pivot.addScaledVector(sole[i], hold);
    total += hold;
  });
  return pivot.divideScalar(total).applyQuaternion(route.turn);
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
      const [last, state] = [stance[k - direction], stance[k]];
      const from = movePoint(last.route, last.end);
      state.end = unmovePoint(state.route, from);
      const guessed = settle(state, footing);
      // Skin that the shin drags about is the last to be trusted.
      const holds = heights.map(
        (height, i) =>
          (0.01 + square(square(leg.grip[i]))) *
          Math.exp(-Math.min(300, (height + guessed[i]) / (2 * GRIP_HEIGHT * leg.length))),
      );
      state.end = unmovePoint(state.route, from.add(pivotOf(last, holds)).sub(pivotOf(state, holds)));
      heights = settle(state, footing);
    }
  }
}
