// Blender is stood in for here. npm run test:blender runs the real one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { fbxOf } from '../../fixtures/fbx.ts';
import { BIN, gaitbake, scratchFolder } from '../support/cli.ts';
import { playFbx } from '../support/fbx.ts';

const { bytes: hero } = await dress();
const FBX = await fbxOf(hero);
const NAME = `-a 'b' "c" $HOME;.FBX`;
const STAND_IN = `#!${process.execPath}
const fs = require('node:fs');
const [input, output, notes] = process.argv.slice(-3);
fs.writeFileSync('seen.json', JSON.stringify({ input, script: fs.readFileSync(process.argv.at(-5), 'utf8') }));
if (process.env.HANGS) fs.writeFileSync('blenders/' + process.pid, ''), setInterval(() => {}, 1000);
fs.copyFileSync(output.endsWith('.glb') ? 'still.glb' : 'b.fbx', output);
fs.writeFileSync(notes, process.env.NOTES ?? '{"warnings": []}');
`;

function project() {
  const cwd = scratchFolder({
    'hero.glb': hero,
    'still.glb': hero,
    [NAME]: FBX,
    'b.fbx': FBX,
    'a blender.cjs': STAND_IN,
  });
  const BLENDER = join(cwd, 'a blender.cjs');
  chmodSync(BLENDER, 0o755);
  const run = (args, env = {}) =>
    gaitbake(['bake', ...args, '--directions', 'forward'], { cwd, env: { BLENDER, ...env } });
  return { cwd, run };
}

test.each([
  [`./${NAME}`, 'out.glb'],
  ['hero.glb', 'out.fbx'],
])('with no Blender, %s to %s says what to install', (input, output) => {
  const { cwd, run } = project();
  const { status, stderr } = run([input, '-o', output], { BLENDER: '', PATH: cwd });
  expect([status, stderr, existsSync(join(cwd, output))]).toEqual([
    2,
    expect.stringContaining('Install Blender'),
    false,
  ]);
});

const withStandIn = test.skipIf(process.platform === 'win32');

withStandIn("a file's name reaches Blender as one argument, and is not in the script", () => {
  const { cwd, run } = project();
  const NOTES = '{"warnings": ["a texture is missing."]}';
  expect(run([`./${NAME}`, '-o', 'out.glb'], { NOTES })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('a texture is missing'),
  });
  const { input, script } = JSON.parse(readFileSync(join(cwd, 'seen.json'), 'utf8'));
  expect([input, script.includes('$HOME')]).toEqual([join(cwd, NAME), false]);
});

withStandIn('an FBX is never baked in place, and a failed conversion writes nothing', () => {
  const { cwd, run } = project();
  expect(run([`./${NAME}`])).toMatchObject({ status: 2, stderr: expect.stringContaining('not baked in place') });
  expect(readFileSync(join(cwd, NAME)).equals(FBX)).toBe(true);
  const { stderr } = run(['hero.glb', '-o', 'out.fbx'], { NOTES: '{"error": "no good"}' });
  expect([stderr, existsSync(join(cwd, 'out.fbx'))]).toEqual([
    expect.stringContaining('hero.glb: Blender could not convert it: no good'),
    false,
  ]);
});

withStandIn('--check compares an FBX with a new conversion', () => {
  const { run } = project();
  const statuses = [['--check'], [], ['--check'], ['--check', '--speed', '1']].map(
    (flags) => run(['hero.glb', '-o', 'out.fbx', ...flags]).status,
  );
  expect(statuses).toEqual([1, 0, 0, 1]);
});

withStandIn('a glob finds FBX files, and a folder says how to', () => {
  const { cwd, run } = project();
  expect(run(['*.fbx', '--out-dir', 'out']).status).toBe(0);
  expect(existsSync(join(cwd, 'out', NAME))).toBe(true);
  expect(run(['out', '--out-dir', 'again']).stderr).toContain('a glob that ends in .fbx');
});

withStandIn('an FBX can be learned from', () => {
  const { run } = project();
  run(['b.fbx', '--name', 'stroll', '-o', 'stroll.fbx']);
  expect(run(['hero.glb', '-o', 'out.glb', '--like', 'stroll.fbx#stroll'])).toMatchObject({ status: 0, stderr: '' });
});

withStandIn('a baked FBX can be baked again, which replaces our takes and adds none', () => {
  const { cwd, run } = project();
  run(['b.fbx', '-o', 'once.fbx', '--speed', '1']);
  expect(run(['once.fbx', '-o', 'twice.fbx']).status).toBe(0);
  const [once, twice] = ['once.fbx', 'twice.fbx'].map(
    (name) => playFbx(readFileSync(join(cwd, name))).scene.animations,
  );
  expect(twice.map(({ name }) => name)).toEqual(['walk_forward']);
  expect(twice[0].duration).toBeLessThan(once[0].duration);
});

withStandIn.each([
  ['one file', [NAME]],
  ['files on workers', [NAME, 'b.fbx']],
])('stopping the bake of %s stops Blender, and clears its folder', async (_, names) => {
  const { cwd } = project();
  const [temporary, blenders] = ['tmp', 'blenders'].map((name) => mkdirSync(join(cwd, name), { recursive: true }));
  const env = { ...process.env, BLENDER: join(cwd, 'a blender.cjs'), TMPDIR: temporary, HANGS: '1' };
  const args = ['bake', ...names.map((name) => `./${name}`), '--out-dir', 'out', '--jobs', '2'];
  const bake = spawn(process.execPath, [BIN, ...args], { cwd, env, stdio: 'ignore' });
  await expect.poll(() => readdirSync(blenders).length, { timeout: 30_000 }).toBe(names.length);
  bake.kill();
  expect(await once(bake, 'exit')).toEqual([null, 'SIGTERM']);
  expect(readdirSync(temporary)).toEqual([]);
  for (const id of readdirSync(blenders)) expect(() => process.kill(Number(id), 0)).toThrow('ESRCH');
});
