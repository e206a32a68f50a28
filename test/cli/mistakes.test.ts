import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bake, diff } from '../../src/index.ts';
import { unpack } from '../gltf/samples.ts';
import { stilts } from '../metrics/stilts.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';
import { newComplaints } from '../support/validate.ts';

const { clip, fileWith } = await stilts();
const hero = await fileWith(clip({ name: 'walk', speed: 1 }));
const FILES = { 'hero.glb': hero, 'props/notes.txt': '' };

test.each([
  ['hero.glb', 'Try: gaitbake bake "hero.glb"'],
  ['bake hero', 'hero: it does not exist. Did you mean "hero.glb"?'],
  ['inspect hero.gbl', 'Did you mean "hero.glb"?'],
  ['diff hero.glb hreo.glb', 'Did you mean "hero.glb"?'],
  ['bake my hero.glb', 'my: it does not exist. Check the path. A path with spaces needs quotes'],
  ['bake hero.glb --gait walk run', 'and a list commas.'],
  ['bake hero.glb -o hero.usdz', 'hero.usdz: .usdz files are not written. End it in .glb'],
  ['place hero.glb --clip walk -o hero.dae', 'hero.dae: .dae files are not written.'],
  ['inspect props', 'props: it is a folder. Name a file.'],
  ['preview hero.glb', 'See "gaitbake help preview".'],
  ['demo hero.glb', 'a file stands where one of its folders should be'],
])('gaitbake %s says how to go on, and writes nothing', (line, message) => {
  const cwd = scratchFolder(FILES);
  const { status, stdout, stderr } = gaitbake(line.split(' '), { cwd });
  expect([status, stdout, stderr]).toEqual([2, '', expect.stringContaining(message)]);
  expect(readFileSync(join(cwd, 'hero.glb')).equals(hero)).toBe(true);
});

test("an output's ending says which container it gets", async () => {
  const cwd = scratchFolder(FILES);
  for (const [input, output, start] of [
    ['hero.glb', 'a.gltf', '{'],
    ['a.gltf', 'b.GLB', 'g'],
  ]) {
    const args = ['place', input, '--clip', 'walk', '-o', output];
    expect(gaitbake(args, { cwd })).toMatchObject({ status: 0, stderr: '' });
    const bytes = readFileSync(join(cwd, output));
    expect(bytes.toString('latin1', 0, 1)).toBe(start);
    expect((await diff(hero, bytes)).other).toEqual([]);
  }
});

test('a .gltf that becomes a .glb takes in its side files, but none from outside its folder', async () => {
  const {
    json,
    buffers: [bin],
  } = unpack(hero);
  const png = Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
    'base64',
  );
  const buffers = [{ byteLength: bin.length, uri: 'scene.bin' }];
  const images = [{ uri: 'maps/skin.png' }, { uri: '../other.png' }];
  const cwd = scratchFolder({
    'in/scene.gltf': JSON.stringify({ ...json, buffers, images }),
    'in/scene.bin': bin,
    'in/maps/skin.png': png,
    'other.png': png,
  });
  expect(gaitbake(['bake', 'in/scene.gltf', '-o', 'out/hero.glb'], { cwd })).toMatchObject({ status: 0, stderr: '' });
  expect(readdirSync(join(cwd, 'out'))).toEqual(['hero.glb']);
  const bytes = readFileSync(join(cwd, 'out/hero.glb'));
  const packed = unpack(bytes);
  const [{ bufferView, ...inside }, outside] = packed.json.images;
  expect([inside, outside]).toEqual([{ mimeType: 'image/png' }, images[1]]);
  const { byteOffset, byteLength } = packed.json.bufferViews[bufferView];
  expect(png.equals(packed.buffers[0].subarray(byteOffset, byteOffset + byteLength))).toBe(true);
  const direct = (await bake(hero)).bytes;
  const { clips, other } = await diff(direct, bytes, { readResource: () => png });
  expect([clips, other.filter((part) => part !== 'images')]).toEqual([[], []]);
  expect(await newComplaints(direct, bytes, () => png)).toEqual([]);
});

test.each([
  ['style.json', { extends: 'hevy' }, ['--style', 'style.json']],
  ['style.json', { scale: { swya: 2 } }, ['--style', 'style.json']],
  ['gaitbake.config.json', { styles: { mine: { set: { stop: 5 } } } }, []],
  ['gaitbake.config.json', { defaults: { style: { extends: 'hevy' } } }, []],
])('a misspelt name in a style is blamed on %s: %j', (file, content, flags) => {
  const cwd = scratchFolder({ 'hero.glb': 'not read', [file]: JSON.stringify(content) });
  const { status, stderr } = gaitbake(['bake', 'hero.glb', ...flags], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringMatching(`^error: ${file}: there is no .* Did you mean`)]);
});
