import { describe, expect, it } from 'vitest';
import { dress, dressMany, type Outfit } from '../../fixtures/characters/index.ts';
import { LEGLESS, legless } from '../../fixtures/characters/legless.ts';
import { axisJointsOf } from '../../src/body/axis.ts';
import { positionOf, worldMatrices } from '../../src/core/skeleton.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { bake, detectRig } from '../../src/index.ts';
import { principalAxes } from '../../src/math/principal-axes.ts';
import { range } from '../../src/math/scalar.ts';
import { seededShare } from '../../src/math/seeded.ts';
import { Quaternion, Vector3 } from '../../src/math/three.ts';
import { leftOf } from '../../src/math/vector.ts';
import { resolveCreatures } from '../../src/rig/legless/resolve-creatures.ts';
import { spread } from '../support/baked.ts';

const gaitOf = (name: string) => (/snake/.test(name) ? 'slither' : /bird|fly/.test(name) ? 'fly' : 'swim');

async function read(outfit: Outfit, purpose, saved?) {
  const figure = await dress(outfit);
  const { character } = await openAsset(figure.bytes);
  return { ...figure, character, ...resolveCreatures(character, { saved }, purpose)[0] };
}

describe('a body with no legs', () => {
  it.each(Object.keys(LEGLESS))('%s is read from head to tail and straightened, with no names', async (name) => {
    const build = LEGLESS[name];
    const outfit = { body: legless(build), names: 'none', yaw: 135, axes: 3, offset: [2, 1, -3] } as const;
    const { rig, nodes, forward, character } = await read(outfit, gaitOf(name));
    const spine = range(build.links, (link) => nodes[`s${link}`]);
    expect(axisJointsOf(rig)).toEqual(spine);
    expect(rig.forward.angleTo(forward)).toBeLessThan(0.001);
    expect([...rig.wings, ...rig.fins]).toHaveLength(2 * (build.pairs?.length ?? 0));
    if (build.aloof) return;
    const world = worldMatrices(character.skeleton, rig.neutralPose);
    expect(spread(spine.map((joint) => positionOf(world[joint]).dot(leftOf(forward))))).toBeLessThan(
      0.01 * build.length,
    );
  });

  it('lays a coil down flat, and leaves a rearing neck up', async () => {
    const [coiled, rearing] = await Promise.all(
      ['coiled snake', 'rearing snake'].map(async (name) => {
        const { rig, nodes, character } = await read({ body: legless(LEGLESS[name]) }, 'slither');
        const world = worldMatrices(character.skeleton, rig.neutralPose);
        return range(24, (link) => positionOf(world[nodes[`s${link}`]]).y - rig.floor);
      }),
    );
    expect(spread(coiled)).toBeLessThan(0.01);
    expect(rearing[0]).toBeGreaterThan(0.35);
    expect(spread(rearing.slice(9))).toBeLessThan(0.01);
  });

  it.each(['fish in mid-stroke', 'whale with a loose fluke', 'turtle', 'bird with no feet'])(
    'the saved rig of a %s bakes the same bytes',
    async (name) => {
      const { bytes } = await dress({ body: legless(LEGLESS[name]), yaw: 30 });
      const [{ rig }] = await detectRig(bytes);
      expect(rig.gait).toBe(gaitOf(name));
      const saved = await bake(bytes, { gait: 'auto', rig: JSON.parse(JSON.stringify(rig)) });
      expect(Buffer.compare(saved.bytes, (await bake(bytes, { gait: 'auto' })).bytes)).toBe(0);
    },
  );

  it('takes its head from a saved rig, and says when it had to guess', async () => {
    expect((await read({ body: 'rope' }, 'slither')).warnings.join()).toMatch(/which end is the head/);
    for (const [head, z] of [
      ['link0', 1],
      ['link10', -1],
    ] as const) {
      const { rig, warnings } = await read({ body: 'rope' }, 'slither', { head });
      expect([rig.forward.z, warnings]).toEqual([z, []]);
    }
  });

  it('is one of several in a file', async () => {
    const { bytes } = await dressMany([{ body: 'fish' }, { body: 'fish', offset: [3, 0, 0] }]);
    await expect(bake(bytes, { gait: 'swim' })).rejects.toThrow(/2 characters/);
    expect((await bake(bytes, { gait: 'swim', character: 'all' })).report.clips).toHaveLength(2);
  });
});

describe('with no gait asked for by name', () => {
  it('a fish is refused a walk, and told what suits it', async () => {
    await expect(bake((await dress({ body: 'fish' })).bytes)).rejects.toMatchObject({
      code: 'no-legs',
      message: expect.stringMatching(/suits --gait swim/),
    });
  });

  it.each([
    ['a rope', 'rope'],
    ['a tentacle', legless({ links: 12, length: 2, widths: [0.08, 0.005] })],
  ] as const)('%s is no snake', async (_, body) => {
    await expect(read({ body }, 'auto')).rejects.toMatchObject({ code: 'no-legs' });
  });

  it('a stout body that is folded double cannot swim, though it can when it lies straight', async () => {
    const build = { links: 3, length: 2, widths: [0.35, 0.35] };
    expect((await read({ body: legless(build) }, 'swim')).rig.gait).toBe('swim');
    const folded = legless({ ...build, rise: (along) => 240 * (along - 0.5) });
    await expect(read({ body: folded }, 'swim')).rejects.toThrow(/no long body/);
  });

  it("a fish is refused an actor's style, which would do nothing", async () => {
    const { bytes } = await dress({ body: 'fish' });
    await expect(bake(bytes, { gait: 'auto', style: 'drunk' })).rejects.toThrow(/learned from legs/);
  });

  it.each([
    ['fish', ['swim_forward']],
    ['bird', ['walk_forward', 'run_forward', 'fly_forward', 'glide']],
    ['quadruped', ['walk_forward', 'run_forward']],
  ] as const)('a %s takes the gaits that suit it', async (body, names) => {
    const { report } = await bake((await dress({ body })).bytes, { gait: 'auto', directions: 'forward' });
    expect(report.clips.map(({ name }) => name).filter((name) => !name.startsWith('hop'))).toEqual(names);
  });
});

it.each([
  ['mannequin', 'fly', /no wings/],
  ['mannequin', 'swim', /two legs and two arms/],
  ['quadruped', 'slither', /4 legs/],
  ['fish', 'fly', /cannot fly/],
  ['fish', 'slither', /cannot slither/],
] as const)('a %s cannot %s', async (body, gait, message) => {
  await expect(bake((await dress({ body })).bytes, { gait })).rejects.toThrow(message);
});

it('principal axes are the same however the points are turned', () => {
  const box = range(8, (i) => new Vector3(i & 1 ? 3 : -3, i & 2 ? 2 : -2, i & 4 ? 0.1 : -0.1));
  for (let seed = 0; seed < 50; seed++) {
    const turn = new Quaternion(...range(4, (i) => seededShare(seed, `${i}`) - 0.5)).normalize();
    const axes = principalAxes(box.map((point) => point.clone().applyQuaternion(turn)));
    for (const [i, size] of [3, 2, 0.1].entries()) expect(Math.abs(axes[i].spread - size)).toBeLessThan(1e-9);
    expect(Math.abs(axes[0].way.dot(new Vector3(1, 0, 0).applyQuaternion(turn)))).toBeGreaterThan(1 - 1e-9);
  }
});
