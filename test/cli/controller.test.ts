import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dress, dressMany } from '../../fixtures/characters/index.ts';
import { bake } from '../../src/bake/library/bake.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';

const { bytes: hero } = await dress({ convention: 'mixamo' });
const ONE = { controller: true, directions: 'forward', fileName: 'hero.glb' };

async function filesOf(options) {
  const { extraFiles } = await bake(hero, { ...ONE, ...options });
  return Object.fromEntries(Object.entries(extraFiles).map(([end, bytes]) => [end, Buffer.from(bytes).toString()]));
}

test("a batch keeps a user's edits, through the cache and --check", () => {
  const cwd = scratchFolder({ 'in/a.glb': hero, 'in/b.glb': hero });
  const line = 'bake in --out-dir out --engine godot --controller --directions forward --cache-dir cache --json -j 1';
  const run = (...flags) => JSON.parse(gaitbake([...line.split(' '), ...flags], { cwd }).stdout).files;
  const path = (name) => join(cwd, 'out', name);
  const read = (name) => readFileSync(path(name), 'utf8');
  run();
  const endings = ['', '.clips.json', '.gd', '.import', '.locomotion.gd', '.play.tscn', '.tres', '.tscn'];
  expect(readdirSync(path('')).sort().slice(1)).toEqual(
    ['a', 'b'].flatMap((name) => endings.map((end) => `${name}.glb${end}`)),
  );

  for (const name of ['a.glb.gd', 'a.glb.tres']) appendFileSync(path(name), '; mine\n');
  writeFileSync(path('b.glb.import'), `${read('b.glb.import').replace('fps=120', 'fps=30')}meshes/light_baking=2\n`);
  expect(run('--check')).toMatchObject([
    { status: 'unchanged', warnings: [] },
    { status: 'stale', message: expect.stringContaining('b.glb.import') },
  ]);
  expect(run()).toMatchObject([{ status: 'unchanged' }, { status: 'baked' }]);
  expect(read('b.glb.import')).toMatch(/fps=120.*light_baking=2/s);
  expect(run()).toMatchObject([{ cached: true }, { cached: true }]);

  const [edited, untouched] = [read('a.glb.tres'), read('b.glb.tres')];
  const kept = expect.stringMatching(/a\.glb\.tres has edits/);
  expect(run('--speed', '1')).toMatchObject([{ warnings: [kept] }, { warnings: [] }]);
  expect([read('a.glb.tres') === edited, read('b.glb.tres') === untouched]).toEqual([true, false]);
  expect(run('--speed', '1', '--check')).toMatchObject([{ status: 'stale' }, { status: 'unchanged' }]);
});

test('a bake that changes the clips of a tree, and leaves the tree, says so', () => {
  const cwd = scratchFolder({ 'hero.glb': hero });
  const line = 'bake hero.glb --engine godot --directions forward --json';
  const warningsOf = (flags) => JSON.parse(gaitbake(`${line} ${flags}`.split(' '), { cwd }).stdout).files[0].warnings;
  expect(warningsOf('--controller')).toEqual([]);
  expect(warningsOf('--gait run')).toEqual([]);
  expect(warningsOf('--speed 1')).toEqual([expect.stringMatching(/hero\.glb\.tres.*--controller/)]);
  // The tree then plays the clips of every bake.
  expect(warningsOf('--controller --gait idle')).toEqual([]);
  expect(readFileSync(join(cwd, 'hero.glb.tres'), 'utf8')).toMatch(/states\/idle\/.*states\/walk\/.*states\/run\//s);
});

test('nothing to steer, and a name that Godot would give twice, are warned of', async () => {
  const warningsOf = async (bytes, more) => (await bake(bytes, { ...ONE, engine: 'godot', ...more })).report.warnings;
  expect(await warningsOf(hero, { slope: 10 })).toEqual([expect.stringContaining('has none')]);
  const { bytes } = await bake(hero, { directions: 'forward' });
  expect(await warningsOf(bytes)).toEqual([expect.stringContaining('has a "walk_forward" too')]);
});

test("Unity's scripts for like files in two folders declare different classes", () => {
  const cwd = scratchFolder({ 'in/red/hero.glb': hero, 'in/blue/hero.glb': hero });
  gaitbake('bake in --out-dir out --engine unity --controller --directions forward -j 1'.split(' '), { cwd });
  const [red, blue] = ['red', 'blue'].map(
    (side) => /static class (\w+)/.exec(readFileSync(join(cwd, 'out', side, 'hero.glb.cs'), 'utf8'))[1],
  );
  expect(red).not.toBe(blue);
});

test('Godot is told to read an FBX by itself', async () =>
  expect((await filesOf({ engine: 'godot', fileName: 'hero.fbx' }))['.import']).toContain('fbx/importer=0'));

test('the tree and the clip data use the names that Godot gives', async () => {
  const files = await filesOf({ engine: 'godot', moves: 'start', name: 'my.{name}' });
  const { clips } = JSON.parse(files['.clips.json']);
  const played = [...new Set([...files['.tres'].matchAll(/^animation = &(.*)/gm)].map(([, name]) => JSON.parse(name)))];
  expect(played.sort()).toEqual(['my_idle', 'my_walk_forward', 'my_walk_start']);
  expect(clips.map(({ name }) => name).sort()).toEqual(played);
  expect(clips.find(({ move }) => move)).toMatchObject({
    nameInFile: 'my.walk_start',
    to: { clip: 'my_walk_forward' },
  });
});

test('a move travels alike in place and with root motion, for which a root bone is added', async () => {
  const ends = [];
  for (const rootMotion of [false, true]) {
    const files = await filesOf({ engine: 'godot', moves: 'start', rootMotion });
    ends.push(JSON.parse(/^"walk_start": (\{"name".*\})/m.exec(files['.tres'])[1]));
  }
  expect(ends[0].distance.at(-1)).toBeGreaterThan(0.3);
  expect(ends[1].distance).toEqual(ends[0].distance.map((value) => expect.closeTo(value, 3)));
  const gaps = ends[1].feet.flat().map((value, at) => Math.abs(value - ends[0].feet.flat()[at]));
  expect(Math.max(...gaps)).toBeLessThan(0.015);
});

test.each(['godot', 'unity', 'unreal'])('names stay inside strings for %s', async (engine) => {
  const text = 'x"]\n\u2028[node NAME';
  const files = await filesOf({ engine, moves: 'start', name: `${text}\\{name}`, fileName: `${text}.glb` });
  for (const [ending, content] of Object.entries(files)) {
    const code = content.replace(/"(?:[^"\\\n]|\\.)*"/g, '""').replace(/^.*\w_NAME_\w.*$/gm, '');
    expect(code, ending).not.toContain('NAME');
    if (ending === '.cs') expect(content).toMatch(/^[\n -~]*$/);
  }
});

test('a controller needs an engine that has one, a file name and one character', async () => {
  await expect(filesOf({})).rejects.toThrow('godot, unity or unreal');
  await expect(filesOf({ engine: 'unity', fileName: undefined })).rejects.toThrow('fileName');
  const { bytes } = await dressMany([{}, { offset: [2, 0, 0] }]);
  await expect(bake(bytes, { ...ONE, engine: 'godot', character: 'all' })).rejects.toThrow('--character');
});
