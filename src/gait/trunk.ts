import { type Body, bodyTurn } from '../core/body.ts';
import { Posture } from '../core/posture.ts';
import { pulse, wave } from '../math/curves.ts';
import { UP } from '../math/rotation.ts';
import { mean, radians, square } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { solveGaitCycle } from './cycle.ts';
import { solveLean } from './lean.ts';
import type { Plan } from './plan.ts';

/** The share of a lean that comes from the hips; the spine bends the rest. */
const HIP_LEAN = 0.45;
/** The share of a slope's angle by which a biped leans into it. */
const SLOPE_LEAN = 0.45;
/** A gallop is most gathered at this phase, in the air before the hind feet land. */
const GATHERED = 0.78;

/** When the body's foremost left leg strikes. A biped's arms take the part of forelegs, half a cycle on. */
export function forePhase({ legs }: Body, { phases }: Plan): number {
  return legs.length > 2 ? phases[0] : 0.5;
}

/** How the hips and the chest are turned at one moment. */
function girdleTurns(body: Body, plan: Plan, phase: number, grade: Vector3): [Quaternion, Quaternion] {
  const { parameters, travel, hipYaw, stanceShare, pace } = plan;
  const isBiped = body.legs.length <= 2;
  const lean = solveLean({ ...parameters, ...travel });
  const fore = phase - forePhase(body, plan);

  // The hip of the leading leg goes with it, so going backwards the twist is reversed.
  const vigour = Math.min(pace.effort, 1.5);
  const twistShare = vigour * (travel.forward + 0.25 * square(travel.lateral));
  const twistAt = (own: number): number =>
    -radians(solveGaitCycle(own, { ...travel, twistAmplitude: parameters.twistAmplitude }).hipTwist) * twistShare;
  // The standing hip is highest as it takes the weight.
  const loaded = Math.min(stanceShare / 2, 0.3) - 0.6 * stanceShare * (1 - stanceShare);
  const rollAt = (own: number): number =>
    radians(parameters.pelvisRoll) * wave(own, loaded) * (1 - square(travel.lateral) / 2);

  const uphill = Math.atan(grade.dot(body.forward));
  const breath = radians(parameters.breath) * wave(2 * phase, 0);
  if (!isBiped) {
    const tilt = new Quaternion().setFromUnitVectors(UP, UP.clone().sub(grade).normalize());
    const flex = radians(parameters.spineFlex) * travel.forward;
    const [arched, rock] = [flex * wave(phase, GATHERED), -0.5 * flex * wave(phase, 0.05)];
    const bend = plan.turn / 8;
    return [
      bodyTurn(body, twistAt(phase) - bend, rock - arched, rollAt(phase)).premultiply(tilt),
      bodyTurn(body, twistAt(fore) + bend, rock + 0.6 * arched + breath, rollAt(fore)).premultiply(tilt),
    ];
  }

  // A limping body lurches over the spared leg.
  const lurch = plan.gait.motion === 'stand' ? 0.3 : pulse(phase, parameters.limp > 0 ? 0.82 : 0.25, 0.42);
  const pitch = radians(lean.pitch * pace.effort) + SLOPE_LEAN * Math.max(uphill, uphill / 3);
  const stoop = radians(parameters.stoop + 8 * Math.abs(parameters.limp) * lurch);
  const roll = radians(lean.roll - parameters.chestRoll * wave(phase, 0.3) + 11 * parameters.limp * lurch);
  const chestYaw = 0.4 * hipYaw + plan.turn / 8 + parameters.chestTwist * twistAt(fore - 0.03);
  return [
    bodyTurn(body, hipYaw + twistAt(phase - 0.05), HIP_LEAN * (pitch + stoop), rollAt(phase)),
    bodyTurn(body, chestYaw, pitch + stoop + breath, roll),
  ];
}

/** Turns the joints of a chain by even steps from the turn before it to `last`. */
function bendChain(posture: Posture, chain: readonly number[], before: Quaternion, last: Quaternion): void {
  chain.forEach((joint, i) => {
    posture.place(joint, before.clone().slerp(last, (i + 1) / chain.length));
  });
}

/** The head holds steady in the world, whatever the chest does. */
function headTurn(body: Body, plan: Plan, phase: number, grade: Vector3): Quaternion {
  const { parameters, travel, turn } = plan;
  const lean = solveLean({ ...parameters, ...travel });
  const yaw = radians(Math.sign(turn) * parameters.headYaw - lean.headYaw);
  const nod = parameters.headNod * wave(2 * (phase - forePhase(body, plan)), 0.3);
  const slope = body.legs.length > 2 ? -0.6 * Math.atan(grade.dot(body.forward)) : 0;
  const pitch = radians(parameters.headPitch + nod + 0.2 * (lean.pitch + parameters.stoop)) + slope;
  return bodyTurn(body, yaw, pitch, radians(parameters.headRoll));
}

/** The pelvis, spine, neck and head in root space, with the hips at the height that they have in the stance. */
export function poseTrunk(body: Body, plan: Plan, phase: number, grade: Vector3): Posture {
  const { rig, armature, legs } = body;
  const posture = new Posture(armature);
  const [hips, chest] = girdleTurns(body, plan, phase, grade);
  for (const root of rig.roots) posture.place(root, new Quaternion());
  posture.place(rig.pelvis, hips);
  bendChain(posture, rig.spine, hips, chest);
  if (rig.head !== undefined) {
    bendChain(posture, [...rig.neck, rig.head], rig.spine.length ? chest : hips, headTurn(body, plan, phase, grade));
  }

  // However the spine bends, the middle of the hips keeps to the route, but for the sway over the standing foot.
  const sway = plan.parameters.sway * body.size * wave(phase, Math.min(plan.stanceShare / 2, 0.3));
  const shift = body.centre.clone().setY(mean(legs.map(({ hip }) => hip.y)));
  shift.addScaledVector(body.left.clone().applyAxisAngle(UP, plan.hipYaw), sway);
  // Leaning forwards, the hips go back to keep the weight over the feet.
  if (legs.length <= 2)
    shift.addScaledVector(body.forward, -0.12 * body.size * Math.sin(radians(plan.parameters.stoop)));
  const middle = legs.reduce((total, { limb }) => total.add(posture.positionOf(limb.joints[0])), new Vector3());
  return posture.shifted(rig.pelvis, shift.addScaledVector(middle, -1 / legs.length));
}
