import { GaitbakeError } from '../core/error.ts';
import { didYouMean } from '../core/suggest.ts';

const essence = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, '');

/** The one of `names` that was typed, in any letter case and with `-`, `_` or nothing between its words. */
export function pickName<Name extends string>(typed: string, names: readonly Name[], kind: string): Name {
  const name = names.find((candidate) => essence(candidate) === essence(typed));
  if (name !== undefined) return name;
  throw new GaitbakeError(`there is no ${kind} called "${typed}"`, didYouMean(typed, names));
}
