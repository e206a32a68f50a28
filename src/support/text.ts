import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { type ParseError, parse, printParseErrorCode, stripComments } from 'jsonc-parser';
import { GaitbakeError } from './error.ts';

/** What `decodeText` gives for bytes that are not UTF-8. */
export const UNDECODED = '\ufffd';
export const SAVE_AS_UTF8 = 'Save the file as UTF-8.';

/** The Encoding Standard's "decode": UTF-8, unless a byte order mark says UTF-16. It never fails. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;

/** Refuses text in which a character was lost to decoding, where nothing else would notice. */
export function checkDecoded(text: string): string {
  const at = text.indexOf(UNDECODED);
  if (at < 0) return text;
  throw new GaitbakeError(`line ${lineAt(text, at)} has a character that is not UTF-8`, SAVE_AS_UTF8);
}

/** Refuses what was not text to begin with, or was UTF-16 with no mark to say so. */
export function checkIsText(text: string): string {
  if (!text.includes('\0')) return text;
  throw new GaitbakeError('it is not text, or is UTF-16 with no byte order mark', SAVE_AS_UTF8);
}

/** Whether the first thing after any comments opens an object or a list. */
export function isJson(text: string): boolean {
  for (const [piece] of text.matchAll(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\S/g)) {
    if (piece.length === 1) return piece === '{' || piece === '[';
  }
  return false;
}

function syntaxError(text: string, { error, offset, length }: ParseError): GaitbakeError {
  const fault = printParseErrorCode(error).replace(/\B[A-Z]/g, ' $&');
  const place = length ? `at ${text.slice(offset, offset + Math.min(length, 24)).split(/[\r\n]/)[0]}` : 'at the end';
  return new GaitbakeError(
    `line ${lineAt(text, offset)} is not valid JSON (${fault.toLowerCase()} ${place})`,
    'Check the brackets, commas and straight double quotes there.',
  );
}

/** Parses JSON as people write it: comments and trailing commas are fine, and an error gives its line. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The forgiving parser is many times slower, which a large grid of heights would feel.
  }
  if (!text.trim()) throw new GaitbakeError('the file is empty', 'Save it again, as JSON.');
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true });
  } catch {
    throw new GaitbakeError('the JSON is nested too deeply to read', 'Check that this is the right file.');
  }
  if (errors.length) throw syntaxError(text, errors[0]);
  return value;
}

/** Parses a file of the user's own words, such as settings. Its comments may be in any encoding. */
export function parseWrittenJson(bytes: Uint8Array): unknown {
  const text = checkIsText(decodeText(bytes));
  if (text.includes(UNDECODED)) checkDecoded(stripComments(text, ' '));
  return parseJson(text);
}

/** The words of a name in lower case, wherever capitals, digits or punctuation part them. */
export const wordsOf = (name: string): string[] =>
  name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? [];
