// The GLB that each FBX was made from stands in for what Blender would make of it.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { fbxOf } from '../../fixtures/fbx.ts';
import { bake } from '../../src/bake/library/bake.ts';
import { sampleClip } from '../../src/core/interpolate.ts';
import { positionOf, worldMatrices } from '../../src/core/skeleton.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { joinChunks } from '../../src/gltf/container.ts';
import { readClips } from '../../src/gltf/read-clips.ts';
import { asFbx } from '../../src/host/fbx/as-fbx.ts';
import { motionFromFbx } from '../../src/host/fbx/from-fbx.ts';
import { channelsFor, hierarchyOf, transformFrom } from '../../src/host/fbx/models.ts';
import { pairUp } from '../../src/host/fbx/pairing.ts';
import { readTakes } from '../../src/host/fbx/read-takes.ts';
import { readFbx, writeFbx } from '../../src/host/fbx/records.ts';
import { Scene } from '../../src/host/fbx/scene.ts';
import { degrees } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { objectsLost, playFbx } from '../support/fbx.ts';
import { fuzzing, fuzzReader } from '../support/fuzz.ts';
import { motionOf } from '../support/motion.ts';

const { bytes: mixamo } = await dress({ convention: 'mixamo' });
const asset = await openAsset(mixamo);
const { skeleton } = asset.character;
const [THIGH, FOOT] = ['mixamorig:LeftUpLeg', 'mixamorig:LeftFoot'];
const jointOf = (name: string) => skeleton.joints.findIndex((joint) => joint.name === name);
const takesOf = (fbx: Uint8Array) => [...readTakes(pairUp(new Scene(readFbx(fbx)), asset)).takes.values()];

async function bakeOnto(fbx: Uint8Array, options, glb = mixamo) {
  const { bytes } = await bake(glb, { directions: ['forward'], fileName: 'out.fbx', ...options });
  const converted = { source: { bytes: fbx, clips: new Map() } };
  const { chunks } = await asFbx(
    { asset: await openAsset(glb), path: 'in.fbx', files: new Map(), converted },
    [bytes],
    'out.fbx',
  );
  return { baked: await motionOf(bytes), out: joinChunks(chunks) };
}

test.each([7400, 7700])('an FBX %i is written back byte for byte', async (version) => {
  const fbx = await fbxOf(mixamo, { version, take: THIGH });
  expect(Buffer.compare(joinChunks(writeFbx(readFbx(fbx))), fbx)).toBe(0);
});

test.each([{}, { zUp: true, top: 'Root' }, { isTangled: true, armature: 'rig' }])(
  'the motion of an FBX %o with no mesh is read as three.js plays it',
  async (style) => {
    const fbx = await fbxOf(mixamo, { ...style, take: THIGH, mesh: false });
    const { skeleton: read, clips } = (await openAsset((await motionFromFbx('walk.fbx', fbx)).bytes)).character;
    const foot = read.joints.findIndex(({ name }) => name === FOOT);
    const footAt = (time) => positionOf(worldMatrices(read, sampleClip(clips[0].read(), read.rest, time))[foot]);
    expect(footAt(0.5).distanceTo(footAt(0))).toBeGreaterThan(0.3);
    for (const time of [0, 0.5])
      expect(footAt(time).distanceTo(playFbx(fbx).at('mixamo.com', FOOT, time))).toBeLessThan(1e-3);
  },
);

test.each([{}, { zUp: true, version: 7700 }, { isTangled: true }])(
  'a clip plays in an FBX %o as it was baked, on the skeleton that went in, and reads back',
  async (style) => {
    const fbx = await fbxOf(mixamo, { ...style, take: THIGH });
    const { baked, out } = await bakeOnto(fbx, { rootMotion: true });
    expect(objectsLost(fbx, out)).toEqual([]);
    const [player, [, back]] = [playFbx(out), takesOf(out)];
    expect(back.metadata).toEqual(baked.clips[0].metadata);
    for (const time of [0, 0.3, 0.71, baked.clips[0].duration]) {
      const wanted = baked.at('walk_forward', FOOT, time);
      const read = worldMatrices(skeleton, sampleClip(back, skeleton.rest, time))[jointOf(FOOT)];
      expect(player.at('walk_forward', FOOT, time).distanceTo(wanted)).toBeLessThan(1e-3);
      expect(positionOf(read).distanceTo(wanted)).toBeLessThan(1e-3);
    }
  },
);

