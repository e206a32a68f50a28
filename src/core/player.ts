import type { Matrix4 } from '../math/three.ts';
import type { Channel, Clip } from './clip.ts';
import { sampleTrack } from './interpolate.ts';
import { cloneTransform, type Skeleton, updateWorld, worldMatrices } from './skeleton.ts';

/** World matrices at a time in seconds, by joint. The next call overwrites them. */
export type Player = (time: number) => readonly Matrix4[];

/**
 * Forward kinematics for `joints` alone, which lists parents first. The result gives world matrices, by joint, for any
 * values of the channels, and its next call overwrites them. What no channel moves is at rest, and is worked out once.
 */
export function kinematicsOf<Driver extends Channel>(
  skeleton: Skeleton,
  channels: readonly Driver[],
  joints: readonly number[],
): (read: (channel: Driver) => ArrayLike<number>) => readonly Matrix4[] {
  const pose = new Map(joints.map((joint) => [joint, { joint, local: cloneTransform(skeleton.rest[joint]) }]));
  const driven = channels.flatMap((channel) => {
    const value = pose.get(channel.joint)?.local[channel.path];
    return value ? { channel, value } : [];
  });
  const moving = new Set(driven.map(({ channel }) => channel.joint));
  for (const joint of joints) if (moving.has(skeleton.joints[joint].parent)) moving.add(joint);

  const world = worldMatrices(skeleton, skeleton.rest, joints);
  const live = [...pose.values()].filter(({ joint }) => moving.has(joint));
  return (read) => {
    for (let at = 0; at < driven.length; at++) driven[at].value.fromArray(read(driven[at].channel));
    for (let at = 0; at < live.length; at++) {
      const { joint, local } = live[at];
      local.rotation.normalize();
      updateWorld(skeleton, world, joint, local);
    }
    return world;
  };
}

/** Plays a clip on `joints` alone, which lists parents first. */
export function playerOf(skeleton: Skeleton, clip: Clip, joints: readonly number[] = skeleton.order): Player {
  const worldFor = kinematicsOf(skeleton, clip.tracks, joints);
  return (time) => worldFor((track) => sampleTrack(track, time));
}
