import { describe, expect, it } from 'vitest';
import { buildCharacter } from '../../src/characters/index.ts';
import { playerOf } from '../../src/core/player.ts';
import { positionOf } from '../../src/core/skeleton.ts';
import { carriedAt } from '../../src/core/travel.ts';
import { compareVersions } from '../../src/diff/compare.ts';
import { readVersion } from '../../src/diff/version.ts';
import { extraFilesOf } from '../../src/export/side-files.ts';
import { appendClips } from '../../src/gltf/append-clips.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { joinChunks } from '../../src/gltf/container.ts';
import { toVrma } from '../../src/gltf/vrma.ts';
import { bake } from '../../src/index.ts';
import { DEFAULT_LIMITS, failuresOf } from '../../src/metrics/limits.ts';
import { measureClip } from '../../src/metrics/measure.ts';
import { createModel } from '../../src/preview/model.ts';
import { createPreviewClip, lacksTerrain } from '../../src/preview/preview-clip.ts';
import { resolveRigs } from '../../src/rig/resolve.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';
import { motionOf } from '../support/motion.ts';

const mannequin = await buildCharacter('mannequin');

async function setOf(options) {
  const { bytes, report } = await bake(mannequin, options);
  const asset = await motionOf(bytes);
  const [{ rig }] = resolveRigs(asset.character, {});
  const measure = (clip, clips = asset.clips) => measureClip(asset.character, rig, clip, { clips });
  return { ...asset, bytes, report, rig, measure };
}
const MOVES = { gait: ['walk', 'run'], directions: ['forward'], moves: ['all'] };
const inPlace = await setOf(MOVES);
const travelling = await setOf({ ...MOVES, rootMotion: true });
const withMetadata = (clip, more) => ({ ...clip, metadata: { ...clip.metadata, ...more } });
const fileOf = async (...clips) => joinChunks(await appendClips(await openAsset(mannequin), clips));

describe.each([
  ['in place', inPlace],
  ['with root motion', travelling],
])('moves %s', (_, { clips, clip, report, measure, character, rig }) => {
  it('bake with no warning, and pass', () => {
    expect(report.warnings).toEqual([]);
    for (const each of clips) expect(failuresOf(measure(each), DEFAULT_LIMITS), each.name).toEqual([]);
    expect(measure(clip('run_stop_half'))).toMatchObject({ move: 'stop', seam: null, join: expect.closeTo(0, 0) });
    expect(measure(clip('fall'))).toMatchObject({ slide: null, contacts: [], skid: null });
  });

  it('fail a join to the wrong phase, or to a loop of another speed', () => {
    const early = withMetadata(clip('walk_stop'), { from: { clip: 'walk_forward', phase: 0.5 } });
    expect(failuresOf(measure(early), DEFAULT_LIMITS)).toContain('join');
    const faster = withMetadata(clip('walk_start'), { to: { clip: 'run_forward', phase: 0 } });
    expect(failuresOf(measure(faster), DEFAULT_LIMITS)).toEqual(['join', 'jolt']);
  });

  it('are previewed on the floor, whatever terrain is given', () => {
    for (const each of clips) {
      const preview = createPreviewClip(createModel(character, rig), each, { heightAt: () => 5 });
      expect([preview.onTerrain, lacksTerrain(preview)], each.name).toEqual([false, false]);
    }
  });
});

it('a move in place, carried along its trajectory, is the move with root motion', () => {
  const { skeleton } = inPlace.character;
  const { ankle } = inPlace.rig.legs[0];
  for (const name of ['run_start', 'walk_stop_half', 'pivot_left_180']) {
    const [still, moving] = [inPlace.clip(name), travelling.clip(name)];
    const preview = createPreviewClip(createModel(inPlace.character, inPlace.rig), still);
    for (const time of [0.21, 0.58, 1].map((share) => share * still.duration)) {
      const [own, keyed] = [still, moving].map((clip) => positionOf(playerOf(skeleton, clip)(time)[ankle]));
      expect(own.applyMatrix4(preview.reachedAt(time)).distanceTo(keyed)).toBeLessThan(0.005);
    }
  }
});

