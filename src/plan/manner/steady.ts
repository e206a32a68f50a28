import { radians, square } from '../../math/scalar.ts';
import type { MannerTrack } from './manner.ts';

/** A steadied part turns less than this about each axis, which keeps its aim within 3°. */
const MAX_SWAY = radians(1.6);
/** It keeps this share of a small turn. */
const KEPT_SHARE = 0.4;

/** Keeps the hips or the chest aimed forwards, with a little of their sway. */
export function steadied(track: MannerTrack, parts: readonly ('hips' | 'chest')[]): MannerTrack {
  if (!parts.length) return track;
  const channels = parts.flatMap((part) => [`${part}Yaw`, `${part}Pitch`, `${part}Roll`] as const);
  const limited = (angle: number): number =>
    (KEPT_SHARE * angle) / Math.sqrt(1 + square((KEPT_SHARE * angle) / MAX_SWAY));
  return { ...track, ...Object.fromEntries(channels.map((channel) => [channel, track[channel].map(limited)])) };
}
