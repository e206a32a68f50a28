import { readFileSync } from 'node:fs';
import RAPIER from '@dimforge/rapier3d-compat';
import fc from 'fast-check';
import * as THREE from 'three';
import { describe, expect, it } from 'vitest';
import { buildCharacter } from '../../src/characters/index.ts';
import { bake } from '../../src/index.ts';
import { clamp, max } from '../../src/math/scalar.ts';
import { expectPlanted } from './planted.ts';
import { type Act, stage, way } from './play.ts';

const SET = { pack: 'player', gait: ['idle', 'walk', 'run'], directions: 'forward', moves: ['stop', 'jump'] };
const { bytes } = await bake(await buildCharacter('mannequin'), SET);

/** Eight steps of 17 cm by 30, from z = 2. */
const stairs = (_x, z) => 0.17 * clamp(Math.floor((z - 2) / 0.3) + 1, 0, 8);

/** A capsule that closes on a speed along +Z, and keeps to the ground. */
function capsule(heightAt = (_x, _z) => 0) {
  const position = new THREE.Vector3();
  let speed = 0;
  const go = (seconds, wanted, { grip = 10, ...more } = {}): Act => [
    `at ${wanted}`,
    seconds,
    () => {
      speed += (wanted - speed) * Math.min(1, grip / 60);
      position.z += speed / 60;
      position.y = heightAt(0, position.z);
      return { position, ...more };
    },
  ];
  return { position, go };
}

const poseOf = ({ object }) => {
  const values = [];
  object.traverse((node) => node === object || values.push(...node.position, ...node.quaternion));
  return values;
};

describe('following', () => {
  it('is where it is put, in the gait that suits, and stands at a wall', async () => {
    const { act, hero } = await stage(bytes);
    const { position, go } = capsule();
    for (const [speed, grip, clip] of [
      [1.3, 10, 'walk_forward'],
      [4, 10, 'run_forward'],
      [0, 60, 'idle'],
    ]) {
      const figures = act(go(1.5, speed, { grip }));
      expectPlanted(figures, clip);
      expect(figures.played.at(-1)).toBe(clip);
      expect(hero.object.position.distanceTo(position)).toBeLessThan(1e-9);
    }
  });

  it.each([1, -1])('takes stairs of sign %i without a jolt, on their treads', async (sign) => {
    const heightAt = (x, z) => sign * stairs(x, z);
    const { act } = await stage(bytes, { ground: { heightAt } });
    const figures = act(capsule(heightAt).go(5, 1.2));
    expectPlanted(figures, 'stairs', 5);
    // The capsule jumps by 19% of a leg.
    expect(figures.jolt).toBeLessThan(4);
  });

  it.each([
    ['a steep ramp at a run', new THREE.Vector3(0, 3.5, 5), { heightAt: (_x, z) => 0.7 * z }],
    ['a fast lift', new THREE.Vector3(0, 6, 0), undefined],
  ])('keeps up with %s', async (_, velocity, ground) => {
    const { act, hero, nodes, rig, legLength } = await stage(bytes, { ground });
    const hips = () => nodes[rig.pelvis].getWorldPosition(way(0)).y - hero.object.position.y;
    const standing = hips();
    act(['up', 3, (time) => ({ position: velocity.clone().multiplyScalar(time) })]);
    expect(Math.abs(hips() - standing)).toBeLessThan(0.4 * legLength);
  });

  it('does not reach down a cliff that it stands at the edge of', async () => {
    const { act, nodes, rig } = await stage(bytes, { ground: { heightAt: (x) => (x > 0 ? -2 : 0) } });
    act(capsule().go(1, 0));
    for (const { ankle } of rig.legs) expect(nodes[ankle].getWorldPosition(way(0)).y).toBeGreaterThan(0);
  });

  it('stands on a platform that carries it', async () => {
    const { act, hero, nodes, rig } = await stage(bytes);
    const groundVelocity = new THREE.Vector3(2, 1, 0);
    const foot = () => hero.object.worldToLocal(nodes[rig.legs[0].ankle].getWorldPosition(way(0)));
    const home = foot();
    const { played } = act([
      'ride',
      2,
      (time) => ({ position: groundVelocity.clone().multiplyScalar(time), groundVelocity }),
    ]);
    expect(played).toEqual(['idle']);
    expect(foot().distanceTo(home)).toBeLessThan(0.01);
  });

  it('goes on through a teleport and a pause as if neither had been', async () => {
    const [plain, moved] = await Promise.all([stage(bytes), stage(bytes)]);
    const position = new THREE.Vector3();
    const away = new THREE.Vector3();
    for (let frame = 0; frame < 150; frame++) {
      position.z += 3 / 60;
      if (frame === 100) away.set(40, 7, -3);
      plain.hero.follow(1 / 60, { position });
      moved.hero.follow(1 / 60, { position: position.clone().add(away) });
      if (frame % 7 === 0) moved.hero.follow(0, { position: position.clone().add(away) });
    }
    const expected = poseOf(plain.hero);
    for (const [at, value] of poseOf(moved.hero).entries()) expect(Math.abs(value - expected[at])).toBeLessThan(1e-4);
  });

  it('passes over a skip, and falls from a ledge', async () => {
    const { act } = await stage(bytes);
    const { go } = capsule();
    act(go(1, 1.3));
    expect(act(go(0.05, 1.3, { airborne: true })).played).toEqual(['walk_forward']);
    expect(act(go(1, 1.3, { airborne: true })).played.at(-1)).toBe('fall');
  });

  it('holds together through any frames, speeds and changes of who leads', async () => {
    const { hero, nodes, legLength } = await stage(bytes, {
      ground: { heightAt: (_x, z) => 0.2 * Math.floor(3 * Math.sin(z)) },
    });
    const part = fc.oneof(fc.integer({ min: -8, max: 8 }), fc.integer({ min: -1e4, max: 1e4 }));
    const frame = fc.record({
      seconds: fc.constantFrom(0, 1e-5, 1 / 240, 1 / 60, 0.2, 3),
      velocity: fc.record({ x: part, y: part, z: part }),
      follows: fc.boolean(),
      airborne: fc.boolean(),
      jump: fc.boolean(),
    });
    for (const { seconds, follows, ...input } of fc.sample(frame, { seed: 1, numRuns: 600 })) {
      const { position } = hero.object;
      if (follows)
        hero.follow(seconds, { ...input, position: position.clone().addScaledVector(input.velocity, seconds) });
      else hero.update(seconds, input);
      expect(max(nodes.map((node) => node.getWorldPosition(way(0)).distanceTo(position)))).toBeLessThan(4 * legLength);
    }
  });

  it('names a position that is missing or no number', async () => {
    const { hero } = await stage(bytes);
    for (const position of [undefined, { x: 0, z: 0 }, way(Number.NaN)])
      expect(() => hero.follow(1 / 60, { position })).toThrow(/no position/);
  });
});

