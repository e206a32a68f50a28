import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Grid } from '../../src/terrain/grid.ts';
import { readPng } from '../../src/terrain/png.ts';
import { fuzzing, unlessRefused } from '../support/fuzz.ts';
import { chunk, png, pngOf, tabulate } from './formats.ts';

const shades = ({ samples, white }: Grid) => Array.from(samples, (sample) => sample / white!);
const noise = (i: number, j: number) => (Math.imul(i + 31 * j + 7, 2654435761) >>> 7) & 0xffff;

const PIXELS: [type: number, depths: number[], pixel: (level: number) => number[]][] = [
  [0, [1, 2, 4, 8, 16], (v) => [v]],
  [2, [8, 16], (v) => [v, v, v]],
  [3, [1, 2, 4, 8], (v) => [v]],
  [4, [8, 16], (v) => [v, v >> 1]],
  [6, [8, 16], (v) => [v, v, v, v >> 1]],
];

test.each(PIXELS)('reads colour type %i at every depth, plain and interlaced', async (type, depths, pixel) => {
  for (const depth of depths) {
    const white = 2 ** depth - 1;
    const greys = Uint8Array.from({ length: 3 << Math.min(depth, 8) }, (_, at) => (Math.floor(at / 3) * 255) / white);
    const extra = [chunk('gAMA', Uint8Array.of(0, 0, 177, 143)), ...(type === 3 ? [chunk('PLTE', greys)] : [])];
    // Small images have passes with no pixels, and odd widths leave bits over.
    for (const [columns, rows, interlace] of [
      [13, 11, 0],
      [13, 11, 1],
      [2, 2, 1],
      [3, 9, 1],
    ]) {
      const levels = tabulate(columns, rows, (i, j) => noise(i, j) & white);
      const grid = await readPng(png(levels, { depth, type, interlace, pixel, extra }));
      expect(shades(grid), `${depth} bits, ${columns} wide`).toEqual(levels.flat().map((level) => level / white));
    }
  }
});

test('a tint is read as its brightness, and a colourful image is refused', async () => {
  const image = (pixel: (level: number) => number[]) =>
    png(
      tabulate(2, 2, () => 90),
      { depth: 8, type: 2, pixel },
    );
  expect(shades(await readPng(image((v) => [v + 3, v, v - 2])))[0]).toBe(271 / 765);
  await expect(readPng(image((v) => [1, 134, v]))).rejects.toThrow(/in colour/);
});

test.each<[string, Uint8Array, RegExp]>([
  ['too many samples', pngOf([50000, 50000, 8, 0], deflateSync(Buffer.alloc(9))), /limit is as many as 8193/],
  ['a large image in a few bytes', pngOf([8000, 8000, 16, 6], deflateSync(Buffer.alloc(9))), /cut short/],
  ['a small image in a great deal of data', pngOf([2, 2, 8, 0], deflateSync(Buffer.alloc(2e7))), /more pixels/],
  ['a sliver of countless rows', pngOf([2, 3e7, 1, 0], deflateSync(Buffer.alloc(9))), /65536 on a side/],
  ['missing rows', pngOf([2, 3, 8, 0], deflateSync(Buffer.alloc(6))), /cut short/],
  ['an unknown filter', pngOf([2, 2, 8, 0], deflateSync(Buffer.alloc(6, 5))), /unknown filter/],
  ['a depth that its type lacks', pngOf([2, 2, 4, 2], deflateSync(Buffer.alloc(8))), /header is invalid/],
  ['a missing palette', pngOf([2, 2, 8, 3], deflateSync(Buffer.alloc(6))), /not in its palette/],
])('refuses %s', async (_, bytes, message) => {
  await expect(readPng(bytes)).rejects.toThrow(message);
});

test('a damaged file is refused or read as it was, never as other heights', async () => {
  const sound = png(tabulate(9, 9, noise), { interlace: 1 });
  const expected = shades(await readPng(sound));
  await fc.assert(
    fc.asyncProperty(fc.nat(sound.length - 1), fc.nat(255), fc.boolean(), async (at, byte, isCut) => {
      const grid = await unlessRefused(() => readPng(isCut ? sound.subarray(0, at) : sound.with(at, byte)));
      if (grid) expect(shades(grid)).toEqual(expected);
    }),
    fuzzing,
  );
});
