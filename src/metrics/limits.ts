import type { ClipFigures } from './measure.ts';

/** The figures that a clip can fail on, with the most that each may be unless the user says otherwise. */
export const LIMITS = {
  slide: { max: 5, unit: '%', meaning: 'speed of a touching foot, in % of the travel speed' },
  sink: { max: 2, unit: '%', meaning: 'depth of a sole under the ground, in % of the leg' },
  level: { max: 3, unit: '%', meaning: "distance of the clip's floor from the character's, in % of the leg" },
  seam: { max: 0.5, unit: '%', meaning: "jump of any joint at the loop's seam, in % of the leg" },
  pop: { max: 30, unit: '°', meaning: "change in a leg bone's spin, in degrees per thirtieth of a cycle" },
  skid: { max: 3, unit: '%', meaning: 'slip of a foot in one touch of a move, in % of the leg' },
  join: { max: 0.5, unit: '%', meaning: 'jump of any joint between a move and its loops, in % of the leg' },
  jolt: { max: 25, unit: '%', meaning: "change in the hips' velocity there, in % of the leg a second" },
} as const;

export type Figure = keyof typeof LIMITS;
export type Limits = Record<Figure, number>;

/** What a clip passes or fails by. */
export type JudgedFigures = Pick<ClipFigures, Figure | 'kind' | 'loop' | 'gait' | 'retargeted'>;

export const FIGURES = Object.keys(LIMITS) as Figure[];

/** The figures that only moves have. */
export const MOVE_FIGURES = ['skid', 'join', 'jolt'] as const;

export const DEFAULT_LIMITS = Object.fromEntries(FIGURES.map((figure) => [figure, LIMITS[figure].max])) as Limits;

/** The figures that are past their limits. Feet that never touch fail on slide, unless they fall in a loop, swim or fly. */
export function failuresOf(figures: JudgedFigures, limits: Limits): Figure[] {
  const isAloft =
    figures.gait !== undefined || figures.retargeted || (figures.kind === 'jump' && figures.loop === 'closed');
  return FIGURES.filter((figure) => {
    const value = figures[figure];
    if (figure === 'pop' && figures.retargeted) return false;
    return value === null ? figure === 'slide' && !isAloft : !(value <= limits[figure]);
  });
}
