import type { Body } from '../core/body.ts';
import { type Posture, STILL } from '../core/posture.ts';
import { turnAbout, turnBetween, UP } from '../math/rotation.ts';
import { clamp, radians, square } from '../math/scalar.ts';
import type { Quaternion } from '../math/three.ts';
import type { HangingArm } from './arm-fit.ts';
import { solveGaitCycle } from './cycle.ts';
import type { Plan } from './plan.ts';

/** The forearm follows the upper arm this much of a cycle late. */
const ELBOW_LAG = 0.06;
/** The elbow bends by this share of the arm's swing forwards. */
const ELBOW_FOLLOW = 0.6;
/** The share of the chest's lean that a hanging arm takes on. */
const CHEST_PULL = 0.35;
/** Side steps carry the thighs out to the hands, so the arms make way by this angle. */
const SIDE_STEP_SPREAD = 5;

/** An arm's swing forwards, in degrees. */
function swingOf({ parameters, travel, pace }: Plan, leftward: number, phase: number): number {
  const armAmplitude = parameters.armAmplitude * Math.min(pace.effort, 1.8) * (travel.forward < 0 ? 0.65 : 1);
  const { left, right } = solveGaitCycle(phase - 0.03, {
    forward: travel.forward,
    lateral: travel.lateral,
    armAmplitude,
  });
  return (leftward > 0 ? left : right).arm;
}

/** Hangs an arm from the chest and swings it against the leg on its side. */
export function poseArm(posture: Posture, body: Body, plan: Plan, fit: HangingArm, phase: number): void {
  const { arm, leftward, collar } = fit;
  const { parameters, travel, pace } = plan;
  const swing = swingOf(plan, leftward, phase);
  if (!fit.hangs) {
    posture.bend(arm.shoulder, turnAbout(body.left, -radians(0.4 * swing)));
    return;
  }

  // Gravity keeps the arm nearly plumb when the chest leans.
  const chest = posture.moveOf(collar?.joint ?? arm.shoulder).turn;
  const plumb = turnBetween(UP.clone().applyQuaternion(chest), UP).slerp(STILL.turn, CHEST_PULL).multiply(chest);
  const breath = 0.6 * parameters.breath * Math.cos(4 * Math.PI * phase);
  const spread = fit.spread + radians(parameters.armSpread + SIDE_STEP_SPREAD * square(travel.lateral) - breath);
  // The swing is about the hanging arm's own side axis, so that it keeps its distance from the body.
  const outwards = turnAbout(body.forward, leftward * spread);
  const upper = plumb.multiply(outwards).multiply(turnAbout(body.left, -radians(parameters.armRaise + swing)));
  const from = (turn: Quaternion, toHanging: Quaternion): Quaternion => turn.clone().multiply(toHanging);
  if (collar) posture.bend(collar.joint, collar.drop);
  posture.place(arm.shoulder, from(upper, fit.upperArm));
  if (arm.elbow === undefined) return;

  const reach = parameters.armAmplitude * Math.min(pace.effort, 1.8) * Math.abs(travel.forward);
  const follow = ELBOW_FOLLOW * clamp(1 - parameters.elbowBend / 200, 0, 1) * Math.min(1, parameters.elbowBend / 10);
  const elbow =
    Math.max(parameters.elbowBend, fit.leastElbow) +
    follow * (0.8 * reach + swingOf(plan, leftward, phase - ELBOW_LAG));
  const lower = upper.multiply(turnAbout(body.left, -radians(Math.max(2, elbow))));
  posture.place(arm.elbow, from(lower, fit.forearm));
  if (arm.wrist === undefined) return;

  // The hand trails the forearm. To droop, it first turns its palm from the thigh to the back.
  const trail = 0.25 * (swingOf(plan, leftward, phase - 0.2) - swingOf(plan, leftward, phase - ELBOW_LAG));
  const palmBack = turnAbout(UP, -leftward * radians(clamp(2 * parameters.wristDrop, 0, 70)));
  const hand = lower.multiply(turnAbout(body.left, radians(parameters.wristDrop - trail))).multiply(palmBack);
  posture.place(arm.wrist, from(hand, fit.hand));
}

/** Relaxes a hand that is modelled flat. */
export function curlFingers(posture: Posture, { parameters }: Plan, { knuckles }: HangingArm): void {
  for (const { joint, axis, bend } of knuckles) {
    posture.bend(joint, turnAbout(axis, Math.max(0, radians(parameters.fingerCurl) - bend)));
  }
}
