import type { Posture } from '../core/posture.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import type { MannerTrack } from '../plan/manner/manner.ts';

const [ROTATION, VECTOR, STILL] = [new Quaternion(), new Vector3(), new Quaternion()];

/** What the named channels leave out of an artist's motion, joint by joint, on the artist's own rig. */
export interface Details {
  joints: readonly number[];
  /** Straightens its joints, so that those which nothing else poses start afresh. */
  clear(posture: Posture): void;
  /** Adds the details at slot `k` to its joints. */
  add(posture: Posture, k: number): void;
}

/** The details of a track for the joints that `isWanted`. */
export function detailsOf(manner: MannerTrack, isWanted: (joint: number) => boolean): Details {
  const joints = [...(manner.details?.keys() ?? [])].filter(isWanted);
  const columns = joints.map((joint) => manner.details?.get(joint) ?? []);
  return {
    joints,
    clear(posture) {
      for (let i = 0; i < joints.length; i++) posture.setBend(joints[i], STILL);
    },
    add(posture, k) {
      for (let i = 0; i < joints.length; i++) {
        const [x, y, z, dx, dy, dz] = columns[i];
        const angle = VECTOR.set(x[k], y[k], z[k]).length();
        posture.bend(joints[i], ROTATION.setFromAxisAngle(VECTOR.normalize(), angle));
        if (dx) posture.setShift(joints[i], VECTOR.set(dx[k], dy[k], dz[k]));
      }
    },
  };
}
