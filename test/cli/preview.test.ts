import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebIO } from '@gltf-transform/core';
import { decode, encode } from 'fast-png';
import { describe, expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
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

/** A .gltf whose textures have these URIs. */
async function textured(...uris: string[]) {
  const { json, resources } = await new WebIO().writeJSON(await new WebIO().readBinary(bytes));
  return { ...resources, 'hero.gltf': JSON.stringify({ ...json, images: uris.map((uri) => ({ uri })) }) };
}
const PIXEL = encode({ width: 1, height: 1, data: new Uint8Array(4) });

describe('preview', () => {
  it('leaves out, with a warning, a clip whose terrain it was not given', async () => {
    const folder = scratchFolder({ 'hero.glb': hero });
    const preview = (clip) => writePreview(join(folder, 'hero.glb'), join(folder, 'out.png'), { ...SMALL, clip });
    expect(await preview(undefined)).toEqual([expect.stringMatching(/"climb".*--terrain/)]);
    expect(await preview(['W*'])).toEqual([]);
    await expect(preview(['climb'])).rejects.toThrow(/hero.glb: "climb".*--terrain/);
    await expect(preview(['wlak'])).rejects.toThrow('it has no clip "wlak". Did you mean "walk"?');
  });

  it.each([
    [['-o', 'out.jpg'], 'End it in .html, .png or .gif'],
    [['-o', 'out.png', '--view', 'under'], 'side, front, back'],
    [['-o', 'out.png', '--size', '0'], 'from 32 to 2000'],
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
    await expect(writePreview(join(folder, 'hero.gltf'), join(folder, 'hero.png'), SMALL)).rejects.toThrow(
      /another name/,
    );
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

  expect(stderrOf('preview', 'new.glb', '-o', 'a.png', ...small)).toBe('');
  expect(stderrOf('preview', 'new.glb', '-o', 'a.png', ...small, '--no-config')).toMatch(
    /"up", "down" cannot be shown/,
  );
  expect(stderrOf('preview', 'new.glb', '-o', 'a.html')).toMatch(/^warning: new.glb: "down" is on a second terrain/);
  expect(stderrOf('diff', 'old.glb', 'new.glb', '-o', 'b.png', ...small)).toBe('Wrote b.png\n');
  expect(stderrOf('diff', 'old.glb', 'new.glb', '-o', 'b.png', '--no-config')).toMatch(/only with the --terrain/);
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
