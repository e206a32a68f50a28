import { Matrix4 } from '../math/three.ts';
import { type Clip, sampleTrack } from './clip.ts';
import { cloneTransform, type Skeleton, updateWorld } from './skeleton.ts';

/** World matrices at a time in seconds, by joint. The next call overwrites them. */
export type Player = (time: number) => readonly Matrix4[];

/** Plays a clip on `joints` alone, which lists parents first. What does not move is worked out once. */
export function playerOf(skeleton: Skeleton, clip: Clip, joints: readonly number[] = skeleton.order): Player {
  const pose = new Map(joints.map((joint) => [joint, { ...cloneTransform(skeleton.rest[joint]), joint }]));
  const channels = clip.tracks.flatMap((track) => {
    const value = pose.get(track.joint)?.[track.path];
    return value ? { track, value } : [];
  });
  const moving = new Set(channels.map(({ track }) => track.joint));
  for (const joint of joints) if (moving.has(skeleton.joints[joint].parent)) moving.add(joint);

  const world = new Array<Matrix4>(skeleton.joints.length);
  for (const joint of joints) world[joint] = new Matrix4();
  let stale = [...pose.values()];
  const live = stale.filter(({ joint }) => moving.has(joint));
  return (time) => {
    for (const { track, value } of channels) value.fromArray(sampleTrack(track, time));
    for (const local of stale) {
      local.rotation.normalize();
      updateWorld(skeleton, world, local.joint, local);
    }
    stale = live;
    return world;
  };
}
