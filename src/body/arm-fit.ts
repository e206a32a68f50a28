import type { Arm } from '../core/rig.ts';
import { clamp, mean, radians, square } from '../math/scalar.ts';
import { type Quaternion, Vector3 } from '../math/three.ts';
import { between, rotationAbout, UP } from '../math/vector.ts';
import { type Hang, hangOf } from './arm-hang.ts';
import { type ArmShape, armShapeOf } from './arm-shape.ts';
import type { Body } from './body.ts';
import { leftwardOf, linkAbove } from './links.ts';
import type { Obstacles } from './obstacles.ts';
import type { Outline } from './outline.ts';

/** An arm, and the room that it needs. */
export interface HangingArm extends Hang, ArmShape {
  arm: Arm;
  /** False for an arm that its owner carries as modelled, such as a dinosaur's. */
  hangs: boolean;
  /** Radians out from the vertical at which the arm clears the body. */
  spread: number;
  /** Degrees of bend that an arm keeps whatever the gait. */
  minElbow: number;
  collar?: { joint: number; drop: Quaternion };
}

const MIN_SPREAD = radians(7);
/** The least spread of an arm with no elbow, which cannot bend out of the way and is usually on a stout body. */
const STICK_SPREAD = radians(35);
const MAX_SPREAD = radians(50);
/** One arm is held out no more than this beyond the mean, so that a scabbard does not make the walk lopsided. */
const MAX_LOPSIDED = radians(4);
/** In arm lengths: how far down the arm may rest against the ribs, and how far it swings either way. */
const RIBS = 0.42;
const SWING = 0.35;
/** The collarbone takes this share of the way down from a T-pose. */
const COLLAR_SHARE = 0.07;
/** A level body holds its forearms out in front, bent by this many degrees. So does an arm with a shield. */
const TUCKED_BEND = 70;
/** An arm is in a T or an A pose when the cosine of its angle to the side is above this. */
const SPREAD_OUT = 0.55;

/** The angle at which a straight arm passes the trunk and the thighs. */
function clearingSpread(arm: Arm, { length, radius }: ArmShape, body: Body, { points, isTrunk }: Obstacles): number {
  const shoulder = body.armature.origins[arm.shoulder];
  const [ribs, fingertips] = [shoulder.y - RIBS * length, shoulder.y - length];
  const outwards = body.left.clone().multiplyScalar(leftwardOf(arm.side));
  const offset = new Vector3();
  let needed = 0;
  for (let at = 0; at < points.length; at++) {
    const point = points[at];
    if (point.y >= ribs || point.y <= fingertips) continue;
    const beyond = offset.subVectors(point, shoulder).dot(outwards);
    // An arm that hangs straight down clears this.
    if (beyond < -radius) continue;
    const distance = Math.sqrt(square(offset.y) + square(beyond));
    if (distance >= length || Math.abs(offset.dot(body.forward)) >= SWING * length) continue;
    const angle = Math.atan2(beyond, -offset.y) + Math.asin(Math.min(1, radius / distance));
    if (angle > needed && isTrunk(point)) needed = angle;
  }
  return clamp(needed, arm.elbow === undefined ? STICK_SPREAD : MIN_SPREAD, MAX_SPREAD);
}

/** Whether the arms are on a body that stands upright, and not on one that is carried level. */
function isUpright({ shoulder }: Arm, { armature, legs, centre, forward }: Body): boolean {
  const at = armature.origins[shoulder];
  return legs[0].build === 'upright' || at.y - legs[0].hip.y > Math.abs(between(centre, at).dot(forward));
}

/** Modellers leave arms out to the sides, whatever the body. No creature carries them so. */
const isSpread = ({ side }: Arm, { upperBone, lowerBone }: Hang, { left }: Body): boolean =>
  leftwardOf(side) * upperBone.clone().add(lowerBone).normalize().dot(left) > SPREAD_OUT;

export function fitArms(body: Body, outline: Outline, obstacles: Obstacles): HangingArm[] {
  const { rig, armature } = body;
  const hung = rig.arms.map((arm) => hangOf(arm, body, outline));
  const shapes = rig.arms.map((arm, i) => armShapeOf(arm, hung[i], body, outline));
  const needs = rig.arms.map((arm, i) => clearingSpread(arm, shapes[i], body, obstacles));
  return rig.arms.map((arm, i) => {
    // An arm that is modelled hanging shows how near to the body its maker lets it be.
    const modelled = Math.PI - hung[i].upperBone.angleTo(UP);
    const spread = Math.min(Math.max(mean(needs), needs[i] - MAX_LOPSIDED), modelled + MIN_SPREAD);
    const joint = linkAbove(arm.shoulder, rig, armature);
    const lowering = Math.max(0, modelled - spread);
    const drop = rotationAbout(body.forward, -leftwardOf(arm.side) * COLLAR_SHARE * lowering);
    return {
      arm,
      ...hung[i],
      ...shapes[i],
      hangs: isUpright(arm, body) || isSpread(arm, hung[i], body),
      spread,
      minElbow: isUpright(arm, body) && shapes[i].load !== 'broad' ? 0 : TUCKED_BEND,
      collar: joint === undefined ? undefined : { joint, drop },
    };
  });
}
