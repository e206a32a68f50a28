import type { Travel } from '../core/travel.ts';
import { significant } from '../math/scalar.ts';
import { LIMITS } from '../metrics/limits.ts';

export interface ShownTravel extends Travel {
  /** Along a winding route, whose `velocity` only says where it ends. */
  speed?: number;
  /** Of an artist's clip: how fast its touching feet move, in percent of the speed. Null if they never touch. */
  slide?: number | null;
}

/** Percent. The speed that is fitted to feet which slide by more is little better than a guess. */
const WILD_SLIDE = 40;

/** Units a second. A clip that turns on the spot ends this far from its start by the rounding of its keys alone. */
const ROUNDING = 1e-6;

export const TRACED_NOTE = 'ground traced from its footsteps';

export const STILL: Travel = { velocity: [0, 0, 0] };

/** The level speed and the rate of turn, in words, where they are not 0. Feet that slide only hint at a speed. */
export function travelFigures(travel: ShownTravel): string[] {
  const { velocity, turnRate, slide, speed = Math.hypot(velocity[0], velocity[2]) } = travel;
  const turn = turnRate ? [`${Math.round(turnRate)}°/s`] : [];
  if (speed < ROUNDING) return turn;
  if (slide === undefined) return [`${significant(speed)} units/s`, ...turn];
  const doubt = slide === null || slide > WILD_SLIDE ? 'perhaps' : slide > LIMITS.slide.max ? 'about' : undefined;
  return [
    doubt ? `${doubt} ${significant(speed, 2)} units/s` : `${significant(speed)} units/s`,
    ...turn,
    slide === null ? 'feet never touch' : `feet slide ${Math.round(slide)}%`,
  ];
}