test('the frozen sample of a baked take has the motion and the metadata of its glTF', async () => {
  const gltf = await openAsset(readFileSync('fixtures/formats/clip-1.gltf'));
  const scene = new Scene(readFbx(readFileSync('fixtures/formats/clip-1.fbx')));
  const [[take], [clip]] = [[...readTakes(pairUp(scene, gltf)).takes.values()], await readClips(gltf)];
  expect([take.name, take.duration, take.metadata]).toEqual([clip.name, 1, clip.metadata]);
  const bones = gltf.character.skeleton;
  for (const time of [0, 0.25, 0.5, 1]) {
    const [ours, theirs] = [take, clip].map((one) => worldMatrices(bones, sampleClip(one, bones.rest, time))[1]);
    for (const [at, value] of ours.elements.entries()) expect(Math.abs(value - theirs.elements[at])).toBeLessThan(1e-4);
  }
});

test('sparse cubic keys are followed between them', async () => {
  const [clip] = takesOf(await fbxOf(mixamo, { take: THIGH, mesh: false }));
  const thigh = jointOf(THIGH);
  const angleAt = (time) =>
    degrees(sampleClip(clip, skeleton.rest, time)[thigh].rotation.angleTo(skeleton.rest[thigh].rotation));
  // A fifth of the way along a level-ended cubic is 10.4% of the way up.
  expect([0.1, 0.5, 1].map((time) => angleAt(time).toFixed(1))).toEqual(['4.2', '40.0', '0.0']);
});

test.each([
  ['its own root', 'unreal', 'Root', {}],
  ['an added root', 'mixamo', 'LimbNode', { addRoot: true }],
])("Unreal's root travels: %s", async (_, convention, top, options) => {
  const { bytes } = await dress({ convention });
  const { baked, out } = await bakeOnto(
    await fbxOf(bytes, { top }),
    { engine: 'unreal', rootMotion: true, ...options },
    bytes,
  );
  const [{ duration, metadata }] = baked.clips;
  const { at, nodeOf, scene } = playFbx(out);
  expect(nodeOf('root').parent).toBe(scene);
  expect(Math.abs(at('walk_forward', 'root', duration).z - metadata.velocity[2] * duration)).toBeLessThan(1e-3);
});

test('keys give back the transform that they were made for, whatever the pivots and the order', async () => {
  const [model] = hierarchyOf(new Scene(readFbx(await fbxOf(mixamo, { isTangled: true, mesh: false })))).models;
  const vector = (reach: number) =>
    fc
      .array(fc.integer({ min: -reach, max: reach }), { minLength: 3, maxLength: 3 })
      .map((parts) => new Vector3(...parts));
  const extras = fc.record({
    order: fc.constantFrom('ZYX', 'YZX', 'XZY', 'ZXY', 'YXZ', 'XYZ'),
    ...Object.fromEntries(
      ['rotationOffset', 'rotationPivot', 'scalingOffset', 'scalingPivot'].map((key) => [key, vector(50)]),
    ),
  });
  const isBack = fc.property(extras, fc.tuple(vector(100), vector(720), vector(3)), (own, keys) => {
    const odd = { ...model, ...own };
    const transform = transformFrom(odd, keys);
    const again = channelsFor(odd, transform, keys);
    expect(again[0].distanceTo(keys[0])).toBeLessThan(1e-9);
    expect(transformFrom(odd, again).rotation.angleTo(transform.rotation)).toBeLessThan(1e-3);
    // Away from gimbal lock, the angles are those of the key before, and not others that give the same rotation.
    if ([...keys[1]].every((angle) => Math.abs(angle % 180) !== 90))
      expect(again[1].distanceTo(keys[1])).toBeLessThan(1e-6);
  });
  fc.assert(isBack, fuzzing);
});

test.each([
  ['; FBX 7.4.0 project file\nFBXHeaderExtension: {}', 'a text FBX'],
  ['Kaydara FBX Binary  \0\x1a\0\xd4\x17\0\0', 'from before 2011'],
  ['Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\xff', 'ends in the middle'],
])('what cannot be read is named: %#', (text, reason) => {
  expect(() => readFbx(Buffer.from(text, 'latin1'))).toThrow(reason);
});

test('a damaged FBX gives takes or one of our errors', async () => {
  const fbx = await fbxOf(mixamo, { take: THIGH, mesh: false });
  // The take and the connections come last.
  const edits = fc.array(fc.tuple(fc.nat(6000), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const read = (changes) => {
    const bytes = Uint8Array.from(fbx);
    for (const [at, byte] of changes) bytes[bytes.length - 1 - at] = byte;
    return takesOf(bytes);
  };
  await fuzzReader(edits, 0.2, read, (clips) => {
    for (const { times } of clips.flatMap(({ tracks }) => tracks)) expect(times.every(Number.isFinite)).toBe(true);
  });
});
