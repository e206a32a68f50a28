import type { Stage } from './stage.ts';

/** One of the things that the page can do with its characters. */
export interface Mode {
  /** Where the camera starts, in radians round from the character's front. */
  bearing: number;
  /** How far off it starts, in the character's sizes, if not as usual. */
  distance?: number;
  /** Those that it shows now. */
  readonly stages: readonly Stage[];
  enter(): void;
  leave?(): void;
  /** Moves on by a frame of so many seconds, and says whether it goes on moving. */
  advance(seconds: number): boolean;
}

/** From ahead and to the right. */
export const THREE_QUARTER = -0.95;
