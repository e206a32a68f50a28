import type { PreparedBody } from '../../body/prepare.ts';
import { JOINT_SIZE, type Posture } from '../../core/posture.ts';
import { lerp, radians } from '../../math/scalar.ts';
import { Quaternion } from '../../math/three.ts';
import { rotationAbout } from '../../math/vector.ts';
import type { Airborne } from '../../plan/footless/take-off.ts';

/** How far the body tips forwards at the bottom of its crouch. */
const TIPPED = radians(7);

const [FROM, TO] = [new Quaternion(), new Quaternion()];

/** Draws a flying posture back towards a standing one, as far as each of its parts is not yet airborne. */
export function blendFromStanding(
  posture: Posture,
  standing: Posture,
  { rig, armature, left }: PreparedBody,
  airborne: Airborne,
): void {
  const { values } = posture;
  const inWings = new Set(rig.wings.flatMap(({ shoulder }) => [...armature.carriedBy(shoulder)]));
  for (let joint = 0; joint < armature.origins.length; joint++) {
    const share = inWings.has(joint) ? airborne.wings : airborne.body;
    const at = JOINT_SIZE * joint;
    FROM.fromArray(standing.values, at).slerp(TO.fromArray(values, at), share).toArray(values, at);
    for (let k = at + 4; k < at + JOINT_SIZE; k++) values[k] = lerp(standing.values[k], values[k], share);
  }
  posture.invalidate();
  if (airborne.crouch) posture.rotate(rig.pelvis, rotationAbout(left, TIPPED * airborne.crouch));
}
