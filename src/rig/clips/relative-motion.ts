import type { Clip } from '../../core/clip.ts';
import { clamp, lerp, max, mean, min, square, sum } from '../../math/scalar.ts';
import type { Matrix4, Vector3 } from '../../math/three.ts';
import { between, centroid } from '../../math/vector.ts';
import type { BodyJoint, BodyTree } from '../body-tree.ts';
import type { WorldFrames } from './clip-evidence.ts';

/** Where each frame has a point that `joint` carries in the body's own pose. */
export function pathOf({ world }: BodyTree, frames: WorldFrames, { index }: BodyJoint, point: Vector3): Vector3[] {
  const local = point.clone().applyMatrix4(world[index].clone().invert());
  return frames.map((frame) => local.clone().applyMatrix4(frame[index]));
}

/** For each frame, the move that takes `joint` back to where the body's own pose has it. */
const undoing = ({ world }: BodyTree, frames: WorldFrames, { index }: BodyJoint): Matrix4[] =>
  frames.map((frame) => frame[index].clone().invert().premultiply(world[index]));

/** How far a point of `joint` wanders, as `carrier` sees it. It is 0 for parts that move as one. */
export function driftOn(
  body: BodyTree,
  frames: WorldFrames,
  carrier: BodyJoint,
  joint: BodyJoint,
  point: Vector3,
): number {
  const back = undoing(body, frames, carrier);
  const seen = pathOf(body, frames, joint, point).map((at, frame) => at.applyMatrix4(back[frame]));
  const middle = centroid(seen);
  return max(seen.map((at) => at.distanceTo(middle)));
}

/** A foot is down while it is in this lowest share of its heights. */
const DOWN = 0.25;

/** What one foot does in a clip, along an axis that turns with the body. Lengths are world units. */
interface FootSwing {
  /** How far it swings to and fro under the body. */
  swing: number;
  /** The least height that it comes down to. */
  lowest: number;
  /** From -1 to 1: near 1 if it goes along the axis while it is lifted, and back while it is down. */
  heading: number;
  /** How far the body travels along the axis. */
  travel: number;
}

/** A foot to follow: the top joint of its limb, and a point with the joint that carries it. */
export interface TracedFoot {
  top: BodyJoint;
  foot: BodyJoint;
  point: Vector3;
}

/** The very end of a limb. */
export const tracedTip = (top: BodyJoint, foot: BodyJoint): TracedFoot => ({ top, foot, point: foot.end });

const hubOf = ({ top }: TracedFoot): BodyJoint => top.parent ?? top;

/** What each foot does in a clip. `axis` is level in the body's own pose. */
export function footSwingsIn(body: BodyTree, clip: Clip, feet: readonly TracedFoot[], axis: Vector3): FootSwing[] {
  const frames = body.clips.framesOf(
    clip,
    feet.flatMap((each) => [hubOf(each).index, each.foot.index]),
  );
  return feet.map((each) => swingOf(body, frames, hubOf(each), each, axis));
}

function swingOf(
  body: BodyTree,
  frames: WorldFrames,
  hub: BodyJoint,
  { foot, point }: TracedFoot,
  axis: Vector3,
): FootSwing {
  const [hubs, feet] = [pathOf(body, frames, hub, hub.at), pathOf(body, frames, foot, point)];
  const axes = pathOf(body, frames, hub, hub.at.clone().add(axis)).map((to, frame) => between(hubs[frame], to));
  const heading = centroid(axes).setY(0).normalize();
  const along = feet.map((at, frame) => between(hubs[frame], at).dot(heading));
  const steps = along.slice(1).map((to, frame) => to - along[frame]);
  const heights = feet.slice(1).map(({ y }, frame) => (y + feet[frame].y) / 2);
  const down = lerp(min(heights), max(heights), DOWN);
  const isLifted = heights.map((height) => Number(height > down));
  const share = mean(isLifted);
  const lifts = isLifted.map((lift) => lift - share);
  const spread = Math.sqrt(sum(steps.map(square)) * sum(lifts.map(square)));
  return {
    swing: max(along) - min(along),
    lowest: min(feet.map(({ y }) => y)),
    heading: clamp(sum(steps.map((step, frame) => step * lifts[frame])) / spread, -1, 1) || 0,
    travel: between(hubs[0], hubs[hubs.length - 1]).dot(heading),
  };
}
