import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { fbxOf } from '../../fixtures/fbx.ts';
import { joinChunks, readContainer, writeContainer } from '../../src/gltf/container.ts';
import { readFbx, record, writeFbx } from '../../src/host/fbx/records.ts';
import { property, Scene } from '../../src/host/fbx/scene.ts';
import { checkEarlierOutput, noteOutput } from '../../src/host/files/earlier-output.ts';
import { hashOf } from '../../src/host/files/hash.ts';
import { bake } from '../../src/index.ts';
import { scratchFolder } from '../support/cli.ts';
import { fullIo, gltfpack } from '../support/repack.ts';

const baked = async (outfit = {}) => (await bake((await dress(outfit)).bytes, { directions: 'forward' })).bytes;
const input = (await dress()).bytes;
const [hero, dog, toddler] = [await baked(), await baked({ body: 'quadruped' }), await baked({ scale: 0.5 })];
const io = await fullIo();
const transformed = await io.writeBinary(await io.readBinary(hero));

function edited(bytes: Uint8Array, edit) {
  const container = readContainer(bytes);
  edit(container.json);
  return joinChunks(writeContainer(container, [Buffer.from(JSON.stringify(container.json))]));
}
const withOwnClip = (json) => json.animations.push({ ...json.animations[0], name: 'Attack', extras: undefined });

function replacing(earlier: Uint8Array, next: Uint8Array = hero) {
  const folder = scratchFolder({ 'in.glb': input, 'out.glb': earlier });
  const [source, output] = ['in.glb', 'out.glb'].map((name) => join(folder, name));
  return { source, output, check: (recorded?: string) => checkEarlierOutput(output, [next], input, recorded) };
}

test.each([
  ['a copy of the input', input],
  ['a bake of other clips', edited(hero, (json) => (json.animations[0].name = 'run_left'))],
  ['a bake from before the character was scaled', toddler],
  ['a bake from before a bone was added', edited(hero, (json) => json.nodes.push({ name: 'Cape' }))],
  ['a bake that gltfpack has stripped', (await gltfpack(hero))['out.glb']],
  ['a bake that glTF-Transform has rewritten', transformed],
  ['a bake that is cut short', hero.subarray(0, -100)],
])('%s is replaced', (_, earlier) => expect(replacing(earlier).check).not.toThrow());

test.each([
  ['another character', dog, 'not a bake of this character'],
  [
    'another character on the same skeleton',
    edited(hero, (json) => {
      for (const node of json.nodes) if (node.mesh !== undefined) node.name = 'Barbarian';
    }),
    'not a bake of this character',
  ],
  [
    'another build with the same names',
    edited(hero, (json) => {
      for (const node of json.nodes) node.translation = node.translation?.map((length) => 1.3 * length);
    }),
    'not a bake of this character',
  ],
  ["a bake with someone's clip added", edited(hero, withOwnClip), 'lacks its clip "Attack"'],
  [
    'a bake that was exported again',
    edited(transformed, (json) => (json.asset.generator = 'Blender')),
    'Blender has saved it since',
  ],
])('%s is kept', (_, earlier, reason) => expect(replacing(earlier).check).toThrow(reason));

test('any output is replaced while it is as we wrote it, and its input is still there', () => {
  const { source, output, check } = replacing(dog);
  expect(() => check(hashOf(dog))).not.toThrow();
  noteOutput(output, source);
  expect(check).not.toThrow();
  writeFileSync(output, edited(dog, withOwnClip));
  expect(() => check(hashOf(dog))).toThrow('it is there already');
  noteOutput(output, source);
  rmSync(source);
  expect(check).toThrow('it is there already');
});

/** `walk` is marked as ours. */
async function fbxWith(outfit, ...takes: string[]) {
  const file = readFbx(await fbxOf((await dress(outfit)).bytes, { mesh: false }));
  const scene = new Scene(file);
  for (const name of takes) {
    const marks = name === 'walk' ? [property('gaitbake', 'KString', '', 'U', '{}')] : [];
    scene.add('AnimationStack', 'AnimStack', name, '', [record('Properties70', [], marks)]);
  }
  return joinChunks(writeFbx(file));
}

test('an FBX goes by its bones and takes in the same way', async () => {
  const next = await fbxWith({}, 'wave', 'walk');
  const over = async (outfit, ...takes: string[]) => replacing(await fbxWith(outfit, ...takes), next).check;
  expect(await over({}, 'walk')).not.toThrow();
  expect(await over({}, 'Armature|wave', 'Armature|walk')).not.toThrow();
  expect(await over({}, 'wave')).toThrow('a character that gaitbake baked');
  expect(await over({}, 'Attack', 'walk')).toThrow('lacks its clip "Attack"');
  expect(await over({ convention: 'mixamo' }, 'walk')).toThrow('a bake of this character');
});
