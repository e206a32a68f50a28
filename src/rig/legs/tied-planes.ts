// A body with a square plan has joints that mirror both ways, so something else must say which way it lies.

import { max, mean, min, sum } from '../../math/scalar.ts';
import type { BodyTree } from '../body-tree.ts';
import { footSwingsIn, tracedTip } from '../clips/relative-motion.ts';
import { alongOf, lateral, type Plane } from '../geometry.ts';
import { type LimbLine, tipOf } from './limbs.ts';

/** A face or a tail takes the middle of the vertices this share of the body's size off centre. */
export const LOPSIDED = 0.01;
/** Evidence counts where it is this many times as strong for one plane as for the other. */
const DECISIVE = 2;

/** Of two planes at right angles, the one that the clips, the names or the mesh speak for. Default: the first. */
export function betterPlane(body: BodyTree, limbs: readonly LimbLine[], planes: readonly [Plane, Plane]): Plane {
  const [walk] = body.clips.clips('walk', 'run');
  const feet = [...new Map(limbs.map((limb) => [tipOf(limb), tracedTip(limb.joints[0], tipOf(limb))])).values()];
  if (feet.length <= 2) return planes[0];
  const swing = (plane: Plane): number =>
    walk ? mean(footSwingsIn(body, walk, feet, alongOf(plane)).map((foot) => foot.swing)) : 0;
  // The middle of a body is on its true plane, so it is far from the other one.
  const offCentre = (plane: Plane): number => Math.abs(lateral(planes[plane === planes[0] ? 1 : 0], body.middle()));
  const sides = (plane: Plane): number =>
    Math.abs(
      sum(
        feet.map(
          ({ foot: { hints, at } }) => (Number(hints.has('left')) - Number(hints.has('right'))) * lateral(plane, at),
        ),
      ),
    );
  for (const evidence of [swing, offCentre, sides]) {
    const amounts = planes.map(evidence);
    if (max(amounts) > Math.max(DECISIVE * min(amounts), LOPSIDED * body.size))
      return planes[amounts.indexOf(max(amounts))];
  }
  return planes[0];
}
