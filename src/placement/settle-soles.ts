import type { Body } from '../core/body.ts';
import { farthestApart, lerpPoints, lowestHeight, type Points } from '../math/points.ts';
import { clamp } from '../math/scalar.ts';
import { endIn, type Planted, soleIn } from './foot-state.ts';

const MAX_PASSES = 10;
/** In leg lengths: how little the soles must change, and how low a point must be for its change to count. */
const TOLERANCE = 5e-4;
const LOW = 0.005;

/** The skinned soles of a solved motion, and how far each has moved from the one that it was solved for. */
function measureSoles(body: Body, planted: readonly Planted[]): { soles: Points[][]; misses: number[]; worst: number } {
  const misses: number[] = [];
  let worst = 0;
  const soles = planted.map(({ posture, feet }) =>
    body.legs.map((leg, i) => {
      // A leg that falls short of its target must not pass the error on as a longer sole.
      const reached = endIn(posture, body, leg);
      const sole = soleIn(posture, leg, reached);
      const assumed = feet[i].sole;
      const lowest = lowestHeight(sole);
      misses.push(lowest - lowestHeight(assumed));
      if (feet[i].swing === undefined) {
        worst = Math.max(worst, farthestApart(sole, assumed, lowest + LOW * leg.length) / leg.length);
      }
      return sole;
    }),
  );
  return { soles, misses, worst };
}

/**
 * Solves until the soles are the ones that were solved for. Skin follows the shin too, and a peg turns with its whole
 * leg, so each solve changes them. A heel on the shin of a nearly straight leg overreacts and a peg lags, so each
 * correction is scaled by how the last one worked out (Aitken's relaxation).
 */
export function settleSoles(body: Body, solve: () => Planted[]): Planted[] {
  let planted = solve();
  let trust = 1;
  let before: number[] | undefined;
  for (let pass = 1; pass < MAX_PASSES; pass++) {
    const { soles, misses, worst } = measureSoles(body, planted);
    if (worst < TOLERANCE) break;
    let [gain, size] = [0, 0];
    before?.forEach((miss, i) => {
      gain += miss * (miss - misses[i]);
      size += (miss - misses[i]) * (miss - misses[i]);
    });
    if (size > 0) trust = clamp((trust * gain) / size, 0.3, pass > 2 ? 1.8 : 0.7);
    before = misses;
    planted.forEach(({ feet }, k) => {
      feet.forEach((foot, i) => {
        lerpPoints(foot.sole, soles[k][i], trust);
      });
    });
    planted = solve();
  }
  return planted;
}
