import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebIO } from '@gltf-transform/core';
import { decode, encode } from 'fast-png';
import { describe, expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { bake } from '../../src/bake/library/bake.ts';
import { appendClips } from '../../src/gltf/append-clips.ts';
import { joinChunks } from '../../src/gltf/container.ts';
import { writePreview } from '../../src/host/write-preview.ts';
import { scene, unlikeness } from '../preview/scenes.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';

const { asset, bytes, clip } = await scene();
const withClips = async (...clips) => joinChunks(await appendClips(asset, clips, {}));
const walk = { ...clip(), name: 'walk' };
const climb = { ...clip({ loop: false, rootMotion: true }, (time) => 0.4 * time), name: 'climb' };
const hero = await withClips(walk, climb);
const SMALL = { size: 32, frames: 1, view: ['side'] } as const;

/** Gives the warnings. */
async function draw(path: string, output: string, options) {
  const warnings: string[] = [];
  await writePreview([{ path, name: 'hero', named: true, settings: {} }], output, options, (text) =>
    warnings.push(text),
  );
  return warnings;
}

const embedded = (path: string, id: string) =>
  JSON.parse(new RegExp(`id="${id}">(.*?)</script>`, 's').exec(readFileSync(path, 'utf8'))?.[1] ?? 'null');

/** A .gltf whose textures have these URIs. */
async function textured(...uris: string[]) {
  const { json, resources } = await new WebIO().writeJSON(await new WebIO().readBinary(bytes));
  return { ...resources, 'hero.gltf': JSON.stringify({ ...json, images: uris.map((uri) => ({ uri })) }) };
}
const PIXEL = encode({ width: 1, height: 1, data: new Uint8Array(4) });

describe('preview', () => {
  it('leaves out, with a warning, a clip whose terrain was not given and cannot be traced', async () => {
    const folder = scratchFolder({ 'hero.glb': hero });
    const preview = (clip) => draw(join(folder, 'hero.glb'), join(folder, 'out.png'), { ...SMALL, clip });
    expect(await preview(undefined)).toEqual([expect.stringMatching(/"climb".*--terrain/)]);
    expect(await preview(['W*'])).toEqual([]);
    await expect(preview(['climb'])).rejects.toThrow(/hero.glb: "climb".*--terrain/);
    await expect(preview(['wlak'])).rejects.toThrow('it has no clip "wlak". Did you mean "walk"?');
  });

  it.each([
    [['-o', 'out.jpg'], 'End it in .html, .png or .gif'],
    [['-o', 'out.png', '--view', 'under'], 'side, front, back'],
    [['-o', 'out.png', '--size', '0'], 'from 32 to 2000'],
    [['-o', 'out.png', '--style', 'sneak'], '--style only tunes a page'],
  ])('refuses %j', (flags, remedy) => {
    const cwd = scratchFolder({ 'hero.glb': hero });
    expect(gaitbake(['preview', 'hero.glb', ...flags], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(remedy),
    });
    expect(readdirSync(cwd)).toEqual(['hero.glb']);
  });

  it("never writes over the character's texture", async () => {
    const folder = scratchFolder({ ...(await textured('hero.png')), 'hero.png': PIXEL });
    await expect(draw(join(folder, 'hero.gltf'), join(folder, 'hero.png'), SMALL)).rejects.toThrow(/another name/);
    expect(Buffer.compare(readFileSync(join(folder, 'hero.png')), PIXEL)).toBe(0);
  });

  it('puts images in a page, and nothing that only claims to be one', async () => {
    const cwd = scratchFolder({
      ...(await textured('skin.png', 'notes.txt', 'gone.png')),
      'skin.png': PIXEL,
      'notes.txt': 'private words',
    });
    const { status, stderr } = gaitbake(['preview', 'hero.gltf', '-o', 'out.html'], { cwd });
    expect([status, stderr.match(/"\w+\.\w+"/g)]).toEqual([0, ['"notes.txt"', '"gone.png"']]);
    const html = readFileSync(join(cwd, 'out.html'), 'utf8');
    expect([PIXEL, 'private words'].map((content) => html.includes(Buffer.from(content).toString('base64')))).toEqual([
      true,
      false,
    ]);
  });
});

describe('preview of several files', () => {
  const files = { 'crowd/b.glb': hero, 'crowd/extras/a.glb': bytes, 'crowd/broken.glb': 'no model' };

  it('shows a folder, and says what it passes over', () => {
    const cwd = scratchFolder(files);
    const { status, stderr } = gaitbake(['preview', 'crowd', '-o', 'out.html', '--clip', 'walk'], { cwd });
    expect([status, stderr]).toEqual([
      0,
      expect.stringMatching(/broken.glb: it is left out.*a.glb: it has no clip "walk"/s),
    ]);
    expect(embedded(join(cwd, 'out.html'), 'data').map(({ title, clips }) => [title, clips.length])).toEqual([
      ['b.glb', 1],
      ['a.glb', 0],
    ]);
  });

  it('draws one clip of each', async () => {
    const cwd = scratchFolder({ 'a.glb': (await bake(bytes)).bytes, 'b.glb': (await bake(bytes)).bytes });
    const heightOf = (...args) => {
      expect(gaitbake(['preview', ...args, '-o', 'out.png', '--size', '32', '--frames', '1'], { cwd }).stderr).toBe('');
      return decode(readFileSync(join(cwd, 'out.png'))).height;
    };
    const one = heightOf('a.glb', '--clip', 'walk_forward');
    expect(Math.abs(heightOf('a.glb', 'b.glb') / one - 1.9)).toBeLessThan(0.05);
  });

  it.each([
    [['crowd/b.glb', 'crowd/broken.glb'], /broken.glb: it is not a glTF/],
    [['crowd', '--clip', 'wlak'], /no clip "wlak", nor has any other. Did you mean "walk"/],
  ])('refuses %j', (args, message) => {
    const cwd = scratchFolder(files);
    expect(gaitbake(['preview', ...args, '-o', 'out.gif'], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
    expect(readdirSync(cwd)).toEqual(['crowd']);
  });
});

it('writes a page without tuning, and says why, where the settings could not be baked', () => {
  const cwd = scratchFolder({ 'hero.glb': bytes, 'gaitbake.config.json': '{ "defaults": { "style": "gone.json" } }' });
  const { status, stderr } = gaitbake(['preview', 'hero.glb', '-o', 'out.html'], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringMatching(/cannot tune it: .*gone.json/)]);
  expect(embedded(join(cwd, 'out.html'), 'kit')).toBe(null);
});

describe('diff -o', () => {
  it('draws before above after, through one camera, for each file that changed', async () => {
    const still = await withClips(
      { ...walk, tracks: walk.tracks.map((track) => ({ ...track, times: track.times.map((time) => time * time) })) },
      climb,
    );
    const cwd = scratchFolder({ 'a/hero.glb': hero, 'b/hero.glb': still, 'a/same.glb': hero, 'b/same.glb': hero });
    expect(
      gaitbake(['diff', 'a', 'b', '-o', 'out.png', '--size', '64', '--frames', '2', '--view', 'Side'], { cwd }).status,
    ).toBe(1);
    expect(readdirSync(join(cwd, 'out'))).toEqual(['hero.glb.png']);
    const { width, height, data } = decode(readFileSync(join(cwd, 'out/hero.glb.png')));
    const cell = (row, column) => ({
      data: data.filter((_, at) => {
        const [x, y] = [(at >> 2) % width, Math.floor(at / 4 / width) - 8 - (row * (height - 16)) / 2];
        return Math.floor((2 * x) / width) === column && y >= 34 && y < 98;
      }),
    });
    // The two clips agree at their start only.
    expect(unlikeness(cell(0, 0), cell(1, 0))).toBeLessThan(0.005);
    expect(unlikeness(cell(0, 1), cell(1, 1))).toBeGreaterThan(0.01);
  });

  it('draws nothing when nothing differs', () => {
    const cwd = scratchFolder({ 'a.glb': hero, 'b.glb': hero });
    expect(gaitbake(['diff', 'a.glb', 'b.glb', '-o', 'out.gif'], { cwd }).status).toBe(0);
    expect(existsSync(join(cwd, 'out.gif'))).toBe(false);
  });
});

it('takes the ground of each named clip from the settings, in preview and in diff', async () => {
  const ramp = (rise) =>
    JSON.stringify({
      size: [20, 20],
      heights: [
        [-rise, -rise],
        [rise, rise],
      ],
    });
  const clips = { up: { terrain: 'up.json', cycles: 2 }, down: { terrain: 'down.json', cycles: 2 } };
  const { bytes } = await dress();
  const settings = JSON.stringify({ clips });
  const cwd = scratchFolder({
    'old.glb': bytes,
    'up.json': ramp(3),
    'down.json': ramp(-3),
    'gaitbake.config.json': settings,
  });
  const small = ['--size', '32', '--frames', '1'];
  const stderrOf = (...args) => gaitbake(args, { cwd }).stderr;
  expect(stderrOf('bake', 'old.glb', '-o', 'new.glb', '--no-cache')).toBe('');

  const groundsWith = (...flags) => {
    expect(stderrOf('preview', 'new.glb', '-o', 'a.html', ...flags)).toBe('');
    const [{ clips, terrains }] = embedded(join(cwd, 'a.html'), 'data');
    return clips.map(({ terrain }) => {
      const { heights, isTraced } = terrains[terrain];
      const known = heights.filter((height) => height !== null);
      return [Math.sign(known.at(-1) - known[0]), isTraced];
    });
  };
  expect(groundsWith()).toEqual([
    [1, false],
    [-1, false],
  ]);
  expect(groundsWith('--no-config')).toEqual([
    [1, true],
    [-1, true],
  ]);
  expect(stderrOf('diff', 'old.glb', 'new.glb', '-o', 'b.png', ...small)).toBe('Wrote b.png\n');
});

it('draws a diff across a renaming of the joints, with a saved rig that fits only the later file', async () => {
  const [before, after] = [await dress({ convention: 'mixamo' }), await dress()];
  const cwd = scratchFolder({ 'old.glb': before.bytes, 'new.glb': after.bytes });
  const run = (...args) => gaitbake(args, { cwd });
  run('inspect', 'new.glb', '--write-rig', 'rig.json');
  run('bake', 'old.glb', '--directions', 'forward', '--no-cache');
  writeFileSync(join(cwd, 'gaitbake.config.json'), JSON.stringify({ defaults: { rig: 'rig.json' } }));
  const picture = ['-o', 'a.png', '--size', '32', '--frames', '1'];
  expect(run('diff', 'old.glb', 'new.glb', ...picture)).toMatchObject({ status: 1, stderr: 'Wrote a.png\n' });
  expect(run('diff', 'new.glb', 'old.glb', ...picture)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no such joint'),
  });
});
