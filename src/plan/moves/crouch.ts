import { type Body, halfWheelbase } from '../../body/body.ts';
import { radians } from '../../math/scalar.ts';
import type { MannerTrack } from '../manner/manner.ts';

/** A foreleg bends this much more than it stands, and no more, or it would seem to buckle. */
const FORELEG_GIVE = radians(14);

/**
 * Lowers the hips by a depth at each slot, in world units. A body on four legs sits back on its haunches instead, and
 * keeps its forelegs long.
 */
export function addCrouch(body: Body, manner: MannerTrack, depths: Float64Array): void {
  const [{ limb, build }] = body.legs;
  const sits = body.legs.length > 2 && build === 'bent' && limb.hinges.length > 0;
  const give = limb.span(limb.baseFlex) - limb.span(limb.baseFlex + FORELEG_GIVE);
  const wheelbase = 2 * halfWheelbase(body);
  depths.forEach((depth, slot) => {
    const spared = sits && depth > 0 ? depth - give * Math.tanh(depth / give) : 0;
    const pitch = spared && -Math.atan(spared / wheelbase);
    manner.pelvisUp[slot] += (spared / 2 - depth) / body.size;
    manner.hipsPitch[slot] += pitch;
    manner.chestPitch[slot] += pitch;
  });
}
