import type { Body } from '../core/body.ts';
import type { Channel } from '../core/clip.ts';
import { PATHS } from '../core/clip.ts';
import { leavesRest, restCurve } from './curves.ts';
import type { Motion, Sampled } from './motion.ts';
import { movedBy, sampleMotion } from './motion.ts';

const rankOf = ({ joint, path }: Channel): number => PATHS.length * joint + PATHS.indexOf(path);

/** The joints of a solved clip that are not at rest, or may leave it, but for the `unkeyed` ones. */
export function sampleForSet(body: Body, motion: Motion, unkeyed: ReadonlySet<number>): Sampled {
  const { base, skeleton } = motion.postures[0].armature;
  const moving = movedBy(body, motion);
  const isPosed = (joint: number): boolean =>
    PATHS.some((path) => !base[joint][path].equals(skeleton.rest[joint][path] as never));
  const joints = [...base.keys()].filter((joint) => !unkeyed.has(joint) && (moving.has(joint) || isPosed(joint)));
  return sampleMotion(body, motion, joints, moving);
}

/** The clips of one bake with the same channels each, so that any two blend: those that any of them changes. */
export function withSharedChannels(body: Body, clips: readonly Sampled[]): Sampled[] {
  const changed = new Map<number, Channel>();
  for (const curve of clips.flatMap(({ curves }) => curves)) {
    if (!changed.has(rankOf(curve)) && leavesRest(body, curve)) changed.set(rankOf(curve), curve);
  }
  const channels = [...changed].sort(([a], [b]) => a - b);
  return clips.map((clip) => {
    const own = new Map(clip.curves.map((curve) => [rankOf(curve), curve]));
    return { ...clip, curves: channels.map(([rank, channel]) => own.get(rank) ?? restCurve(body, channel)) };
  });
}
