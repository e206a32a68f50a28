import { playerOf } from '../core/player.ts';
import { legJoints } from '../core/rig.ts';
import { degrees } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { storeRotation } from '../math/vector.ts';
import type { MeasureContext } from './context.ts';
import type { ClipShape } from './shape.ts';

/** Spin is taken over this share of a cycle, so that the figure does not depend on the rate of the keys. */
const SPINS_PER_CYCLE = 30;
const SAMPLES_PER_SPIN = 6;

/** The sharpest change in a leg bone's spin, in degrees, from one thirtieth of a cycle to the next. */
export function popOf(
  { skeleton, rig, legChains }: MeasureContext,
  shape: ClipShape,
  loops: boolean,
  perSpin = SAMPLES_PER_SPIN,
): number {
  // The samples that two spins in a row span.
  const window = 2 * perSpin + 1;
  const { clip, cycles, rootMotion } = shape;
  const bones = rig.legs.flatMap(legJoints);
  const play = playerOf(skeleton, clip, legChains);
  const count = Math.round(cycles * SPINS_PER_CYCLE * perSpin);
  const recent = new Float64Array(4 * window * bones.length);
  const slotOf = (sample: number, bone: number): number => 4 * ((sample % window) * bones.length + bone);
  const [position, scale] = [new Vector3(), new Vector3()];
  const [before, during, after] = [new Quaternion(), new Quaternion(), new Quaternion()];
  let sharpest = 0;
  // A loop is followed on across its seam.
  for (let at = 0; at < (loops ? count + window - 1 : count + 1); at++) {
    const world = play((clip.duration * (loops ? at % count : at)) / count);
    for (let bone = 0; bone < bones.length; bone++) {
      world[bones[bone]].decompose(position, after, scale);
      if (loops && rootMotion && at >= count) after.premultiply(rootMotion.move.rotation);
      // Under uneven scale the matrix is sheared, and its rotation is not of unit length.
      storeRotation(recent, slotOf(at, bone), after.normalize());
      if (at < window - 1) continue;
      before.fromArray(recent, slotOf(at - 2 * perSpin, bone)).conjugate();
      during.fromArray(recent, slotOf(at - perSpin, bone));
      const change = before.premultiply(during).angleTo(after.multiply(during.conjugate()));
      if (change > sharpest) sharpest = change;
    }
  }
  return degrees(sharpest);
}
