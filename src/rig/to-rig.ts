import type { Character } from '../core/character.ts';
import type { Arm, Leg, Rig } from '../core/rig.ts';
import { GaitbakeError } from '../support/error.ts';
import { memoize } from '../support/memoize.ts';
import type { FoundArm, FoundLeg } from './anatomy.ts';
import { type BodyJoint, indexes, pathTo } from './body-tree.ts';
import { bendsOf } from './clips/hinge-bends.ts';
import type { Detection } from './detect-anatomy.ts';
import type { SavedRig } from './formats/saved.ts';
import { lateral } from './geometry.ts';
import { findNeutralPose } from './neutral-pose/neutral-pose.ts';
import { poseWarnings } from './neutral-pose/pose-warnings.ts';

/** An arm's far end counts this much in telling its side, for shoulders that lie on the middle. */
const FAR_END = 0.1;

/** The joints that are there, as node indexes. */
const optional = <Key extends string>(joints: Record<Key, BodyJoint | undefined>): Partial<Record<Key, number>> =>
  Object.fromEntries(
    Object.entries<BodyJoint | undefined>(joints).flatMap(([key, joint]) => (joint ? [[key, joint.index]] : [])),
  ) as Partial<Record<Key, number>>;

/** The root bone. The armature object above a skin is none: engines place the character by it. */
export function findRoot({ skeleton }: Character, { pelvis, body }: Pick<Detection, 'pelvis' | 'body'>): BodyJoint {
  const isSkinned = body.joints.some(({ index }) => skeleton.joints[index].inSkin);
  const topBone = isSkinned && pathTo(pelvis).find(({ isBone }) => isBone);
  if (topBone && topBone !== pelvis) return topBone;
  const { parent } = pelvis;
  const holdsNothingElse = parent && skeleton.joints[parent.index].children.every((child) => body.byIndex.has(child));
  // Some exporters leave a root without weights out of the skin.
  return holdsNothingElse && (!isSkinned || (parent.hints.has('root') && parent.parent)) ? parent : pelvis;
}

/** A detection in node indexes, with its neutral pose, and the reasons for both. */
export function toRig(
  character: Character,
  detection: Detection,
  saved: SavedRig,
): { rig: Rig; reasons: string[]; warnings: string[] } {
  const { given, plane, attachments } = detection;
  const pairs = detection.legs[detection.legs.length - 1].pair + 1;
  const shown = new Map<FoundLeg, Pick<Leg, 'bends'>>();
  const legs = detection.legs.map(({ side, pair, hinges, ankle, toe, probe, kneeDirection }): Leg => {
    const name = pairs === 1 ? side : `${side}_${pairs === 2 ? ['fore', 'hind'][pair] : pair + 1}`;
    const twins = detection.legs.filter((leg) => leg.pair === pair && leg.hinges.length === hinges.length);
    const { bends } = memoize(shown, twins[0], () => ({
      bends: bendsOf(detection.body, twins, plane.normal, pairs === 1),
    }));
    const joints = optional({ ankle, toe, probe, kneeDirection });
    return { name, side, pair, hinges: indexes(hinges), ...joints, ...(bends && { bends }) };
  });
  const toArm = ({ shoulder, elbow, wrist, fingers }: FoundArm): Arm => ({
    side: lateral(plane, shoulder.at) + FAR_END * lateral(plane, (elbow ?? shoulder).end) > 0 ? 'left' : 'right',
    shoulder: shoulder.index,
    ...optional({ elbow, wrist }),
    fingers: fingers.map(indexes),
  });
  const { neutralPose, floor, reason } = findNeutralPose(character, detection);
  if (Math.abs((saved.floor ?? floor) - floor) > detection.legLength) {
    throw new GaitbakeError(
      `the rig's floor is at ${saved.floor}, and the soles are at ${Number(floor.toFixed(3))}`,
      'Give a height within a leg of them, or leave "floor" out.',
    );
  }
  const rig: Rig = {
    // Adding 0 turns −0 into 0, which a saved rig could not hold.
    forward: detection.forward.clone().addScalar(0),
    floor: saved.floor ?? floor,
    neutralPose,
    roots: indexes(given.roots ?? [findRoot(character, detection)]),
    pelvis: detection.pelvis.index,
    spine: indexes(detection.spine),
    neck: indexes(detection.neck),
    ...optional({ head: detection.head, waist: given.waist }),
    legs,
    arms: detection.arms.map(toArm),
    wings: detection.wings.map(toArm),
    tails: detection.tails.map(indexes),
    attachments,
    placement: saved.placement ?? {},
  };
  return {
    rig,
    reasons: [...detection.reasons, reason],
    warnings: [...(character.warnings ?? []), ...detection.warnings, ...poseWarnings(character, detection, rig)],
  };
}
