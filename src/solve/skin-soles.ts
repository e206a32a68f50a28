import type { LocalPose } from '../core/local-pose.ts';
import { writePoints } from '../core/skinning.ts';
import { Vector3 } from '../math/three.ts';
import { endIn } from '../pose/reference.ts';
import type { FootTrack } from './foot-track.ts';

const END = new Vector3();

/**
 * Skins each sole relative to its limb's actual end, so that a leg which falls short does not read as a longer sole.
 *
 * @param into `soles` for the first guess, which skins every point. `skinned` takes only those that a solve can move.
 */
export function skinSoles(
  pose: LocalPose,
  tracks: readonly FootTrack[],
  slot: number,
  into: 'soles' | 'skinned',
): void {
  if (into === 'skinned' && !tracks.some(({ dragged }) => dragged.includes(1))) return;
  const { world } = pose.update();
  for (let i = 0; i < tracks.length; i++) {
    const { leg, dragged, [into]: points } = tracks[i];
    const wanted = into === 'skinned' ? dragged : undefined;
    const first = 3 * dragged.length * slot;
    writePoints(leg.sole, world, points, first, wanted);
    const { x, y, z } = endIn(pose.posture, leg, END);
    for (let point = 0, at = first; point < dragged.length; point++, at += 3) {
      if (wanted && !wanted[point]) continue;
      points[at] -= x;
      points[at + 1] -= y;
      points[at + 2] -= z;
    }
  }
}