it("climbs stairs, jumps, drops off a ledge and stops at a wall by the manual's recipe for Rapier", async () => {
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  const box = (from, to, top) =>
    world.createCollider(RAPIER.ColliderDesc.cuboid(3, 2, (to - from) / 2).setTranslation(0, top - 2, (from + to) / 2));
  box(-3, 20, 0);
  for (let step = 0; step < 8; step++) box(2 + 0.3 * step, 8, 0.17 * (step + 1));
  box(16, 17, 3);
  world.step();
  const [recipe] = readFileSync('docs/three.md', 'utf8').match(/^function addPlayer[\s\S]*?^}/m);
  const { act, hero } = await stage(bytes);
  const advance = new Function('THREE', `return ${recipe}`)(THREE)(RAPIER, world, hero);
  const holding = (seconds, speed, jump = false): Act => [
    'hold',
    seconds,
    (time) => ({ step: (frame) => advance(frame, way(0, speed), jump && !time) }),
  ];
  const { position } = hero.object;

  act(holding(0.5, 0));
  const climb = [];
  while (position.z < 5 && climb.length < 10) climb.push(act(holding(1, 1.3)));
  expect(Math.abs(position.y - 8 * 0.17)).toBeLessThan(0.03);
  for (const figures of climb) {
    expectPlanted(figures, 'stairs', 5);
    expect(figures.jolt).toBeLessThan(4);
    expect(figures.played).not.toContain('fall');
  }
  expect(act(holding(1.5, 0, true)).played).toEqual(expect.arrayContaining(['jump_up', 'land']));
  expect(act(holding(5, 4)).played).toEqual(
    expect.arrayContaining(['run_forward', expect.stringMatching(/^run_jump/)]),
  );
  expect(Math.abs(position.z - 15.75)).toBeLessThan(0.05);
  expect(act(holding(1, 4)).played).toEqual(['idle']);
});
