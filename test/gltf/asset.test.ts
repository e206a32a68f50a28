import { readFileSync } from 'node:fs';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { describe, expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { worldMatrices } from '../../src/core/skeleton.ts';
import { vertexCount, vertexPlacer } from '../../src/core/skinning.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { characterFromDocument } from '../../src/gltf/document.ts';
import { readClips } from '../../src/gltf/read-clips.ts';
import { Box3, Vector3 } from '../../src/math/three.ts';
import { fullIo, gltfpack } from '../support/repack.ts';
import { newComplaints } from '../support/validate.ts';
import {
  bytesOf,
  chunk,
  clipOf,
  expectIntact,
  glbOf,
  POSITIONS,
  Sample,
  triangle,
  unpack,
  withClips,
} from './samples.ts';

const characterOf = async (bytes, readResource?) => (await openAsset(bytes, { readResource })).character;
const partOf = async (sample) => (await characterOf(sample.glb())).parts[0];

describe('the same triangle, as tools and people store it', async () => {
  const plain = await characterOf(triangle().glb());
  const text = triangle().gltf().toString();
  const changed = (change) => {
    const sample = triangle();
    change(sample, sample.json);
    return sample.glb();
  };

  it('is read rightly from a plain GLB', () => {
    expect(plain.skeleton.joints.map(({ name, parent, inSkin }) => [name, parent, inSkin])).toEqual([
      ['hip', -1, true],
      ['knee', 0, true],
      ['skin', -1, false],
    ]);
    expect([...plain.parts[0].positions]).toEqual(POSITIONS);
    expect([...plain.parts[0].influences.weights.slice(8)]).toEqual([0.5, 0.5, 0, 0]);
    expect(plain.skins[0][1].inverseBind.elements[13]).toBe(1);
  });

  it.each(
    Object.entries({
      'a data URI': Buffer.from(text),
      'a percent-encoded data URI': triangle().gltf(`data:,${triangle().bin.toString('hex').replace(/../g, '%$&')}`),
      'a BOM and CRLF': Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
      'JSON padded with zeros': triangle().glb((json) => json.padEnd((json.length + 8) & ~3, '\0')),
      'a JSON chunk that is not padded': glbOf(
        chunk('JSON', Buffer.from(JSON.stringify(triangle().json).padEnd(2001))),
        chunk('BIN\0', triangle().bin),
      ),
      'at an odd address': Buffer.concat([Buffer.alloc(1), triangle().glb()]).subarray(1),
      'interleaved positions': changed((sample) => {
        const strided = new Float32Array([9, 0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0]);
        sample.attributes.POSITION = sample.addAccessor(
          strided,
          'VEC3',
          { count: 3, byteOffset: 4 },
          { byteStride: 16 },
        );
      }),
      'quantised positions and weights': changed((sample) => {
        sample.attributes.POSITION = sample.addAccessor(
          Int16Array.from(POSITIONS, (value) => value * 32767),
          'VEC3',
          { normalized: true },
        );
        sample.attributes.WEIGHTS_0 = sample.addAccessor(
          new Uint8Array([255, 0, 0, 0, 255, 0, 0, 0, 128, 128, 0, 0]),
          'VEC4',
          { normalized: true },
        );
      }),
      // glTF-Transform would apply the accessor's offset to the sparse data too.
      'sparse positions over an offset': changed((sample) => {
        const indices = { bufferView: sample.addView(new Uint8Array([2])), componentType: 5121 };
        const sparse = { count: 1, indices, values: { bufferView: sample.addView(new Float32Array([0, 1, 0])) } };
        sample.attributes.POSITION = sample.addAccessor(new Float32Array([9, 0, 0, 0, 1, 0, 0, 7, 7, 7]), 'VEC3', {
          count: 3,
          byteOffset: 4,
          sparse,
        });
      }),
      'sparse positions over zeros': changed((sample, json) => {
        const indices = { bufferView: sample.addView(new Uint16Array([1, 2])), componentType: 5123 };
        const values = { bufferView: sample.addView(new Float32Array(POSITIONS.slice(3))) };
        json.accessors[0] = { componentType: 5126, type: 'VEC3', count: 3, sparse: { count: 2, indices, values } };
      }),
      'a morph target that is on by default': changed((sample, json) => {
        sample.attributes.POSITION = sample.addAccessor(new Float32Array(9), 'VEC3');
        json.meshes[0].primitives[0].targets = [
          {
            POSITION: sample.addAccessor(
              Float32Array.from(POSITIONS, (value) => 2 * value),
              'VEC3',
            ),
          },
        ];
        json.meshes[0].weights = [1];
        json.nodes[2].weights = [0.5];
      }),
      'weights that are negative, zero or too large': changed((sample) => {
        sample.attributes.WEIGHTS_0 = sample.addAccessor(
          new Float32Array([0, 0, 0, 0, 1, -1, 0, 0, 3, 3, 0, 0]),
          'VEC4',
        );
      }),
      'primitives that share their vertices': changed((_, json) =>
        json.meshes[0].primitives.push(json.meshes[0].primitives[0]),
      ),
      'no scene': changed((_, json) => Object.assign(json, { scene: undefined, scenes: undefined })),
      'a matrix': changed((_, json) =>
        json.nodes.splice(1, 1, { name: 'knee', matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1] }),
      ),
      'a rotation that is not of unit length': changed((_, json) =>
        Object.assign(json.nodes[0], { rotation: [0, 0, 0, 2] }),
      ),
      'nulls for defaults': changed((_, json) =>
        Object.assign(json.nodes[0], { mesh: null, matrix: null, scale: null }),
      ),
      'a child listed twice': changed((_, json) => json.nodes[0].children.push(1)),
      'a wrong buffer length': changed((_, json) => Object.assign(json.buffers[0], { byteLength: 9999 })),
      'an unknown required extension and KTX2': changed((_, json) => {
        json.extensionsUsed = json.extensionsRequired = ['ACME_secret', 'KHR_texture_basisu'];
        json.textures = [{ extensions: { KHR_texture_basisu: { source: 0 } } }];
        json.images = [{ uri: 'missing.ktx2' }];
      }),
      'faults that do not concern us': changed((_, json) => {
        json.textures = [{ sampler: 7, source: 7 }];
        json.accessors.push({ count: -1 });
        json.bufferViews.push({ buffer: 7 });
        json.meshes[0].primitives[0].material = 7;
      }),
    }),
  )('%s', async (_, bytes) => {
    expect(await characterOf(bytes)).toEqual(plain);
    const baked = await openAsset(await withClips(bytes, [clipOf('walk')]));
    expect({ ...baked.character, clips: [] }).toEqual(plain);
    expect(await readClips(baked)).toEqual([clipOf('walk')]);
  });

  it('is read from several buffers, and only from those that it needs', async () => {
    const sample = triangle();
    sample.json.buffers.push({ uri: 'second.bin', byteLength: 36 }, { uri: 'unused.bin', byteLength: 4 });
    sample.json.bufferViews[0].buffer = 1;
    const asked = [];
    const read = (uri) =>
      asked.push(uri) && (uri === 'first.bin' ? sample.bin.fill(0, 0, 36) : bytesOf(new Float32Array(POSITIONS)));
    expect(await characterOf(sample.gltf('first.bin'), read)).toEqual(plain);
    expect(asked.sort()).toEqual(['first.bin', 'second.bin']);
  });

  it('is not copied, and not changed', async () => {
    const bytes = new Uint8Array(triangle().glb());
    expect((await characterOf(bytes)).parts[0].positions.buffer).toBe(bytes.buffer);
    const skewed = changed((sample) => sample.bin.writeFloatLE(5, sample.json.bufferViews[2].byteOffset));
    const copy = Buffer.from(skewed);
    await characterOf(skewed);
    expect(skewed).toEqual(copy);
  });
});

