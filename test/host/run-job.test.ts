import { cpSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { describe, expect, test } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { planBatch } from '../../src/host/batch/plan-batch.ts';
import { runJob } from '../../src/host/batch/run-job.ts';
import { OptionFiles } from '../../src/host/settings/option-files.ts';
import { scratchFolder } from '../support/cli.ts';
import { rampJson } from '../support/ground.ts';

const hero = (await dress()).bytes;

/** A .gltf with a .bin and a texture, and settings that name a file of each kind. */
async function project(defaults: object = {}) {
  const io = new NodeIO();
  const document = await io.readBinary(hero);
  const texture = document.createTexture().setImage(Uint8Array.of(1)).setMimeType('image/png').setURI('skin.png');
  document.getRoot().listMaterials()[0].setBaseColorTexture(texture);
  const folder = scratchFolder({
    'in/hero.glb': hero,
    'gaitbake.config.json': JSON.stringify({ defaults: { directions: 'forward', ...defaults } }),
    'ground.json': rampJson(20, 0.1),
    'style.json': '{ "extends": "natural" }',
    'rig.json': '{ "floor": 0 }',
    'path.csv': '0,0\n0,1',
  });
  await io.write(join(folder, 'in/hero.gltf'), document);
  return folder;
}

async function run(folder: string, name: string, { flags = {}, build = 'one', outDir = 'out', ...rest } = {}) {
  const where = { outDir: outDir && join(folder, outDir), cacheDir: join(folder, 'cache'), ...rest };
  const [job] = await planBatch([join(folder, 'in', name)], flags, where, build);
  return (await runJob(job, new OptionFiles())).report;
}

/** Changes a file's content but not its size or its times, as a cache that trusted those would miss. */
function tamper(path: string, change = (bytes: Buffer) => bytes.fill(bytes[0] ^ 1, 0, 1)) {
  const { atime, mtime } = statSync(path);
  writeFileSync(path, change(readFileSync(path)));
  utimesSync(path, atime, mtime);
}
const replacing = (from: string, to: string) => (bytes: Buffer) =>
  Buffer.from(bytes.toString('latin1').replace(from, to), 'latin1');

test("a misspelt joint is reported with the rig's file", async () => {
  const folder = await project({ rig: 'rig.json' });
  writeFileSync(join(folder, 'rig.json'), '{ "pelvis": "hipz" }');
  expect((await run(folder, 'hero.glb')).error).toMatch(/hero\.glb: the rig \S+rig\.json names "hipz"/);
});

describe('the cache', () => {
  test.each(['out', ''])(
    'answers the second run with the same report, also in a copy (out-dir "%s")',
    async (outDir) => {
      const folder = await project({ style: 'style.json' });
      const first = await run(folder, 'hero.gltf', { outDir });
      const again = await run(folder, 'hero.gltf', { outDir });
      expect([first.status, first.cached]).toEqual(['baked', false]);
      expect(again).toEqual({ ...first, status: 'unchanged', cached: true });
      expect(await run(folder, 'hero.gltf', { outDir, noCache: true })).toEqual({ ...again, cached: false });
      const copy = scratchFolder();
      cpSync(folder, copy, { recursive: true });
      expect((await run(copy, 'hero.gltf', { outDir })).cached).toBe(true);
      expect(readdirSync(join(folder, 'in')).sort()).toEqual(['hero.bin', 'hero.glb', 'hero.gltf', 'skin.png']);
    },
  );

  test('misses when anything that was read or written changes', async () => {
    const folder = await project({ style: 'style.json', terrain: 'ground.json', rig: 'rig.json', path: 'path.csv' });
    const at = (name: string) => join(folder, name);
    const changes: Record<string, () => unknown> = {
      input: () => tamper(at('in/hero.gltf'), replacing('"head"', '"Head"')),
      buffer: () => tamper(at('in/hero.bin')),
      texture: () => tamper(at('in/skin.png')),
      ground: () => tamper(at('ground.json'), replacing('0.1', '0.2')),
      style: () => tamper(at('style.json'), replacing('natural', 'Natural')),
      rig: () => tamper(at('rig.json'), replacing('0 ', ' 0')),
      path: () => tamper(at('path.csv'), replacing('1', '2')),
      settings: () => tamper(at('gaitbake.config.json'), replacing('forward', 'Forward')),
      output: () => tamper(at('out/hero.gltf'), replacing('"Head"', '"head"')),
      copy: () => rmSync(at('out/skin.png')),
    };
    await run(folder, 'hero.gltf');
    for (const [name, change] of Object.entries(changes)) {
      expect((await run(folder, 'hero.gltf')).cached, `before ${name}`).toBe(true);
      change();
      expect(await run(folder, 'hero.gltf'), name).toMatchObject({ cached: false, clips: [{}] });
    }
    expect((await run(folder, 'hero.gltf', { build: 'two' })).cached).toBe(false);
    expect((await run(folder, 'hero.gltf', { flags: { fps: 24 } })).cached).toBe(false);
    expect(await run(folder, 'hero.gltf')).toMatchObject({ status: 'baked', cached: false });
  });

  test('copies a texture that was missing once it arrives', async () => {
    const folder = await project();
    rmSync(join(folder, 'in/skin.png'));
    expect((await run(folder, 'hero.gltf')).warnings.join()).toContain('skin.png');
    writeFileSync(join(folder, 'in/skin.png'), 'found');
    await run(folder, 'hero.gltf');
    expect(readFileSync(join(folder, 'out/skin.png'), 'utf8')).toBe('found');
  });

  test('survives damage, and does not rewrite an output that is right', async () => {
    const folder = await project();
    const first = await run(folder, 'hero.glb');
    const written = statSync(join(folder, 'out/hero.glb'), { bigint: true }).mtimeNs;
    const cache = join(folder, 'cache');
    const entry = join(cache, String(readdirSync(cache, { recursive: true }).find((name) => name.length > 64)));
    const damages = [
      () => tamper(entry, replacing('walk_forward', 'walk_sideway')),
      () => tamper(entry, (bytes) => bytes.subarray(0, 100)),
      () => writeFileSync(entry, ''),
      () => [rmSync(cache, { recursive: true }), writeFileSync(cache, 'not a folder')],
    ];
    for (const damage of damages) {
      damage();
      expect(await run(folder, 'hero.glb')).toEqual({ ...first, status: 'unchanged' });
    }
    expect(statSync(join(folder, 'out/hero.glb'), { bigint: true }).mtimeNs).toBe(written);
  });
});

describe('--check', () => {
  test('names the missing, changed and surplus clips, and writes nothing', async () => {
    const folder = await project();
    const check = (flags = {}) => run(folder, 'hero.glb', { check: true, flags });
    expect(await check()).toMatchObject({ status: 'stale', staleClips: ['walk_forward'] });
    expect(readdirSync(folder).filter((name) => !name.includes('.'))).toEqual(['in']);
    await run(folder, 'hero.glb', { flags: { directions: ['forward', 'left'] } });
    expect((await check({ directions: ['forward', 'left'] })).status).toBe('unchanged');
    expect((await check({ directions: ['forward', 'right'], speed: 1 })).message).toBe(
      'missing walk_right; changed walk_forward; no longer baked walk_left',
    );
  });

  test('sees a change outside the clips, and in a side file', async () => {
    const folder = await project();
    await run(folder, 'hero.gltf');
    tamper(join(folder, 'in/skin.png'));
    expect((await run(folder, 'hero.gltf', { check: true })).message).toMatch(/side files differ: .*skin\.png/);
    tamper(join(folder, 'in/hero.gltf'), replacing('"head"', '"Head"'));
    expect(await run(folder, 'hero.gltf', { check: true })).toMatchObject({ status: 'stale', staleClips: [] });
  });
});
