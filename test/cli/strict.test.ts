import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebIO } from '@gltf-transform/core';
import { expect, test } from 'vitest';
import { among } from '../../fixtures/characters/faulty.ts';
import { dress } from '../../fixtures/characters/index.ts';
import { bake, bakeGaits } from '../../src/index.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';

const sound = (await dress()).bytes;
const inBarrel = await among({
  barrel: [
    [0, 0.45, 0],
    [0.3, 0.45, 0.3],
  ],
});
const BAKE = ['bake', 'in', '--out-dir', 'out', '--directions', 'forward', '--cache-dir', 'cache', '-j', '1'];
const CAST = { 'in/ann.glb': sound, 'in/bob.glb': inBarrel };

test('a batch ends with the files worth a look, from the cache too, and check finds the same faults', () => {
  const cwd = scratchFolder(CAST);
  for (const status of ['baked', 'unchanged']) {
    const run = gaitbake(BAKE, { cwd });
    expect(run.status).toBe(0);
    expect(run.stderr).toMatch(/^warning: in.bob.glb: "barrel" stays behind .* Parent it/);
    expect(run.stdout).toMatch(new RegExp(`2 ${status}\nWorth a look:\n  in.bob.glb  left-behind \\(barrel\\)\n$`));
  }
  const { files } = JSON.parse(gaitbake([...BAKE, '--json'], { cwd }).stdout);
  expect(files.map(({ faults }) => faults.length)).toEqual([0, 1]);
  const checked = gaitbake(['check', 'out', '--json'], { cwd });
  expect(checked.status).toBe(0);
  expect(JSON.parse(checked.stdout).files).toMatchObject(files.map(({ faults, warnings }) => ({ faults, warnings })));
  expect(['ann', 'bob'].map((name) => gaitbake(['check', `out/${name}.glb`, '--strict'], { cwd }).status)).toEqual([
    0, 1,
  ]);
});

test('--strict writes only the sound files and exits 1, whatever the cache knows', () => {
  const cwd = scratchFolder(CAST);
  const strictly = () => {
    const { status, stdout } = gaitbake([...BAKE, '--strict', '--json'], { cwd });
    return { ...JSON.parse(stdout).files[1], exit: status };
  };
  for (const cached of [false, true]) {
    expect(strictly()).toMatchObject({ exit: 1, status: 'rejected', cached, faults: [{ kind: 'left-behind' }] });
    expect(readdirSync(join(cwd, 'out')).sort()).toEqual(['.gaitbake', 'ann.glb']);
  }
  expect(gaitbake(BAKE, { cwd }).status).toBe(0);
  expect(readdirSync(join(cwd, 'out')).sort()).toEqual(['.gaitbake', 'ann.glb', 'bob.glb']);
  expect(strictly()).toMatchObject({ exit: 1, status: 'rejected' });
});

test('strict from the settings leaves a file as it was, until --no-strict', () => {
  const cwd = scratchFolder({ 'bob.glb': inBarrel, 'gaitbake.config.json': '{ "defaults": { "strict": true } }' });
  const args = ['bake', 'bob.glb', '--directions', 'forward', '--no-cache'];
  expect(gaitbake(args, { cwd })).toMatchObject({ status: 1, stdout: expect.stringMatching(/^rejected bob.glb/) });
  expect(Buffer.compare(readFileSync(join(cwd, 'bob.glb')), inBarrel)).toBe(0);
  expect(gaitbake([...args, '--no-strict'], { cwd }).status).toBe(0);
});

test('place --strict writes nothing where there is a warning', async () => {
  const cwd = scratchFolder({
    'rig.json': '{ "waist": "head" }',
    'ann.glb': (await bake(sound, { directions: 'forward' })).bytes,
  });
  const place = (output, ...flags) =>
    gaitbake(['place', 'ann.glb', '--clip', 'walk_forward', '--strict', '--json', '-o', output, ...flags], { cwd });
  expect(place('fine.glb').status).toBe(0);
  const { status, stdout } = place('doubted.glb', '--rig', 'rig.json');
  expect([status, JSON.parse(stdout).status]).toEqual([1, 'rejected']);
  expect(['fine.glb', 'doubted.glb'].map((name) => existsSync(join(cwd, name)))).toEqual([true, false]);
});

test('the library throws with the warning, and leaves a document as it was', async () => {
  const options = { directions: 'forward', strict: true };
  const refusal = { code: 'strict', message: expect.stringContaining('"barrel" stays behind') };
  await expect(bake(inBarrel, options)).rejects.toMatchObject(refusal);
  const document = await new WebIO().readBinary(inBarrel);
  await expect(document.transform(bakeGaits(options))).rejects.toMatchObject(refusal);
  expect(document.getRoot().listAnimations()).toEqual([]);
  expect((await bake(sound, options)).report.clips).toHaveLength(1);
});
