import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { stilts } from '../metrics/stilts.ts';
import { BIN, gaitbake, scratchFolder } from '../support/cli.ts';

const { clip, fileWith } = await stilts();
const [slow, fast] = await Promise.all([1, 1.5].map((speed) => fileWith(clip({ name: 'walk', speed }))));
const FILES = { 'a.glb': slow, 'b.glb': fast };

test.each([
  ['thrown', 'throw new TypeError("bug")'],
  ['thrown later', 'setImmediate(() => { throw new TypeError("bug"); })'],
  ['a rejection that nothing awaits', 'Promise.reject(new TypeError("bug"))'],
])('a bug, %s, is exit 2 and never the 1 of files that differ', (_, fault) => {
  const cwd = scratchFolder({ ...FILES, 'fault.cjs': `process.stdout.write = () => { ${fault}; };` });
  const { status, stderr } = gaitbake(['diff', 'a.glb', 'b.glb'], { cwd, env: { NODE_OPTIONS: '-r ./fault.cjs' } });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: TypeError: bug\. This is a bug[^\n]*\n$/)]);
});

test('a copy that was never built is exit 2', () => {
  const cwd = scratchFolder({ 'bin/gaitbake.js': readFileSync(BIN) });
  const { status, stderr } = spawnSync(process.execPath, ['bin/gaitbake.js'], { cwd, encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringContaining('npm install')]);
});

test.runIf(existsSync('/dev/full'))('a report that cannot be written is exit 2', () => {
  const full = openSync('/dev/full', 'w');
  const args = [BIN, 'diff', 'a.glb', 'b.glb'];
  const { status } = spawnSync(process.execPath, args, { cwd: scratchFolder(FILES), stdio: ['ignore', full, 'pipe'] });
  closeSync(full);
  expect(status).toBe(2);
});

test.each([
  ['inspect', 'a.glb'],
  ['check', 'a.glb'],
  ['preview', 'a.glb', '-o', 'a.png', '--size', '32', '--frames', '1'],
  ['place', 'a.glb', '--clip', 'walk'],
])("%s takes the settings' rig, names its file in an error, and has --no-config", (...args) => {
  const settings = { 'gaitbake.config.json': '{ "defaults": { "rig": "rig.json" } }', 'rig.json': '{ "pelvis": "x" }' };
  const cwd = scratchFolder({ ...FILES, ...settings });
  expect(gaitbake(args, { cwd }).stderr).toContain('a.glb: the rig rig.json names "x"');
  expect(gaitbake([...args, '--no-config'], { cwd }).status).toBe(0);
});

test.each([['bake'], ['place', '--clip', 'walk']])('%s does not write over the ground that it reads', (...args) => {
  const cwd = scratchFolder({ ...FILES, 'ground.csv': '0,0\n0,0' });
  const flags = ['--terrain', 'ground.csv', '--terrain-size', '20,20', '-o', './ground.csv'];
  expect(gaitbake([...args, 'a.glb', ...flags], { cwd }).stderr).toContain('one of the files being read');
  expect(readFileSync(join(cwd, 'ground.csv'), 'utf8')).toBe('0,0\n0,0');
});

test('a report that is longer than a pipe holds arrives whole at a slow reader', async () => {
  const nodes = Array.from({ length: 5000 }, (_, index) => ({ name: `node ${index}` }));
  const cwd = scratchFolder({ 'scene.gltf': JSON.stringify({ asset: { version: '2.0' }, nodes }) });
  const { stdout, stderr } = spawn(process.execPath, [BIN, 'inspect', 'scene.gltf', '--json'], { cwd });
  // The error that there are no legs is printed after the report.
  await once(stderr, 'data');
  expect(JSON.parse(await text(stdout)).joints).toHaveLength(5000);
});

test('a temporary file may have any ending', () => {
  const cwd = scratchFolder(FILES);
  expect(gaitbake(['bake', 'a.glb', '-o', 'tmp.Xa3f9', '--directions', '0'], { cwd }).status).toBe(0);
});

test('bake --help shows a dozen flags and the way to the rest', () => {
  const [short, full] = [gaitbake(['bake', '--help']), gaitbake(['help', 'bake'])].map(({ stdout }) => stdout);
  const [usual, all] = [short, full].map((help) => help.match(/^ {2}(-\w, )?--(?!help)[\w-]+/gm)!.length);
  expect(usual).toBe(12);
  expect(short).toContain(`There are ${all - usual} more flags. "gaitbake help bake"`);
});
