import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { appendClips } from '../../src/gltf/append-clips.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { addClipsToDocument } from '../../src/gltf/document.ts';
import { readClip, readClips } from '../../src/gltf/read-clips.ts';
import { loadAsset } from '../../src/host/files/load-asset.ts';
import { fullIo } from '../support/repack.ts';
import { describeShared, sharedRigs } from '../support/shared.ts';
import { complaintsAbout } from '../support/validate.ts';
import { chunk, clipOf, expectIntact, Sample, triangle, unpack, withClips } from './samples.ts';

const clipsIn = async (bytes) => readClips(await openAsset(bytes));
const bare = { asset: { version: '2.0' }, scene: 0, scenes: [{ nodes: [0] }], nodes: [{ children: [1] }, {}] };

describe.each(
  Object.entries({
    'a GLB': triangle().addAnimation('dance').glb(),
    'a .gltf': triangle().addAnimation('dance').gltf(),
    'a GLB with no buffer': new Sample(bare).glb(),
    'a .gltf with no buffer': Buffer.from(JSON.stringify(bare)),
  }),
)('%s', (_, input) => {
  it('takes clips, stays valid and loses nothing', async () => {
    const clips = [clipOf('a'), clipOf('b', 2)];
    const output = await withClips(input, clips);
    expectIntact(input, output);
    expect(output[0]).toBe(input[0]);
    expect((await clipsIn(output)).slice(-2)).toEqual(clips);
    expect(await complaintsAbout(output)).toEqual([]);
  });

  it('keeps earlier clips of ours byte for byte when others are added', async () => {
    const first = await withClips(input, [clipOf('a'), clipOf('b')]);
    expectIntact(first, await withClips(first, [clipOf('c'), clipOf('d', 1)]));
  });

  it('has bytes that depend on its clips alone, whatever bakes came before', async () => {
    const bake = fc.uniqueArray(fc.tuple(fc.constantFrom('a', 'b', 'c', 'd'), fc.nat(3)), {
      minLength: 1,
      selector: ([name]) => name,
    });
    await fc.assert(
      fc.asyncProperty(fc.array(bake, { minLength: 2, maxLength: 5 }), async (bakes) => {
        const toClips = (entries) => [...entries].map(([name, variant]) => clipOf(name, variant));
        let file = input;
        for (const entries of bakes) file = await withClips(file, toClips(entries));
        expect(file.toString('latin1')).toBe(
          (await withClips(input, toClips(new Map(bakes.flat())))).toString('latin1'),
        );
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});

it('adds no error to a file that is invalid already, and mends none', async () => {
  const sample = triangle();
  sample.json.textures = [{ sampler: 7 }];
  sample.json.accessors[0].max = [9, 9, 9];
  const before = await complaintsAbout(sample.glb());
  expect(before.length).toBeGreaterThan(1);
  expect(await complaintsAbout(await withClips(sample.glb(), [clipOf('walk')]))).toEqual(before);
});

it('keeps what parsing and writing JSON would change', async () => {
  const extras = '"extras":{"id":18446744073709551615,"b":1.0,"2":1E2,"1":-0,"b":"\\u00e9\\/"}';
  const output = await withClips(
    triangle().glb((text) => text.replace('{', `{${extras},`)),
    [clipOf('a')],
  );
  expect(unpack(output).text).toContain(extras);
});

it('adds whole lines to an indented .gltf, for a readable diff', async () => {
  const input = triangle().gltf('body.bin');
  const output = await withClips(input, [clipOf('a')], { readResource: () => triangle().bin });
  const linesOf = (bytes) => bytes.toString().split(/,?\n/);
  expect(linesOf(output).filter((line) => !line.includes('{"'))).toEqual(linesOf(input));
});

it('keeps unknown chunks and bytes after the end', async () => {
  const tail = Buffer.concat([chunk('ACME', Buffer.from('keep')), Buffer.from('signature')]);
  for (const sample of [triangle(), new Sample(bare)]) {
    const output = await withClips(Buffer.concat([sample.glb(undefined, tail.subarray(0, 12)), tail.subarray(12)]), [
      clipOf('a'),
    ]);
    expect(output.subarray(-tail.length)).toEqual(tail);
    expect(output.readUInt32LE(8)).toBe(output.length - 'signature'.length);
    expect(await clipsIn(output)).toEqual([clipOf('a')]);
  }
});

it('leaves the outside buffer of a GLB alone', async () => {
  const { json, bin } = triangle();
  json.buffers[0].uri = 'body.bin';
  const input = new Sample(json).glb();
  const readResource = () => bin;
  const output = await withClips(input, [clipOf('a')], { readResource });
  expectIntact(input, output);
  expect(await readClips(await openAsset(output, { readResource }))).toEqual([clipOf('a')]);
});

it('stores equal keys once, and copies none of the input', async () => {
  const input = new Uint8Array(triangle().glb());
  const chunks = await appendClips(await openAsset(input), [clipOf('a'), clipOf('b')]);
  // One list of times, one of rotations and two of translations.
  expect(unpack(Buffer.concat(chunks)).json.accessors).toHaveLength(triangle().json.accessors.length + 4);
  expect(chunks.some(({ buffer, length }) => buffer === input.buffer && length === triangle().bin.length)).toBe(true);
});

it('turns only the matrix nodes that it animates into TRS, which reads back to the last bit', async () => {
  for (const outfit of [
    { axes: 3, convention: 'mixamo' },
    { axes: 4, mirror: true, yaw: 33 },
  ]) {
    const { bytes } = await dress({ ...outfit, matrices: true });
    const { skeleton } = (await openAsset(bytes)).character;
    const clip = clipOf('a');
    clip.tracks = skeleton.order.filter((joint) => joint !== 5).map((joint) => ({ ...clip.tracks[0], joint }));
    const output = await withClips(bytes, [clip]);
    expect(unpack(output).json.nodes.filter(({ matrix }) => matrix)).toEqual([unpack(bytes).json.nodes[5]]);
    expect((await openAsset(output)).character.skeleton).toEqual(skeleton);
    expectIntact(bytes, output, { except: ['nodes'] });
  }
});

describe('a name that is taken', () => {
  const input = triangle().addAnimation('idle').addAnimation('dance').glb();

  it('is refused, with both ways on', async () => {
    await expect(withClips(input, [clipOf('idle')])).rejects.toThrow(
      /"idle" that gaitbake did not bake.*--name.*--replace/,
    );
    await expect(withClips(input, [clipOf('a'), clipOf('a')])).rejects.toThrow('two clips would be called "a"');
  });

  it('is overwritten at its index with --replace', async () => {
    const output = await withClips(input, [clipOf('idle')], { replace: true });
    expect(await clipsIn(output)).toEqual([clipOf('idle'), (await clipsIn(input))[1]]);
    expectIntact(input, output, { except: ['animations'] });
  });

  it('is treated alike in a glTF-Transform document', async () => {
    const io = await fullIo();
    const document = await io.readBinary(input);
    expect(() => addClipsToDocument(document, [clipOf('a'), clipOf('idle')])).toThrow('--replace');
    expect(document.getRoot().listAnimations()).toHaveLength(2);
    for (const variant of [1, 2]) addClipsToDocument(document, [clipOf('idle', variant)], { replace: true });
    const output = await io.writeBinary(document);
    expect(await clipsIn(output)).toEqual([clipOf('idle', 2), (await clipsIn(input))[1]]);
    expect(unpack(output).json.accessors).toHaveLength(unpack(input).json.accessors.length + 1);
  });
});

describe('after another tool has', async () => {
  const baked = await withClips(triangle().glb(), [clipOf('a'), clipOf('b', 1)]);
  const edited = (edit) => {
    const sample = Sample.from(baked);
    edit(sample, sample.json);
    return sample.glb();
  };
  const io = await fullIo();

  it.each(
    Object.entries({
      'appended a clip': edited((sample) => sample.addAnimation('dance')),
      'appended an image': edited((sample) => sample.addView(Buffer.from('picture'))),
      'appended bytes of no view': edited((sample) =>
        Object.assign(sample, { bin: Buffer.concat([sample.bin, Buffer.from('mine')]) }),
      ),
      'appended an accessor to our view': edited((_, json) =>
        json.accessors.push({ ...json.accessors.at(-1), name: 'mine' }),
      ),
      'stretched a view over ours': edited((sample, json) =>
        Object.assign(json.bufferViews[0], { byteLength: sample.bin.length }),
      ),
      'made a clip from our keys': edited((_, json) =>
        json.animations.push({ ...json.animations[1], name: 'copy', extras: undefined }),
      ),
      'given a mesh our keys': edited((sample, json) =>
        Object.assign(sample.attributes, { _SAME: json.accessors.length - 1 }),
      ),
      'repacked the file': Buffer.from(await io.writeBinary(await io.readBinary(baked))),
    }),
  )('%s, nothing of theirs moves and the file does not keep growing', async (_, input) => {
    expect(await withClips(input, [clipOf('a'), clipOf('b', 1)])).toEqual(input);
    const output = await withClips(input, [clipOf('a', 3)]);
    expectIntact(input, output, { except: ['animations'] });
    expect(await clipsIn(output)).toEqual((await clipsIn(input)).with(0, clipOf('a', 3)));
    expect(await withClips(await withClips(output, [clipOf('a', 2)]), [clipOf('a', 3)])).toEqual(output);
  });

  it('added extras to our clip, they stay', async () => {
    const input = edited((_, json) => Object.assign(json.animations[0].extras, { events: ['step'] }));
    expect(unpack(await withClips(input, [clipOf('a', 2)])).json.animations[0].extras.events).toEqual(['step']);
  });
});

it.each([
  ['NaN in a key', (clip) => clip.tracks[1].values.fill(Number.NaN, 2, 3)],
  ['infinity in a key', (clip) => clip.tracks[0].values.fill(1e39, 0, 1)],
  ['NaN in a time', (clip) => clip.tracks[0].times.fill(Number.NaN, 1)],
  ['equal times', (clip) => clip.tracks[0].times.fill(0)],
  ['NaN in the metadata', (clip) => clip.metadata.velocity.fill(Number.NaN)],
  ['no tracks', (clip) => clip.tracks.splice(0)],
])('never writes %s', async (_, spoil) => {
  const clip = clipOf('a');
  spoil(clip);
  await expect(withClips(triangle().glb(), [clip])).rejects.toThrow('nothing was written');
});

describeShared('real characters', () => {
  it.each(sharedRigs)('$name takes a clip and loses nothing', async ({ path }) => {
    const { asset } = await loadAsset(path);
    const output = Buffer.concat(await appendClips(asset, [clipOf('baked')]));
    expectIntact(readFileSync(path), output, { except: ['nodes'] });
    const reopened = await openAsset(output, { readResource: (uri) => asset.storage.resource(uri) });
    expect(reopened.character.skeleton).toEqual(asset.character.skeleton);
    expect(await readClip(reopened, reopened.json.animations.length - 1)).toEqual(clipOf('baked'));
  });
});
