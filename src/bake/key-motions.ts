import type { Body } from '../core/body.ts';
import type { Clip } from '../core/clip.ts';
import type { Pose } from '../core/skeleton.ts';
import { changedChannels, PATHS } from './channels.ts';
import { keyClip } from './key-clip.ts';
import type { Motion } from './solve-clip.ts';

export interface KeyRequest {
  motion: Motion;
  unkeyed: ReadonlySet<number>;
  /** World units at the feet. */
  tolerance?: number;
}

/** A motion as local transforms. Those that never change are shared between the poses. */
function posesOf({ armature, rig }: Body, { motion: { postures, moves, held }, unkeyed }: KeyRequest): Pose[] {
  const fixed = [...armature.base];
  for (const joint of held.placed) fixed[joint] = held.localOf(joint);
  for (const joint of unkeyed) fixed[joint] = armature.skeleton.rest[joint];
  const still = new Set([...held.placed, ...unkeyed]);
  const moving = [...postures[0].placed, ...rig.attachments.map(({ joint }) => joint)].filter(
    (joint) => !still.has(joint),
  );
  return postures.map((posture, k) => {
    const pose = fixed.slice();
    for (const joint of moving) pose[joint] = posture.localOf(joint, moves[k]);
    return pose;
  });
}

/** Keys the motions of one bake. They all key the same channels, so any two blend: those that any of them changes. */
export function keyMotions(body: Body, requests: readonly KeyRequest[]): Clip[] {
  const { armature, rig } = body;
  const { rest } = armature.skeleton;
  const movedByStance = armature.base.flatMap((base, joint) =>
    PATHS.some((path) => !base[path].equals(rest[joint][path] as never)) ? [joint] : [],
  );
  const placed = requests.flatMap(({ motion }) => [...motion.postures[0].placed, ...motion.held.placed]);
  const joints = new Set([...placed, ...rig.attachments.map(({ joint }) => joint), ...movedByStance]);
  const sampled = requests.map((request) => posesOf(body, request));
  const channels = changedChannels(
    body,
    [...joints].sort((a, b) => a - b),
    sampled,
  );
  return requests.map((request, i) => keyClip(body, request, sampled[i], channels));
}
