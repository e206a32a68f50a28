import type { Body } from '../body/body.ts';
import type { TwistedBone } from '../body/twists.ts';
import { range } from '../math/scalar.ts';
import { Quaternion } from '../math/three.ts';
import { thenRotate, twistAbout } from '../math/vector.ts';
import type { Layer } from './layer.ts';

const [TOP, END, TURN] = range(3, () => new Quaternion());

/**
 * Spreads a twist along a bone: the skin at a shoulder or a hip stays with the trunk, and that at a wrist or an ankle
 * goes with the hand or the foot. It is posed after its limb, and moves no joint of that.
 */
export function twistLayer({ armature }: Body, { top, end, axis, isUpper, bones }: TwistedBone): Layer {
  const carriesEnd = bones.some(({ joint }) => armature.carriedBy(joint).has(end));
  return {
    joints: [...bones.map(({ joint }) => joint), ...(carriesEnd ? [end] : [])],
    pose(posture) {
      posture.rotationOf(top, TOP);
      posture.rotationOf(end, END);
      const twist = twistAbout(axis, isUpper ? posture.bendOf(top, TURN) : TURN.copy(TOP).conjugate().multiply(END));
      for (let i = 0; i < bones.length; i++) {
        const { joint, share } = bones[i];
        posture.setRotation(joint, thenRotate(TURN.copy(TOP), axis, (isUpper ? share - 1 : share) * twist));
      }
      if (carriesEnd) posture.setRotation(end, END);
    },
  };
}
