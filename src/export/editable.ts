import type { ExtraFile } from './side-files.ts';

/** Where a text has this, its checksum goes. It must be in a place that the engine's editor keeps when it saves. */
export const SEAL = 'gaitbake-seal-00000000';
const ANY_SEAL = /gaitbake-seal-[\da-f]{8}/;

/** FNV-1a, as eight hexadecimal digits. It tells versions apart, and guards against no one. */
export function checksumOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

export const hasSeal = (text: string): boolean => ANY_SEAL.test(text);

/** Git may change line ends, and editors the space at the end of a file. */
const sealOf = (text: string): string =>
  `gaitbake-seal-${checksumOf(text.replace(ANY_SEAL, SEAL).replaceAll('\r\n', '\n').trim())}`;

/**
 * A file that is ours to write until a user edits it, which breaks its seal. An edited file is kept, and is stale
 * if it began as something other than `text`.
 */
export function editableFile(suffix: string, text: string): ExtraFile {
  const seal = sealOf(text);
  const sealed = text.replace(ANY_SEAL, seal);
  const merge: ExtraFile['merge'] = (existing) => {
    const found = ANY_SEAL.exec(existing)?.[0];
    if (found === seal) return {};
    if (found === sealOf(existing)) return { text: sealed };
    const remedy = 'Move it away, bake again, and copy your edits into the new one.';
    return { warning: `has edits of yours, so it was kept, but it was not made for this bake. ${remedy}`, stale: true };
  };
  return { suffix, chunks: [new TextEncoder().encode(sealed)], merge };
}
