import { sum } from '../math/scalar.ts';
import { GaitbakeError } from '../support/error.ts';
import { parseJson } from '../support/text.ts';
import { foreignFormat, notGltf, wrongVersion } from './foreign-formats.ts';
import { checkLimit, LIMITS } from './limits.ts';
import { damaged, dig, isObject, type JsonObject } from './schema.ts';

/** A file as consecutive pieces, most of them views of the input, so that nothing large is copied. */
export type Chunks = Uint8Array[];

/** A file taken apart, with nothing lost. */
export interface Container {
  bytes: Uint8Array;
  /** The JSON as stored, without a GLB's padding. */
  text: Uint8Array;
  json: JsonObject;
  /** Absent for a .gltf. */
  glb?: {
    bin?: Uint8Array;
    /** Chunks that we do not know. */
    otherChunks: Uint8Array;
    /** Bytes beyond the length that the header declares. */
    trailer: Uint8Array;
  };
}

const MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BIN_CHUNK = 0x004e4942;
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const SPACE = 0x20;

export const byteLengthOf = (chunks: Chunks): number => sum(chunks.map((chunk) => chunk.length));

/** What brings `length` to a multiple of four. */
export const paddingFor = (length: number, fill = 0): Uint8Array => new Uint8Array(-length & 3).fill(fill);

export function joinChunks(chunks: Chunks): Uint8Array {
  const joined = new Uint8Array(byteLengthOf(chunks));
  let at = 0;
  for (const chunk of chunks) {
    joined.set(chunk, at);
    at += chunk.length;
  }
  return joined;
}

export const isGlb = (bytes: Uint8Array): boolean => String.fromCharCode(...bytes.subarray(0, 4)) === 'glTF';

const cutShort = (has: number, needs: number): GaitbakeError =>
  new GaitbakeError(`it is cut short: it has ${has} bytes of ${needs}`, 'Copy, download or export it again.');

/** Exporters pad with zeros as well as with spaces. */
const withoutPadding = (text: Uint8Array): Uint8Array =>
  text.subarray(0, text.findLastIndex((byte) => byte > SPACE) + 1);

function splitGlb(bytes: Uint8Array): Pick<Container, 'text' | 'glb'> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (at: number): number => view.getUint32(at, true);
  const chunkAt = (at: number): Uint8Array => {
    const end = at + CHUNK_HEADER_BYTES + word(at);
    if (end > bytes.length) throw cutShort(bytes.length, end);
    return bytes.subarray(at + CHUNK_HEADER_BYTES, end);
  };
  let at = HEADER_BYTES + CHUNK_HEADER_BYTES;
  if (bytes.length < at) throw cutShort(bytes.length, at);
  if (word(4) !== 2) throw wrongVersion(`${word(4)}.0`);
  if (word(8) > bytes.length) throw cutShort(bytes.length, word(8));
  if (word(16) !== JSON_CHUNK) throw damaged('its first chunk is not JSON');

  const padded = chunkAt(HEADER_BYTES);
  at += padded.length;
  const bin = at + CHUNK_HEADER_BYTES <= bytes.length && word(at + 4) === BIN_CHUNK ? chunkAt(at) : undefined;
  if (bin) at += CHUNK_HEADER_BYTES + bin.length;
  const end = Math.max(at, word(8));
  return {
    text: withoutPadding(padded),
    glb: { bin, otherChunks: bytes.subarray(at, end), trailer: bytes.subarray(end) },
  };
}

function parseText(text: Uint8Array): JsonObject {
  const source = new TextDecoder().decode(withoutPadding(text));
  if (!/^\s*(\{|\/[/*])/.test(source)) throw notGltf();
  try {
    return JSON.parse(source);
  } catch {
    // The forgiving parser names the line at fault. What it forgives, no engine would load.
    parseJson(source);
    throw new GaitbakeError('its JSON has comments or trailing commas, which glTF forbids', 'Remove them.');
  }
}

/** Tells a GLB from a .gltf by content, and refuses anything else by what it is. */
export function readContainer(bytes: Uint8Array): Container {
  if (!bytes.length) throw new GaitbakeError('it is empty', 'Copy, download or export it again.');
  checkLimit(bytes.length, LIMITS.fileBytes, 'bytes');
  const foreign = foreignFormat(bytes, 'it');
  if (foreign) throw foreign;
  const { text, glb } = isGlb(bytes) ? splitGlb(bytes) : { text: bytes, glb: undefined };
  checkLimit(text.length, LIMITS.jsonBytes, 'bytes of JSON');
  const json = parseText(text);
  const version = dig(json, 'asset', 'version');
  // Only in glTF 1.0 are nodes an object.
  const major = /^(string|number)$/.test(typeof version)
    ? Number.parseInt(String(version), 10)
    : isObject(json.nodes) && 1;
  if (major !== 2) throw major ? wrongVersion(`${major}.0`) : notGltf();
  const needed = dig(json, 'asset', 'minVersion');
  if (typeof needed === 'string' && Number(needed) > 2) throw wrongVersion(needed);
  return { bytes, text, json, glb };
}

function words(...values: number[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(4 * values.length));
  for (const [index, value] of values.entries()) view.setUint32(4 * index, value, true);
  return new Uint8Array(view.buffer);
}

function glbChunk(type: number, content: Chunks, fill: number): Chunks {
  const length = byteLengthOf(content);
  const padding = paddingFor(length, fill);
  return [words(length + padding.length, type), ...content, padding];
}

/** The same kind of container around new JSON and, if given, a new binary chunk. */
export function writeContainer({ glb }: Pick<Container, 'glb'>, text: Chunks, bin = glb?.bin && [glb.bin]): Chunks {
  if (!glb) return text;
  const body = [...glbChunk(JSON_CHUNK, text, SPACE), ...(bin ? glbChunk(BIN_CHUNK, bin, 0) : []), glb.otherChunks];
  return [words(MAGIC, 2, HEADER_BYTES + byteLengthOf(body)), ...body, glb.trailer];
}
