import { legJoints } from '../core/rig.ts';
import { clamp, mean } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { between, centroid } from '../math/vector.ts';
import { type Body, bearingJoints } from './body.ts';
import { distanceToLine } from './extent.ts';
import type { Outline } from './outline.ts';

/** A long bone whose skin has joints of its own, to spread a twist along it. */
export interface TwistedBone {
  top: number;
  end: number;
  /** Unit vector from its top to its end in the neutral pose. */
  axis: Vector3;
  /** Whether the twist comes from its top, as an upper arm's does, or from its end, as a forearm's. */
  isUpper: boolean;
  /** Parents first, each with the share of the way down the bone at which its vertices lie. */
  bones: { joint: number; share: number }[];
}

/** A twist bone starts within this share of the long bone's length from its line. */
const ON_LINE = 0.08;
const TWIST_VERTICES = 60;

function twistedBone(body: Body, outline: Outline, top: number, end: number, isUpper: boolean): TwistedBone {
  const { armature } = body;
  const { origins } = armature;
  const bone = between(origins[top], origins[end]);
  const axis = bone.clone().normalize();
  const aside = (point: Vector3): number => distanceToLine(point, origins[top], axis);
  const bones = [...armature.carriedBy(top)].flatMap((joint) => {
    if (joint === top || armature.carriedBy(end).has(joint) || !outline.weighted.has(joint)) return [];
    // The far half of a split upper bone cannot untwist the near half.
    if (aside(origins[joint]) > ON_LINE * bone.length() || (isUpper && armature.carriedBy(joint).has(end))) return [];
    // A second joint in one place is a copy for another mesh, unless it is the first of the bone's twists.
    const carrier = armature.carriers[joint];
    const isCopy = origins[joint].distanceTo(origins[carrier]) < ON_LINE * bone.length();
    if (isCopy && (carrier !== top || !/twist|roll/i.test(armature.skeleton.joints[joint].name))) return [];
    if (origins[joint].distanceTo(origins[end]) < ON_LINE * bone.length() && armature.carriedBy(joint).has(end))
      return [];
    const points = outline.ownedBy([joint], TWIST_VERTICES);
    const middle = centroid(points);
    const share = between(origins[top], middle).dot(bone) / bone.lengthSq();
    // Its vertices go round the bone, where a pad's or a muscle's lie on one side, and a finger's beyond the end.
    const isSleeve = aside(middle) < 0.6 * mean(points.map(aside)) && share < 1;
    return isSleeve ? { joint, share: clamp(share, 0, 1) } : [];
  });
  return { top, end, axis, isUpper, bones };
}

/** The arms' and legs' twist bones, but for those that have a part in placing a foot. */
export function findTwists(body: Body, outline: Outline, driven: ReadonlySet<number>): TwistedBone[] {
  const { arms, legs } = body.rig;
  const bearing = new Set(bearingJoints(body));
  const limbs = [
    ...arms.map(({ shoulder, elbow, wrist }) => [shoulder, elbow, wrist].filter((joint) => joint !== undefined)),
    ...legs.map(legJoints),
  ];
  return limbs
    .flatMap((joints) => joints.slice(1).map((end, i) => twistedBone(body, outline, joints[i], end, i === 0)))
    .map((each) => ({ ...each, bones: each.bones.filter(({ joint }) => !bearing.has(joint) && !driven.has(joint)) }))
    .filter(({ bones }) => bones.length);
}
