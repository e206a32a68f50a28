import { describe, expect, test } from 'vitest';
import { buildCharacter } from '../../src/characters/index.ts';
import { travelled } from '../../src/core/travel.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { readClip } from '../../src/gltf/read-clips.ts';
import { bake } from '../../src/index.ts';
import { radians } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { rigsFor } from '../../src/options/rig-options.ts';
import { anchorOf, createModel } from '../../src/preview/model.ts';
import { createPreviewClip } from '../../src/preview/preview-clip.ts';
import { travelFigures } from '../../src/preview/travel.ts';
import { stilts } from '../metrics/stilts.ts';
import { scene } from './scenes.ts';

test('a walk that turns back is labelled with its speed along the path', async () => {
  const path = [
    [0, 0],
    [0, 2],
    [2, 2],
    [2, 0],
  ];
  const { bytes, report } = await bake(await buildCharacter('mannequin'), { path });
  const asset = await openAsset(bytes);
  const model = createModel(asset.character, rigsFor(asset.character, {})[0].rig);
  const [label] = travelFigures(createPreviewClip(model, await readClip(asset, 0)).travel);
  expect(Number.parseFloat(label)).toBeCloseTo(report.clips[0].speed, 1);
  // The path is 6 long less what its corners cut, and ends only 2 from where it began.
  expect(Number.parseFloat(label) * report.clips[0].duration).toBeGreaterThan(5.3);
});

const { character, rig, legLength, clip } = await stilts();
const model = createModel(character, rig);

test("an artist's clip is shown from its first key", () => {
  const plain = clip({ metadata: false });
  const tracks = plain.tracks.map((track) => ({ ...track, times: track.times.map((time) => time + 4) }));
  const [early, late] = [plain, { ...plain, duration: 5, tracks }].map((each) => createPreviewClip(model, each));
  expect(late).toMatchObject({ start: 4, duration: 1, contacts: early.contacts });
  const hipAt = ({ poseAt }) => poseAt(0.3)[rig.legs[0].hinges[0]].translation;
  expect(hipAt(late).distanceTo(hipAt(early))).toBeLessThan(1e-4);
});

test.each([30, -70, 120])(
  'a walk that turns by %i° a cycle is followed round, and goes on from its end',
  (turnRate) => {
    const steps = { speed: 0, turnRate, radius: 1.5 / radians(turnRate), cycles: 3, rootMotion: true };
    const { loop, cycle, travel, poseAt, reachedAt } = createPreviewClip(model, clip({ ...steps, metadata: false }));
    expect([loop, cycle, travel.speed]).toEqual([true, 1, expect.closeTo(1.5 * legLength, 1)]);
    const end = anchorOf(model, poseAt(0)).applyMatrix4(travelled(travel, 3));
    expect(end.distanceTo(anchorOf(model, poseAt(3)))).toBeLessThan(1e-3);
    const ahead = new Vector3(0, 0, 1).transformDirection(reachedAt(1));
    expect(Math.atan2(ahead.x, ahead.z)).toBeCloseTo(radians(turnRate), 2);
  },
);

test('a spin is watched from one side', () => {
  const spin = createPreviewClip(model, clip({ speed: 0, turnRate: 90, rootMotion: true, metadata: false }));
  expect(new Vector3(0, 0, 1).transformDirection(spin.reachedAt(0.5)).z).toBeCloseTo(1);
  expect(travelFigures(spin.travel)).toEqual([]);
});

test("an artist's speed is stated with the slide, and doubted as the feet slide", () => {
  expect(travelFigures(createPreviewClip(model, clip({ metadata: false })).travel)).toEqual([
    expect.stringMatching(/^[\d.]+ units\/s$/),
    expect.stringMatching(/^feet slide [0-4]%$/),
  ]);
  const said = [12, 96, null].map((slide) => travelFigures({ velocity: [0, 0, 24.37], slide }).join(', '));
  expect(said).toEqual([
    'about 24 units/s, feet slide 12%',
    'perhaps 24 units/s, feet slide 96%',
    'perhaps 24 units/s, feet never touch',
  ]);
});

test.each([
  ['with legs', true, 0],
  ['with legs', true, 0.8],
  ['with none', false, 0],
  ['with none', false, 0.8],
])('a body %s that falls does not fall further on each lap', async (_, hasRig, ahead) => {
  const { model, clip } = await scene();
  const fall = { ...clip({ rootMotion: true, velocity: [0, 0, ahead] }, (time) => -0.7 * time), metadata: undefined };
  const { loop, travel } = createPreviewClip(hasRig ? model : createModel(model.character), fall);
  expect(loop && travel.velocity.some(Boolean)).toBe(false);
});

describe.each(['mannequin', 'quadruped'])('the ground of the %s', (name) => {
  async function traced(options) {
    const asset = await openAsset(
      (await bake(await buildCharacter(name), { directions: 'forward', ...options })).bytes,
    );
    const model = createModel(asset.character, rigsFor(asset.character, {})[0].rig);
    return { model, preview: createPreviewClip(model, await readClip(asset, 0)) };
  }

  test.each([
    ['a slight rise', (_, z) => 0.02 * z],
    ['hills', (x, z) => 0.12 * Math.sin(1.5 * z) + 0.1 * x],
  ])('is traced from its footsteps on %s', async (_, heightAt) => {
    const { model, preview } = await traced({ terrain: { heightAt }, cycles: 2 });
    expect(preview).toMatchObject({ onTerrain: true, isTraced: true });
    for (let share = 0; share <= 1; share += 0.05) {
      const { x, z } = anchorOf(model, preview.poseAt(share * preview.duration));
      expect(Math.abs(preview.ground.heightAt(x, z) - heightAt(x, z))).toBeLessThan(0.01 * model.size);
    }
  });

  test('is the floor under a path on the level', async () => {
    const path = [
      [0, 0],
      [0, 2],
      [1, 3],
    ];
    for (const gait of ['walk', 'run']) expect((await traced({ path, gait })).preview.onTerrain).toBe(false);
  });
});
