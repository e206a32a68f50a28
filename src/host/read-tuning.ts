import { sum } from '../math/scalar.ts';
import { pickGroups } from '../options/option-table.ts';
import { MAX_EMBEDDED_BYTES } from '../preview/page/page.ts';
import { kitOf } from '../preview/tune/kit.ts';
import { type Packed, pack } from '../preview/tune/pack.ts';
import { GaitbakeError } from '../support/error.ts';
import type { Shown, Warn } from './read-shown.ts';
import { loadOptions } from './settings/load-options.ts';

/** What a page that already holds `embedded` bytes needs to tune a character. The page does without if it must. */
export async function readTuning(
  { subject, input, model }: Shown,
  embedded: number,
  warn: Warn,
): Promise<Packed | undefined> {
  if (!model.rig) return undefined;
  const { character } = input.asset;
  const { settings } = subject;
  try {
    const arrays = character.parts.flatMap(({ positions, influences }) =>
      influences ? [positions, influences.bones, influences.weights] : positions,
    );
    if (embedded + sum([...new Set(arrays)].map(({ byteLength }) => byteLength)) > MAX_EMBEDDED_BYTES)
      throw new GaitbakeError('its vertices would make the page too large', 'Tune a lighter copy of it.');
    // A walk that is tuned follows no path.
    const moving = {
      ...pickGroups(settings, ['motion', 'placement']),
      fps: settings.fps,
      pathDuration: undefined,
    };
    const { options } = await loadOptions(moving);
    return pack(kitOf(character, { ...pickGroups(input.options, ['rig']), ...options }));
  } catch (error) {
    if (!(error instanceof GaitbakeError)) throw error;
    warn(`the page cannot tune it: ${error.message}`, subject.path);
    return undefined;
  }
}
