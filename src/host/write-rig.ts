import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { dig } from '../gltf/schema.ts';
import { RIG_FORMAT, type SavedRig } from '../rig/formats/saved.ts';
import { attempt, GaitbakeError } from '../support/error.ts';
import { decodeText, parseJson } from '../support/text.ts';
import { writeAtomically } from './files/atomic-write.ts';
import { bytesAtStake, notOurs } from './files/own-kind.ts';
import { ASSET_NAME, checkIsNoSource } from './files/paths.ts';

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

/** Saves a rig for editing. Another rig in its place is as a rule one that was edited, so that is kept too. */
export function writeRig(path: string, rig: SavedRig, sources: readonly string[]): void {
  if (ASSET_NAME.test(path) || /\.def$/i.test(path)) {
    const remedy = 'Choose a name such as rig.json.';
    throw new GaitbakeError('a rig is not written over a model or a .def', remedy, { file: path });
  }
  checkIsNoSource(path, sources);
  const text = layOut(rig);
  const bytes = bytesAtStake(path);
  const earlier = bytes && attempt(() => parseJson(decodeText(bytes)));
  if (isDeepStrictEqual(earlier, JSON.parse(text))) return;
  if (bytes && !bytes.equals(Buffer.from(layOut(TEMPLATE)))) {
    throw notOurs(path, dig(earlier, 'legs') ? 'this rig, so it may hold your corrections' : 'a saved rig');
  }
  writeAtomically(path, [Buffer.from(text)]);
}

/** Saves a rig to fill in. False if the file exists: it may hold the user's own work. */
export function writeRigTemplate(path: string): boolean {
  if (existsSync(path)) return false;
  writeRig(path, TEMPLATE, []);
  return true;
}
