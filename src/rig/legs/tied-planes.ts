// A body with a square plan has joints that mirror both ways, so something else must say which way it lies.
import { max, mean, min, sum } from '../../math/scalar.ts';
import { UP } from '../../math/vector.ts';
import type { BodyJoint, BodyTree } from '../body-tree.ts';
import { footSwingOf } from '../clips/relative-motion.ts';
import { lateral, type Plane } from '../geometry.ts';

/** A face or a tail takes the middle of the vertices this share of the body's size off centre. */
export const LOPSIDED = 0.01;
/** Evidence counts where it is this many times as strong for one plane as for the other. */
const DECISIVE = 2;

/** Of two planes at right angles, the one that the clips, the names or the mesh speak for. Default: the first. */
export function betterPlane(body: BodyTree, feet: readonly BodyJoint[], planes: readonly [Plane, Plane]): Plane {
  const [walk] = body.clips.clips('walk', 'run');
  const swing = ({ normal }: Plane): number => {
    const along = UP.clone().cross(normal);
    const frames = walk && body.clips.framesOf(walk);
    const hub = (foot: BodyJoint): BodyJoint => body.joints.findLast((joint) => joint.branches.length > 1) ?? foot;
    return frames ? mean(feet.map((foot) => footSwingOf(body, frames, hub(foot), [foot, foot.end], along).swing)) : 0;
  };
  // The middle of a body is on its true plane, so it is far from the other one.
  const offCentre = (plane: Plane): number => Math.abs(lateral(planes[plane === planes[0] ? 1 : 0], body.middle()));
  const sides = (plane: Plane): number =>
    Math.abs(
      sum(feet.map(({ hints, at }) => (Number(hints.has('left')) - Number(hints.has('right'))) * lateral(plane, at))),
    );
  for (const evidence of [swing, offCentre, sides]) {
    const amounts = planes.map(evidence);
    if (max(amounts) > Math.max(DECISIVE * min(amounts), LOPSIDED * body.size))
      return planes[amounts.indexOf(max(amounts))];
  }
  return planes[0];
}
