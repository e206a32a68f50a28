// Binary FBX is a tree of records. Values stay as the bytes that they were, so what we do not change is written back
// as it was read. No library on npm writes the format.
import { inflateSync } from 'node:zlib';
import { deflate } from 'pako';
import type { Chunks } from '../../gltf/container.ts';
import { checkLimit, LIMITS } from '../../gltf/limits.ts';
import { damaged } from '../../gltf/schema.ts';
import { GaitbakeError } from '../../support/error.ts';

export interface FbxRecord {
  name: string;
  /** Each begins with the letter of its type. */
  values: Buffer[];
  /** Some readers tell an empty list from none. */
  children?: FbxRecord[];
}

export interface FbxFile {
  version: number;
  records: FbxRecord[];
  /** What follows the records. */
  footer: Buffer;
}

const MAGIC = Buffer.from('Kaydara FBX Binary  \0\x1a\0', 'latin1');
const OLDEST_VERSION = 7100;
const MAX_LEVELS = 64;
const MAX_RECORDS = 20_000_000;
const FOOTER = { idBytes: 16, endBytes: 140 };
const NUMBER_BYTES: Record<string, number> = { Z: 1, B: 1, C: 1, Y: 2, I: 4, F: 4, D: 8, L: 8 };
const ARRAYS = { i: Int32Array, f: Float32Array, d: Float64Array, l: BigInt64Array };
/** An array's type, count, encoding and length. */
const ARRAY_HEAD = 13;

const typeOf = (value: Buffer): string => String.fromCharCode(value[0]);
/** The size of a record's offsets. */
const wordOf = (version: number): number => (version < 7500 ? 4 : 8);

function versionOf(file: Buffer): number {
  const isBinary = file.length >= MAGIC.length + 4 && file.subarray(0, MAGIC.length - 3).equals(MAGIC.subarray(0, -3));
  const version = isBinary ? file.readUInt32LE(MAGIC.length) : 0;
  if (version >= OLDEST_VERSION) return version;
  throw new GaitbakeError(
    `it is ${isBinary ? 'an FBX from before 2011' : 'a text FBX'}, which Blender does not read`,
    'Export it again, as binary FBX 2013 or later or as glTF.',
  );
}

export function readFbx(bytes: Uint8Array): FbxFile {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = versionOf(file);
  const word = wordOf(version);
  let at = MAGIC.length + 4;
  let count = 0;
  const take = (length: number): Buffer => {
    if (!(at + length <= file.length)) throw damaged('it ends in the middle of a record');
    at += length;
    return file.subarray(at - length, at);
  };
  const value = (): Buffer => {
    const start = at;
    const type = typeOf(take(1));
    take(NUMBER_BYTES[type] ?? (/[SR]/.test(type) ? take(4).readUInt32LE() : take(ARRAY_HEAD - 1).readUInt32LE(8)));
    return file.subarray(start, at);
  };
  const list = (end: number, level: number): FbxRecord[] => {
    if (level > MAX_LEVELS) throw damaged('its records are nested too deeply');
    const records: FbxRecord[] = [];
    while (at < end) {
      const head = take(3 * word + 1);
      const [next, valueCount] = [head.readUInt32LE(0), head.readUInt32LE(word)];
      if (!next) break;
      count += 1 + valueCount;
      checkLimit(count, MAX_RECORDS, 'records and values');
      const record: FbxRecord = { name: take(head[3 * word]).toString('latin1'), values: [] };
      while (record.values.length < valueCount) record.values.push(value());
      if (at < next) record.children = list(next, level + 1);
      if (at !== next) throw damaged('a record does not end where it says');
      records.push(record);
    }
    return records;
  };
  return { version, records: list(file.length, 0), footer: file.subarray(at) };
}

