import type { LocalPose } from '../core/local-pose.ts';
import { writePoints } from '../core/skinning.ts';
import { Vector3 } from '../math/three.ts';
import { endIn } from '../pose/reference.ts';
import { feelGround } from './clearance.ts';
import type { FootTrack } from './foot-track.ts';

// Each sole is skinned from its limb's actual end, so that a leg which falls short does not read as a longer sole.

const END = new Vector3();

/** The first guess at every point. */
export function skinSoles(pose: LocalPose, tracks: readonly FootTrack[], slot: number): void {
  const { world } = pose.update();
  for (let i = 0; i < tracks.length; i++) {
    const { leg, soles } = tracks[i];
    writePoints(leg.sole, world, soles, 3 * leg.sole.length * slot, endIn(pose.posture, leg, END));
    feelGround(tracks[i], slot);
  }
}

/** Where a pass has left the points that it can move. */
export function skinDragged(pose: LocalPose, tracks: readonly FootTrack[], slot: number): void {
  const { world } = pose.update();
  for (let i = 0; i < tracks.length; i++) {
    const { points, skinned } = tracks[i].dragged;
    writePoints(points, world, skinned, 3 * points.length * slot, endIn(pose.posture, tracks[i].leg, END));
  }
}
