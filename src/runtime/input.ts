// Vectors are in the space of the character's parent.
import type { Vector3Like } from 'three';
import type { Ground } from '../core/ground.ts';

export interface LocomotionOptions {
  /** What the character stands on, in the space of its parent. Default: level ground at its own height. */
  ground?: Ground;
  /** Seconds to reach 90% of a new velocity. Default: the `--response` that it was baked with. */
  response?: number;
  /** The most that it turns while it travels, in degrees a second. Default: 720 for a person with a response of 0.3. */
  turnRate?: number;
  /** The parsed `.clips.json` of a file whose clips an optimiser has stripped of their metadata. */
  clipData?: unknown;
}

export interface SharedInput {
  /** The direction to face, of any length. Its y is ignored. Default: that of the travel. */
  facing?: Vector3Like;
  /** One of `speeds`. Default: the gait that suits the speed best, other than a crouch. */
  gait?: string;
  /** True while the game's own physics has the character off the ground. */
  airborne?: boolean;
  /** One of `variants`. Default: the plain set. */
  variant?: string;
}

/** What is wanted in one frame. */
export interface LocomotionInput extends SharedInput {
  /** Units per second. Its y counts only for a swimmer or a flier. Default: none, to stand. */
  velocity?: Vector3Like;
  /** Begins a jump whose whole arc is in its clip, unless one is under way. */
  jump?: boolean;
}

/** What the game's physics has done in one frame. */
export interface FollowInput extends SharedInput {
  /** Where the character stands. */
  position: Vector3Like;
  /** The units per second at which a platform carries it. That much of its travel is not walked. */
  groundVelocity?: Vector3Like;
}

export interface PlayingClip {
  name: string;
  /** Seconds into the clip. */
  time: number;
  weight: number;
}
