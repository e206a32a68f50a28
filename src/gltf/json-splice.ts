// Edits JSON as bytes. Parsing and writing it again would round 64-bit ids, respell numbers, reorder keys that
// look like integers, drop repeated keys and mangle text that is not UTF-8.
import { min } from '../math/scalar.ts';
import { memoize } from '../support/memoize.ts';
import type { Chunks } from './container.ts';

export interface JsonEdit {
  /** Everything but the last key must exist. A last key that does not is added at the end, in the order of the edits. */
  path: readonly (string | number)[];
  /** Undefined removes. */
  value: unknown;
}

type Key = string | number;

/** A member of an object or an item of an array, as byte offsets; or, with no key, a run of those that stay as they are. */
interface Entry {
  key?: Key;
  start: number;
  valueStart: number;
  end: number;
  /** Of a value that is edited within. */
  inner?: Layout;
}

/** An object or an array in the text, and the edits to it by key. */
interface Layout {
  open: number;
  end: number;
  entries: Entry[];
  pending: Map<Key, JsonEdit[]>;
}

type Piece = string | [start: number, end: number];

const [QUOTE, BACKSLASH, COMMA, SPACE] = [0x22, 0x5c, 0x2c, 0x20];
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = [0x7b, 0x7d, 0x5b, 0x5d];

const decoder = new TextDecoder();

const opens = (byte: number): boolean => byte === OPEN_OBJECT || byte === OPEN_ARRAY;
const closes = (byte: number): boolean => byte === CLOSE_OBJECT || byte === CLOSE_ARRAY;

function skipSpace(text: Uint8Array, from: number): number {
  let at = from;
  while (text[at] <= SPACE) at++;
  return at;
}

function endOfString(text: Uint8Array, start: number): number {
  let at = start + 1;
  while (text[at] !== QUOTE) at += text[at] === BACKSLASH ? 2 : 1;
  return at + 1;
}

/** Where `count` values in a row end, or the last one of their list if it has fewer. */
function endOfValues(text: Uint8Array, start: number, count: number): number {
  let at = start;
  // This loop runs over the whole text, so it calls nothing.
  for (let depth = 0, left = count; depth >= 0 && left > 0; ) {
    const byte = text[at++];
    if (byte === QUOTE) {
      for (let inner = text[at++]; inner !== QUOTE; inner = text[at++]) if (inner === BACKSLASH) at++;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) depth--;
    else if (byte === COMMA && depth === 0) left--;
  }
  do at--;
  while (text[at - 1] <= SPACE);
  return at;
}

/** How many items of an array, from `index` on, come before the next edited one. */
const uneditedFrom = (index: number, edited: Iterable<Key>): number =>
  min([...edited].map((key) => Number(key) - index).filter((distance) => distance > 0));

/** Scans the object or array at `open`, and in the same pass those inside it that `edits` lead into. */
function layoutOf(text: Uint8Array, open: number, edits: readonly JsonEdit[], depth: number): Layout {
  const pending = new Map<Key, JsonEdit[]>();
  for (const edit of edits) memoize(pending, edit.path[depth], () => []).push(edit);
  const entries: Entry[] = [];
  let at = skipSpace(text, open + 1);
  for (let index = 0; !closes(text[at]); ) {
    const start = at;
    let key: Key = index;
    if (text[open] === OPEN_OBJECT) {
      const keyEnd = endOfString(text, start);
      key = JSON.parse(decoder.decode(text.subarray(start, keyEnd)));
      at = skipSpace(text, skipSpace(text, keyEnd) + 1);
    }
    const own = pending.get(key);
    const leadsIn = own && opens(text[at]) && own.every(({ path }) => path.length > depth + 1);
    const inner = leadsIn ? layoutOf(text, at, own, depth + 1) : undefined;
    const count = own || text[open] === OPEN_OBJECT ? 1 : uneditedFrom(index, pending.keys());
    const end = inner ? inner.end : endOfValues(text, at, count);
    index += count;
    const last = entries.at(-1);
    if (own) entries.push({ key, start, valueStart: at, end, inner });
    else if (last && last.key === undefined) last.end = end;
    else entries.push({ key: undefined, start, valueStart: at, end });
    at = skipSpace(text, end);
    if (text[at] === COMMA) at = skipSpace(text, at + 1);
  }
  return { open, end: at + 1, entries, pending };
}

/** ASCII is right whether the rest of the file is UTF-8 or, against the rules, Latin-1. */
const asAscii = (json: string): string =>
  json.replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

const nothingAt = ({ path }: JsonEdit): Error => new Error(`There is nothing to edit at ${path.join('.')}.`);

/** Adds an object or array to `pieces`, with its edits made. */
function rewrite(text: Uint8Array, { open, end, entries, pending }: Layout, depth: number, pieces: Piece[]): void {
  // Of repeated keys the last one counts, as in JSON.parse.
  const latest = new Map(entries.map((entry) => [entry.key, entry]));
  const indent: Piece = [open + 1, entries[0]?.start ?? open + 1];
  let written = 0;

  pieces.push([open, open + 1]);
  for (const [index, entry] of entries.entries()) {
    const own = entry.key === undefined ? undefined : pending.get(entry.key);
    const whole = own?.find(({ path }) => path.length === depth + 1);
    if (whole && whole.value === undefined) continue;
    pieces.push(written++ ? [entries[index - 1].end, entry.start] : indent, [entry.start, entry.valueStart]);
    if (!own || latest.get(entry.key) !== entry) pieces.push([entry.valueStart, entry.end]);
    else if (whole) pieces.push(JSON.stringify(whole.value));
    else if (entry.inner) rewrite(text, entry.inner, depth + 1, pieces);
    else throw nothingAt(own[0]);
  }
  for (const [key, [edit]] of pending) {
    const { path, value } = edit;
    if (latest.has(key)) continue;
    if (path.length > depth + 1) throw nothingAt(edit);
    if (value === undefined) continue;
    pieces.push(
      written++ ? ',' : '',
      indent,
      text[open] === OPEN_OBJECT ? `${JSON.stringify(key)}:` : '',
      JSON.stringify(value),
    );
  }
  pieces.push([entries.at(-1)?.end ?? open + 1, end]);
}

/** Joins neighbours, so that an untouched stretch is one view of the input and a run of new text is one array. */
function toChunks(text: Uint8Array, pieces: Piece[]): Chunks {
  const merged: Piece[] = [];
  for (const piece of pieces) {
    if (typeof piece === 'string' ? !piece : piece[0] === piece[1]) continue;
    const last = merged.at(-1);
    if (typeof last === 'string' && typeof piece === 'string') merged[merged.length - 1] = last + piece;
    else if (Array.isArray(last) && Array.isArray(piece) && last[1] === piece[0]) last[1] = piece[1];
    else merged.push(typeof piece === 'string' ? piece : [...piece]);
  }
  const encoder = new TextEncoder();
  return merged.map((piece) => (typeof piece === 'string' ? encoder.encode(asAscii(piece)) : text.subarray(...piece)));
}

/** Applies edits to a JSON object that is known to parse. Every byte that they do not concern is kept. */
export function spliceJson(text: Uint8Array, edits: readonly JsonEdit[]): Chunks {
  const open = text.indexOf(OPEN_OBJECT);
  const pieces: Piece[] = [[0, open]];
  const layout = layoutOf(text, open, edits, 0);
  rewrite(text, layout, 0, pieces);
  return toChunks(text, [...pieces, [layout.end, text.length]]);
}
