import { type Command, Option } from 'commander';
import { safeParse } from 'valibot';
import {
  flagOf,
  GROUPS,
  type Group,
  OPTION_ROWS,
  type OptionKey,
  type OptionRow,
} from '../bake/options/option-table.ts';
import { GaitbakeError } from '../core/error.ts';
import type { Settings } from '../host/settings/settings.ts';

export function readValue(key: string, { kind }: Pick<OptionRow, 'kind'>, typed: string, earlier: unknown): unknown {
  const result = safeParse(kind.schema, kind.fromText(typed, earlier));
  if (result.success) return result.output;
  const comma = /^-?\d+,\d+$/.test(typed) && kind.wanted.startsWith('a number') ? ', with a point for decimals' : '';
  throw new GaitbakeError(`${flagOf(key)} cannot be "${typed}"`, `Give ${kind.wanted}${comma}.`);
}

/** Gives a command the flags of some groups or rows of the option table. Parsing fills the result with those typed, checked. */
export function addFlags<Flags = Settings>(command: Command, wanted: readonly (Group | OptionKey)[]): Flags {
  const values: Record<string, unknown> = {};
  for (const [key, row] of OPTION_ROWS.filter(([key, { group }]) => wanted.includes(group) || wanted.includes(key))) {
    const { placeholder } = row.kind;
    const flag = flagOf(key);
    const heading = `${GROUPS[row.group]}:`;
    const usage = `${row.short ? `-${row.short}, ` : ''}${flag}${placeholder ? ` <${placeholder}>` : ''}`;
    const help = row.fallback ? `${row.help} (default: ${row.fallback})` : row.help;
    command.addOption(new Option(usage, help).helpGroup(heading));
    command.on(`option:${flag.slice(2)}`, (typed: string) => {
      values[key] = readValue(key, row, typed, values[key]);
    });
    if (placeholder || row.group === 'run') continue;
    // A switch that a settings file turns on needs a flag that turns it off.
    command.addOption(new Option(`--no-${flag.slice(2)}`).hideHelp().helpGroup(heading));
    command.on(`option:no-${flag.slice(2)}`, () => {
      values[key] = false;
    });
  }
  return values as Flags;
}
