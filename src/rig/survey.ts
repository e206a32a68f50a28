import type { Character } from '../core/character.ts';
import type { Attachment } from '../core/rig.ts';
import { positionOf } from '../core/skeleton.ts';
import { greatest, least } from '../math/scalar.ts';
import type { Matrix4 } from '../math/three.ts';
import { type BodyJoint, type BodyTree, below, COINCIDENT, fold, hang, measure } from './body.ts';
import { type FleshSample, placeFlesh } from './flesh.ts';
import { across, centroid, distanceToSegment, shareAlong } from './geometry.ts';
import { hintsOf } from './names.ts';

/** The nodes of one character in a file. */
export interface Subject {
  character: Character;
  sample: FleshSample;
  /** Parents first. */
  members: number[];
  /** The members that belong to second skeletons, each with the joint that it copies. */
  copies: Attachment[];
}

/** A twist bone lies within this share of its bone's length from the bone. */
const ON_BONE = 0.04;
/** A mesh that pivots within this share of its height from its top hangs, as a one-piece leg does. */
const HANGING = 0.42;
/** A plinth or a patch of ground is no higher than this share of its radius. */
const PLINTH_HEIGHT = 0.3;
/** More children than this are a scene's contents, not a limb's twist bones. */
const MOST_TWIST_SIBLINGS = 16;

function hangs({ at, flesh }: BodyJoint): boolean {
  const heights = flesh.map(({ y }) => y);
  return greatest(heights) - at.y < HANGING * (greatest(heights) - least(heights));
}

/** A rigid mesh on a leaf node is the flesh of its parent, unless it is a limb in its own right. */
function foldRigidMeshes(body: BodyTree, { skeleton }: Character): void {
  const inSkin = ({ index }: BodyJoint): boolean => skeleton.joints[index].inSkin;
  const near = COINCIDENT * body.size;
  for (const parent of body.joints) {
    const meshes = parent.children.filter((child) => child.solid && !child.children.length && !inSkin(child));
    const offset = meshes.filter(({ at }) => at.distanceTo(parent.at) > near);
    const hanging = offset.filter(hangs);
    const isPair = hanging.some((mesh, index) => index && across(mesh.at, hanging[0].at).length() > near);
    const limbs = new Set(inSkin(parent) ? [] : parent.solid ? offset : isPair ? hanging : []);
    for (const mesh of meshes) {
      if (limbs.has(mesh)) continue;
      fold(mesh, parent);
      mesh.isBone = false;
    }
  }
}

/** A plinth would pass for the lowest part of the body. */
function dropScenery(body: BodyTree): void {
  const height = body.top - body.bottom;
  for (const joint of body.joints) {
    if (!joint.flesh.length || joint.parent?.solid || joint.low > body.bottom + COINCIDENT * body.size) continue;
    const middle = centroid(joint.flesh);
    const radius = greatest(joint.flesh.map((point) => across(middle, point).length()));
    const thickness = greatest(joint.flesh.map(({ y }) => y)) - joint.low;
    if (radius > height / 4 && thickness < Math.min(PLINTH_HEIGHT * radius, height / 8))
      Object.assign(joint, { flesh: [], vertices: 0, solid: false });
  }
}

/** Twist bones hang beside the next joint of a limb, and may hold all of their bone's weights. */
function foldTwistBones(body: BodyTree): void {
  for (const bone of body.joints) {
    if (!bone.parent?.isBone || bone.branches.length > MOST_TWIST_SIBLINGS) continue;
    for (const next of bone.branches) {
      const length = next.at.distanceTo(bone.at);
      const liesAlong = ({ at, flesh }: BodyJoint): boolean =>
        distanceToSegment(at, bone.at, next.at) < ON_BONE * length &&
        (!flesh.length || distanceToSegment(centroid(flesh), bone.at, next.at) < length / 2);
      for (const twist of bone.branches) {
        if (twist === next || twist.reach > length || !liesAlong(twist)) continue;
        // Of two joints at the bone's end, the one that leads on is the real one.
        if (shareAlong(twist.at, bone.at, next.at) > 1 - ON_BONE && twist.reach >= next.reach) continue;
        const members = below(twist, 'branches');
        if (members.every(liesAlong)) for (const member of members) fold(member, bone);
      }
    }
  }
}

/** A character's joints and flesh in one pose. With `useMesh` off, every bone counts as part of the body. */
export function survey(subject: Subject, world: readonly Matrix4[], useMesh: boolean): BodyTree {
  const { character, sample, members, copies } = subject;
  const { joints } = character.skeleton;
  const flesh = useMesh ? placeFlesh(sample, world) : undefined;
  const skinned = members.some((index) => joints[index].inSkin);
  const byIndex = new Map<number, BodyJoint>();
  for (const index of members) {
    const at = positionOf(world[index]);
    const parent = byIndex.get(joints[index].parent);
    const own = flesh?.get(index) ?? [];
    const isBone = !skinned || joints[index].inSkin || !!parent?.isBone;
    const joint: BodyJoint = {
      index,
      hints: hintsOf(joints[index].name),
      isBone,
      at,
      parent,
      children: [],
      flesh: own,
      vertices: own.length && sample.counts[index],
      solid: useMesh ? own.length > 0 : isBone,
      end: at,
      low: at.y,
      branches: [],
      reach: 0,
      depth: 0,
    };
    parent?.children.push(joint);
    byIndex.set(index, joint);
  }
  const body: BodyTree = { joints: [...byIndex.values()], byIndex, hasMesh: useMesh, size: 0, bottom: 0, top: 0 };
  for (const { joint, carrier } of copies) {
    const [copy, original] = [byIndex.get(joint), byIndex.get(carrier)];
    if (copy && original && hang(copy, original)) fold(copy, original);
  }
  measure(body);
  if (useMesh) {
    dropScenery(body);
    foldRigidMeshes(body, character);
    measure(body);
  }
  foldTwistBones(body);
  measure(body);
  return body;
}
