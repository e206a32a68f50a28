import type { Posture } from '../../core/posture.ts';
import { fraction } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import type { LearnedStroke, Shape } from '../../plan/footless/stroke.ts';

const [TURN, SHARE] = [new Quaternion(), new Quaternion()];
const [SHIFT, MORE] = [new Vector3(), new Vector3()];

/** Adds an artist's manner to a posture that has a shape. In a straight cruise that makes it the artist's own pose. */
export function poseLike(posture: Posture, { changes }: LearnedStroke, { phase, effort }: Shape): void {
  for (const { joint, turns, shifts } of changes) {
    const at = fraction(phase) * turns.length;
    const [before, after] = [Math.floor(at) % turns.length, Math.ceil(at) % turns.length];
    posture.bend(
      joint,
      SHARE.identity().slerp(TURN.slerpQuaternions(turns[before], turns[after], fraction(at)), effort),
    );
    if (!shifts) continue;
    MORE.lerpVectors(shifts[before], shifts[after], fraction(at));
    posture.setShift(joint, posture.shiftOf(joint, SHIFT).addScaledVector(MORE, effort));
  }
}
