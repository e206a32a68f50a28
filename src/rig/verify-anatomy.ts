import { isFlattened, jointLabel, type Skeleton } from '../core/skeleton.ts';
import { Box3, type Matrix4 } from '../math/three.ts';
import { GaitbakeError } from '../support/error.ts';
import { type FoundLeg, jointsOfArm, jointsOfLeg, jointsOfTrunk, meanLength, type Trunk } from './anatomy.ts';
import { type BodyJoint, type BodyTree, carriersOf, isUnder } from './body-tree.ts';

// A saved rig or a file can describe a body that cannot be posed. These say how, before anything is solved.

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

/** No move can be keyed under a joint that is flattened, or whose place a file's 32-bit numbers cannot hold. */
export function verifyScales(skeleton: Skeleton, world: readonly Matrix4[], joints: readonly BodyJoint[]): void {
  for (const joint of joints) {
    const matrix = world[joint.index];
    if (isFlattened(matrix)) {
      throw new GaitbakeError(
        `${label(skeleton, joint)} has a scale of 0, or next to it`,
        'Give it a size, and export again.',
      );
    }
    if (!matrix.elements.every((value) => Number.isFinite(Math.fround(value)))) {
      throw new GaitbakeError(
        `${label(skeleton, joint)} is scaled or moved out of range`,
        'Apply its transforms, and export again.',
      );
    }
  }
}

const limbsOf = (legs: readonly FoundLeg[], { arms, wings, tails }: Trunk): BodyJoint[][] => [
  ...legs.map(jointsOfLeg),
  ...[...arms, ...wings].map(jointsOfArm),
  ...tails,
];

export function verifyAnatomy(
  skeleton: Skeleton,
  world: readonly Matrix4[],
  legs: readonly FoundLeg[],
  trunk: Trunk,
): void {
  const limbs = limbsOf(legs, trunk);
  const chains = [jointsOfTrunk(trunk), ...limbs];
  const upFrom = (top?: BodyJoint): BodyJoint[] =>
    [...carriersOf(chains.flat(), top)].sort((a, b) => a.depth - b.depth);
  verifyScales(skeleton, world, upFrom());
  if (skeleton.joints.some(({ isSheared }) => isSheared)) verifyUnsheared(skeleton, upFrom(trunk.pelvis.parent));
  verifyChains(skeleton, chains);
  for (const [top] of limbs) verifyCarrier(skeleton, top, trunk.pelvis);
  const point = legs.find((leg) => !(meanLength([leg]) > 0));
  if (point) {
    throw new GaitbakeError(
      `the leg from ${label(skeleton, point.hinges[0])} has no length`,
      'Name joints that lie apart.',
    );
  }
}

/** Once everything is hung: each chain descends from the pelvis, and the roots carry it. */
export function verifyHanging(
  skeleton: Skeleton,
  legs: readonly FoundLeg[],
  trunk: Trunk,
  roots?: readonly BodyJoint[],
): void {
  const { pelvis } = trunk;
  const verifyCarries = (role: string, top: BodyJoint, joint: BodyJoint, remedy: string): void => {
    if (isUnder(joint, top)) return;
    throw new GaitbakeError(
      `the rig's ${role} ${label(skeleton, top)} does not carry ${label(skeleton, joint)}`,
      remedy,
    );
  };
  for (const chain of [jointsOfTrunk(trunk).slice(1), ...limbsOf(legs, trunk)]) {
    for (const [place, joint] of chain.entries())
      verifyCarries(
        'joint',
        chain[place - 1] ?? pelvis,
        joint,
        'List the joints of each limb, and no others, outwards.',
      );
  }
  if (roots) {
    const inside = roots.find((root) => root !== pelvis && isUnder(root, pelvis));
    const root = inside ?? roots.find((top) => isUnder(pelvis, top)) ?? roots[0];
    verifyCarries('root', root, pelvis, 'Give the pelvis, or a joint above it.');
  }
}

/** A waist that leaves a leg behind would stretch the body, so it is passed over. */
export function waistWarning(skeleton: Skeleton, legs: readonly FoundLeg[], waist?: BodyJoint): string | undefined {
  if (!waist || legs.every(({ hinges }) => isUnder(hinges[0], waist))) return undefined;
  return `the waist ${label(skeleton, waist)} does not carry the legs, so the pelvis moves up and down instead`;
}

/** Keys hold a translation, a rotation and a scale, so keying a joint would undo its shear. */
function verifyUnsheared(skeleton: Skeleton, joints: readonly BodyJoint[]): void {
  const sheared = joints.find(({ index }) => skeleton.joints[index].isSheared);
  if (!sheared) return;
  throw new GaitbakeError(
    `the matrix of ${label(skeleton, sheared)} has shear, which an animated joint cannot keep`,
    'Apply its transforms, and export again.',
  );
}

/**
 * A rigid part turns about its node's origin. Where an exporter has left the origins far from the parts, and hidden
 * the true pivots in the keys, the parts would fly apart.
 */
export function verifyPivots(skeleton: Skeleton, { joints }: BodyTree): void {
  const parts = joints.filter(
    ({ isRigid, vertexSamples, branches }) => isRigid && vertexSamples.length && branches.length,
  );
  const astray = parts.filter(({ at, vertexSamples }) => {
    const box = new Box3().setFromPoints(vertexSamples);
    return box.distanceToPoint(at) > box.min.distanceTo(box.max) / 2;
  });
  if (astray.length < 2 || astray.length < parts.length / 2) return;
  const example = astray.find(({ hints }) => hints.has('leg')) ?? astray[0];
  throw new GaitbakeError(
    `the origins of its parts, such as ${label(skeleton, example)}, lie far from where they hinge`,
    "Move each part's origin to its hinge, or skin the parts to a skeleton, and export again.",
  );
}

/** Jointed limbs that are named as legs, and that have been given no job, would be dragged along. */
export function idleLegsWarning(
  skeleton: Skeleton,
  body: BodyTree,
  legs: readonly FoundLeg[],
  trunk: Trunk,
): string | undefined {
  const tops = limbsOf(legs, trunk).map(([top]) => top);
  const isLegBone = ({ hints, solid }: BodyJoint): boolean =>
    solid && hints.has('leg') && !hints.has('marker') && !hints.has('trimming') && !hints.has('cover');
  const idle = body.joints.filter(
    (joint) =>
      isLegBone(joint) &&
      joint.branches.some(isLegBone) &&
      !tops.some((top) => isUnder(joint, top) || isUnder(top, joint)),
  );
  if (!body.hasMesh || idle.length < 2) return undefined;
  return `${label(skeleton, idle[0])} is named as a leg, but does not stand with the others and is left still; to make it walk, list it under "legs" in a saved rig`;
}
