import type { Character } from '../core/character.ts';
import { type Clip, isRetargeted } from '../core/clip.ts';
import type { Rig } from '../core/rig.ts';
import type { AnalyseOptions } from './analyse.ts';
import { measureContextOf, percentOfLeg } from './context.ts';
import { footworkOf, hoverOf, sinkOf, slideOf } from './footwork.ts';
import { LIMITS, MOVE_FIGURES } from './limits.ts';
import { seamOf } from './loop.ts';
import type { ClipFigures } from './measure.ts';
import { moveFiguresOf } from './move-figures.ts';
import { popOf } from './pop.ts';
import { clipShapeOf } from './shape.ts';

/** Enough to estimate a steady slide, though a slip of one frame may fall between them. */
const SAMPLES_PER_CYCLE = 40;
/** An estimate above this share of its limit may hide a failure: a kink between two samples shows half in each. */
const DOUBTFUL = 0.5;

export interface Screening extends Pick<ClipFigures, 'speed' | 'slide'> {
  /** Whether `measureClip` might find it past the default limits. */
  isDoubtful: boolean;
}

/** A first look at one of our clips, from a fifth of the samples that measuring takes. */
export function screenClip(
  character: Character,
  rig: Rig,
  clip: Clip,
  { ground, clips }: AnalyseOptions = {},
): Screening {
  const context = measureContextOf(character, rig);
  const shape = clipShapeOf(context, clip);
  const footwork = footworkOf(context, shape, SAMPLES_PER_CYCLE, ground);
  const { speed, floor, loops, onTerrain } = footwork;
  const slide = slideOf(footwork);
  const percent = (length: number): number => percentOfLeg(context, length);
  const ofMove = moveFiguresOf(footwork, clips);
  const isDoubtful =
    (slide === null ? clip.metadata?.gait !== 'fall' && !isRetargeted(clip) : !(slide < DOUBTFUL * LIMITS.slide.max)) ||
    MOVE_FIGURES.some((figure) => (ofMove[figure] ?? 0) > DOUBTFUL * LIMITS[figure].max) ||
    percent(sinkOf(footwork)) > DOUBTFUL * LIMITS.sink.max ||
    percent(isRetargeted(clip) ? hoverOf(footwork) : Math.abs(floor - (onTerrain ? 0 : rig.floor))) >
      DOUBTFUL * LIMITS.level.max ||
    // A loop in place ends on the very keys that it starts with.
    (loops && !!shape.rootMotion && percent(seamOf(context, clip, shape.rootMotion.move)) > LIMITS.seam.max) ||
    (!isRetargeted(clip) &&
      popOf(context, shape, loops, 1) > DOUBTFUL * LIMITS.pop.max &&
      popOf(context, shape, loops) > LIMITS.pop.max);
  return { speed, slide, isDoubtful };
}
