import { extentAlong, widthAlong } from '../../body/extent.ts';
import { type Pose, positionOf, worldMatrices } from '../../core/skeleton.ts';
import { max, sum } from '../../math/scalar.ts';
import { centroid, UP } from '../../math/vector.ts';
import {
  type BodyJoint,
  type BodyTree,
  below,
  COINCIDENT,
  fold,
  hang,
  heightOf,
  measure,
  measureSamples,
  ON_BONE,
  strip,
} from '../body-tree.ts';
import { across, distanceToSegment, shareAlong } from '../geometry.ts';
import { similarity } from '../score.ts';
import type { Candidate } from './candidates.ts';
import { meanVertex, placeSamples } from './vertex-samples.ts';

/** A mesh that pivots within this share of its height from its top hangs, as a one-piece leg does. */
const HANGING = 0.42;
/** A plinth or a patch of ground: its least radius against the body's height, and its thickness against that radius. */
const PLINTH = { radius: 1 / 4, thickness: 0.3 };
/** As shares of the body's height: how high the floor reaches, and anything that lies on it. */
const ON_FLOOR = 0.02;
const SCENERY_HEIGHT = 1 / 8;
/** A root with less than this share of the vertices has only those that were left without weights. */
const STRAY = 0.05;
/** More children than this are a scene's contents, not a limb's twist bones. */
const MAX_TWIST_SIBLINGS = 16;
/** Clips that turn this many nodes show which nodes are pivots: two legs, and one more. */
const MIN_PIVOTS = 3;
/** Branches this alike in length are a pair of limbs. */
const TWINS = 0.9;

function hangs({ at, vertexSamples }: BodyJoint): boolean {
  const { low, high } = extentAlong(vertexSamples, UP);
  return high - at.y < HANGING * (high - low);
}

/** Whether a node is named as one limb or as the head, so that the meshes on it are not limbs of their own. */
const isOnePart = ({ hints }: BodyJoint): boolean => hints.has('left') || hints.has('right') || hints.has('head');

/** Those of a node's leaf meshes that are limbs in their own right. `pivots` gives the nodes that the clips turn. */
function limbsAmong(meshes: BodyJoint[], parent: BodyJoint, near: number, pivots: () => BodyJoint[]): BodyJoint[] {
  const offset = meshes.filter(({ at }) => at.distanceTo(parent.at) > near);
  if (!parent.isRigid || parent.solid || !offset.length) return parent.isRigid ? offset : [];
  // In a block-style figure the groups are the pivots, and the origins of their meshes mean nothing.
  const isBlockStyle = pivots().length >= MIN_PIVOTS && pivots().every(({ children }) => children.length);
  if (isBlockStyle) return [];
  const hanging = offset.filter(hangs);
  const isPair = !isOnePart(parent) && hanging.some((mesh) => across(mesh.at, hanging[0].at).length() > near);
  const isLooseFoot = ({ hints }: BodyJoint): boolean => hints.has('foot') && !parent.hints.has('leg');
  return offset.filter((mesh) => (isPair && hanging.includes(mesh)) || isLooseFoot(mesh) || pivots().includes(mesh));
}

/** A rigid mesh on a leaf node counts as part of its parent, unless it is a limb. */
function foldRigidMeshes(body: BodyTree): void {
  const isSkinned = body.joints.some(({ isRigid }) => !isRigid);
  let turned: BodyJoint[] | undefined = isSkinned ? [] : undefined;
  const pivots = (): BodyJoint[] => {
    turned ??= [...body.clips.turned('walk', 'run', 'unknown', 'stand')].flatMap(
      (index) => body.byIndex.get(index) ?? [],
    );
    return turned;
  };
  for (const parent of body.joints) {
    const meshes = parent.children.filter(({ solid, isRigid, children }) => solid && isRigid && !children.length);
    if (!meshes.length) continue;
    const limbs = new Set(limbsAmong(meshes, parent, COINCIDENT * body.size, pivots));
    const covering = meshes.filter((mesh) => !limbs.has(mesh));
    fold(covering, parent);
    for (const mesh of covering) mesh.isBone = false;
  }
}

