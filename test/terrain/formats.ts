// Writers of the ground formats, from their specifications and sharing no code with the readers.
import { crc32, deflateSync } from 'node:zlib';

export type Rows = number[][];

export const tabulate = (columns: number, rows: number, value: (column: number, row: number) => number): Rows =>
  Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => value(column, row)));

export const utf8 = (text: string) => new TextEncoder().encode(text);

export function chunk(type: string, data: Uint8Array = new Uint8Array()) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

export function pngOf(header: number[], compressed: Uint8Array, extra: Uint8Array[] = []) {
  const [columns, rows, depth, type, interlace = 0] = header;
  const head = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, type, 0, 0, interlace]);
  head.writeUInt32BE(columns);
  head.writeUInt32BE(rows, 4);
  const data = [compressed.subarray(0, 5), compressed.subarray(5)].map((piece) => chunk('IDAT', piece));
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), chunk('IHDR', head), ...extra, ...data, chunk('IEND')]);
}

/** The pass that each pixel of an 8 by 8 block belongs to. */
const PASSES = ['16462646', '77777777', '56565656', '77777777', '36463646', '77777777', '56565656', '77777777'];

function filtered(filter: number, line: number[], above: number[], gap: number) {
  return line.map((byte, at) => {
    const [a, b, c] = [line[at - gap] ?? 0, above[at] ?? 0, above[at - gap] ?? 0];
    const nearest = [a, b, c].toSorted((p, q) => Math.abs(a + b - c - p) - Math.abs(a + b - c - q))[0];
    return (byte - [0, a, b, (a + b) >> 1, nearest][filter]) & 255;
  });
}

/** `pixel` gives a level's channels. Rows take the five filters in turn. */
export function png(
  levels: Rows,
  { depth = 16, type = 0, interlace = 0, pixel = (level: number) => [level], extra = [] as Uint8Array[] } = {},
) {
  const stream: number[] = [];
  for (const pass of interlace ? '1234567' : '*') {
    let above: number[] = [];
    levels.forEach((row, y) => {
      const kept = row.filter((_, x) => !interlace || PASSES[y % 8][x % 8] === pass);
      const bits = kept.flatMap(pixel).map((value) => value.toString(2).padStart(depth, '0'));
      const line = (bits.join('').match(/.{1,8}/g) ?? []).map((byte) => Number.parseInt(byte.padEnd(8, '1'), 2));
      if (!line.length) return;
      stream.push(y % 5, ...filtered(y % 5, line, above, Math.ceil((pixel(0).length * depth) / 8)));
      above = line;
    });
  }
  return pngOf([levels[0].length, levels.length, depth, type, interlace], deflateSync(Buffer.from(stream)), extra);
}

export function raw(rows: Rows, type: 'Uint8' | 'Uint16' | 'Int16' | 'Float32', little = true) {
  const width = Number(type.replace(/\D/g, '')) / 8;
  const view = new DataView(new ArrayBuffer(rows.flat().length * width));
  for (const [at, value] of rows.flat().entries()) view[`set${type}`](at * width, value, little);
  return new Uint8Array(view.buffer);
}

/** A TIFF of one strip, `stored`. `tags` are further ones by number: doubles, shorts or text. */
export function tiff(
  rows: Rows,
  type: Parameters<typeof raw>[1],
  tags: Record<number, Float64Array | Uint16Array | string> = {},
  little = true,
  stored: Uint8Array = raw(rows, type, little),
) {
  const pixels = Buffer.from(stored);
  const [put16, put32] = little
    ? (['writeUInt16LE', 'writeUInt32LE'] as const)
    : (['writeUInt16BE', 'writeUInt32BE'] as const);
  const short = (value: number) => Uint16Array.of(value);
  const entries = Object.entries({
    256: short(rows[0].length),
    257: short(rows.length),
    258: short(Number(type.replace(/\D/g, ''))),
    259: short(1),
    262: short(1),
    273: short(8),
    277: short(1),
    278: short(rows.length),
    279: short(pixels.length),
    339: short({ U: 1, I: 2, F: 3 }[type[0]]!),
    ...tags,
  });
  const parts = [Buffer.from(`${little ? 'II*\0' : 'MM\0*'}\0\0\0\0`), pixels];
  const directory = Buffer.alloc(6 + 12 * entries.length);
  directory[put16](entries.length);
  entries.forEach(([tag, value], index) => {
    const data = typeof value === 'string' ? Buffer.from(`${value}\0`) : Buffer.from(value.buffer);
    if (!little && typeof value !== 'string') data[value instanceof Uint16Array ? 'swap16' : 'swap64']();
    const at = 2 + 12 * index;
    directory[put16](Number(tag), at);
    directory[put16](typeof value === 'string' ? 2 : value instanceof Uint16Array ? 3 : 12, at + 2);
    directory[put32](typeof value === 'string' ? data.length : value.length, at + 4);
    if (data.length <= 4) data.copy(directory, at + 8);
    else directory[put32](Buffer.concat(parts).length, at + 8);
    parts.push(data);
  });
  parts[0][put32](Buffer.concat(parts).length, 4);
  return Buffer.concat([...parts, directory]);
}

export const csv = (rows: (number | string)[][], separator = ',') => rows.map((row) => row.join(separator)).join('\n');
