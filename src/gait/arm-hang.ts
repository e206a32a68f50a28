import type { Body } from '../core/body.ts';
import { leftwardOf } from '../core/links.ts';
import type { Arm } from '../core/rig.ts';
import { turnAbout, turnBetween, UP } from '../math/rotation.ts';
import { clamp, radians } from '../math/scalar.ts';
import { type Quaternion, Vector3 } from '../math/three.ts';
import { centroid } from '../math/vector.ts';
import type { Outline } from './outline.ts';

/** An arm's bones as modelled, and the turns that bring each to hanging straight down with the palm inwards. */
export interface Hang {
  upperBone: Vector3;
  /** Of no length where there is no elbow. */
  lowerBone: Vector3;
  upperArm: Quaternion;
  forearm: Quaternion;
  hand: Quaternion;
  /** Each finger joint, the axis that curls it, and the radians that it is curled already. */
  knuckles: { joint: number; axis: Vector3; bend: number }[];
}

const DOWN = UP.clone().negate();
/** A joint that is bent more than this was posed so. */
const POSED_BEND = radians(22);
/** The most that an upper arm is turned about its own length. */
const MOST_TWIST = radians(60);
/** A finger's joints. Any after them only mark its tip. */
const FINGER_JOINTS = 3;

function knucklesOf({ fingers, wrist, side }: Arm, body: Body, hand: Quaternion): Hang['knuckles'] {
  if (wrist === undefined || !fingers.length) return [];
  const { origins } = body.armature;
  // Fingers curl about the line of the knuckles, towards a palm that faces the thigh.
  const expected = body.forward.clone().multiplyScalar(-leftwardOf(side)).applyQuaternion(hand.clone().conjugate());
  const bases = fingers.map((finger) => origins[finger[0]]);
  const lines = bases.flatMap((a) => bases.map((b) => a.clone().sub(b)));
  const across = lines.reduce((a, b) => (b.dot(expected) > a.dot(expected) ? b : a)).normalize();
  const axis = across.dot(expected) > 0.5 ? across : expected;
  return fingers.flatMap((finger) => {
    const points = [wrist, ...finger].map((joint) => origins[joint]);
    let bend = 0;
    return finger.slice(0, FINGER_JOINTS).map((joint, i) => {
      // The last joint has no bone after it to show its curl, so it is taken to match the one before.
      if (points[i + 2]) {
        const [before, after] = [points[i + 1].clone().sub(points[i]), points[i + 2].clone().sub(points[i + 1])];
        bend = Math.atan2(before.clone().cross(after).dot(axis), before.dot(after));
      }
      return { joint, axis, bend: Math.max(0, bend) };
    });
  });
}

/** `before`, and then the least more that hangs `bone` straight down. */
const straightened = (bone: Vector3, before: Quaternion): Quaternion =>
  turnBetween(bone.clone().applyQuaternion(before), DOWN).multiply(before);

export function hangOf(arm: Arm, body: Body, outline: Outline): Hang {
  const { shoulder, elbow, wrist, fingers } = arm;
  const { origins } = body.armature;
  // Where there is no next joint, the bone runs through the middle of its vertices.
  const boneFrom = (joint: number, next?: number): Vector3 | undefined => {
    if (next !== undefined) return origins[next].clone().sub(origins[joint]);
    const points = outline.below(joint);
    return points.length ? centroid(points).sub(origins[joint]).multiplyScalar(2) : undefined;
  };
  const upperBone = boneFrom(shoulder, elbow) ?? body.left.clone().multiplyScalar(leftwardOf(arm.side) * body.size);
  const lowerBone = elbow === undefined ? new Vector3() : (boneFrom(elbow, wrist) ?? upperBone);

  const upperArm = turnBetween(upperBone, DOWN);
  if (elbow !== undefined && upperBone.angleTo(lowerBone) > POSED_BEND) {
    // A bent elbow shows its hinge, so the arm is turned to bend forwards.
    const bent = lowerBone.clone().applyQuaternion(upperArm);
    const twist = -Math.atan2(bent.dot(body.left), bent.dot(body.forward));
    upperArm.premultiply(turnAbout(UP, clamp(twist, -MOST_TWIST, MOST_TWIST)));
  }
  const forearm = elbow === undefined ? upperArm : straightened(lowerBone, upperArm);
  const palm =
    wrist !== undefined && fingers.length > 1 && centroid(fingers.map(([base]) => origins[base])).sub(origins[wrist]);
  const hand = palm && palm.angleTo(lowerBone) > POSED_BEND ? straightened(palm, forearm) : forearm;
  return { upperBone, lowerBone, upperArm, forearm, hand, knuckles: knucklesOf(arm, body, hand) };
}
