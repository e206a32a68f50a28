import { Group, Vector2 } from 'three';
import { expect, it } from 'vitest';
import { buildCharacter } from '../../src/characters/index.ts';
import { bake } from '../../src/index.ts';
import { findModel } from '../../src/preview/model.ts';
import { describe } from '../../src/preview/page/describe.ts';
import { createPreviewClip } from '../../src/preview/preview-clip.ts';
import { Actor } from '../../src/preview/viewer/actor.ts';
import { Drive } from '../../src/preview/viewer/drive.ts';
import { Playground } from '../../src/preview/viewer/playground.ts';
import { load } from '../runtime/play.ts';
import { motionOf } from '../support/motion.ts';

const { bytes } = await bake(await buildCharacter('mannequin'), {
  gait: ['idle', 'walk', 'run'],
  directions: 'forward',
});
const { character, clips } = await motionOf(bytes);
const model = findModel(character, {});
const data = describe(model, new Map(clips.map((clip, index) => [index, createPreviewClip(model, clip)])));

/** Holds W from `left` sizes to the side, and gives the middle's place and the speed after each frame. */
async function cross(left: number, gait: string, seconds: number, frame = 1 / 30) {
  const { scene, animations, nodes } = await load(bytes);
  const loaded = { carrier: new Group().add(scene), animations, nodes };
  const drive = new Drive(
    { data, loaded, actor: new Actor(loaded), footprints: { under: () => [] } },
    new Playground(data),
  );
  loaded.carrier.position.x = left * data.size;
  return Array.from({ length: seconds / frame }, () => {
    drive.advance(frame, { heading: 0, move: new Vector2(0, 1), turn: 0, gait, response: 0.3 });
    const { y, z } = drive.show().focus;
    return { rise: y - data.centre[1], z, speed: drive.speed };
  });
}

it.each([
  ['the stairs', 1.15],
  ['the ramp', 2.25],
])('climbs %s to the landing, and falls from its far edge', async (_, left) => {
  const rises = (await cross(left, 'walk', 12)).map(({ rise }) => rise);
  expect(Math.max(...rises)).toBeGreaterThan(0.9);
  expect(rises.at(-1)).toBeCloseTo(0);
  const falling = rises.filter((rise, at) => rise < rises[at - 1] - 1e-6);
  expect(falling.length).toBeGreaterThan(9);
});

it.each([1 / 30, 1 / 4])('stops at the wall and stands, with frames of %f s', async (frame) => {
  const [free, blocked] = [await cross(0, 'run', 6, frame), await cross(-1.5, 'run', 6, frame)];
  expect(blocked.at(-1).z).toBeLessThan(0.5 * free.at(-1).z);
  expect(blocked.at(-1).speed).toBeLessThan(0.05);
  expect(Math.max(...blocked.map(({ rise }) => rise))).toBeCloseTo(0);
});