/** A plinth would pass for the lowest part of the body, and so would the stray vertices on a root bone. */
function dropScenery(body: BodyTree): void {
  const height = heightOf(body);
  const vertices = sum(body.joints.map((joint) => joint.vertices));
  const isOnFloor = (y: number): boolean => y < body.bottom + ON_FLOOR * height;
  for (const joint of body.joints) {
    if (!joint.vertexSamples.length || joint.parent?.solid) continue;
    const isPlinth = (): boolean => {
      const thickness = widthAlong(joint.vertexSamples, UP);
      if (!isOnFloor(joint.low) || thickness >= SCENERY_HEIGHT * height) return false;
      const middle = centroid(joint.vertexSamples);
      const radius = max(joint.vertexSamples.map((point) => across(middle, point).length()));
      return radius > PLINTH.radius * height && thickness < PLINTH.thickness * radius;
    };
    const isStray =
      isOnFloor(joint.at.y) &&
      joint.reach > height / 2 &&
      (joint.vertices < STRAY * vertices || centroid(joint.vertexSamples).y < body.bottom + SCENERY_HEIGHT * height);
    if (isStray || isPlinth()) strip(joint);
  }
}

/** Twist bones hang beside the next joint of a limb, and may hold all of their bone's weights. */
function foldTwistBones(body: BodyTree): void {
  for (const bone of body.joints) {
    if (!bone.parent?.isBone || bone.branches.length < 2 || bone.branches.length > MAX_TWIST_SIBLINGS) continue;
    for (const next of bone.branches) {
      const length = next.at.distanceTo(bone.at);
      // Rigify's deforming bones are the flesh of their weightless parents, however far that spreads.
      const liesAlong = ({ at, vertexSamples, hints }: BodyJoint): boolean =>
        distanceToSegment(at, bone.at, next.at) < ON_BONE * length &&
        (!vertexSamples.length ||
          (hints.has('deforming') && !bone.solid) ||
          distanceToSegment(centroid(vertexSamples), bone.at, next.at) < length / 2);
      const isTwist = (joint: BodyJoint): boolean =>
        joint.reach <= length &&
        // Of two joints at the bone's end, the one that leads on is the real one.
        (shareAlong(joint.at, bone.at, next.at) < 1 - ON_BONE || joint.reach < next.reach) &&
        below(joint, 'branches').every(liesAlong);
      const others = bone.branches.filter((other) => other !== next);
      const twists = others.filter(isTwist);
      // What lies on the way to one of two limbs is a hip or a collarbone.
      if (others.some((other) => !twists.includes(other) && next.reach && similarity(other.reach, next.reach) > TWINS))
        continue;
      fold(
        twists.flatMap((twist) => below(twist, 'branches')),
        bone,
      );
    }
  }
}

/** A character's joints and mesh in one pose. With `useMesh` off, every bone counts as part of the body. */
export function buildBodyTree(candidate: Candidate, pose: Pose, useMesh: boolean, isMean?: boolean): BodyTree {
  const { character, sample, rest, members, copies, hints, clips } = candidate;
  const world = pose === character.skeleton.rest ? rest : worldMatrices(character.skeleton, pose);
  const { joints } = character.skeleton;
  const vertexSamples = useMesh ? placeSamples(sample, world) : undefined;
  const skinned = members.some((index) => joints[index].inSkin);
  const byIndex = new Map<number, BodyJoint>();
  for (const [place, index] of members.entries()) {
    const at = positionOf(world[index]);
    const parent = byIndex.get(joints[index].parent);
    const own = vertexSamples?.get(index) ?? [];
    const isBone = !skinned || joints[index].inSkin || !!parent?.isBone;
    const joint: BodyJoint = {
      index,
      hints: hints[place],
      isBone,
      isRigid: !joints[index].inSkin,
      at,
      parent,
      isMoved: false,
      children: [],
      vertexSamples: own,
      vertices: own.length && sample.counts[index],
      solid: useMesh ? own.length > 0 : isBone,
      end: at,
      low: at.y,
      branches: [],
      reach: 0,
      depth: 0,
    };
    measureSamples(joint);
    parent?.children.push(joint);
    byIndex.set(index, joint);
  }
  const body: BodyTree = {
    joints: [...byIndex.values()],
    byIndex,
    world,
    rest,
    isMean,
    clips,
    hasMesh: useMesh,
    middle: () => meanVertex(character, world, (owner) => byIndex.has(owner)),
    size: 0,
    bottom: 0,
    top: 0,
  };
  for (const { joint, carrier } of copies) {
    const [copy, original] = [byIndex.get(joint), byIndex.get(carrier)];
    if (copy && original && hang(copy, original)) fold([copy], original);
  }
  measure(body);
  if (useMesh) {
    // Scenery goes before it is folded into a bone, and again once a root has taken on the props that lay on it.
    dropScenery(body);
    foldRigidMeshes(body);
    dropScenery(body);
    measure(body);
  }
  foldTwistBones(body);
  measure(body);
  return body;
}
