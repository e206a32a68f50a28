import type { Body } from '../core/body.ts';
import type { Track } from '../core/clip.ts';
import type { Pose, Transform } from '../core/skeleton.ts';
import { square } from '../math/scalar.ts';

export interface Channel {
  joint: number;
  path: Track['path'];
}

/** A change below this, in radians or leg lengths, is rounding. */
export const UNCHANGED = 2e-6;

export const PATHS = ['translation', 'rotation', 'scale'] as const;

/** How far apart two values of a channel are, in radians, leg lengths or shares of the scale. */
export function changeMeter(body: Body, { joint, path }: Channel): (a: Transform, b: Transform) => number {
  if (path === 'scale') return (a, b) => a.scale.distanceTo(b.scale) / (a.scale.length() || 1);
  if (path === 'rotation') {
    // From the chord, since an arc cosine of nearly 1 has few good digits.
    return ({ rotation: a }, { rotation: b }) => {
      const sign = a.dot(b) < 0 ? -1 : 1;
      const across = square(a.x - sign * b.x) + square(a.y - sign * b.y) + square(a.z - sign * b.z);
      return 2 * Math.sqrt(across + square(a.w - sign * b.w));
    };
  }
  const { world, skeleton } = body.armature;
  const unit = (world[skeleton.joints[joint].parent]?.getMaxScaleOnAxis() ?? 1) / body.size;
  return (a, b) => unit * a.translation.distanceTo(b.translation);
}

/** The channels of `joints` that some pose of some clip takes away from the rest pose. */
export function changedChannels(body: Body, joints: readonly number[], clips: readonly (readonly Pose[])[]): Channel[] {
  const { rest } = body.armature.skeleton;
  const isChanged = (channel: Channel): boolean => {
    const { joint, path } = channel;
    const change = changeMeter(body, channel);
    const differs = (pose: Pose, k: number, poses: readonly Pose[]): boolean =>
      pose[joint] !== poses[k - 1]?.[joint] && change(pose[joint], rest[joint]) > UNCHANGED;
    // No solver scales a joint, so one sample shows that channel.
    return clips.some((poses) => (path === 'scale' ? poses.slice(0, 1) : poses).some(differs));
  };
  return joints.flatMap((joint) => PATHS.map((path): Channel => ({ joint, path }))).filter(isChanged);
}
