import { describe, expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { bake } from '../../src/bake/library/bake.ts';
import { buildCharacter } from '../../src/characters/index.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { Matrix4, Quaternion, Vector3 } from '../../src/math/three.ts';
import { parseStyle } from '../../src/options/style-file.ts';
import { PARAMETERS } from '../../src/plan/gait/parameters.ts';
import { kitOf } from '../../src/preview/tune/kit.ts';
import { pack, unpack } from '../../src/preview/tune/pack.ts';
import { Tuner } from '../../src/preview/tune/tuner.ts';
import { motionOf } from '../support/motion.ts';

const carried = (value) => unpack(JSON.parse(JSON.stringify(pack(value))));
const tunerOf = async (bytes, options = {}) => new Tuner(carried(kitOf((await openAsset(bytes)).character, options)));

const mannequin = await buildCharacter('mannequin');

it('packs data exactly, and keeps what is shared', () => {
  const shared = new Uint16Array([9, 1, 2, 65535]).subarray(1);
  const whole = {
    numbers: [-0, 0.1 + 0.2, Infinity, Number.NaN, undefined, null, '-0', [7]],
    maths: [new Vector3(1, -0, 3), new Quaternion(0.5, 0.5, -0.5, 0.5), new Matrix4().makeRotationY(1)],
    map: new Map([['__proto__', new Set([shared])]]),
    shared,
  };
  const copy = carried(whole);
  expect(copy).toStrictEqual(whole);
  expect(copy.map.get('__proto__').has(copy.shared)).toBe(true);
  expect(() => pack({ lost: () => 1 })).toThrow('A Function cannot be packed');
});

describe('a bake with the saved style has the keys that the page played', async () => {
  const walker = (await bake(mannequin, { directions: 'forward', style: 'march', name: 'own' })).bytes;
  const { bytes: odd } = await dress({ convention: 'mixamo', scale: 100, yaw: 90 });
  it.each([
    ['a person', mannequin, {}, 'walk', 'forward'],
    ['a run to the side, in centimetres', odd, { realHeight: 1.2, fps: 24 }, 'run', 'left'],
    ['a dog', await buildCharacter('quadruped'), {}, 'trot', 'backward'],
    ['a crouch, under settings', mannequin, { speed: 0.8, set: { stoop: 5 } }, 'crouch', 'forward_left'],
    ["a clip's manner", walker, { like: 'own' }, 'walk', 'forward'],
    ['a held pose', walker, { hold: 'own@0.2' }, 'walk', 'right'],
    ['an earlier style', mannequin, { style: { extends: 'Limp', scale: { SWAY: 2 } } }, 'idle', 'forward'],
  ])('for %s', async (_, bytes, options, gait, direction) => {
    const tuner = Object.assign(await tunerOf(bytes, options), { gait, direction });
    const before = tuner.solve().clip;
    for (const [name, value] of Object.entries({ tempo: 1.13, stoop: 21, armAmplitude: 33, headPitch: 9 }))
      tuner.change(name, value);
    const { clip } = tuner.solve();
    const style = parseStyle(JSON.parse(tuner.file));
    const { clips } = await motionOf((await bake(bytes, { ...options, style, gait, directions: direction })).bytes);
    const baked = clips.find(({ name }) => name === clip.name);
    expect(clip.tracks).not.toEqual(before.tracks);
    expect(baked.metadata).toMatchObject(clip.metadata);
    const keysOf = ({ tracks }) =>
      tracks.map(({ joint, path, times, values }) => [joint, path, ...times, ...values].join());
    expect(keysOf(baked).sort()).toEqual(keysOf(clip).sort());
  });
});

it.each(['walk', 'run', 'crouch'])('keeps each slider of a %s where it is put', async (gait) => {
  const tuner = Object.assign(await tunerOf(mannequin), { gait, base: 'march' });
  tuner.change('exaggeration', 1.5);
  for (const [name, { min, max }] of Object.entries(PARAMETERS)) {
    const [before, wanted] = [tuner.values[name], min + 0.37 * (max - min)];
    if (name === 'exaggeration') continue;
    tuner.change(name, wanted);
    expect(Math.abs(tuner.values[name] - wanted), name).toBeLessThan(1e-3 * (max - min));
    tuner.reset(name);
    expect(tuner.values[name], name).toBe(before);
  }
});

it('goes on taking changes while the walk cannot be baked, and knows which is at fault', async () => {
  const tuner = await tunerOf(mannequin);
  tuner.change('thighAmplitude', PARAMETERS.thighAmplitude.max);
  expect(() => tuner.solve()).toThrow('these legs');
  tuner.change('armAmplitude', 33);
  expect(Math.abs(tuner.values.armAmplitude - 33)).toBeLessThan(0.1);
  expect(tuner.culprits).toEqual(['thighAmplitude']);
  expect([tuner.isChanged('thighAmplitude'), tuner.isChanged('armAmplitude')]).toEqual([true, true]);
});

it.each([
  [{ rootMotion: true }, 'natural'],
  [{ style: 'heavy' }, 'heavy'],
  [{ speed: 0.8, set: { stoop: 25 } }, 'as baked'],
])("starts from the file's own walk, baked with %j", async (options, base) => {
  const { bytes, report } = await bake(mannequin, { directions: 'forward', ...options });
  const tuner = await tunerOf(bytes);
  const [{ duration, speed }] = report.clips;
  const saved = await bake(mannequin, { directions: 'forward', style: parseStyle(JSON.parse(tuner.file)) });
  expect([tuner.base, saved.report.clips[0].duration]).toEqual([base, duration]);
  expect(Math.abs(tuner.solve().clip.metadata.velocity[2] / speed - 1)).toBeLessThan(0.02);
});

it('slows the run by the share that the walk is slowed, and not to a walk', async () => {
  const tuner = await tunerOf(mannequin);
  const froudeOf = (gait) => Object.assign(tuner, { gait }).values.froude;
  const [run, walk] = [froudeOf('run'), froudeOf('walk')];
  tuner.change('froude', walk / 2);
  expect(froudeOf('run')).toBeCloseTo(run / 2);
});
