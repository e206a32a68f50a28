import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { appendClips } from '../../src/gltf/append-clips.ts';
import { readClips } from '../../src/gltf/read-clips.ts';
import { loadAsset } from '../../src/host/files/load-asset.ts';
import { saveAsset } from '../../src/host/files/save-asset.ts';
import { clipOf, triangle, unpack } from '../gltf/samples.ts';
import { scratchFolder } from '../support/cli.ts';

const { bin } = triangle();
const otherBin = Buffer.from(bin).fill(0, 12, 16);

function textured(...uris) {
  const sample = triangle();
  sample.json.images = uris.map((uri) => ({ uri }));
  return sample;
}

function project(files) {
  const folder = scratchFolder(files);
  const at = (name) => name && join(folder, name);
  return {
    at,
    read: (name) => readFileSync(at(name)),
    list: () =>
      readdirSync(folder, { recursive: true })
        .filter((name) => !lstatSync(at(name)).isDirectory())
        .map((name) => name.replaceAll('\\', '/'))
        .sort(),
    clipsOf: async (name) => (await readClips((await loadAsset(at(name))).asset)).map((clip) => clip.name),
    async bake(input, { output, root, clip = 'walk', meanwhile } = {}) {
      const loaded = await loadAsset(at(input));
      await meanwhile?.();
      return saveAsset(loaded, await appendClips(loaded.asset, [clipOf(clip)]), { output: at(output), root: at(root) });
    },
  };
}

describe('in place', () => {
  it('tells the container by content, and does not write the same bytes again', async () => {
    const { at, bake, read } = project({ 'Héro 100%.GLB': triangle().gltf(), 'b.gltf': triangle().glb() });
    expect(await bake('Héro 100%.GLB')).toEqual({ written: [at('Héro 100%.GLB')], warnings: [] });
    await bake('b.gltf');
    expect([read('Héro 100%.GLB').toString('latin1', 0, 1), read('b.gltf').toString('latin1', 0, 4)]).toEqual([
      '{',
      'glTF',
    ]);
    const { ino } = statSync(at('b.gltf'));
    expect((await bake('b.gltf')).written).toEqual([]);
    expect(statSync(at('b.gltf')).ino).toBe(ino);
  });

  it('never touches a .bin, so files that share one do not harm each other', async () => {
    const gltf = triangle().gltf('body.bin');
    const { bake, read, list, clipsOf } = project({ 'a.gltf': gltf, 'b.gltf': gltf, 'body.bin': bin });
    await bake('a.gltf', { clip: 'walk' });
    await bake('b.gltf', { clip: 'run' });
    await bake('a.gltf', { clip: 'idle', output: 'c.gltf' });
    expect(await Promise.all(['a.gltf', 'b.gltf', 'c.gltf'].map(clipsOf))).toEqual([
      ['walk'],
      ['run'],
      ['walk', 'idle'],
    ]);
    expect(read('body.bin')).toEqual(bin);
    expect(list()).toEqual(['a.gltf', 'b.gltf', 'body.bin', 'c.gltf']);
  });

  it.skipIf(process.platform === 'win32').each([0o640, 0o444, 0o775])(
    'keeps a symbolic link, and mode %o',
    async (mode) => {
      const { at, bake, clipsOf } = project({ 'store/a.gltf': triangle().gltf('a.bin'), 'store/a.bin': bin });
      chmodSync(at('store/a.gltf'), mode);
      symlinkSync('store/a.gltf', at('link.gltf'));
      await bake('link.gltf');
      expect(lstatSync(at('link.gltf')).isSymbolicLink()).toBe(true);
      expect(statSync(at('store/a.gltf')).mode & 0o777).toBe(mode);
      expect(await clipsOf('store/a.gltf')).toEqual(['walk']);
    },
  );

  it.each(['a.gltf', 'a.bin'])('gives way to an artist who saves %s meanwhile', async (name) => {
    const { at, bake, read, list } = project({ 'a.gltf': triangle().gltf('a.bin'), 'a.bin': bin });
    await expect(bake('a.gltf', { meanwhile: () => writeFileSync(at(name), 'saved') })).rejects.toThrow(
      'changed during the bake',
    );
    expect(read(name).toString()).toBe('saved');
    expect(list()).toEqual(['a.bin', 'a.gltf']);
  });

  it('gives way to another run, unless that wrote the same', async () => {
    const { bake, clipsOf } = project({ 'a.glb': triangle().glb() });
    expect((await bake('a.glb', { meanwhile: () => bake('a.glb') })).written).toEqual([]);
    await expect(bake('a.glb', { clip: 'run', meanwhile: () => bake('a.glb', { clip: 'idle' }) })).rejects.toThrow(
      'Bake it again',
    );
    expect(await clipsOf('a.glb')).toEqual(['walk', 'idle']);
  });
});

