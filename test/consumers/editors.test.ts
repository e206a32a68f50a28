// Neither Unity nor Unreal is run. Their scripts run against stand-ins, and what they build is played by models.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { bake } from '../../src/bake/library/bake.ts';
import { rotationOf } from '../../src/core/skeleton.ts';
import { radians } from '../../src/math/scalar.ts';
import { Quaternion, Vector3 } from '../../src/math/three.ts';
import { measureContextOf } from '../../src/metrics/context.ts';
import { rigsFor } from '../../src/options/rig-options.ts';
import { scratchFolder } from '../support/cli.ts';
import { motionOf } from '../support/motion.ts';
import { footVelocity, lengthOf, unityWeights, unrealWeights } from './blending.ts';

const has = (program: string) => !spawnSync(program, ['--version']).error;
const beside = (name: string) => join(import.meta.dirname, name);
const { bytes: hero, nodes } = await dress({ convention: 'unreal' });
const SET = {
  gait: 'idle,walk',
  directions: 'forward,forward_left,left,forward_right',
  moves: 'start,stop,pivot',
  strafe: 'cross',
};

async function bakeFor(engine, options = {}, input = hero) {
  const { bytes, extraFiles, report } = await bake(input, {
    ...SET,
    engine,
    controller: true,
    fileName: 'hero.glb',
    ...options,
  });
  const files = Object.fromEntries(
    Object.entries(extraFiles).map(([end, content]) => [`Assets/hero.glb${end}`, content]),
  );
  return { bytes, files, report, data: JSON.parse(Buffer.from(extraFiles['.clips.json']).toString()) };
}

const [unity, unreal] = [await bakeFor('unity'), await bakeFor('unreal')];
// Unreal takes the travel off the root before it blends, which leaves these clips.
const motion = await motionOf(unity.bytes);
const { soles } = measureContextOf(motion.character, rigsFor(motion.character, {})[0].rig);
const walkOf = (spaces) => spaces.find(({ name }) => name === 'walk').samples;
const { speed } = unity.data.clips.find(({ name }) => name === 'walk_forward');

describe.each([
  ['Unity', unityWeights, walkOf(unity.data.animator.states)],
  ['Unreal', unrealWeights, walkOf(unreal.data.blendSpaces)],
])("%s's blend", (_, weightsOf, samples) => {
  test.each([
    [1, 'forward', 'forward', 0.02],
    [0.85, 'forward', 'forward', 0.06],
    [0.5, 'forward', 'forward', 0.02],
    [0.12, 'forward', 'forward', 0.06],
    [0.6, 'left', 'left', 0.06],
    [0.98, 'forward', 'forward_left', 0.1],
    [0.5, 'forward', 'forward_right', 0.1],
  ])('at %f of the speed between %s and %s, the feet keep up to within %f of a walk', (share, first, second, bound) => {
    const [a, b] = [first, second].map((direction) => samples.find(({ clip }) => clip === `walk_${direction}`));
    const [right, forward] = ['right', 'forward'].map((axis) => (share * (a[axis] + b[axis])) / 2);
    const feet = footVelocity(motion, soles[0], samples, weightsOf(samples, { right, forward }));
    expect(Math.hypot(feet[0] - right, feet[1] - forward) / speed).toBeLessThan(bound);
  });
});

test('the feet keep up too where side steps are much slower than the walk', async () => {
  const options = { moves: undefined, strafe: 'step' };
  const [forUnity, forUnreal] = [await bakeFor('unity', options), await bakeFor('unreal', options)];
  const stepping = await motionOf(forUnity.bytes);
  for (const [weightsOf, samples] of [
    [unityWeights, walkOf(forUnity.data.animator.states)],
    [unrealWeights, walkOf(forUnreal.data.blendSpaces)],
  ]) {
    const [, forward] = footVelocity(stepping, soles[0], samples, weightsOf(samples, { right: 0, forward: speed / 2 }));
    expect(Math.abs(forward / speed - 0.5)).toBeLessThan(0.06);
  }
});

test("at a stand, Unreal's idle has its own pace", () => {
  const samples = walkOf(unreal.data.blendSpaces);
  const length = lengthOf(motion, samples, unrealWeights(samples, { right: 0, forward: 0 }));
  expect(Math.abs(length - motion.clip('idle').duration)).toBeLessThan(1e-3);
});

