import { expect, it } from 'vitest';
import { buildCharacter } from '../../src/characters/index.ts';
import { bake } from '../../src/index.ts';

const fish = await buildCharacter('fish');

it.each(['godot', 'unity', 'unreal'])('a pack gives a fish a controller for %s', async (engine) => {
  const { report, extraFiles } = await bake(fish, { pack: 'player', engine, controller: true, fileName: 'fish.glb' });
  expect(report.clips.map(({ name }) => name)).toContainEqual(expect.stringMatching(/^swim_forward/));
  expect(Object.keys(extraFiles).length).toBeGreaterThan(1);
  expect(report.warnings).toEqual([]);
});
