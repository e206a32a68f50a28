import type { Body } from '../../body/body.ts';
import type { BodyLeg } from '../../body/leg.ts';
import { PosedLimb } from '../../body/posed-limb.ts';
import { placePoint } from '../../core/skinning.ts';
import { clamp, lerp, radians, square, tabulate, unwrap } from '../../math/scalar.ts';
import { smooth } from '../../math/smooth.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { turnLevel, UP } from '../../math/vector.ts';
import { SOFT_REACH } from '../../plan/clip/steps.ts';
import { endIn } from '../../pose/reference.ts';
import { solveLeg } from '../../solve/leg-ik.ts';
import type { Actor } from './actor.ts';
import { EASE, type Sequence } from './give-way.ts';
import { lowOf, UNDERSIDE } from './surface.ts';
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

/**
 * Tips a thick foot less steeply than the source's, where it would otherwise come down on its toecap or the back of its
 * boot while the source's is on its toes or its heel.
 */
export function standOnSoles({ body, surface }: Actor, poses: Sequence, touches: Touches): void {
  body.legs.forEach((leg, i) => {
    const { foot } = leg;
    if (!foot || !surface.undersides[i].length) return;
    const { weights } = touches.feet[i];
    const across = turnLevel(body.left.clone(), leg.heading);
    const needs = tabulate(poses.count, (k) => {
      if (!weights[k]) return 0;
      const posture = poses.load(k);
      const allowed = Math.max(ON_THE_FLOOR * body.size, touches.tilts[i][k] - TILT_SLACK * body.size);
      const excess = (): number => lowOf(posture, surface.undersides[i]) - lowOf(posture, surface.feet[i]) - allowed;
      let [best, least] = [0, excess()];
      if (least <= 0) return 0;
      const most = clamp(
        -pitchOf(body, leg, posture.rotationOf(foot.ankle, TURN)),
        -MAX_TILT.toesDown,
        MAX_TILT.toesUp,
      );
      const stride = Math.sign(most) * TILT_STEP;
      for (let step = 1; least > 0 && step <= Math.ceil(most / stride); step++) {
        posture.bend(foot.ankle, TURN.setFromAxisAngle(across, stride));
        const left = excess();
        // Each step must be worth its angle, or a thick calf would have the foot turn as far as it can for nothing.
        if (left > least - (ON_THE_FLOOR * body.size * (step - best)) / 2 && left > 0) continue;
        best = left < 0 ? step + left / (least - left) : step;
        least = left;
      }
      return weights[k] * best * stride;
    });
    if (!needs.some(Boolean)) return;
    // Only a foot that stays down must be turned all the way. One that brushes the floor would flick.
    const isBinding = (k: number): boolean => touches.down[i][k];
    const floors = needs.map((need, k) => (isBinding(k) && need > 0 ? need : -Infinity));
    const ceilings = needs.map((need, k) => (isBinding(k) && need < 0 ? need : Infinity));
    smooth({ values: needs, floors, ceilings }, (2 * EASE) / poses.interval, poses.cyclic).forEach((angle, k) => {
      poses.load(k).bend(foot.ankle, TURN.setFromAxisAngle(across, angle));
      poses.save(k);
    });
  });
}

/** The body with only the undersides of its feet to turn on, where a toecap is on the floor as well. */
export function grippingBelow(body: Body): Body {
  const top = body.rig.floor + 2 * UNDERSIDE * body.legLength;
  const gripOf = ({ grip, sole }: BodyLeg): number[] =>
    grip.map((share, i) => (placePoint(sole[i], body.armature.world).y < top ? share : 0));
  return { ...body, legs: body.legs.map((leg) => ({ ...leg, grip: gripOf(leg) })) };
}

/** Bends each leg so that a foot which is near the floor is as near as the source's, and none is under it. */
export function fitFeet({ body, surface }: Actor, poses: Sequence, touches: Touches): void {
  const limbs = body.legs.map(({ limb }) => {
    const axes = limb.hinges.length ? limb.hinges.map(({ axis }) => axis) : [limb.normal];
    return new PosedLimb(limb.joints, axes);
  });
  for (let k = 0; k < poses.count; k++) {
    const posture = poses.load(k);
    body.legs.forEach((leg, i) => {
      const { weights, heights, floors } = touches.feet[i];
      const low = lowOf(posture, surface.feet[i]);
      const lift = Math.max(weights[k] * (heights[k] - low), floors[k] - low);
      if (!lift || !Number.isFinite(lift)) return;
      if (leg.raise) {
        posture.translate(leg.limb.joints[0], END.set(0, lift, 0));
        return;
      }
      const limb = limbs[i].read(posture, endIn(posture, leg, END));
      const { ankle } = leg.foot ?? {};
      if (ankle !== undefined) posture.rotationOf(ankle, TURN);
      END.y += lift;
      // A knee is not snapped straight for a foot that is only near the floor.
      const reach = Math.max(limb.span, SOFT_REACH * limb.length);
      END.sub(posture.positionOf(limb.joints[0], HIP));
      // The leg of a body that sits or lies on the floor keeps its bend, and swings up or down from the hip.
      const swung = Math.sqrt(Math.max(0, square(limb.span) - square(END.y))) / Math.hypot(END.x, END.z);
      const level = lerp(1, Math.min(swung || 0, MAX_SWING), touches.hips.weights[k]);
      END.set(level * END.x, END.y, level * END.z)
        .clampLength(0, reach)
        .add(HIP);
      solveLeg(posture, limb, END);
      if (ankle !== undefined) posture.setRotation(ankle, TURN);
    });
    poses.save(k);
  }
}
