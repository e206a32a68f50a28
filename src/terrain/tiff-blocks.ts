// Unpacks the strips and tiles of a TIFF. The library's own decoders go on for as long as the data says, which a
// damaged or hostile file makes gigabytes. These stop when the block is full.
import { type GeoTIFFImage, getDecoder, type Pool } from 'geotiff';
import { Inflate } from 'pako';
import { GaitbakeError } from '../core/error.ts';

// Values of TIFF tags.
const UNCOMPRESSED = 1;
const PLANAR = 2;
const PREDICTOR = { none: 1, differences: 2, float: 3 };

const LZW = { clear: 256, end: 257, firstFree: 258, leastBits: 9, mostBits: 12 };
/** The largest grid, with room for four 16-bit channels and for tiles that overhang it. */
const MAX_UNPACKED_BYTES = 1 << 30;
const INFLATED_AT_ONCE = 0x1000;

/** Fills as much of `block` as `stored` holds, and says how much that is. */
type Unpack = (stored: Uint8Array, block: Uint8Array) => number;

const inflate: Unpack = (stored, block) => {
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
const unpackLzw: Unpack = (stored, block) => {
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

const unpackBits: Unpack = (stored, block) => {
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

/** By the Compression tag. The rest are left to the library. */
const UNPACKERS: Record<number, Unpack | undefined> = { 5: unpackLzw, 8: inflate, 32946: inflate, 32773: unpackBits };

/** The library adds up differenced samples as if they were little-endian. `width` and `pixel` are in bytes. */
function addUpBigEndian(bytes: Uint8Array, width: number, pixel: number, columns: number): void {
  for (let first = pixel; first < bytes.length; first += width) {
    if (first % (pixel * columns) < pixel) continue;
    for (let at = first + width - 1, carry = 0; at >= first; at--, carry >>= 8) {
      carry += bytes[at] + bytes[at - pixel];
      bytes[at] = carry;
    }
  }
}

/** What the library takes as a pool of workers, and so hands every stored block to. */
export function blockDecoder(image: GeoTIFFImage): Pool {
  const [columns, rows] = [image.getTileWidth(), image.getTileHeight()];
  const width = Math.ceil(image.getBitsPerSample() / 8);
  const pixel = image.planarConfiguration === PLANAR ? width : image.getBytesPerPixel();
  const blocks = Math.ceil(image.getWidth() / columns) * Math.ceil(image.getHeight() / rows);
  if (!(blocks * columns * rows * pixel <= MAX_UNPACKED_BYTES)) {
    throw new GaitbakeError('the TIFF unpacks to more than the limit of 1 GB', 'Export the band of heights alone.');
  }
  const pool: Pick<Pool, 'bindParameters'> = {
    bindParameters: (compression, parameters) => ({
      async decode(stored) {
        const { predictor } = parameters;
        // Writers disagree on the order of these bytes.
        if (!image.littleEndian && predictor === PREDICTOR.float) {
          throw new Error('it is big-endian, with the floating-point predictor');
        }
        const unpack = UNPACKERS[compression];
        const block = new Uint8Array(unpack ? columns * rows * pixel : 0);
        const data = unpack ? block.buffer.slice(0, unpack(new Uint8Array(stored), block)) : stored;
        const decoder = await getDecoder(unpack ? UNCOMPRESSED : compression, {
          ...parameters,
          predictor: image.littleEndian ? predictor : PREDICTOR.none,
        });
        const decoded = await decoder.decode(data);
        if (!image.littleEndian && predictor === PREDICTOR.differences) {
          addUpBigEndian(new Uint8Array(decoded), width, pixel, columns);
        }
        return decoded;
      },
    }),
  };
  return pool as Pool;
}
