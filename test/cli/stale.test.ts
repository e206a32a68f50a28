import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { expect, test } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { planBatch } from '../../src/host/batch/plan-batch.ts';
import { bake, check } from '../../src/index.ts';
import { motionsOf } from '../../src/options/options.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';

const hero = (await dress()).bytes;

test('under a settings file, a character has one seed however it is named, and its neighbour another', async () => {
  const cwd = scratchFolder({ 'gaitbake.config.json': '{"defaults":{"vary":1}}', 'c/n/a.glb': '', 'c/m/a.glb': '' });
  symlinkSync(join(cwd, 'c/n'), join(cwd, 'link'));
  const seedsOf = async (path) => (await planBatch([join(cwd, path)], {}, {}, '')).map(({ settings }) => settings.seed);
  const [other, seed] = await seedsOf('c');
  for (const path of ['c/n', 'c/n/a.glb', 'c/n/*.glb', 'link/a.glb']) expect(await seedsOf(path)).toEqual([seed]);
  expect(other).not.toBe(seed);
});

test('a shared name applies to named clips, or says why it cannot', () => {
  const namesUnder = (name, clips) => motionsOf({ name, clips }).map((motion) => motion.name);
  expect(namesUnder('hero_{name}', { stroll: {}, '{name}': {} })).toEqual(['hero_stroll', 'hero_{name}']);
  expect(namesUnder('{gait}-{direction}', { 'tired_{name}': {} })).toEqual(['tired_{gait}-{direction}']);
  expect(() => namesUnder('{gait}', { stroll: {} })).toThrow('no place for the clip "stroll"');
});

test('check warns when it passes over most of a file whose metadata was stripped', async () => {
  const { bytes } = await bake(hero, { gait: ['walk', 'idle', 'turn'], directions: 'forward' });
  const io = new NodeIO();
  const document = await io.readBinary(bytes.slice());
  for (const clip of document.getRoot().listAnimations()) clip.setExtras({});
  expect((await check(bytes)).warnings).toEqual([]);
  expect((await check(await io.writeBinary(document))).warnings).toEqual([expect.stringMatching(/^3 of 4 clips were/)]);
});

test('a page names a folder only to tell two files apart, and never the way to it', () => {
  const cwd = scratchFolder({ 'client/old/a.glb': hero, 'client/new/a.glb': hero, 'secret/b.glb': hero });
  gaitbake(['preview', join(cwd, 'client'), join(cwd, 'secret/b.glb'), '-o', 'page.html'], { cwd });
  const page = readFileSync(join(cwd, 'page.html'), 'utf8');
  expect(page.match(/(?<="title":")[^"]+glb/g)).toEqual(['new/a.glb', 'old/a.glb', 'b.glb']);
  expect(page.includes(cwd)).toBe(false);
});
