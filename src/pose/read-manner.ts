import type { HangingArm } from '../body/arm-fit.ts';
import type { Body } from '../body/body.ts';
import { hipIn } from '../body/leg.ts';
import { leftwardOf } from '../body/links.ts';
import type { PreparedBody } from '../body/prepare.ts';
import type { Posture } from '../core/posture.ts';
import { chestOf } from '../core/rig.ts';
import { clamp, mean, radians, smoothstep } from '../math/scalar.ts';
import { Quaternion, type Vector3 } from '../math/three.ts';
import { centroid, thenRotate, twistAbout, UP } from '../math/vector.ts';
import { type ArmChannel, armChannel, type MannerChannel } from '../plan/manner/manner.ts';
import { plumbFrame } from './arms.ts';

/** The channels' values in one pose. */
export type MannerValues = Partial<Record<MannerChannel, number>>;

/** An elbow shows how the upper arm is turned only once it is this bent. */
const [STRAIGHT, BENT] = [radians(8), radians(30)];
/** An arm that points straight ahead has no spread to speak of. This keeps it from jumping there. */
const LEVEL_ARM = 0.15;

const turned = (axis: Vector3, rotation: Quaternion): Vector3 => axis.clone().applyQuaternion(rotation);

/** The inverse of `bodyRotation`: yaw, pitch and roll. */
function anglesOf({ forward, left }: Body, rotation: Quaternion): [number, number, number] {
  const [ahead, aside, up] = [forward, left, UP].map((axis) => turned(axis, rotation));
  return [
    Math.atan2(ahead.dot(left), ahead.dot(forward)),
    Math.asin(clamp(-ahead.y, -1, 1)),
    Math.atan2(aside.y, up.y),
  ];
}

/** The inverse of `armLayer` and `fingerLayer`, as far as an arm's joints keep to their hinges. */
function readArm({ forward, left }: Body, fit: HangingArm, posture: Posture): Partial<Record<ArmChannel, number>> {
  const { arm, collar, knuckles } = fit;
  const leftward = leftwardOf(arm.side);
  const frame = plumbFrame(posture, fit, new Quaternion());
  /** A bone's rotation from hanging, against the frame so far. */
  const against = (joint: number, hang: Quaternion): Quaternion =>
    frame.clone().conjugate().multiply(posture.rotationOf(joint)).multiply(hang.clone().conjugate());
  const values: Partial<Record<ArmChannel, number>> = {};
  if (collar) {
    const out = turned(left, posture.bendOf(collar.joint).multiply(collar.drop.clone().conjugate())).multiplyScalar(
      leftward,
    );
    [values.Reach, values.Shrug] = [out.dot(forward), out.y].map((sine) => Math.asin(clamp(sine, -1, 1)));
  }
  if (knuckles.length)
    values.Curl = mean(knuckles.map(({ joint, axis, bend }) => bend + twistAbout(axis, posture.bendOf(joint))));

  const upper = turned(UP, against(arm.shoulder, fit.upperArm)).negate();
  const spread = Math.atan2(leftward * upper.dot(left), Math.max(LEVEL_ARM, Math.abs(upper.y)));
  thenRotate(frame, forward, leftward * spread);
  upper.copy(turned(UP, against(arm.shoulder, fit.upperArm))).negate();
  const swing = Math.atan2(upper.dot(forward), -upper.y);
  thenRotate(frame, left, -swing);
  Object.assign(values, { Spread: spread - fit.spread, Swing: swing, Elbow: 0 });
  if (arm.elbow === undefined) return values;

  const lower = turned(UP, against(arm.elbow, fit.forearm)).negate();
  const bend = Math.acos(clamp(-lower.y, -1, 1));
  const twist =
    smoothstep(STRAIGHT, BENT, bend) * Math.atan2(-leftward * lower.dot(left), Math.abs(lower.dot(forward)));
  thenRotate(thenRotate(frame, UP, -leftward * twist), left, -bend);
  Object.assign(values, { Twist: twist, Elbow: bend });
  if (arm.wrist === undefined) return values;

  const hand = against(arm.wrist, fit.hand);
  const [ahead, aside, up] = [forward, left, UP].map((axis) => turned(axis, hand));
  return {
    ...values,
    Droop: Math.atan2(-ahead.y, Math.max(LEVEL_ARM, ahead.dot(forward))),
    Pronation: -leftward * Math.asin(clamp(ahead.dot(left), -1, 1)),
    Flex: -leftward * Math.atan2(-up.dot(left), Math.max(LEVEL_ARM, aside.dot(left))),
  };
}

/** Reads a pose in root space back into the channels that would give it. */
export function readManner(body: PreparedBody, posture: Posture): MannerValues {
  const { rig, legs, size, forward, left } = body;
  const hips = centroid(legs.map((leg) => hipIn(posture, leg))).sub(body.centre);
  const values: MannerValues = {
    pelvisLeft: hips.dot(left) / size,
    pelvisAhead: hips.dot(forward) / size,
    pelvisUp: hips.y / size,
  };
  const chest = chestOf(rig);
  for (const [part, joint] of [
    ['hips', rig.pelvis],
    ['chest', chest],
    ['head', rig.head ?? chest],
  ] as const)
    [values[`${part}Yaw`], values[`${part}Pitch`], values[`${part}Roll`]] = anglesOf(body, posture.rotationOf(joint));
  for (const fit of body.arms.filter(({ hangs }) => hangs)) {
    for (const [channel, value] of Object.entries(readArm(body, fit, posture)))
      values[armChannel(fit.arm.side, channel as ArmChannel)] ??= value;
  }
  for (const tail of rig.tails.slice(0, 1)) {
    for (const [place, at] of [
      ['Base', 0],
      ['Middle', 0.5],
      ['Tip', 1],
    ] as const) {
      const bend = posture.bendOf(tail[Math.round(at * (tail.length - 1))]);
      values[`tail${place}Lift`] = tail.length * twistAbout(left, bend);
      values[`tail${place}Yaw`] = -tail.length * twistAbout(UP, bend);
    }
  }
  return values;
}
