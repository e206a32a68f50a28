import { expect, test } from 'vitest';
import { findClips } from '../../src/gltf/find-clips.ts';

const NAMES = ['Walk', 'walk', 'walk (old)', 'Armature|Run', '0', undefined];
const asset = { json: { animations: NAMES.map((name) => ({ name })) } };

test.each([
  [['walk'], [1]],
  [['WALK'], [0, 1]],
  [
    ['run', 'w*', 'Walk'],
    [3, 0, 1, 2],
  ],
  [['*(OLD)'], [2]],
  [
    ['0', '1'],
    [4, 1],
  ],
  [['animation_5'], [5]],
])('%j finds %j', (patterns, indexes) => {
  expect(findClips(asset, patterns)).toEqual(indexes);
});

test.each(['wal.', 'un', '6'])('%s finds nothing', (pattern) => {
  expect(() => findClips(asset, [pattern])).toThrow(`it has no clip "${pattern}"`);
});
