import { GaitbakeError } from '../core/error.ts';
import { jointLabel, type Skeleton } from '../core/skeleton.ts';
import type { Matrix4 } from '../math/three.ts';
import { type FoundLeg, jointsOfArm, jointsOfLeg, jointsOfTrunk, type Trunk } from './anatomy.ts';
import { type BodyJoint, isUnder, pathTo } from './body.ts';

// A saved rig can describe a body that cannot be. These say how, before anything is solved.

const label = (skeleton: Skeleton, { index }: BodyJoint): string => `"${jointLabel(skeleton, index)}"`;

export function verifyCarrier(skeleton: Skeleton, joint: BodyJoint, carrier: BodyJoint): void {
  if (!isUnder(carrier, joint)) return;
  const reason = `the rig has ${label(skeleton, joint)} below ${label(skeleton, carrier)}, which hangs from it`;
  throw new GaitbakeError(reason, 'List joints outwards: a leg from the hip down, a spine from the pelvis up.');
}

/** No joint has two jobs, and none is listed before one that it hangs from. */
export function verifyChains(skeleton: Skeleton, chains: readonly BodyJoint[][]): void {
  const used = new Set<BodyJoint>();
  for (const chain of chains) {
    for (const [place, joint] of chain.entries()) {
      if (used.has(joint))
        throw new GaitbakeError(
          `the rig uses ${label(skeleton, joint)} twice`,
          'Give it one job, in a saved rig that you pass with --rig.',
        );
      used.add(joint);
      if (place) verifyCarrier(skeleton, joint, chain[place - 1]);
    }
  }
}

export function verifyAnatomy(
  skeleton: Skeleton,
  world: readonly Matrix4[],
  legs: readonly FoundLeg[],
  trunk: Trunk,
): void {
  const limbs = [...legs.map(jointsOfLeg), ...[...trunk.arms, ...trunk.wings].map(jointsOfArm), ...trunk.tails];
  const chains = [jointsOfTrunk(trunk), ...limbs];
  for (const joint of chains.flat()) {
    const flattened = pathTo(joint).find(({ index }) => !world[index].determinant());
    if (flattened)
      throw new GaitbakeError(`${label(skeleton, flattened)} has a scale of 0`, 'Give it a size, and export again.');
  }
  verifyChains(skeleton, chains);
  for (const [top] of limbs) verifyCarrier(skeleton, top, trunk.pelvis);
}
