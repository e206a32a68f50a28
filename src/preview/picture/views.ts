/** Degrees round from the character's front towards its right, and degrees above the horizon. */
export const VIEWS = {
  side: [90, 9],
  front: [0, 9],
  back: [180, 9],
  'three-quarter': [48, 18],
  top: [90, 89],
} as const;

export type View = keyof typeof VIEWS;
