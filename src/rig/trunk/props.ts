// Props are the parts with vertices that the file hangs outside the body, such as an axe on a bone under the root.
import { type Pose, positionOf, type Skeleton, transformOf, worldMatrices } from '../../core/skeleton.ts';
import { max, min } from '../../math/scalar.ts';
import type { Matrix4 } from '../../math/three.ts';
import { type FoundLeg, jointsOfArm, jointsOfLeg, jointsOfTrunk, type Trunk } from '../anatomy.ts';
import { type BodyJoint, type BodyTree, carriersOf, hang, isUnder, samplesBelow } from '../body-tree.ts';
import type { WorldFrames } from '../clips/clip-evidence.ts';
import { driftOn, pathOf } from '../clips/relative-motion.ts';
import { best } from '../score.ts';

// Lengths are shares of the body's size.
/** A prop is held by a joint on which it wanders less than this, and from which it is no further than `REACH`. */
const HELD = 0.03;
const REACH = 0.25;
/** Among the joints that it moves with, the nearest wins. Distance counts this much against drift. */
const NEARNESS = 0.1;
/** A prop that lies within this of where it is held stays as it is. */
const IN_PLACE = 0.03;

/** A prop, the joint that holds it, and its transform in that joint's space. */
export interface Grip {
  prop: BodyJoint;
  holder: BodyJoint;
  hold: Matrix4;
}

/** The tops of the pieces that are no part of the anatomy, and that the file hangs from no part of it. */
function propsOf(body: BodyTree, skeleton: Skeleton, anatomy: readonly BodyJoint[], pelvis: BodyJoint): BodyJoint[] {
  const carriers = carriersOf(anatomy);
  const parts = carriersOf(anatomy, pelvis.parent);
  const carried = new Set<number>();
  const props: BodyJoint[] = [];
  for (const joint of body.byIndex.values()) {
    const { index, vertexSamples } = joint;
    if (parts.has(joint) || carried.has(skeleton.joints[index].parent)) carried.add(index);
    else if (vertexSamples.length && !carriers.has(joint)) {
      props.push(joint);
      carried.add(index);
    }
  }
  return props;
}

/** The joint that a prop keeps to in these frames. */
function holderIn(
  body: BodyTree,
  frames: WorldFrames,
  prop: BodyJoint,
  anatomy: readonly BodyJoint[],
): BodyJoint | undefined {
  const mesh = samplesBelow(prop);
  const [first] = frames;
  const points = [prop.at, ...mesh].map((point) => pathOf(body, [first], prop, point)[0]);
  return best(anatomy, (joint) => {
    const gap = min(points.map((point) => point.distanceTo(positionOf(first[joint.index])))) / body.size;
    if (gap > REACH) return -Infinity;
    const drift = max([prop.at, prop.end].map((point) => driftOn(body, frames, joint, prop, point))) / body.size;
    return drift < HELD ? -drift - NEARNESS * gap : -Infinity;
  });
}

/**
 * Hangs each prop from the joint that holds it in the file's own clips. With no clips, the rest pose shows that where
 * the body is in another, since a bind pose often has the prop lying apart. `pinned` joints stay where the user put them.
 */
export function gatherProps(
  body: BodyTree,
  skeleton: Skeleton,
  legs: readonly FoundLeg[],
  trunk: Trunk,
  pinned: readonly BodyJoint[],
  isRest: boolean,
): Grip[] {
  const arms = [...trunk.arms, ...trunk.wings].flatMap(jointsOfArm);
  const anatomy = [...jointsOfTrunk(trunk), ...arms, ...legs.flatMap(jointsOfLeg), ...trunk.tails.flat()];
  const onLeg = (joint: BodyJoint): boolean => legs.some(({ hinges }) => isUnder(joint, hinges[0]));
  const isBodyPart = ({ hints }: BodyJoint): boolean =>
    (['leg', 'finger', 'face', 'deforming'] as const).some((hint) => hints.has(hint));
  const props = propsOf(body, skeleton, anatomy, trunk.pelvis).filter(
    (prop) => !isBodyPart(prop) && !(onLeg(prop) && prop.reach + prop.at.distanceTo(prop.end) < REACH * body.size),
  );
  if (!props.length) return [];
  const clip = body.clips.liveliest();
  if (!clip && isRest) return [];
  const frames = clip ? body.clips.framesOf(clip) : [body.rest];
  return props.flatMap((prop) => {
    const holder = holderIn(body, frames, prop, pinned.includes(prop) && prop.parent ? [prop.parent] : anatomy);
    if (!holder || !hang(prop, holder)) return [];
    const hold = frames[0][holder.index].clone().invert().multiply(frames[0][prop.index]);
    const move = body.world[holder.index].clone().multiply(hold).multiply(body.world[prop.index].clone().invert());
    const away = max([prop.at, prop.end].map((point) => point.clone().applyMatrix4(move).distanceTo(point)));
    return away > IN_PLACE * body.size ? { prop, holder, hold } : [];
  });
}

/** Puts each prop in `pose` where its holder holds it. */
export function placeProps(skeleton: Skeleton, pose: Pose, grips: readonly Grip[]): void {
  if (!grips.length) return;
  const world = worldMatrices(skeleton, pose);
  for (const { prop, holder, hold } of grips) {
    const local = world[holder.index].clone().multiply(hold);
    const { parent } = skeleton.joints[prop.index];
    pose[prop.index] = transformOf(parent < 0 ? local : local.premultiply(world[parent].clone().invert()));
  }
}