it('joins two sets of joints and weights', async () => {
  const sample = triangle();
  sample.attributes.JOINTS_1 = sample.addAccessor(new Uint8Array(12).fill(1, 0, 1), 'VEC4');
  sample.attributes.WEIGHTS_1 = sample.addAccessor(new Float32Array(12).fill(3, 0, 1), 'VEC4');
  const { perVertex, bones, weights } = (await partOf(sample)).influences;
  expect([perVertex, bones[4], weights[0], weights[4], weights[8]]).toEqual([8, 1, 0.25, 0.75, 1]);
});

it('takes a mesh without weights as rigid, and leaves out other scenes', async () => {
  const sample = triangle();
  sample.attributes.WEIGHTS_0 = undefined;
  expect((await partOf(sample)).bones.map(({ joint }) => joint)).toEqual([2]);
  Object.assign(sample.json, { scene: 1, scenes: [{ nodes: [2] }, { nodes: [0] }] });
  expect(await characterOf(sample.glb())).toMatchObject({ sceneRoots: [0], parts: [] });
});

it('reads names saved as Latin-1 as engines do, and keeps their bytes', async () => {
  const bytes = Buffer.from(triangle().gltf().toString().replace('knee', 'genou_é'), 'latin1');
  const baked = await openAsset(await withClips(bytes, [clipOf('côté')]));
  const names = [baked.character.skeleton.joints[1].name, (await readClips(baked))[0].name];
  expect(names).toEqual(['genou_\ufffd', 'côté']);
  expect(Buffer.from(baked.bytes).includes('genou_é', 'latin1')).toBe(true);
});

it.each(['', '\uFEFF'])('refuses UTF-16, which no engine loads, by name (%#)', async (mark) => {
  const wide = () => Buffer.from(mark + triangle().gltf().toString(), 'utf16le');
  for (const bytes of [wide(), wide().swap16()]) await expect(openAsset(bytes)).rejects.toThrow('it is UTF-16 text');
});