it('skid is the distance by which a planted foot is dragged', () => {
  const jump = inPlace.clip('jump');
  const dragged = withMetadata(jump, {
    trajectory: [
      [0, 0, 0],
      [0.1 * jump.duration, 0, 0],
    ],
  });
  const longest = Math.max(...jump.metadata.contacts.map(({ start, end }) => end - start));
  const { skid, slide } = inPlace.measure(dragged);
  // Slide is the drag's speed in leg lengths, and skid leaves out a fifth of the touch.
  expect(skid / (0.8 * longest * slide)).toBeCloseTo(1, 1);
  expect(skid).toBeGreaterThan(DEFAULT_LIMITS.skid);
});

it('check finds the loops of a named move, and says when one is stale or gone', async () => {
  const faster = await bake(inPlace.bytes, { directions: ['forward'], speed: 1.8 });
  const cwd = scratchFolder({ 'stale.glb': faster.bytes, 'gone.glb': await fileOf(inPlace.clip('walk_stop')) });
  expect(gaitbake(['check', 'stale.glb', '--clip', 'walk_stop'], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/skid +join +jolt\n.*walk_stop .*FAILS: join/),
    stderr: expect.stringContaining('Bake moves together with the loops'),
  });
  const lenient = ['--max-join', '100', '--max-jolt', '100'];
  expect(gaitbake(['check', 'stale.glb', '--clip', 'walk_stop', ...lenient], { cwd }).status).toBe(0);
  expect(gaitbake(['check', 'gone.glb'], { cwd }).stderr).toContain('"walk_forward", "idle", which the file lacks');
});

it('a bake warns when it replaces the loops of earlier moves, and only if they no longer join', async () => {
  const warningsOf = async (options) =>
    (await bake(inPlace.bytes, { directions: 'forward', ...options })).report.warnings;
  expect(await warningsOf({ style: 'sneak' })).toEqual([expect.stringMatching(/do not join.*"walk_start" and 4 more/)]);
  for (const options of [{}, { style: 'sneak', prune: true }, { style: 'sneak', variant: 'low' }])
    expect(await warningsOf(options), JSON.stringify(options)).toEqual([]);
});

it('diff holds a trajectory to its tolerances', async () => {
  const stop = inPlace.clip('walk_stop');
  const [before, rounded, longer] = await Promise.all(
    [1, 1.00001, 1.1].map(async (scale) => {
      const trajectory = stop.metadata.trajectory.map(([x, z, turn]) => [x, scale * z, turn]);
      return readVersion(await openAsset(await fileOf(withMetadata(stop, { trajectory }))));
    }),
  );
  expect(compareVersions(before, rounded).clips).toEqual([]);
  expect(compareVersions(before, longer).clips).toMatchObject([{ metadata: ['trajectory'] }]);
});

it('clip data pairs the twins, and keeps moves out of the blend space', async () => {
  const ring = await setOf({ strafe: 'cross', directions: ['left', 'backward_left'] });
  const [{ chunks }] = await extraFilesOf(inPlace, ring.clips, { clipData: true });
  const { clips } = JSON.parse(new TextDecoder().decode(joinChunks(chunks)));
  const named = Object.fromEntries(clips.map((clip) => [clip.name, clip]));
  expect(named.walk_left).toMatchObject({ twin: 'walk_left_rear', blendPosition: [-named.walk_left.speed, 0] });
  expect(named.walk_left_rear).toMatchObject({ twin: 'walk_left', blendPosition: named.walk_left.blendPosition });
  expect(named.walk_forward).not.toHaveProperty('twin');
  expect(named.walk_stop_half).toMatchObject({ move: 'stop', from: { phase: 0.5 }, trajectory: expect.any(Array) });
  for (const name of ['walk_start', 'pivot_left_90', 'fall']) expect(named[name]).not.toHaveProperty('blendPosition');
});

it('a .vrma from VRM 0 has its trajectory turned round with the character', async () => {
  const stop = inPlace.clip('walk_stop');
  const vrm = { version: 0, bones: new Map([['hips', inPlace.rig.pelvis]]) };
  const [turned] = (await motionOf(joinChunks(await toVrma({ ...inPlace.character, vrm }, stop)))).clips;
  const [before, after] = [stop, turned].map(({ metadata }) => positionOf(carriedAt(metadata, 1, 1)));
  expect(before.length()).toBeGreaterThan(0.2);
  expect(after.add(before).length()).toBeCloseTo(0);
});
