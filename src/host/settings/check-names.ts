import { motionOf } from '../../options/options.ts';
import { parseDirections } from '../../plan/gait/directions.ts';
import { ALL_GAIT_NAMES } from '../../plan/gait/gaits.ts';
import { checkedParameters } from '../../plan/gait/parameters.ts';
import { BUILT_IN_NAMES, checkStyle } from '../../plan/gait/styles.ts';
import { pickName } from '../../support/suggest.ts';
import { isStyleFile, type Settings } from './settings.ts';

/** Refuses a misspelt name where it was written. The solver would too, but once for every file of a batch. */
export function checkNames(
  { gait, directions, moves, speeds, set, style }: Settings,
  ownStyles: readonly string[],
): void {
  const motion = motionOf({ gait, directions, moves, set });
  for (const name of [...(motion.gaits ?? []), ...Object.keys(speeds ?? {})]) pickName(name, ALL_GAIT_NAMES, 'gait');
  parseDirections(motion.directions);
  checkedParameters(motion.set);
  if (style && typeof style === 'object') checkStyle(style);
  if (typeof style === 'string' && !isStyleFile(style)) pickName(style, [...ownStyles, ...BUILT_IN_NAMES], 'style');
}
