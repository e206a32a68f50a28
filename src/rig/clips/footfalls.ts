// Which limbs the file's own clips walk on. Lengths are shares of a leg's length.
import { max, mean, min } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import type { BodyJoint, BodyTree } from '../body-tree.ts';
import { footSwingsIn, pathOf, type TracedFoot } from './relative-motion.ts';

/** A leg swings at least this far in a stride, and this share as far as the other legs. */
const SWING = { least: 0.15, share: 0.4 };
/** Even in a gallop, a foot is this near the floor for this share of the time. */
const DOWN = { height: 0.15, share: 0.2 };
/** The tops of the limbs are this high on average. A body that is lower lies. */
const CARRIED = 0.4;

/** Whether the file's own walk or run steps on the `limbs` as it does on the `legs`. `along` is the body's level axis. */
export function stepsOn(
  body: BodyTree,
  limbs: readonly TracedFoot[],
  legs: readonly TracedFoot[],
  along: Vector3,
  length: number,
): boolean {
  const [clip] = body.clips.clips('walk', 'run', 'unknown');
  if (!clip || !limbs.length) return false;
  const frames = body.clips.framesOf(clip);
  const heightsOf = (joint: BodyJoint, point: Vector3): number[] =>
    pathOf(body, frames, joint, point).map(({ y }) => y);
  const swingsOf = (feet: readonly TracedFoot[]): number[] =>
    footSwingsIn(body, clip, feet, along).map(({ swing }) => swing);
  const floor = min(legs.flatMap(({ foot, point }) => heightsOf(foot, point)));
  const stride = max(swingsOf(legs));
  const steps = ({ top, foot, point }: TracedFoot): boolean =>
    mean(heightsOf(foot, point).map((y) => Number(y - floor < DOWN.height * length))) >= DOWN.share &&
    mean(heightsOf(top, top.at)) - floor > CARRIED * length;
  return stride > SWING.least * length && limbs.every(steps) && min(swingsOf(limbs)) > SWING.share * stride;
}
