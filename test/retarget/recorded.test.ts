import { expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { playerOf } from '../../src/core/player.ts';
import { positionOf } from '../../src/core/skeleton.ts';
import { bake } from '../../src/index.ts';
import { degrees, mean, range } from '../../src/math/scalar.ts';
import { takeOf } from '../bvh/take.ts';
import { openActor } from './footwork.ts';

it('keeps the lean of a recorded run whose zero pose is slumped', async () => {
  const { bytes, nodes } = await dress();
  const run = await openActor((await bake(bytes, { gait: 'run', directions: 'forward', style: 'sneak' })).bytes);
  const [clip] = run.clips;
  const play = playerOf(run.character.skeleton, clip);
  const first = { ...clip, velocity: clip.metadata.velocity, world: (phase) => play(phase * clip.duration) };
  const take = takeOf({ character: run.character, nodes, first }, { frames: 45, slumped: true });
  const made = await bake(bytes, { retarget: { bytes: new TextEncoder().encode(take), name: 'run.bvh' } });
  const leanIn = ({ character, clips: [own] }): number => {
    const worldAt = playerOf(character.skeleton, own);
    const leans = range(20, (k) => {
      const world = worldAt((own.duration * k) / 20);
      const { y, z } = positionOf(world[nodes.neck]).sub(positionOf(world[nodes.hips]));
      return degrees(Math.atan2(z, y));
    });
    return mean(leans);
  };
  expect(made.report.warnings).toEqual([]);
  expect(leanIn(run)).toBeGreaterThan(12);
  expect(Math.abs(leanIn(await openActor(made.bytes)) - leanIn(run))).toBeLessThan(5);
});
