import type { Command } from 'commander';
import { choice, count, list } from '../bake/options/option-kinds.ts';
import { VIEWS } from '../preview/picture/views.ts';
import { readValue } from './flags.ts';

const KINDS = {
  view: list(`views out of ${Object.keys(VIEWS).join(', ')}`, choice(...Object.keys(VIEWS))),
  size: count(32, 2000),
  frames: count(1, 64),
};

/** The flags that fill `PictureOptions`. */
export function addPictureFlags(command: Command, defaultView: string): void {
  const help = {
    view: `Cameras: ${Object.keys(VIEWS).join(', ')} (default: ${defaultView})`,
    size: 'Height of one cell in pixels (default: 240 in a PNG, 320 in a GIF)',
    frames: 'Moments of each clip in a PNG (default: 8)',
  };
  command.optionsGroup('Pictures:');
  for (const key of ['view', 'size', 'frames'] as const) {
    const kind = KINDS[key];
    command.option(`--${key} <${kind.placeholder}>`, help[key], (typed, earlier) =>
      readValue(key, { kind }, typed, earlier),
    );
  }
}
