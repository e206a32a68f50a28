import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { describe, expect, test } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { clipNames } from '../../src/gltf/read-clips.ts';
import { bake, bakeGaits, place } from '../../src/index.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';

const hero = (await dress()).bytes;
const vrm = (await dress({ convention: 'vrm1' })).bytes;
const FORWARD = { directions: 'forward' } as const;
const walker = (await bake(hero, FORWARD)).bytes;
const both = (await bake(hero, { ...FORWARD, gait: ['run', 'walk'] })).bytes;
const namesIn = async (bytes: Uint8Array) => clipNames(await openAsset(bytes));

function project(files: Record<string, string | Uint8Array>) {
  const cwd = scratchFolder(files);
  const run = (line: string) => gaitbake(line.split(' '), { cwd, env: { GAITBAKE_CACHE_DIR: join(cwd, '.cache') } });
  const at = (name: string) => join(cwd, name);
  return { at, run, bake: (line: string) => run(`bake ${line} --directions forward -j 1`) };
}

describe('a clip that is no longer baked', () => {
  test('is named by --check, from the cache too, and goes with --prune without a trace', () => {
    const { at, bake } = project({ 'a.glb': both });
    expect(bake('a.glb')).toMatchObject({ status: 0, stderr: '' });
    expect(bake('a.glb --check')).toMatchObject({ status: 0, stderr: expect.stringContaining('baked: run_forward') });
    expect(bake('a.glb --check --prune')).toMatchObject({ status: 1, stdout: expect.stringContaining('run_forward') });
    expect(JSON.parse(bake('a.glb --prune --json').stdout).files[0].pruned).toEqual(['run_forward']);
    expect(readFileSync(at('a.glb')).equals(walker)).toBe(true);
    expect(bake('a.glb --check --prune')).toMatchObject({ status: 0, stderr: '' });
  });

  test.each([
    [{ defaults: { prune: true }, clips: { walk_forward: {} } }, '--gait idle'],
    [{ defaults: { gait: 'walk' } }, '--gait idle --prune'],
    [{ defaults: { prune: true } }, '--name idle'],
  ])('stays under a one-off flag if the settings list it (%#)', async (settings, flags) => {
    const { at, bake } = project({ 'a.glb': both, 'gaitbake.config.json': JSON.stringify(settings) });
    bake(`a.glb ${flags}`);
    expect(await namesIn(readFileSync(at('a.glb')))).toEqual(['walk_forward', 'idle']);
  });

  test('stays if it was placed, or is read by the bake', async () => {
    const placed = (await place(both, { clip: 'walk_forward' })).bytes;
    const pruned = async (options) => namesIn((await bake(placed, { gait: 'idle', prune: true, ...options })).bytes);
    expect(await pruned({})).toEqual(['walk_forward_placed', 'idle']);
    expect(await pruned({ hold: 'run_*@0.1' })).toEqual(['run_forward', 'walk_forward_placed', 'idle']);
  });

  test("goes from a document and from a repacked file, and an artist's stays", async () => {
    const io = new NodeIO();
    const document = await io.readBinary(both.slice());
    document.getRoot().listAnimations()[1].setName('dance').setExtras({});
    const options = { ...FORWARD, prune: true };
    expect(await namesIn((await bake(await io.writeBinary(document), options)).bytes)).toEqual([
      'dance',
      'walk_forward',
    ]);
    await document.transform(bakeGaits(options));
    expect(await namesIn(await io.writeBinary(document))).toEqual(['dance', 'walk_forward']);
  });
});