export function writeFbx({ version, records, footer }: FbxFile): Chunks {
  const word = wordOf(version);
  const chunks: Buffer[] = [];
  let length = 0;
  const put = (chunk: Buffer): Buffer => {
    chunks.push(chunk);
    length += chunk.length;
    return chunk;
  };
  const list = (members: readonly FbxRecord[]): void => {
    for (const { name, values, children } of members) {
      const head = put(Buffer.alloc(3 * word + 1));
      head[3 * word] = put(Buffer.from(name, 'latin1')).length;
      const start = length;
      values.forEach(put);
      head.writeUInt32LE(values.length, word);
      head.writeUInt32LE(length - start, 2 * word);
      if (children) list(children);
      head.writeUInt32LE(length, 0);
    }
    put(Buffer.alloc(3 * word + 1));
  };
  put(MAGIC);
  put(Buffer.alloc(4)).writeUInt32LE(version);
  list(records);
  // Autodesk's reader checks the footer's start against the header, and wants its end on a multiple of 16.
  put(footer.subarray(0, FOOTER.idBytes));
  put(Buffer.alloc(4));
  put(Buffer.alloc(16 - (length % 16)));
  put(footer.subarray(-FOOTER.endBytes));
  return [Buffer.concat(chunks)];
}

export const childrenNamed = (parent: FbxRecord | undefined, name: string): FbxRecord[] =>
  parent?.children?.filter((child) => child.name === name) ?? [];

export const childNamed = (parent: FbxRecord | undefined, name: string): FbxRecord | undefined =>
  parent?.children?.find((child) => child.name === name);

export const textOf = (value?: Buffer): string => (value && typeOf(value) === 'S' ? value.toString('utf8', 5) : '');

export const idOf = (value?: Buffer): bigint | undefined =>
  value && typeOf(value) === 'L' ? value.readBigInt64LE(1) : undefined;

/** Undefined for anything but a finite number. */
export function numberOf(value?: Buffer): number | undefined {
  const type = value && typeOf(value);
  if (!value || !type || !NUMBER_BYTES[type]) return undefined;
  const whole = (): number => Number(idOf(value) ?? value.readIntLE(1, NUMBER_BYTES[type]));
  const number = type === 'D' ? value.readDoubleLE(1) : type === 'F' ? value.readFloatLE(1) : whole();
  return Number.isFinite(number) ? number : undefined;
}

/** The array that a record holds. Empty if it holds none. */
export function numbersOf(record?: FbxRecord): Float64Array {
  const value = record?.values[0];
  const Type = value && ARRAYS[typeOf(value) as keyof typeof ARRAYS];
  if (!value || !Type) return new Float64Array();
  const length = value.readUInt32LE(1) * Type.BYTES_PER_ELEMENT;
  checkLimit(length, LIMITS.unpackedBytes, 'bytes in one curve');
  let data = value.subarray(ARRAY_HEAD);
  try {
    if (value.readUInt32LE(5)) data = inflateSync(data, { maxOutputLength: length + 1 });
  } catch {
    throw damaged('a curve cannot be unpacked');
  }
  if (data.length !== length) throw damaged('a curve is not as long as it says');
  return Float64Array.from<number | bigint>(new Type(Uint8Array.from(data).buffer), Number);
}

/** A value to be written. A bare number is a double, and `int` gives an integer. */
export type Value = string | number | bigint | Int32Array | Float32Array | Float64Array | BigInt64Array | Buffer;

function tagged(type: string, length: number, write: (value: Buffer) => void): Buffer {
  const value = Buffer.alloc(1 + length, type);
  write(value);
  return value;
}

export const int = (number: number): Buffer => tagged('I', 4, (value) => value.writeInt32LE(number, 1));

export function encode(given: Value): Buffer {
  if (Buffer.isBuffer(given)) return given;
  if (typeof given === 'number') return tagged('D', 8, (value) => value.writeDoubleLE(given, 1));
  if (typeof given === 'bigint') return tagged('L', 8, (value) => value.writeBigInt64LE(given, 1));
  if (typeof given === 'string') {
    const length = Buffer.byteLength(given);
    return tagged('S', 4 + length, (value) => value.write(given, value.writeUInt32LE(length, 1)));
  }
  const [type] = Object.entries(ARRAYS).filter(([, Type]) => given instanceof Type)[0];
  const raw = new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  const isPacked = raw.length > 128;
  // Node's own deflate gives other bytes on other processors.
  const data = isPacked ? deflate(raw, { level: 1 }) : raw;
  return tagged(type, ARRAY_HEAD - 1 + data.length, (value) => {
    for (const [at, word] of [given.length, Number(isPacked), data.length].entries())
      value.writeUInt32LE(word, 1 + 4 * at);
    value.set(data, ARRAY_HEAD);
  });
}

export const record = (name: string, values: readonly Value[], children?: FbxRecord[]): FbxRecord => ({
  name,
  values: values.map(encode),
  children,
});
