// The general compressions of TIFF. The library's own decoders go on for as long as the data says, which a damaged or
// hostile file makes gigabytes. These stop when the block is full.
import { Inflate } from 'pako';

const LZW = { clear: 256, end: 257, firstFree: 258, leastBits: 9, mostBits: 12 };
const INFLATED_AT_ONCE = 0x1000;

/** Fills as much of `block` as `stored` holds, and says how much that is. */
export type Unpack = (stored: Uint8Array, block: Uint8Array) => number | Promise<number>;

export const inflate: Unpack = (stored, block) => {
  let filled = 0;
  const stream = new Inflate();
  stream.onData = (data) => {
    const piece = (data as Uint8Array).subarray(0, block.length - filled);
    block.set(piece, filled);
    filled += piece.length;
  };
  for (let at = 0; at < stored.length && filled < block.length; at += INFLATED_AT_ONCE) {
    stream.push(stored.subarray(at, at + INFLATED_AT_ONCE));
    if (stream.err) throw new Error(stream.msg);
  }
  return filled;
};

/** A code's string is an earlier one and the byte after it, so the table need only say where each began. */
export const unpackLzw: Unpack = (stored, block) => {
  const starts: number[] = [];
  let filled = 0;
  for (let bit = 0; filled < block.length; ) {
    // TIFF widens its codes one entry early.
    const width = Math.min(LZW.mostBits, Math.max(LZW.leastBits, 32 - Math.clz32(LZW.firstFree + starts.length)));
    if (bit + width > 8 * stored.length) break;
    const window = (stored[bit >> 3] << 16) | (stored[(bit >> 3) + 1] << 8) | stored[(bit >> 3) + 2];
    const code = (window >> (24 - width - (bit & 7))) & ((1 << width) - 1);
    bit += width;
    if (code === LZW.end) break;
    if (code === LZW.clear) {
      starts.length = 0;
      continue;
    }
    const entry = code - LZW.firstFree;
    if (entry >= starts.length) throw new Error('its LZW data is damaged');
    if (starts.length < 1 << LZW.mostBits) starts.push(filled);
    if (entry < 0) block[filled++] = code;
    else for (let at = starts[entry]; at <= starts[entry + 1]; at++) block[filled++] = block[at];
  }
  return Math.min(filled, block.length);
};

export const unpackBits: Unpack = (stored, block) => {
  let filled = 0;
  for (let at = 0; at < stored.length && filled < block.length; ) {
    const header = stored[at++];
    if (header < 128) for (const end = at + header + 1; at < end; at++) block[filled++] = stored[at];
    else if (header > 128) {
      block.fill(stored[at++], filled, filled + 257 - header);
      filled += 257 - header;
    }
  }
  return Math.min(filled, block.length);
};

/** Data that is longer than the block gives nothing. */
export const unpackZstandard: Unpack = async (stored, block) => {
  const decoder = new (await import('zstddec')).ZSTDDecoder();
  await decoder.init();
  const bytes = decoder.decode(stored, block.length);
  block.set(bytes);
  return bytes.length;
};
