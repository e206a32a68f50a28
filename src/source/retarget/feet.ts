import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { PosedLimb } from '../../body/posed-limb.ts';
import type { Posture } from '../../core/posture.ts';
import { clamp, lerp, radians, range, square, unwrap } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { turnLevel, UP } from '../../math/vector.ts';
import { SOFT_REACH } from '../../plan/clip/steps.ts';
import { endIn } from '../../pose/reference.ts';
import { solveLeg } from '../../solve/leg-ik.ts';
import type { Actor } from './actor.ts';
import { EASE, type Sequence, smoothOver } from './sequence.ts';
import { lowOf, type Surface } from './surface.ts';
import type { Touches } from './touches.ts';

/** A foot is tried turned towards level in steps of this angle. */
const TILT_STEP = radians(4);
/** The most that it is turned: from its instep all the way onto its toes, but only so far from its heel. */
const MAX_TILT = { toesDown: radians(150), toesUp: radians(60) };
/** In leg lengths: an underside that is so near to being its foot's lowest point is on the floor with it. */
const ON_THE_FLOOR = 0.002;
/** In leg lengths: where the source's underside is no higher than this, ours is brought right down. */
const TILT_SLACK = 0.01;
/** A foot that is nearly under its hip is swung out to no more than this many times as far. */
const MAX_SWING = 1.3;

const [HIP, END] = [new Vector3(), new Vector3()];
const TURN = new Quaternion();

/** Radians by which a foot has tipped onto its toes, and past them onto its instep. Negative on its heel. */
function pitchOf({ forward }: Body, { heading }: BodyLeg, rotation: Quaternion): number {
  const ahead = turnLevel(END.copy(forward), heading).applyQuaternion(rotation);
  return unwrap(Math.atan2(-ahead.y, HIP.copy(UP).applyQuaternion(rotation).y), Math.PI / 4);
}

/** How much higher a foot's underside is than its lowest point. */
const gapUnder = (posture: Posture, { undersides, feet }: Surface, i: number): number =>
  lowOf(posture, undersides[i]) - lowOf(posture, feet[i]);

/** The radians about `across` that bring a foot's underside to within `allowed` of its lowest point. It spoils the posture. */
function tiltFor(actor: Actor, posture: Posture, i: number, ankle: number, across: Vector3, allowed: number): number {
  const { body, surface } = actor;
  const pitch = pitchOf(body, body.legs[i], posture.rotationOf(ankle, TURN));
  const most = clamp(-pitch, -MAX_TILT.toesDown, MAX_TILT.toesUp);
  const stride = Math.sign(most) * TILT_STEP;
  let best = 0;
  let least = gapUnder(posture, surface, i) - allowed;
  for (let step = 1; least > 0 && step <= Math.ceil(most / stride); step++) {
    posture.bend(ankle, TURN.setFromAxisAngle(across, stride));
    const left = gapUnder(posture, surface, i) - allowed;
    // Each step must be worth its angle, or a thick calf would have the foot turn as far as it can for nothing.
    if (left > least - (ON_THE_FLOOR * body.size * (step - best)) / 2 && left > 0) continue;
    best = left < 0 ? step + left / (least - left) : step;
    least = left;
  }
  return best * stride;
}

/**
 * Tips a thick foot less steeply than the source's, where it would otherwise come down on its toecap or the back of its
 * boot while the source's is on its toes or its heel.
 */
export function standOnSole(actor: Actor, sequence: Sequence, touches: Touches, i: number): void {
  const { body, surface } = actor;
  const { poses, count } = sequence;
  const { foot, heading } = body.legs[i];
  if (!foot || !surface.undersides[i].length) return;
  const { weights } = touches.feet[i];
  const across = turnLevel(body.left.clone(), heading);
  const [values, floors, ceilings] = range(3, () => new Float64Array(count));
  for (let k = 0; k < count; k++) {
    const allowed = body.size * Math.max(ON_THE_FLOOR, touches.tilts[i][k] - TILT_SLACK);
    values[k] = weights[k] && weights[k] * tiltFor(actor, poses.load(k), i, foot.ankle, across, allowed);
    // Only a foot that stays down must be turned all the way. One that brushes the floor would flick.
    floors[k] = touches.down[i][k] && values[k] > 0 ? values[k] : -Infinity;
    ceilings[k] = touches.down[i][k] && values[k] < 0 ? values[k] : Infinity;
  }
  if (!values.some(Boolean)) return;
  const angles = smoothOver(sequence, { values, floors, ceilings }, 2 * EASE);
  for (let k = 0; k < count; k++) {
    poses.load(k).bend(foot.ankle, TURN.setFromAxisAngle(across, angles[k]));
    poses.save(k);
  }
}

/**
 * Raises a foot by bending its leg.
 *
 * @param lying How far the body sits or lies on the floor, 0 to 1. Its leg then keeps its bend, and swings from the hip.
 */
function raiseFoot(posture: Posture, leg: BodyLeg, limb: PosedLimb, lift: number, lying: number): void {
  if (leg.raise) {
    posture.translate(leg.limb.joints[0], END.set(0, lift, 0));
    return;
  }
  const { span, length } = limb.read(posture, endIn(posture, leg, END));
  const ankle = leg.foot?.ankle;
  if (ankle !== undefined) posture.rotationOf(ankle, TURN);
  END.y += lift;
  END.sub(posture.positionOf(limb.joints[0], HIP));
  const swung = Math.sqrt(Math.max(0, square(span) - square(END.y)) / (square(END.x) + square(END.z)));
  const level = lerp(1, Math.min(swung || 0, MAX_SWING), lying);
  // A knee is not snapped straight for a foot that is only near the floor.
  END.set(level * END.x, END.y, level * END.z).clampLength(0, Math.max(span, SOFT_REACH * length));
  solveLeg(posture, limb, END.add(HIP));
  if (ankle !== undefined) posture.setRotation(ankle, TURN);
}

/**
 * Bends each leg so that a foot which is near the floor is as near as the source's, and none is under it.
 *
 * @param rises How far the whole body rises first, in each pose.
 */
export function fitFeet(actor: Actor, { poses, count }: Sequence, touches: Touches, rises?: Float64Array): void {
  const { legs, rig } = actor.body;
  const limbs = legs.map(({ limb }) => {
    const axes = limb.axes;
    return new PosedLimb(limb.joints, axes);
  });
  for (let k = 0; k < count; k++) {
    const posture = poses.load(k);
    if (rises) posture.translate(rig.pelvis, END.set(0, rises[k], 0));
    for (let i = 0; i < legs.length; i++) {
      const { weights, heights, floors } = touches.feet[i];
      const low = lowOf(posture, actor.surface.feet[i]);
      const lift = Math.max(weights[k] * (heights[k] - low), floors[k] - low);
      if (lift && Number.isFinite(lift)) raiseFoot(posture, legs[i], limbs[i], lift, touches.hips.weights[k]);
    }
    poses.save(k);
  }
}