it('gives VRM 0 bones their VRM 1 names, and drops those that the model lacks', async () => {
  const sample = triangle();
  const humanBones = [
    { bone: 'leftThumbProximal', node: 0 },
    { bone: 'leftThumbIntermediate', node: 1 },
    { bone: 'jaw', node: -1 },
  ];
  sample.json.extensions = { VRM: { humanoid: { humanBones } } };
  expect((await characterOf(sample.glb())).vrm).toEqual({
    version: 0,
    bones: new Map([
      ['leftThumbMetacarpal', 0],
      ['leftThumbProximal', 1],
    ]),
  });
});

it('reads channels of KHR_animation_pointer that move nodes, and passes over the others', async () => {
  const sample = triangle().addAnimation('');
  const pointing = (pointer) => ({
    sampler: 0,
    target: { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } },
  });
  sample.json.animations[0].channels = [pointing('/materials/0/emissiveFactor'), pointing('/nodes/1/scale')];
  const baked = await withClips(sample.glb(), [clipOf('walk')]);
  expectIntact(sample.glb(), baked);
  expect((await readClips(await openAsset(baked)))[0]).toMatchObject({
    name: 'animation_0',
    duration: 2,
    tracks: [{ joint: 1, path: 'scale' }],
  });
});

describe('a compressed mannequin', async () => {
  const { bytes } = await dress();
  const io = await fullIo();
  const boundsOf = ({ skeleton, parts }) => {
    const box = new Box3();
    for (const part of parts) {
      const place = vertexPlacer(part, worldMatrices(skeleton, skeleton.rest));
      for (let vertex = 0; vertex < vertexCount(part); vertex++) box.expandByPoint(place(vertex, new Vector3()));
    }
    return [...box.min, ...box.max];
  };
  const expected = boundsOf(await characterOf(bytes)).map((value) => expect.closeTo(value, 2));
  const draco = async () => {
    const document = await io.readBinary(bytes);
    document.createExtension(KHRDracoMeshCompression).setRequired(true);
    return { 'out.glb': await io.writeBinary(document) };
  };

  it.each([
    ['KHR_draco_mesh_compression', draco],
    ['KHR_mesh_quantization', () => gltfpack(bytes)],
    ['EXT_meshopt_compression', () => gltfpack(bytes, '-cc')],
    ['KHR_meshopt_compression', () => gltfpack(bytes, '-cz')],
    ['fallback.bin', () => gltfpack(bytes, '-cf')],
  ])('with %s has the same shape, and keeps its bytes', async (feature, compress) => {
    const files = await compress();
    const packed = files['out.glb'];
    expect(unpack(packed).text).toContain(feature);
    expect(boundsOf(await characterOf(packed))).toEqual(expected);
    const clip = clipOf('walk');
    for (const track of clip.tracks) track.joint = unpack(packed).json.skins[0].joints[0];
    const baked = await withClips(packed, [clip]);
    expectIntact(packed, baked);
    expect(await newComplaints(packed, baked, (uri) => files[uri])).toEqual([]);
  });

  it('is refused when its Draco data is damaged, and the next file is read', async () => {
    const whole = (await draco())['out.glb'];
    const sample = Sample.from(whole);
    sample.bin.fill(7);
    sample.json.skins[0].inverseBindMatrices = undefined;
    await expect(characterOf(sample.glb())).rejects.toThrow(/Draco data of bufferViews\[\d+\] cannot be decoded/);
    expect(boundsOf(await characterOf(whole))).toEqual(expected);
  });

  it('reads the same from a glTF-Transform document', async () => {
    expect(await characterFromDocument(await io.readBinary(bytes))).toEqual(await characterOf(bytes));
  });
});

describe('clip metadata', () => {
  const frozen = readFileSync(new URL('../../fixtures/formats/clip-1.gltf', import.meta.url));

  it('of format 1 is still read, and still written byte for byte', async () => {
    expect(await readClips(await openAsset(frozen))).toEqual([clipOf('walk_forward')]);
    expect(
      (await withClips(await withClips(frozen, [clipOf('walk_forward', 1)]), [clipOf('walk_forward')])).toString(),
    ).toBe(frozen.toString());
  });

  it('of a newer format is refused by name, even with --replace', async () => {
    const newer = Buffer.from(frozen.toString().replace('"format":1', '"format":2'));
    const refusal = /format 2 of the clip "walk_forward" is newer/;
    await expect(readClips(await openAsset(newer))).rejects.toThrow(refusal);
    await expect(withClips(newer, [clipOf('walk_forward')], { replace: true })).rejects.toThrow(refusal);
  });

  it('that was mangled is ignored, and mended by the next bake', async () => {
    const mangled = Buffer.from(frozen.toString().replace('"velocity":[0,0,1]', '"velocity":"fast"'));
    expect((await readClips(await openAsset(mangled)))[0].metadata).toBeUndefined();
    expect(await withClips(mangled, [clipOf('walk_forward')])).toEqual(frozen);
  });
});