test("Unity's root motion keeps a pivot's and a start's standing foot in place", () => {
  for (const name of ['pivot_left_90', 'walk_start']) {
    const { x, z, yaw } = unity.data.animator.clips.find((clip) => clip.name === name);
    const { duration, metadata } = motion.clip(name);
    const { leg, start, end } = metadata.contacts.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
    const places = [0.35, 0.65].map((share) => {
      const key = Math.round(((start + share * (end - start)) / duration) * (x.length - 1));
      const toes = motion.at(name, nodes[`${leg}Toes`], (key / (x.length - 1)) * duration);
      // The importers negate X. In Unity's left-handed axes a turn about Y has the same formula as in glTF's.
      const turn = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), radians(yaw[key]));
      return toes
        .setX(-toes.x)
        .applyQuaternion(turn)
        .add(new Vector3(x[key], 0, z[key]))
        .setY(0);
    });
    expect(places[0].distanceTo(places[1]), name).toBeLessThan(0.01);
    expect(yaw.at(-1)).toBe(name === 'walk_start' ? 0 : -90);
  }
});

test.skipIf(!has('mcs'))("Unity's script builds that controller (needs Mono's mcs)", () => {
  const cwd = scratchFolder(unity.files);
  const flags = ['-define:UNITY_EDITOR', '-warnaserror', '-r:System.Web.Extensions', '-out:editor.exe'];
  execFileSync('mcs', [...flags, beside('unity.cs'), 'Assets/hero.glb.cs'], { cwd });
  const { clips, machine } = JSON.parse(
    execFileSync('mono', ['editor.exe'], { cwd, encoding: 'utf8', maxBuffer: 1e8 }),
  );
  const state = (wanted) => machine.states.find(({ name }) => name === wanted);
  const near = (value) => expect.closeTo(value, 4);
  expect(machine.defaultState.name).toBe('idle');
  expect(state('walk').motion).toMatchObject({
    blendType: 2,
    children: walkOf(unity.data.animator.states).map(({ clip, right, forward, rate }) => ({
      motion: { name: clip, length: near(motion.clip(clip).duration) },
      position: { x: near(right), y: near(forward) },
      timeScale: near(rate),
    })),
  });
  for (const { name, loopTime } of clips) expect(loopTime, name).toBe(motion.clip(name).metadata.loop);
  expect(state('pivot_left_90').motion.curves['MotionQ.y'].at(-1).value).toEqual(near(-Math.SQRT1_2));
  expect(state('walk_start').transitions[0]).toMatchObject({
    to: 'walk',
    trigger: null,
    hasExitTime: true,
    exitTime: 1,
  });
});

test.skipIf(!has('python3'))("Unreal's script builds those blend spaces (needs python3)", () => {
  const cwd = scratchFolder(unreal.files);
  const { spaces, sequences } = JSON.parse(
    execFileSync('python3', ['-B', beside('unreal.py'), 'Assets/hero.glb.py'], { cwd, encoding: 'utf8' }),
  );
  expect(spaces).toMatchObject([
    {
      name: 'BS_hero_walk',
      blend_parameters: [
        { display_name: 'Right' },
        { display_name: 'Forward', max: expect.closeTo(100 * speed, 3) },
        {},
      ],
      sample_data: walkOf(unreal.data.blendSpaces).map(({ clip, right, forward, rate }) => ({
        animation: { name: `hero_Anim_${clip}` },
        sample_value: [100 * right, 100 * forward, 0],
        rate_scale: rate,
      })),
    },
  ]);
  expect(sequences.filter(({ enable_root_motion }) => !enable_root_motion)).toEqual([]);
});

test("Unreal's pivot turns the root, and a rig that has none is warned of", async () => {
  const { matrixAt, clip } = await motionOf(unreal.bytes);
  const [from, to] = [0, clip('pivot_left_90').duration].map((time) =>
    rotationOf(matrixAt('pivot_left_90', 'root', time)),
  );
  expect(Math.abs(from.angleTo(to) - Math.PI / 2)).toBeLessThan(1e-3);
  const { report } = await bakeFor(
    'unreal',
    { directions: 'forward', moves: 'start' },
    (await dress({ convention: 'mixamo' })).bytes,
  );
  expect(report.warnings).toEqual([expect.stringContaining('--add-root')]);
});
