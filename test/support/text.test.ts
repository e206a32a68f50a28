import { expect, test } from 'vitest';
import { decodeText, parseJson, parseWrittenJson } from '../../src/support/text.ts';

const TEXT = '{"é": 1}';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16 with a mark', utf16(`\ufeff${TEXT}`)],
  ['big-endian UTF-16 with a mark', utf16(`\ufeff${TEXT}`).swap16()],
])('decodes %s', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test.each([
  ['UTF-16 with no byte order mark', utf16(TEXT)],
  ['UTF-16 with no byte order mark', utf16(TEXT).swap16()],
  ['line 3 has a character that is not UTF-8', Buffer.from(`/* é\n*/\n${TEXT}`, 'latin1')],
])('says: %s', (message, bytes) => {
  expect(() => parseWrittenJson(bytes)).toThrow(message);
});

test('a comment may be in another encoding', () => {
  expect(parseWrittenJson(Buffer.from('{ "a": 1 } // déjà', 'latin1'))).toEqual({ a: 1 });
});

test('JSON may have comments and trailing commas', () => {
  expect(parseJson('// mine\n{ "a": [1, 2,], /* why */ "b": "//", }')).toEqual({ a: [1, 2], b: '//' });
});

test.each([
  ['{\r\n"a": 1\r\n"b": 2}', 'line 3 is not valid JSON (comma expected at "b")'],
  ['{"a": [1', 'at the end'],
  [' \n', 'empty'],
  ['['.repeat(100_000), 'nested too deeply'],
])('broken JSON is explained (%#)', (text, message) => {
  expect(() => parseJson(text)).toThrow(message);
});
