import { legJoints, shouldersOf, trunkOf } from '../core/rig.ts';
import { type Body, bearingJoints } from './body.ts';
import type { Outline } from './outline.ts';

/** Joints that move skin, from the last fork out to a tip, and are no part of a limb or a tail: hair, ears, cloth. */
export interface FreeLine {
  /** The joint of the trunk that it grows from. */
  base: number;
  joints: number[];
}

export function freeLinesOf(body: Body, outline: Outline): FreeLine[] {
  const { rig, armature } = body;
  const trunk = trunkOf(rig);
  const parts = [...trunk, ...shouldersOf(rig), ...rig.legs.flatMap(legJoints), ...rig.tails.flat()];
  const taken = new Set([...bearingJoints(body), ...armature.carriersOf(parts)]);
  const linesFrom = (top: number): number[][] => {
    const line = [top];
    let next = outline.branchesOf(top);
    for (; next.length === 1; next = outline.branchesOf(next[0])) line.push(next[0]);
    return next.length ? next.flatMap(linesFrom) : [line];
  };
  return trunk.flatMap((base) =>
    outline
      .branchesOf(base)
      .filter((top) => !taken.has(top))
      .flatMap(linesFrom)
      .map((joints) => ({ base, joints })),
  );
}
