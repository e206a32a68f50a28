import type { HangingArm } from '../body/arm-fit.ts';
import type { Body } from '../body/body.ts';
import { leftwardOf } from '../body/links.ts';
import type { Posture } from '../core/posture.ts';
import { clamp, radians, range } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { setRotationBetween, thenRotate, UP } from '../math/vector.ts';
import { CHEST_PULL } from '../plan/manner/arms.ts';
import { armChannel, type MannerTrack } from '../plan/manner/manner.ts';
import type { Layer } from './layer.ts';

/** An arm that its owner carries as modelled takes this share of a swing. */
const CARRIED_SWING = 0.45;
const MIN_ELBOW = radians(2);
/** Shares of a thumb's closing for each of its joints. The outer ones move less of it, so they add up to more than 1. */
const THUMB_SHARES = [0.75, 0.4, 0.4];
const MAX_THUMB_GAIN = 2;

const [CHEST, ARM, BONE, LEVEL] = range(4, () => new Quaternion());
const SPINE = new Vector3();

/** The frame that an arm hangs in: gravity keeps it nearly plumb when the chest leans. */
export function plumbFrame(posture: Posture, { arm, collar }: HangingArm, target: Quaternion): Quaternion {
  posture.rotationOf(posture.armature.carriers[collar?.joint ?? arm.shoulder], CHEST);
  return setRotationBetween(target, SPINE.copy(UP).applyQuaternion(CHEST), UP).slerp(LEVEL, CHEST_PULL).multiply(CHEST);
}

/** Hangs an arm from the chest, and swings it. */
export function armLayer({ forward, left }: Body, fit: HangingArm, manner: MannerTrack): Layer {
  const { arm, collar } = fit;
  const { shoulder, elbow, wrist } = arm;
  const leftward = leftwardOf(arm.side);
  const [reaches, shrugs, spreads, swings, twists, elbows, droops, pronations, flexes] = (
    ['Reach', 'Shrug', 'Spread', 'Swing', 'Twist', 'Elbow', 'Droop', 'Pronation', 'Flex'] as const
  ).map((channel) => manner[armChannel(arm.side, channel)]);
  if (!fit.hangs) {
    return {
      joints: [shoulder],
      pose: (posture, k) => posture.setBend(shoulder, ARM.setFromAxisAngle(left, -CARRIED_SWING * swings[k])),
    };
  }
  return {
    joints: [collar?.joint, shoulder, elbow, wrist].filter((joint) => joint !== undefined),
    pose(posture, k) {
      if (collar) {
        thenRotate(BONE.setFromAxisAngle(UP, -leftward * reaches[k]), forward, leftward * shrugs[k]);
        posture.setBend(collar.joint, BONE.multiply(collar.drop));
      }
      // The swing is about the hanging arm's own side axis, so that it keeps its distance from the body.
      thenRotate(plumbFrame(posture, fit, ARM), forward, leftward * (fit.spread + spreads[k]));
      // An arm of one piece points to where the hand of a bent one would be.
      thenRotate(ARM, left, -swings[k] - (elbow === undefined ? elbows[k] / 2 : 0));
      thenRotate(ARM, UP, -leftward * twists[k]);
      posture.setRotation(shoulder, BONE.multiplyQuaternions(ARM, fit.upperArm));
      if (elbow === undefined) return;
      thenRotate(ARM, left, -Math.max(MIN_ELBOW, elbows[k]));
      posture.setRotation(elbow, BONE.multiplyQuaternions(ARM, fit.forearm));
      if (wrist === undefined) return;
      thenRotate(thenRotate(ARM, left, droops[k]), UP, -leftward * pronations[k]);
      thenRotate(ARM, forward, -leftward * flexes[k]);
      posture.setRotation(wrist, BONE.multiplyQuaternions(ARM, fit.hand));
    },
  };
}

/** Relaxes a hand that is modelled flat, until each finger joint is as bent as the manner has it. */
export function fingerLayer({ arm, knuckles }: HangingArm, manner: MannerTrack): Layer {
  const curls = manner[armChannel(arm.side, 'Curl')];
  return {
    joints: knuckles.map(({ joint }) => joint),
    driver: curls,
    pose(posture, k) {
      for (const { joint, axis, bend } of knuckles)
        posture.setBend(joint, BONE.setFromAxisAngle(axis, Math.max(0, curls[k] - bend)));
    },
  };
}

/** Closes a thumb that is modelled sticking out. */
export function thumbLayer({ arm, thumb }: HangingArm, manner: MannerTrack): Layer {
  const closings = manner[armChannel(arm.side, 'Thumb')];
  return {
    joints: thumb?.joints ?? [],
    driver: closings,
    pose(posture, k) {
      if (!thumb) return;
      // A thumb that is wider than open comes in as the channel leaves 0, so that 0 is the hand as modelled.
      const turn = clamp(closings[k] - thumb.closed, 0, MAX_THUMB_GAIN * closings[k]);
      for (let i = 0; i < thumb.joints.length; i++)
        posture.setBend(thumb.joints[i], BONE.setFromAxisAngle(thumb.axis, THUMB_SHARES[i] * turn));
    },
  };
}
