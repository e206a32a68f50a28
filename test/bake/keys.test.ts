import { expect, test } from 'vitest';
import { subtree } from '../../src/core/skeleton.ts';
import { baked, over } from '../support/baked.ts';

const keyCount = ({ tracks }) => tracks.reduce((sum, { times }) => sum + times.length, 0);

test('keys run from 0 to the closing key, with continuous signs', async () => {
  const { clips } = await baked({ axes: 5 }, { gait: 'run,turn', directions: 'forward', rootMotion: true, cycles: 7 });
  for (const { tracks, duration } of clips) {
    for (const { path, times, values } of tracks) {
      expect([times[0], times.at(-1)]).toEqual([0, duration]);
      if (path !== 'rotation') continue;
      const dots = Array.from(times.slice(1), (_, k) =>
        [0, 1, 2, 3].reduce((sum, i) => sum + values[4 * k + i] * values[4 * k + 4 + i], 0),
      );
      expect(Math.min(...dots)).toBeGreaterThan(0);
    }
  }
});

test.each([0.002, 0.005])('keys are dropped within %d at the feet', async (tolerance) => {
  const [all, fewer] = await Promise.all(
    [0, tolerance].map((each) => baked({}, { directions: 'forward', tolerance: each })),
  );
  expect(keyCount(fewer.first)).toBeLessThan(0.8 * keyCount(all.first));
  for (const joint of ['leftToes', 'rightFoot']) {
    const errors = over((phase) => fewer.first.at(joint, phase).distanceTo(all.first.at(joint, phase)), 101);
    expect(Math.max(...errors)).toBeLessThan(1.1 * tolerance);
  }
});

test('channels that never change are left out, and steady ones have two keys', async () => {
  const { first, nodes, rig } = await baked({}, { directions: 'forward' });
  expect(first.tracks.filter(({ path }) => path !== 'rotation').map(({ joint }) => joint)).toEqual([nodes.hips]);
  const fingers = first.tracks.filter(({ joint }) => joint === rig.arms[0].fingers[0][0]);
  expect(fingers.map(({ times }) => times.length)).toEqual([2]);
});

test.each([
  ['upper-body', 'spine'],
  ['arms', 'leftShoulder'],
  ['LEFTLOWERARM', 'leftLowerArm'],
])('%s can be left unkeyed', async (unkeyed, top) => {
  const { first, nodes, character } = await baked({}, { directions: 'forward', unkeyed });
  const left = subtree(character.skeleton, nodes[top]);
  expect(first.tracks.filter(({ joint }) => left.includes(joint))).toEqual([]);
  expect(first.figures().slide).toBeLessThan(0.5);
});

test('a joint that moves a foot cannot', async () => {
  await expect(baked({}, { unkeyed: 'hips' })).rejects.toThrow(/moves a foot/);
});

test('moves still meet their loops when the tolerance is coarse', async () => {
  const options = { gait: 'idle,walk,run', directions: 'forward', moves: 'start,stop', tolerance: 0.02 };
  const { report } = await baked({}, options);
  expect(report.warnings.filter((warning) => /join is/.test(warning))).toEqual([]);
});
