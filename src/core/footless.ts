import { nameSays } from './clip-names.ts';

/** The gaits in which no foot is ever down. */
export const FOOTLESS_GAITS = ['swim', 'fly', 'slither'] as const;
export type FootlessGait = (typeof FOOTLESS_GAITS)[number];

/** What each one's loop on the spot is called. */
export const IDLE_OF: Readonly<Record<FootlessGait, string>> = {
  swim: 'swim_idle',
  fly: 'hover',
  slither: 'slither_idle',
};

/** The gait that a clip belongs to, given the `gait` of its metadata: `fly` for a hover or a glide too. */
export const footlessGaitOf = (name?: string): FootlessGait | undefined =>
  name === 'glide' ? 'fly' : FOOTLESS_GAITS.find((gait) => name === gait || name === IDLE_OF[gait]);

const CLIP_WORDS: Readonly<Record<FootlessGait, string>> = {
  swim: 'swim',
  fly: 'fly|flight|flap|hover',
  slither: 'slither|side.?wind',
};

/** The gait that an artist's clip is named as. */
export const strokeNamed = (name: string): FootlessGait | undefined =>
  FOOTLESS_GAITS.find((gait) => nameSays(name.slice(name.indexOf('|') + 1), CLIP_WORDS[gait]));
