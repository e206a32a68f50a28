import { GaitbakeError } from '../support/error.ts';
import type { StoredBody } from './stored-body.ts';

export const CLIP_FORMAT = 1;

/** A span, in seconds, for which a foot is down. One that crosses the loop's seam is listed as two. */
export interface Contact {
  leg: string;
  start: number;
  end: number;
}

export const MOVE_KINDS = ['start', 'stop', 'shift', 'cut', 'pivot', 'jump'] as const;
export type MoveKind = (typeof MOVE_KINDS)[number];

/** Where a one-shot clip meets a loop: the loop's name, and the share of its cycle that has passed. */
export interface MoveEnd {
  clip: string;
  phase: number;
}

/** What a baked clip stores in `extras.gaitbake`. */
export interface ClipMetadata {
  format: typeof CLIP_FORMAT;
  gait: string;
  /** `forward`, `backward_left`…, or degrees clockwise from forward. Absent for an idle. */
  direction?: string | number;
  /** World units per second: move an in-place character at it and its feet stand still. */
  velocity: [number, number, number];
  /** Degrees per second anticlockwise seen from above, about the vertical through `pivot`. Only on clips that turn. */
  turnRate?: number;
  /** World [x, z]. Only on turns. */
  pivot?: [number, number];
  rootMotion: boolean;
  loop: boolean;
  cycles: number;
  contacts: Contact[];
  /** [dy/dx, dy/dz] of the plane that a slope clip walks on. */
  groundGradient?: [number, number];
  /** Only on a one-shot clip, which begins on the pose and velocity of `from`, and ends on those of `to`. */
  move?: MoveKind;
  from?: MoveEnd;
  to?: MoveEnd;
  /** Only where a bake or its pack set one: the seconds in which its moves reach 90% of a new velocity. */
  response?: number;
  /**
   * Only on a one-shot clip that is in place. At even times from its start to its end: turn the character by the third
   * number, in degrees anticlockwise about its origin, and move it by the world x and z, and its feet stand still.
   */
  trajectory?: [x: number, z: number, turn: number][];
  /** Only on a one-shot clip with root motion: the travel that its keys hold, in the same form. */
  rootTrajectory?: ClipMetadata['trajectory'];
  /** Only on a retargeted clip that is meant to go under the floor, as a swim or a rise from the grave is. */
  underFloor?: true;
  /** The version of the set that it belongs to, such as `armed`. Absent in the plain set. */
  variant?: string;
  /** The legs, for controllers. Only on idles and forward loops, or in a bake that has none, on its first loop. */
  body?: StoredBody;
}

/** The `gait` of an artist's clip that was put on other ground. */
export const PLACED = 'placed';

/** The `gait` of a clip that was carried over from another character, whatever it does. */
export const RETARGETED = 'retargeted';

export const isRetargeted = ({ metadata }: Pick<Clip, 'metadata'>): boolean => metadata?.gait === RETARGETED;

/** Whether a clip is the fall, or a move into or out of it. The game's physics lifts it whenever no foot is down. */
export const leavesHeightToGame = (metadata?: ClipMetadata): boolean =>
  metadata?.gait === 'fall' || (metadata?.move === 'jump' && metadata.from?.clip !== metadata.to?.clip);

/** Whether a clip may have been made for uneven ground. Baked loops and moves never are. */
export const mayBeOnTerrain = (metadata?: ClipMetadata): boolean =>
  !metadata?.loop && !metadata?.move && metadata?.gait !== RETARGETED;

export const PATHS = ['translation', 'rotation', 'scale'] as const;

/** One part of a joint's local transform. */
export interface Channel {
  joint: number;
  path: (typeof PATHS)[number];
}

/** A number for each channel, in the order of the joints. */
export const channelRank = ({ joint, path }: Channel): number => PATHS.length * joint + PATHS.indexOf(path);

/** A curve as a glTF sampler has it. */
export interface Keys {
  /** Absent if it moves no joint. */
  path?: Channel['path'];
  interpolation: 'LINEAR' | 'STEP' | 'CUBICSPLINE';
  /** Seconds. Tracks with the same key times share one array. */
  times: Float32Array;
  /** Laid out as in glTF. */
  values: Float32Array;
}

export interface Track extends Channel, Omit<Keys, 'path'> {}

export interface Clip {
  name: string;
  /** Seconds. */
  duration: number;
  tracks: Track[];
  /** Channels that move no joint, such as morph weights, as the file has them or with new `keys`. For that file only. */
  otherChannels?: { target: unknown; sampler: unknown; keys?: Keys & { type: string } }[];
  /** Present on our own clips only. */
  metadata?: ClipMetadata;
}

export const numbersPerValue = (path: Track['path']): number => (path === 'rotation' ? 4 : 3);

/** How many numbers a track stores for each key. A cubic spline adds two tangents to each value. */
export const numbersPerKey = ({ path, interpolation }: Pick<Track, 'path' | 'interpolation'>): number =>
  numbersPerValue(path) * (interpolation === 'CUBICSPLINE' ? 3 : 1);

/** Whether any of a track's numbers gets more than `tolerance` away from the first key's. */
export function varies(track: Track, tolerance: number): boolean {
  const size = numbersPerKey(track);
  const { values } = track;
  for (let at = size; at < values.length; at++) if (Math.abs(values[at] - values[at % size]) > tolerance) return true;
  return false;
}

/** Engines, and later bakes, find a clip by its name. */
export function checkDistinctNames(clips: readonly { name: string }[]): void {
  const seen = new Set<string>();
  const repeated = clips.find(({ name }) => seen.size === seen.add(name).size);
  if (!repeated) return;
  throw new GaitbakeError(
    `two clips would be called "${repeated.name}"`,
    'Put {name}, or {gait} and {direction}, in the name, or bake one clip with --directions forward.',
  );
}

/** Clips under other names, with each move still naming the loops that it joins. */
export function renameClips(clips: readonly Clip[], nameOf: (clip: Clip) => string): Clip[] {
  const names = new Map(clips.map((clip) => [clip.name, nameOf(clip)]));
  const renamed = ({ clip, phase }: MoveEnd): MoveEnd => ({ clip: names.get(clip) ?? clip, phase });
  return clips.map(({ metadata, ...clip }) => ({
    ...clip,
    name: names.get(clip.name) ?? clip.name,
    metadata:
      metadata?.from && metadata.to
        ? { ...metadata, from: renamed(metadata.from), to: renamed(metadata.to) }
        : metadata,
  }));
}
