import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { provenancePath, readProvenance } from '../../src/host/batch/provenance.ts';
import { scratchFolder } from '../support/cli.ts';
import { damagedText, fuzzReader } from '../support/fuzz.ts';

const SAMPLE = readFileSync('fixtures/formats/provenance-1.json', 'utf8');

function reader() {
  const folder = scratchFolder({ '.gaitbake/b.glb.json': '' });
  const output = join(folder, 'b.glb');
  return (text: string) => {
    writeFileSync(provenancePath(folder, output), text);
    return readProvenance(folder, output);
  };
}

test('a record is read as git or an editor on Windows saves it, and one of a later format is none', () => {
  const read = reader();
  const { format: _, ...record } = JSON.parse(SAMPLE);
  expect(read(`\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`)).toEqual(record);
  expect(read(SAMPLE.replace('"format": 1', '"format": 2'))).toBeUndefined();
});

test('a damaged record is none, or has text wherever a hash belongs', async () => {
  const texts = damagedText(SAMPLE, ['null', '"', '":null,"', '{}', ',', '<<<<<<< HEAD'], 2);
  await fuzzReader(texts, 0.1, reader(), ({ input, command, files }) => {
    for (const hash of [input, command, ...Object.values(files)]) expect(hash).toBeTypeOf('string');
  });
});
