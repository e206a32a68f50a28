import type { Arm } from '../core/rig.ts';
import { clamp, radians } from '../math/scalar.ts';
import type { Quaternion, Vector3 } from '../math/three.ts';
import { between, centroid, rotationAbout, rotationBetween, UP } from '../math/vector.ts';
import type { Body } from './body.ts';
import { radiusAbout } from './extent.ts';
import { leftwardOf } from './links.ts';
import type { Outline } from './outline.ts';
import { type Thumb, thumbOf } from './thumb.ts';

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
  thumb?: Thumb;
}

const DOWN = UP.clone().negate();
/** A joint that is bent more than this was posed so. */
const POSED_BEND = radians(22);
/** The most that an upper arm is turned about its own length. */
const MAX_TWIST = radians(60);
/** The share of an arm's length beyond which its far end lies. */
const FAR_END = 0.7;
/** A finger's joints. Any after them only mark its tip. */
const FINGER_JOINTS = 3;

function knucklesOf({ fingers, wrist, side }: Arm, body: Body, hand: Quaternion): Hang['knuckles'] {
  if (wrist === undefined || !fingers.length) return [];
  const { origins } = body.armature;
  // Fingers curl about the line of the knuckles, towards a palm that faces the thigh.
  const expected = body.forward.clone().multiplyScalar(-leftwardOf(side)).applyQuaternion(hand.clone().conjugate());
  const bases = fingers.map((finger) => origins[finger[0]]);
  const lines = bases.flatMap((a) => bases.map((b) => between(b, a)));
  const across = lines.reduce((a, b) => (b.dot(expected) > a.dot(expected) ? b : a)).normalize();
  const axis = across.dot(expected) > 0.5 ? across : expected;
  return fingers.flatMap((finger) => {
    const points = [wrist, ...finger].map((joint) => origins[joint]);
    let bend = 0;
    return finger.slice(0, FINGER_JOINTS).map((joint, i) => {
      // The last joint has no bone after it to show its curl, so it is taken to match the one before.
      if (points[i + 2]) {
        const [before, after] = [between(points[i], points[i + 1]), between(points[i + 1], points[i + 2])];
        bend = Math.atan2(before.clone().cross(after).dot(axis), before.dot(after));
      }
      return { joint, axis, bend: Math.max(0, bend) };
    });
  });
}

/** The rotation `before`, followed by the shortest one that hangs `bone` straight down. */
const straightened = (bone: Vector3, before: Quaternion): Quaternion =>
  rotationBetween(bone.clone().applyQuaternion(before), DOWN).multiply(before);

/** An arm of one piece, from its middle towards its far end: its pivot may be anywhere near the shoulder. */
function stickOf({ shoulder, side }: Arm, { armature, left, size }: Body, points: readonly Vector3[]): Vector3 {
  const pivot = armature.origins[shoulder];
  const length = radiusAbout(pivot, points);
  const far = points.filter((point) => point.distanceTo(pivot) > FAR_END * length);
  const along = between(centroid(points), centroid(far));
  return along.lengthSq() ? along.setLength(length) : left.clone().multiplyScalar(leftwardOf(side) * size);
}

/** With no wrist, the forearm runs through the middle of its vertices. */
function forearmOf({ elbow, wrist }: Arm, { armature: { origins } }: Body, outline: Outline): Vector3 | undefined {
  if (elbow === undefined) return undefined;
  if (wrist !== undefined) return between(origins[elbow], origins[wrist]);
  const points = outline.below(elbow);
  return points.length ? between(origins[elbow], centroid(points)).multiplyScalar(2) : undefined;
}

export function hangOf(arm: Arm, body: Body, outline: Outline): Hang {
  const { shoulder, elbow, wrist, fingers } = arm;
  const { origins } = body.armature;
  const upperBone =
    elbow === undefined ? stickOf(arm, body, outline.below(shoulder)) : between(origins[shoulder], origins[elbow]);
  const lowerBone = forearmOf(arm, body, outline) ?? upperBone.clone().multiplyScalar(elbow === undefined ? 0 : 1);

  const upperArm = rotationBetween(upperBone, DOWN);
  if (elbow !== undefined && upperBone.angleTo(lowerBone) > POSED_BEND) {
    // A bent elbow shows its hinge, so the arm is turned to bend forwards.
    const bent = lowerBone.clone().applyQuaternion(upperArm);
    const twist = -Math.atan2(bent.dot(body.left), bent.dot(body.forward));
    upperArm.premultiply(rotationAbout(UP, clamp(twist, -MAX_TWIST, MAX_TWIST)));
  }
  const forearm = elbow === undefined ? upperArm : straightened(lowerBone, upperArm);
  const palm =
    wrist !== undefined && fingers.length > 1 && centroid(fingers.map(([base]) => origins[base])).sub(origins[wrist]);
  const hand = palm && palm.angleTo(lowerBone) > POSED_BEND ? straightened(palm, forearm) : forearm;
  return {
    upperBone,
    lowerBone,
    upperArm,
    forearm,
    hand,
    knuckles: knucklesOf(arm, body, hand),
    thumb: thumbOf(arm, body, outline, hand),
  };
}