describe('elsewhere', () => {
  it.each([
    ['my%20body.bin', 'my body.bin'],
    ['my body.bin', 'my body.bin'],
    ['b%C3%A9b%C3%A9.bin', 'bébé.bin'],
    ['b\u00e9.bin', 'be\u0301.bin'],
    ['100%.bin', '100%.bin'],
    ['100%25.bin', '100%.bin'],
    ['a%20b.bin', 'a%20b.bin'],
    ['data\\body.bin', 'data/body.bin'],
    ['./data%5Cbody.bin', 'data/body.bin'],
    ['body.bin?v=2', 'body.bin'],
    ['body #1.bin', 'body #1.bin'],
  ])('copies %s along, and keeps its spelling', async (uri, name) => {
    const { bake, read, clipsOf } = project({ 'in/a.gltf': triangle().gltf(uri), [`in/${name}`]: bin });
    await bake('in/a.gltf', { output: 'out/b.gltf' });
    expect(read(`out/${name}`)).toEqual(bin);
    expect(unpack(read('out/b.gltf')).json.buffers[0].uri).toBe(uri);
    expect(await clipsOf('out/b.gltf')).toEqual(['walk']);
    expect(read('in/a.gltf')).toEqual(triangle().gltf(uri));
  });

  it('copies the outside textures of a GLB, warns of a missing one and leaves those on a host', async () => {
    const sample = textured('maps/skin.png', 'gone.png', 'https://assets.invalid/a.png', 'nul%00.png');
    sample.json.extensions = { KHR_audio: { audio: [{ uri: 'step.mp3' }] } };
    const { bake, list } = project({ 'in/a.glb': sample.glb(), 'in/maps/skin.png': 'skin', 'in/step.mp3': 'step' });
    expect((await bake('in/a.glb', { output: 'out/a.glb' })).warnings).toEqual([
      expect.stringContaining('"gone.png" does not exist'),
      expect.stringContaining('"nul%00.png" does not exist'),
    ]);
    expect(list().filter((name) => name.startsWith('out'))).toEqual(['out/a.glb', 'out/maps/skin.png', 'out/step.mp3']);
  });

  describe('a URI that leaves the folder', () => {
    const files = { 'art/chars/a.glb': textured('../textures/a.png').glb(), 'art/textures/a.png': 'skin' };

    it('needs nothing where it still finds its file', async () => {
      const { at, bake } = project(files);
      expect(await bake('art/chars/a.glb', { output: 'art/baked/a.glb' })).toEqual({
        written: [at('art/baked/a.glb')],
        warnings: [],
      });
    });

    it('is followed within a mirrored folder', async () => {
      const { bake, read } = project(files);
      await bake('art/chars/a.glb', { output: 'out/chars/a.glb', root: 'out' });
      expect(read('out/textures/a.png').toString()).toBe('skin');
    });

    it('is not followed out of the output folder: a warning for a texture, an error for a buffer', async () => {
      const { bake, list } = project({ ...files, 'art/chars/b.gltf': triangle().gltf('../b.bin'), 'art/b.bin': bin });
      const before = list();
      expect((await bake('art/chars/a.glb', { output: 'out/a.glb' })).warnings).toEqual([
        expect.stringMatching(/outside the output folder.*--out-dir/),
      ]);
      await expect(bake('art/chars/b.gltf', { output: 'out/b.gltf' })).rejects.toThrow('outside the output folder');
      expect(list()).toEqual([...before, 'out/a.glb']);
    });

    it.skipIf(process.platform === 'win32')('is not followed through a link either', async () => {
      const { at, bake, read } = project({
        'in/a.glb': textured('maps/a.png').glb(),
        'in/maps/a.png': 'new',
        'out/x': '',
        'mine/a.png': 'mine',
      });
      symlinkSync('../mine', at('out/maps'));
      expect((await bake('in/a.glb', { output: 'out/a.glb' })).warnings).toHaveLength(1);
      expect(read('mine/a.png').toString()).toBe('mine');
    });
  });

  it('updates the copy of a side file, but not a namesake that belongs to another file', async () => {
    const gltf = triangle().gltf('scene.bin');
    const { at, bake, read } = project({
      'x/a.gltf': gltf,
      'x/scene.bin': bin,
      'y/b.gltf': gltf,
      'y/scene.bin': otherBin,
    });
    await bake('x/a.gltf', { output: 'out/a.gltf' });
    await expect(bake('y/b.gltf', { output: 'out/b.gltf' })).rejects.toThrow('may belong to another file');
    expect(read('out/scene.bin')).toEqual(bin);

    writeFileSync(at('x/scene.bin'), otherBin);
    await bake('x/a.gltf', { output: 'out/a.gltf' });
    expect(read('out/scene.bin')).toEqual(otherBin);

    // Now equal, the two may share it; and then neither may change it.
    await bake('y/b.gltf', { output: 'out/b.gltf' });
    writeFileSync(at('x/scene.bin'), bin);
    await expect(bake('x/a.gltf', { output: 'out/a.gltf' })).rejects.toThrow('may belong to another file');
  });

  it('updates a texture that a mirrored folder shares, whichever file comes first', async () => {
    const glb = textured('skin.png').glb();
    const { at, bake, read } = project({ 'in/a.glb': glb, 'in/b.glb': glb, 'in/skin.png': 'old' });
    await bake('in/a.glb', { output: 'out/a.glb' });
    writeFileSync(at('in/skin.png'), 'new');
    await bake('in/b.glb', { output: 'out/b.glb' });
    expect(read('out/skin.png').toString()).toBe('new');
  });

  it('does not take a neighbour for a mirrored one by its name alone', async () => {
    const mine = { 'out/a.gltf': triangle().gltf('scene.bin'), 'out/scene.bin': 'mine' };
    const theirs = { 'in/a.gltf': triangle().gltf('a.bin'), 'in/b.gltf': triangle().gltf('scene.bin') };
    const { bake, read } = project({ ...mine, ...theirs, 'in/scene.bin': bin });
    await expect(bake('in/b.gltf', { output: 'out/b.gltf' })).rejects.toThrow('may belong to another file');
    expect(read('out/scene.bin').toString()).toBe('mine');
  });

  it('refuses an output that is a side file or a folder', async () => {
    const files = { 'a.gltf': textured('a.png').gltf('a.bin'), 'a.bin': bin, 'a.png': 'skin', 'out/x': '' };
    const { bake, read } = project(files);
    for (const output of ['a.bin', 'a.png'])
      await expect(bake('a.gltf', { output })).rejects.toThrow('would overwrite its side file');
    await expect(bake('a.gltf', { output: 'out' })).rejects.toThrow('it is a folder');
    await expect(bake('a.gltf', { output: 'a.png/b.gltf' })).rejects.toThrow('cannot be written');
    expect([read('a.bin'), read('a.png').toString()]).toEqual([bin, 'skin']);
  });
});
