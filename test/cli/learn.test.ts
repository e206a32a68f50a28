import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { learn } from '../../src/index.ts';
import { baked } from '../support/baked.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';

const source = await baked({}, { directions: 0, name: 'stroll', set: { stoop: 20 }, rootMotion: true, cycles: 3 });

test('a clip that starts and stops gives the walk in between', async () => {
  const path = [
    [0, 0],
    [0, 7],
  ];
  const { bytes } = await baked({}, { path, moves: 'start,stop', set: { stoop: 20 } });
  const [whole, steady] = await Promise.all(
    [bytes, source.bytes].map(async (file) => (await learn(file)).style.learned[0]),
  );
  expect(Math.abs(whole.stride / steady.stride - 1)).toBeLessThan(0.05);
  expect(Math.abs(whole.cycle / steady.cycle - 1)).toBeLessThan(0.05);
});

test('learning again keeps what the user has added, and writes over nothing else', () => {
  const cwd = scratchFolder({ 'artist.glb': source.bytes, 'other.json': '{"version": 3}' });
  writeFileSync(join(cwd, 'mine.json'), '{"format": 1, "set": {"stoop": 5}}');
  const statuses = ['mine.json', 'other.json'].map(
    (out) => gaitbake(['learn', 'artist.glb', '-o', out], { cwd }).status,
  );
  const [mine, other] = ['mine.json', 'other.json'].map((name) => JSON.parse(readFileSync(join(cwd, name), 'utf8')));
  expect([statuses, other]).toEqual([[0, 2], { version: 3 }]);
  expect(mine).toMatchObject({ format: 2, set: { stoop: 5 }, learned: [{ gait: 'walk' }] });
});

test('two walks are not taken for a walk and a run', () =>
  expect(learn(source.bytes, { clip: ['stroll', 'stroll'] })).rejects.toThrow('Give one clip for each gait'));

test('FILE#CLIP and the style that learn saves give the same bytes', async () => {
  const cwd = scratchFolder({ 'artist.glb': source.bytes, 'cast.glb': (await baked({ proportions: 'child' })).bytes });
  const bake = (out, ...more) => gaitbake(['bake', 'cast.glb', '-o', out, '--no-cache', ...more], { cwd }).status;
  expect(gaitbake(['learn', 'artist.glb', '-o', 'stroll.json'], { cwd }).stdout).toContain('learned a walk');
  expect([bake('a.glb', '--style', 'stroll.json'), bake('b.glb', '--like', 'artist.glb#stroll')]).toEqual([0, 0]);
  expect(readFileSync(join(cwd, 'a.glb')).equals(readFileSync(join(cwd, 'b.glb')))).toBe(true);
});
