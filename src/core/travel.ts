import { clamp, lerp, radians } from '../math/scalar.ts';
import { Matrix4, Vector3 } from '../math/three.ts';
import type { ClipMetadata } from './clip.ts';

/** How a character gets over the ground. */
export type Travel = Pick<ClipMetadata, 'velocity' | 'turnRate' | 'pivot' | 'trajectory'>;

/** The travel of a clip, whether it is left to the game or is in the keys. */
export const travelOf = (metadata: Travel & Pick<ClipMetadata, 'rootTrajectory'>): Travel => ({
  ...metadata,
  trajectory: metadata.trajectory ?? metadata.rootTrajectory,
});

const point = new Vector3();

/** The rigid motion that `seconds` of steady travel add up to. For a move it is right only at the two ends. */
export function travelled({ velocity, turnRate = 0, pivot = [0, 0] }: Travel, seconds: number): Matrix4 {
  const motion = new Matrix4().makeRotationY(radians(turnRate * seconds));
  const { x, z } = point.set(pivot[0], 0, pivot[1]).applyMatrix4(motion);
  const [dx, dy, dz] = velocity.map((part) => part * seconds);
  return motion.setPosition(pivot[0] - x + dx, dy, pivot[1] - z + dz);
}

/** Where a game has taken a character that plays a clip in place, `time` seconds into the clip's `duration`. */
export function carriedAt(travel: Travel, time: number, duration: number, target = new Matrix4()): Matrix4 {
  const { trajectory } = travel;
  if (!trajectory) return target.copy(travelled(travel, time));
  const along = (trajectory.length - 1) * clamp(time / duration || 0, 0, 1);
  const before = Math.min(Math.floor(along), trajectory.length - 2);
  const from = trajectory[before];
  const to = trajectory[before + 1];
  const share = along - before;
  target.makeRotationY(radians(lerp(from[2], to[2], share)));
  return target.setPosition(lerp(from[0], to[0], share), 0, lerp(from[1], to[1], share));
}
