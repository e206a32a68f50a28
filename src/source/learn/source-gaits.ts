import type { PreparedBody } from '../../body/prepare.ts';
import type { Character } from '../../core/character.ts';
import type { Clip } from '../../core/clip.ts';
import { clipCalled } from '../../core/clip-names.ts';
import type { MotionOptions } from '../../options/motion-options.ts';
import { learnedGaitsOf, STYLE_NAMES } from '../../plan/gait/styles.ts';
import { type LearnedGait, speedOfLearned } from '../../plan/like/learned.ts';
import { GaitbakeError } from '../../support/error.ts';
import { anyOf } from '../../support/suggest.ts';
import { learnGait } from './learn-gait.ts';
import { meanCycleOf } from './mean-cycle.ts';
import { readCycle, type SourceCycle } from './read-cycle.ts';

/** A gait to move like. */
export interface SourceGait {
  learned: LearnedGait;
  /** Present where the clip is this character's own, so that every joint can follow it. */
  cycle?: SourceCycle;
  /** Where its clips would fail `check`: the share of its stride that is left, and whether its steps are given up. */
  strideShare?: number;
  givesUpSteps?: boolean;
}

/** A run is at least this many times as fast as the walk that goes with it. */
const RUN_OVER_WALK = 1.6;
/** An error names this many clips at most. */
const MAX_NAMED = 8;

/** The remedy for a clip or a recording that shows no gait. */
export const WHAT_IS_LEARNED =
  'Give a loop, or a take with three steps or more in a row. A skip, a hop or a crawl can only be copied, with --retarget.';

/** The gait that a clip shows, if it is a forward walk or run. */
export function forwardGaitOf(character: Character, body: PreparedBody, clip: Clip): SourceGait | undefined {
  const loop = meanCycleOf(character, body.rig, clip);
  const cycle = loop && readCycle(character, body, loop);
  return cycle && { learned: learnGait(body, cycle, clip.name), cycle };
}

/** The gait of one of a character's clips. */
export function sourceGaitFrom(character: Character, body: PreparedBody, wanted: string): SourceGait {
  const { clips = [] } = character;
  const names = clips.map(({ name }) => name);
  const index = clipCalled(names, wanted);
  const found = forwardGaitOf(character, body, clips[index].read());
  if (found) return found;
  const fit = clips.filter((other, i) => i !== index && !other.isBaked && forwardGaitOf(character, body, other.read()));
  throw new GaitbakeError(
    `the clip "${names[index]}" is no forward walk or run`,
    fit.length ? `Give ${anyOf(fit.slice(0, MAX_NAMED).map(({ name }) => `"${name}"`))}.` : WHAT_IS_LEARNED,
  );
}

/** Of two that stand in for one gait, a much faster one is the run. */
export function withDistinctGaits<Some extends SourceGait>(sourceGaits: readonly Some[]): Some[] {
  const gaits = new Set(sourceGaits.map(({ learned }) => learned.gait));
  if (gaits.size === sourceGaits.length) return [...sourceGaits];
  const speedOf = ({ learned }: SourceGait): number => speedOfLearned(learned);
  const bySpeed = sourceGaits.toSorted((a, b) => speedOf(a) - speedOf(b));
  if (sourceGaits.length > 2 || speedOf(bySpeed[1]) < RUN_OVER_WALK * speedOf(bySpeed[0]))
    throw new GaitbakeError(
      `${sourceGaits.length} clips are given for ${anyOf([...gaits])}`,
      'Give one clip for each gait.',
    );
  return bySpeed.map((sourceGait, i) => ({
    ...sourceGait,
    learned: { ...sourceGait.learned, gait: i ? 'run' : 'walk' },
  }));
}

const stored = (gaits: readonly LearnedGait[] = []): SourceGait[] => gaits.map((learned) => ({ learned }));

/** Some source gaits, and those of a style that stand in for other gaits. */
export const withStyle = (asked: readonly SourceGait[], style: MotionOptions['style']): SourceGait[] => [
  ...asked,
  ...stored(learnedGaitsOf(style).filter(({ gait }) => !asked.some(({ learned }) => learned.gait === gait))),
];

/** All that the options ask a character to move like. */
export function sourceGaitsOf(
  character: Character,
  body: PreparedBody,
  { like = [], style }: MotionOptions,
): SourceGait[] {
  const asked = withDistinctGaits(
    like.flatMap((one) => (typeof one === 'string' ? sourceGaitFrom(character, body, one) : stored(one.learned))),
  );
  const sourceGaits = withStyle(asked, style);
  const { learned } = sourceGaits.find((each) => each.learned.feet.length !== body.legs.length) ?? {};
  if (learned) {
    throw new GaitbakeError(
      `the ${learned.gait} was learned from ${learned.feet.length} legs, and this character has ${body.legs.length}`,
      `Learn it from a character with ${body.legs.length}, or give a style that suits any body: ${anyOf(STYLE_NAMES)}.`,
    );
  }
  return sourceGaits;
}
