import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { stripComments } from 'jsonc-parser';
import { dig } from '../gltf/schema.ts';
import { RIG_FORMAT, type SavedRig } from '../rig/formats/saved.ts';
import { attempt, GaitbakeError } from '../support/error.ts';
import { decodeText, parseJson } from '../support/text.ts';
import { writeAtomically } from './files/atomic-write.ts';
import { bytesAtStake, notOurs } from './files/own-kind.ts';
import { ASSET_NAME, checkIsNoSource, isSameFile } from './files/paths.ts';

/** For a character in which no legs were found. */
const TEMPLATE: SavedRig = {
  format: RIG_FORMAT,
  legs: ['LEFT', 'RIGHT'].map((side) => ({ hinges: [`${side} HIP`, `${side} KNEE`], ankle: `${side} ANKLE` })),
};

/** JSON with each leg, arm and list of joints on a line of its own. */
function layOut(rig: SavedRig): string {
  const inline = (value: unknown): string =>
    JSON.stringify(value, null, 1)
      .replace(/(?<=\[)\n *|\n *(?=\])/g, '')
      .replace(/\n */g, ' ');
  const entries = Object.entries(rig).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const isTable = Array.isArray(value) && typeof value[0] === 'object';
    return `  "${key}": ${isTable ? `[\n${value.map((row) => `    ${inline(row)}`).join(',\n')}\n  ]` : inline(value)}`;
  });
  return `{\n${entries.join(',\n')}\n}\n`;
}

/**
 * Saves a rig for editing. Another rig in its place is as a rule one that was edited, so it is replaced only if `rig`
 * was worked out from it, as one of the `corrections`.
 */
export function writeRig(
  path: string,
  rig: SavedRig,
  sources: readonly string[],
  corrections: readonly string[] = [],
): void {
  if (ASSET_NAME.test(path) || /\.def$/i.test(path)) {
    const remedy = 'Choose a name such as rig.json.';
    throw new GaitbakeError('a rig is not written over a model or a .def', remedy, { file: path });
  }
  checkIsNoSource(path, sources);
  const fresh = JSON.parse(JSON.stringify(rig));
  const bytes = bytesAtStake(path);
  const text = bytes && !bytes.equals(Buffer.from(layOut(TEMPLATE))) ? decodeText(bytes) : undefined;
  const earlier = text === undefined ? {} : attempt(() => parseJson(text));
  if (isDeepStrictEqual(earlier, fresh)) return;
  const isSource = corrections.some((source) => isSameFile(source, path));
  if (text !== undefined && !(isSource && stripComments(text) === text))
    throw notOurs(
      path,
      isSource || dig(earlier, 'legs') ? 'this rig: it may hold your corrections or comments' : 'a saved rig',
    );
  writeAtomically(path, [Buffer.from(layOut({ ...Object(earlier), ...fresh }))]);
}

/** Saves a rig to fill in. False if the file exists: it may hold the user's own work. */
export function writeRigTemplate(path: string): boolean {
  if (existsSync(path)) return false;
  writeRig(path, TEMPLATE, []);
  return true;
}
