import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readTiff } from '../../src/terrain/geotiff.ts';
import { fuzzing, unlessRefused } from '../support/fuzz.ts';
import { raw, tabulate, tiff } from './formats.ts';

/** As in section 13 of TIFF 6.0. */
function lzw(bytes: Uint8Array) {
  const table = new Map<string, number>();
  let bits = '';
  const put = (code: number) => {
    bits += code.toString(2).padStart((258 + table.size).toString(2).length, '0');
  };
  put(256);
  let code = bytes[0];
  for (const byte of bytes.subarray(1)) {
    const longer = table.get(`${code} ${byte}`);
    if (longer === undefined) {
      put(code);
      table.set(`${code} ${byte}`, 258 + table.size);
    }
    code = longer ?? byte;
    if (258 + table.size < 4094) continue;
    put(256);
    table.clear();
  }
  put(code);
  put(257);
  return Uint8Array.from(bits.match(/.{1,8}/g)!, (byte) => Number.parseInt(byte.padEnd(8, '0'), 2));
}

/** Runs of a repeated byte, and single bytes between them. */
const packBits = (bytes: Uint8Array) =>
  Uint8Array.from(
    [
      ...Buffer.from(bytes)
        .toString('latin1')
        .matchAll(/(.)\1{0,127}/gs),
    ].flatMap(([run]) => [(1 - run.length) & 255, run.charCodeAt(0)]),
  );

/** A frame of RFC 8878 with a 128 KB window and no stated size. A block's kind is 0 as it is, or 1 a repeated byte. */
const zstandard = (blocks: [kind: number, size: number, bytes: Uint8Array][]) =>
  Buffer.concat([
    Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0x38),
    ...blocks.flatMap(([kind, size, bytes], at) => {
      const header = Buffer.alloc(3);
      header.writeUIntLE((size << 3) | (kind << 1) | Number(at === blocks.length - 1), 0, 3);
      return [header, bytes];
    }),
  ]);
const storedInZstandard = (bytes: Uint8Array) => zstandard([[0, bytes.length, bytes]]);

const PACKERS: [string, number, (bytes: Uint8Array) => Uint8Array][] = [
  ['LZW', 5, lzw],
  ['Deflate', 8, deflateSync],
  ['PackBits', 32773, packBits],
  ['Zstandard', 50000, storedInZstandard],
];
const levels = tabulate(100, 90, (column, row) => (row % 3 ? (column * column * row) % 65536 : 0));
const packed = (compression: number, stored: Uint8Array, little = true, rows = levels) =>
  tiff(rows, 'Uint16', { 259: Uint16Array.of(compression) }, little, stored);

it.each(PACKERS)('reads %s in either byte order', async (_, compression, pack) => {
  for (const little of [true, false]) {
    const { samples } = await readTiff(packed(compression, pack(raw(levels, 'Uint16', little)), little), {});
    expect(Array.from(samples)).toEqual(levels.flat());
  }
});

it.each(PACKERS)('refuses %s data that ends early', async (_, compression, pack) => {
  const stored = pack(raw(levels, 'Uint16'));
  await expect(readTiff(packed(compression, stored.subarray(0, 500)), {})).rejects.toThrow(/TIFF cannot be read/);
});

it('stops inflating when a block is full', async () => {
  // Only a reader that went on through the surplus would meet the broken checksum.
  const stored = deflateSync(new Uint8Array(20_000_000)).fill(1, 15_000);
  const { samples } = await readTiff(packed(8, stored), {});
  expect(Array.from(samples)).toEqual(levels.flat().fill(0));
});

it('refuses Zstandard data of 4 GB for a small image', async () => {
  const bomb = zstandard(Array.from({ length: 1 << 15 }, () => [1, 1 << 17, Uint8Array.of(7)]));
  await expect(readTiff(packed(50000, bomb), {})).rejects.toThrow(/TIFF cannot be read/);
});

describe('LERC', () => {
  const rows = [
    [1, 2, 3],
    [500, 600, 700],
  ];
  // Those rows, as GDAL packs them.
  const block = Buffer.from(
    'TGVyYzIgBAAAALGJ9sACAAAAAwAAAAEAAAAGAAAACAAAAFcAAAADAAAAAAAAAAAA4D8AAAAAAADwPwAAAAAA4IVAAAAAAAEAvAIBAQACAAMA9AFYArwC',
    'base64',
  );
  const read = (stored, wrapper) =>
    readTiff(tiff(rows, 'Uint16', { 259: Uint16Array.of(34887), 50674: Uint16Array.of(4, wrapper) }, true, stored), {});

  it.each([(bytes) => bytes, deflateSync, storedInZstandard].map((wrap, wrapper) => ({ wrap, wrapper })))(
    'is read in wrapper $wrapper',
    async ({ wrap, wrapper }) => {
      expect(Array.from((await read(wrap(block), wrapper)).samples)).toEqual(rows.flat());
    },
  );

  it('is refused when its header claims more than the image has', async () => {
    const claim = Buffer.from(block);
    claim.writeUInt32LE(500_000_000, 14);
    await expect(read(claim, 0)).rejects.toThrow(/larger than the image/);
  });
});

it('refuses a JPEG block whose header claims more than the image has', async () => {
  const frame = Buffer.from('ffd8ffc0000b08ffffffff01011100ffd9', 'hex');
  await expect(readTiff(packed(7, frame), {})).rejects.toThrow(/larger than the image/);
});

it('refuses more bands than would fit in memory', async () => {
  const [side, bands] = [Uint16Array.of(8000), Uint16Array.of(100)];
  const tags = { 256: side, 257: side, 277: bands, 258: new Uint16Array(100).fill(16) };
  await expect(readTiff(tiff([[1]], 'Uint16', tags), {})).rejects.toThrow(/limit of 1 GB/);
});

it('gives a grid or our own error, whatever a block holds', async () => {
  const small = tabulate(3, 3, () => 0);
  const blocks = fc.uint8Array({ minLength: 1, maxLength: 60, size: 'max' });
  const property = fc.asyncProperty(
    fc.constantFrom(5, 7, 8, 32773, 34887, 50000),
    blocks,
    async (compression, stored) => {
      const grid = await unlessRefused(() => readTiff(packed(compression, stored, true, small), {}));
      expect([undefined, 9]).toContain(grid?.samples.length);
    },
  );
  await fc.assert(property, fuzzing);
});
