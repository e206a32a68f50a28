import { type Figure, failuresOf, type JudgedFigures, LIMITS, type Limits } from '../metrics/limits.ts';
import { CORRECT_THE_RIG, type Finding } from './fault.ts';

/** The figures that a misread rig spoils. The others are the motion's own. */
const FOOTING: readonly Figure[] = ['slide', 'sink', 'level'];

/** The figures for which `check` fails a clip, if there are any. */
export function pastLimits(figures: JudgedFigures, limits: Limits): Finding[] {
  const failures = failuresOf(figures, limits);
  if (!failures.length) return [];
  const clauses = failures.map((figure) => {
    const [value, { unit }] = [figures[figure], LIMITS[figure]];
    if (value === null) return 'no foot touches the ground';
    return `${figure} is ${value.toFixed(1)}${unit} where the limit is ${limits[figure]}${unit}`;
  });
  const isStale = failures.includes('join');
  return [
    {
      kind: 'limits',
      joints: [],
      amount: Math.max(...failures.map((figure) => (figures[figure] ?? Infinity) / limits[figure])),
      seen: `${figures.gait ? 'the body fails' : 'the legs fail'} "gaitbake check": ${clauses.join(', ')}`,
      remedy: isStale
        ? 'Bake moves together with the loops that they join.'
        : figures.retargeted
          ? `These legs cannot quite follow the clip's. ${CORRECT_THE_RIG}`
          : `Ask for ${figures.gait ? 'a smaller bodyWave' : 'shorter steps'}, wider turns or gentler ground. ${CORRECT_THE_RIG}`,
      blamesRig: !isStale && !figures.retargeted && failures.some((figure) => FOOTING.includes(figure)),
    },
  ];
}
