import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { writeStyle } from '../../src/host/write-style.ts';
import { parseStyle } from '../../src/options/style-file.ts';
import { parseJson } from '../../src/support/text.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';

const hero = (await dress()).bytes;
const vrm = (await dress({ convention: 'vrm1' })).bytes;
const texture = encode({ width: 1, height: 1, data: Uint8Array.of(9, 9, 9, 255) });
const BAKE = '--directions forward --no-cache';

test.each([
  [`bake in/a.vrm ${BAKE} -o notes.txt`, 'notes.txt', 'mine'],
  [`bake in ${BAKE} --out-dir art`, 'art/a.vrm', hero],
  [`bake in/a.vrm ${BAKE} --clip-data`, 'in/a.vrm.clips.json', '{ "clips": ["mine"] }'],
  [`bake in/a.vrm ${BAKE} --vrma`, 'in/a.vrm.walk_forward.vrma', hero],
  ['preview in/a.vrm --size 40 -o skin.png', 'skin.png', texture],
  ['preview in/a.vrm -o index.html', 'index.html', '<!doctype html><title>gaitbake</title>'],
  ['inspect in/a.vrm --write-rig settings.json', 'settings.json', '{ "defaults": {} }'],
  ['inspect in/a.vrm --write-rig rig.json', 'rig.json', '{ "format": 1, "legs": [], "forward": [1, 0, 0] }'],
])('%s keeps what is in the way', (line, name, content) => {
  const cwd = scratchFolder({ 'in/a.vrm': vrm, [name]: content });
  const { status, stderr } = gaitbake(line.split(' '), { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('it is there already, and is not')]);
  expect(readFileSync(join(cwd, name)).equals(Buffer.from(content))).toBe(true);
});

test.each([
  [`bake a.glb ${BAKE} -o copy.glb`, ['--speed 1', '--gait idle']],
  ['preview a.glb --size 40 --frames 2 -o a.gif', ['--view top', '--view side']],
  ['-o a.png', ['inspect a.glb', 'preview a.glb --size 40 --view top', 'preview a.glb --size 50']],
  ['inspect a.glb --write-rig rig.json', ['--json', '--joints']],
])('%s replaces its own kind', (shared, variants) => {
  const cwd = scratchFolder({ 'a.glb': hero, 'copy.glb': hero });
  for (const own of variants) {
    const line = shared.startsWith('-') ? `${own} ${shared}` : `${shared} ${own}`;
    expect(gaitbake(line.split(' '), { cwd }).status, line).toBe(0);
  }
});

test('-o replaces the output of another character, but not one that was baked in place', async () => {
  const cwd = scratchFolder({ 'hero.glb': hero, 'dog.glb': (await dress({ body: 'quadruped' })).bytes });
  const lines = ['dog.glb -o out.glb', 'hero.glb -o out.glb', 'dog.glb', 'hero.glb -o dog.glb'];
  expect(lines.map((line) => gaitbake(`bake ${line} ${BAKE}`.split(' '), { cwd }).status)).toEqual([0, 0, 0, 2]);
});

test('a rig that is also the one being read is filled in, and keeps its corrections', () => {
  const cwd = scratchFolder({ 'a.glb': hero, 'rig.json': '{ "format": 1, "tails": [] }' });
  expect(gaitbake('inspect a.glb --rig rig.json --write-rig rig.json'.split(' '), { cwd }).status).toBe(0);
  expect(JSON.parse(readFileSync(join(cwd, 'rig.json'), 'utf8'))).toMatchObject({ tails: [], legs: [{}, {}] });
});

test('a style takes one gait after another, and keeps its other gaits and its comments', async () => {
  const sample = readFileSync(new URL('../../fixtures/settings/learned.style.json', import.meta.url), 'utf8');
  const [walk] = parseStyle(parseJson(sample)).learned!;
  const path = join(scratchFolder(), 's.json');
  writeFileSync(path, '// For the cast\r\n{\r\n  "set": { "stoop": 5 } // tired\r\n}\r\n');
  const [run, quicker] = [
    { ...walk, gait: 'run' },
    { ...walk, cycle: 1 },
  ];
  for (const gait of [walk, run, quicker]) await writeStyle(path, { learned: [gait] }, []);
  const text = readFileSync(path, 'utf8');
  expect(parseStyle(parseJson(text))).toEqual({ set: { stoop: 5 }, learned: [quicker, run] });
  expect(text).toMatch(/^\/\/ For the cast\r\n.*\/\/ tired/s);
  const onFour = { ...run, feet: [...run.feet, ...run.feet] };
  await expect(writeStyle(path, { learned: [onFour] }, [])).rejects.toThrow('its walk is for 2 legs');
});
