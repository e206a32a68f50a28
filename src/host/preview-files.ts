import { extname } from 'node:path';
import { constants, inflateSync } from 'node:zlib';
import { PAPER } from '../preview/palette.ts';
import { GaitbakeError } from '../support/error.ts';
import { anyOf } from '../support/suggest.ts';
import { writeAtomically } from './files/atomic-write.ts';
import { checkOwnKind } from './files/own-kind.ts';
import { checkIsNoSource } from './files/paths.ts';

/** Where a PNG of ours has its pixels, straight after the header, and where a GIF has its palette. */
const PNG_DATA = 41;
const GIF_PALETTE = 13;
const SNIFFED_BYTES = 1024;

/** Which of `kinds` a path's extension asks for. */
export function previewKindOf<Kind extends string>(path: string, kinds: readonly Kind[]): Kind {
  const kind = kinds.find((candidate) => extname(path).toLowerCase() === `.${candidate}`);
  if (kind) return kind;
  const endings = anyOf(kinds.map((candidate) => `.${candidate}`));
  throw new GaitbakeError('its name does not say what to draw', `End it in ${endings}.`, { file: path });
}

/** A page is known by its title and its policy, and a picture by starting on our paper. */
function isPreview(bytes: Buffer): boolean {
  const start = bytes.toString('latin1', 0, SNIFFED_BYTES);
  if (start.startsWith('GIF89a') && start.length > GIF_PALETTE + 3) return bytes.readUIntBE(GIF_PALETTE, 3) === PAPER;
  if (!start.startsWith('IDAT', PNG_DATA - 4)) return /default-src 'none'.*<title>gaitbake<\/title>/s.test(start);
  try {
    const rows = inflateSync(bytes.subarray(PNG_DATA, SNIFFED_BYTES), { finishFlush: constants.Z_SYNC_FLUSH });
    // A row starts with the number of its filter.
    return rows.readUIntBE(1, 3) === PAPER;
  } catch {
    return false;
  }
}

/** Writes a preview, over an earlier one at most. */
export function savePreview(output: string, bytes: Uint8Array, sources: readonly string[]): void {
  checkIsNoSource(output, sources);
  checkOwnKind(output, 'a preview that gaitbake made', isPreview);
  writeAtomically(output, [bytes]);
}
