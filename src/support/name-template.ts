import { GaitbakeError } from './error.ts';
import { anyOf } from './suggest.ts';

/** Whether a name stands for several clips. */
export const isTemplate = (name: string): boolean => name.includes('{');

/** A clip's name from a template, with `{field}` in any letter case for each of `fields`. */
export function fillTemplate(template: string, fields: Readonly<Record<string, string>>): string {
  return template.replace(/\{(\w+)\}/g, (whole, field: string) => {
    if (Object.hasOwn(fields, field.toLowerCase())) return fields[field.toLowerCase()];
    const known = anyOf(Object.keys(fields).map((name) => `{${name}}`));
    throw new GaitbakeError(`the name template has the unknown field ${whole}`, `Use ${known}.`);
  });
}
