import { max, min } from '../math/scalar.ts';
import type { Asset } from './asset.ts';
import { byteLengthOf, type Chunks, joinChunks, paddingFor, writeContainer } from './container.ts';
import { fromDataUri, isDataUri, toDataUri } from './data-uri.ts';
import { type JsonEdit, spliceJson } from './json-splice.ts';
import { checkLimit, LIMITS } from './limits.ts';
import { damaged, dig, ELEMENT_SIZES, type ElementType, type JsonObject, type ListName, listOf } from './schema.ts';
import { storedEnds } from './storage.ts';

/** The name of the buffer that we add, and of each buffer view that holds a clip's keys. */
export const OUR_NAME = 'gaitbake';
const FLOAT = 5126;

/** A tool that lays a baked file out anew drops the buffer views that we named. */
export const isRepacked = (json: JsonObject): boolean =>
  !listOf(json, 'bufferViews').some((view) => dig(view, 'name') === OUR_NAME);

/** The buffer that takes new data. */
export interface Destination {
  index: number;
  bytes: Uint8Array;
  /** A GLB's binary chunk, as opposed to a data URI. */
  isChunk: boolean;
}

/** How much of the file stays in front of new data: counts of accessors and views, and bytes of the destination. */
export interface Kept {
  accessors: number;
  views: number;
  bytes: number;
}

/**
 * New data goes where one rename puts it in place together with the JSON: in a GLB's binary chunk, or else in
 * a buffer of our own with a data URI. A .bin is never changed, for other files may share it.
 */
export function destinationOf({ json, glb }: Asset): Destination {
  const buffers = listOf(json, 'buffers');
  if (glb && (glb.bin ? !dig(buffers, 0, 'uri') : !buffers.length)) {
    const bytes = glb.bin ?? new Uint8Array();
    const cut = storedEnds(json, 0).findIndex((end) => end > bytes.length);
    if (cut >= 0) throw damaged(`bufferViews[${cut}] runs past the end of the file’s data`);
    return { index: 0, bytes, isChunk: true };
  }
  const index = buffers.findLastIndex((buffer) => dig(buffer, 'name') === OUR_NAME);
  const uri = dig(buffers, index, 'uri');
  if (typeof uri === 'string' && isDataUri(uri)) return { index, bytes: fromDataUri(uri), isChunk: false };
  return { index: buffers.length, bytes: new Uint8Array(), isChunk: false };
}

/** Edits that make `items` follow the first `kept` items of a top-level list, which need not exist. */
export function tailEdits(
  json: JsonObject,
  list: ListName,
  items: unknown[],
  kept = listOf(json, list).length,
): JsonEdit[] {
  if (!json[list]) return items.length ? [{ path: [list], value: items }] : [];
  const length = Math.max(items.length, listOf(json, list).length - kept);
  return Array.from({ length }, (_, at) => ({ path: [list, kept + at], value: items[at] }));
}

/** FNV-1a, a word at a time. */
function hashOf(values: Float32Array): number {
  const words = new Int32Array(values.buffer, values.byteOffset, values.length);
  let hash = 0x811c9dc5;
  for (let at = 0; at < words.length; at++) hash = Math.imul(hash ^ words[at] ^ (words[at] >>> 16), 0x01000193);
  return hash;
}

export function sameNumbers(a: Float32Array, b: Float32Array): boolean {
  if (a === b || a.length !== b.length) return a === b;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Accessors to be added at the end of a file. Equal ones are stored once. */
export class Appendix {
  readonly #asset: Asset;
  readonly #destination: Destination;
  readonly #kept: Kept;
  readonly #accessors: JsonObject[] = [];
  readonly #views: { name: string; buffer: number; byteOffset?: number; byteLength: number }[] = [];
  readonly #data: Chunks;
  readonly #stored = new Map<string, { values: Float32Array; index: number }>();
  #length: number;
  #nextView?: string;

  constructor(asset: Asset, destination: Destination, kept?: Kept) {
    this.#asset = asset;
    this.#destination = destination;
    this.#kept = kept ?? {
      accessors: listOf(asset.json, 'accessors').length,
      views: listOf(asset.json, 'bufferViews').length,
      bytes: destination.bytes.length,
    };
    this.#data = [destination.bytes.subarray(0, this.#kept.bytes), paddingFor(this.#kept.bytes)];
    this.#length = byteLengthOf(this.#data);
  }

  /** What is added next goes into a new buffer view. */
  startView(name: string): void {
    this.#nextView = name;
  }

  /** Gives the accessor's index. */
  add(values: Float32Array, type: ElementType): number {
    const key = `${type} ${hashOf(values)}`;
    const known = this.#stored.get(key);
    if (known && sameNumbers(known.values, values)) return known.index;
    if (this.#nextView) {
      const byteOffset = this.#length || undefined;
      this.#views.push({ name: this.#nextView, buffer: this.#destination.index, byteOffset, byteLength: 0 });
      this.#nextView = undefined;
    }
    const view = this.#views[this.#views.length - 1];
    const index = this.#kept.accessors + this.#accessors.length;
    this.#accessors.push({
      bufferView: this.#kept.views + this.#views.length - 1,
      byteOffset: view.byteLength || undefined,
      componentType: FLOAT,
      count: values.length / ELEMENT_SIZES[type],
      type,
      // Key times must state their bounds.
      ...(type === 'SCALAR' && { min: [min([...values])], max: [max([...values])] }),
    });
    this.#data.push(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    view.byteLength += values.byteLength;
    this.#length += values.byteLength;
    this.#stored.set(key, { values, index });
    return index;
  }

  /** The whole new file: the accessors added, and `edits` made. */
  write(edits: JsonEdit[]): Chunks {
    const { json, text } = this.#asset;
    if (!this.#accessors.length) return writeContainer(this.#asset, spliceJson(text, edits));
    const { index, isChunk } = this.#destination;
    const buffer = { byteLength: this.#length, ...(!isChunk && { uri: toDataUri(joinChunks(this.#data)) }) };
    const bufferEdits =
      index < listOf(json, 'buffers').length
        ? Object.entries(buffer).map(([key, value]) => ({ path: ['buffers', index, key], value }))
        : tailEdits(json, 'buffers', [isChunk ? buffer : { name: OUR_NAME, ...buffer }]);
    const spliced = spliceJson(text, [
      ...edits,
      ...tailEdits(json, 'accessors', this.#accessors, this.#kept.accessors),
      ...tailEdits(json, 'bufferViews', this.#views, this.#kept.views),
      ...bufferEdits,
    ]);
    const file = writeContainer(this.#asset, spliced, isChunk ? this.#data : undefined);
    checkLimit(byteLengthOf(file), LIMITS.fileBytes, 'bytes with the new clips');
    return file;
  }
}
