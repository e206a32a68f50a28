import { Vector3 } from 'three';
import { expect, it } from 'vitest';
import { rabbit } from '../../fixtures/characters/hoppers.ts';
import { dress } from '../../fixtures/characters/index.ts';
import { buildCharacter } from '../../src/characters/index.ts';
import { bake } from '../../src/index.ts';
import { degrees, max, range } from '../../src/math/scalar.ts';
import { Locomotion } from '../../src/runtime/index.ts';
import { expectPlanted } from './planted.ts';
import { load, stage, way } from './play.ts';

async function creature(name, options, settings = {}) {
  const gltf = await load((await bake(await buildCharacter(name), { directions: 'forward', ...options })).bytes);
  const hero = new Locomotion(gltf, settings);
  /** Returns the clips that led, in order. */
  const hold = (seconds, input, each = () => {}) => [
    ...new Set(
      range(60 * seconds, () => {
        hero.update(1 / 60, input);
        each();
        return hero.playing.sort((a, b) => b.weight - a.weight)[0].name;
      }),
    ),
  ];
  return { hero, hold };
}

it('takes a fish along a velocity in three dimensions, nose first', async () => {
  const { hero, hold } = await creature('fish', { pack: 'player' });
  const velocity = way(120).setY(-0.6).setLength(hero.speeds.swim);
  expect(hold(8, { velocity })).toEqual(expect.arrayContaining(['swim_turn_left', 'swim_forward']));
  expect(hero.velocity.distanceTo(velocity)).toBeLessThan(0.01 * hero.speeds.swim);
  const places = [];
  hero.object.traverse((node) => node.isBone && places.push(node.getWorldPosition(new Vector3())));
  places.sort((a, b) => a.dot(velocity) - b.dot(velocity));
  expect(degrees(places.at(-1).sub(places[0]).angleTo(velocity))).toBeLessThan(15);
  expect(hold(3, {}).at(-1)).toBe('swim_idle');
});

it('never moves a snake sideways, even to turn round', async () => {
  const { hero, hold } = await creature('snake', { pack: 'player' });
  const slips = [];
  const watch = () => slips.push(Math.abs(hero.velocity.dot(way(90).applyQuaternion(hero.object.quaternion))));
  hold(2, { velocity: way(0, hero.speeds.slither) }, watch);
  hold(14, { velocity: way(175, hero.speeds.slither).setY(1) }, watch);
  expect(max(slips)).toBeLessThan(0.1 * hero.speeds.slither);
  expect(hero.velocity.distanceTo(way(175, hero.speeds.slither))).toBeLessThan(0.02 * hero.speeds.slither);
});

it('has a bird take off, climb, hover, glide down and land', async () => {
  const options = { gait: ['idle', 'walk', 'fly'], moves: ['start', 'stop'] };
  const { hero, hold } = await creature('bird', options, { ground: { heightAt: () => 0 } });
  const velocity = new Vector3(0, 0.3, 1).setLength(hero.speeds.fly);
  expect(hold(4, { gait: 'fly', velocity })).toEqual(['fly_take_off', 'fly_forward']);
  expect(hero.velocity.distanceTo(velocity)).toBeLessThan(0.01 * hero.speeds.fly);
  expect(hold(2, { gait: 'fly' }).at(-1)).toBe('hover');
  expect(hold(12, {}).slice(-3)).toEqual(['glide', 'fly_land', 'idle']);
  expect(Math.abs(hero.object.position.y)).toBeLessThan(1e-3);
});

it('hops a rabbit round a bend and to a stop, with planted feet', async () => {
  const { bytes } = await bake((await dress({ body: rabbit() })).bytes, {
    gait: ['idle', 'hop'],
    directions: 'forward',
  });
  const { act } = await stage(bytes);
  const bend = act(['bend', 3, (time, { hop }) => ({ velocity: way(40 * time, hop) })]);
  expect(bend.played).toContain('hop_forward');
  expectPlanted(bend, 'bend', 5);
  expectPlanted(act(['stop', 2, () => ({})]), 'stop', 5);
});