describe('an output whose input is gone', () => {
  test('is named by --check, and --prune removes it and nothing else', () => {
    const { at, bake } = project({
      'in/a.glb': hero,
      'in/b.glb': hero,
      'out/artist.glb': hero,
      'out/broken.glb': 'x',
      'out/old/c.glb': walker,
      'elsewhere/d.glb': walker,
    });
    symlinkSync(at('elsewhere'), at('out/linked'));
    const line = 'in !**/old --out-dir out --clip-data';
    bake(line);
    rmSync(at('in/b.glb'));
    expect(bake(`${line} --check`)).toMatchObject({ status: 0, stderr: expect.stringMatching(/b\.glb: its input is/) });
    const checked = bake(`${line} --check --prune --json`);
    expect([checked.status, JSON.parse(checked.stdout).orphans]).toEqual([
      1,
      [{ output: join('out', 'b.glb'), status: 'stale' }],
    ]);
    bake('in/a.glb --out-dir out --clip-data --prune');
    expect(existsSync(at('out/b.glb'))).toBe(true);
    expect(bake(`${line} --prune`).status).toBe(0);
    expect(readdirSync(at('out')).sort()).toEqual([
      '.gaitbake',
      'a.glb',
      'a.glb.clips.json',
      'artist.glb',
      'broken.glb',
      'linked',
      'old',
    ]);
    expect(['out/old/c.glb', 'elsewhere/d.glb'].filter((name) => !existsSync(at(name)))).toEqual([]);
  });

  test('stays unless this command wrote it, nobody has changed it, and every file baked', () => {
    const inputs = Object.fromEntries(['a', 'edited', 'other', 'gone'].map((name) => [`in/${name}.glb`, hero]));
    const { at, bake } = project({ ...inputs, 'more/m.glb': hero, 'out/in-place.glb': walker });
    for (const line of ['in --shard 1/2', 'in --shard 2/2', 'more', 'in/oth*.glb --speed 1'])
      bake(`${line} --out-dir out`);
    writeFileSync(at('out/edited.glb'), both);
    for (const name of ['in/edited', 'in/other', 'in/gone', 'more/m']) rmSync(at(`${name}.glb`));
    const removed = () => {
      const { orphans } = JSON.parse(bake('in --out-dir out --prune --json').stdout);
      return orphans.filter(({ status }) => status === 'removed').map(({ output }) => output);
    };
    writeFileSync(at('in/renamed.glb'), 'not yet exported');
    expect(removed()).toEqual([]);
    rmSync(at('in/renamed.glb'));
    expect(removed()).toEqual([join('out', 'gone.glb')]);
    expect(readdirSync(at('out')).sort().join(' ')).toBe('.gaitbake a.glb edited.glb in-place.glb m.glb other.glb');
  });

  test('is known in a checkout elsewhere, by a record that keeps its format', () => {
    const { at, bake } = project({ 'in/a.glb': hero, 'out/b.glb': 'b' });
    mkdirSync(at('out/.gaitbake'));
    copyFileSync(new URL('../../fixtures/formats/provenance-1.json', import.meta.url), at('out/.gaitbake/b.glb.json'));
    expect(bake('in --out-dir out --prune').stdout).toContain('b.glb: its input is gone');
    expect(existsSync(at('out/b.glb'))).toBe(false);
  });

  test('is not looked for in a folder that holds the inputs', () => {
    const { at, bake } = project({ 'in/a.glb': hero, 'original.glb': walker });
    expect(bake('in --out-dir . --prune').status).toBe(0);
    expect(existsSync(at('original.glb'))).toBe(true);
  });
});

describe('side files of an earlier run', () => {
  test('are kept in step with the output, and --prune removes them', () => {
    const { at, bake } = project({ 'a.vrm': vrm, 'a.vrm.mine.vrma': 'mine' });
    bake('a.vrm --clip-data --vrma');
    expect(bake('a.vrm --speed 1')).toMatchObject({ status: 0, stderr: '' });
    expect(bake('a.vrm --speed 1 --clip-data --vrma --check').status).toBe(0);
    bake('a.vrm --speed 0.9 --prune');
    expect(readdirSync(at('.')).sort()).toEqual(['.cache', 'a.vrm', 'a.vrm.mine.vrma']);
  });

  test('are renewed by place, unless they were edited, and then not even --prune takes them', () => {
    const { at, run, bake } = project({ 'a.glb': hero });
    bake('a.glb --clip-data');
    expect(run('place a.glb --clip walk_forward').stderr).toBe('');
    const edited = readFileSync(at('a.glb.clips.json'), 'utf8').replace('{', '{ "events": [],');
    expect(edited).toContain('walk_forward_placed');
    writeFileSync(at('a.glb.clips.json'), edited);
    expect(bake('a.glb --speed 1 --prune').stderr).toContain('a.glb.clips.json is out of date');
    expect(readFileSync(at('a.glb.clips.json'), 'utf8')).toBe(edited);
  });

  test('may have the line ends of Windows', () => {
    const { at, bake } = project({ 'a.glb': hero });
    bake('a.glb --clip-data --fps 60 --tolerance 0');
    const text = readFileSync(at('a.glb.clips.json'), 'utf8').replaceAll('\n', '\r\n');
    writeFileSync(at('a.glb.clips.json'), text);
    expect(bake('a.glb --clip-data --fps 60 --check --tolerance 0').status).toBe(0);
    expect(bake('a.glb --clip-data --fps 60 --check').status).toBe(0);
    writeFileSync(at('a.glb.clips.json'), text.replace('walk_forward', 'other'));
    expect(bake('a.glb --clip-data --fps 60 --check').status).toBe(1);
  });
});
