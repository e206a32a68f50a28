import { chmodSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { readCode, writeCode } from '../../src/host/code-cache.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';

const CODE = Buffer.from('0123456789'.repeat(10));
const flipped = (bytes) => bytes.map((byte, at) => (at === 70 ? byte ^ 1 : byte));

test.each([
  ['cut short', (path) => writeFileSync(path, readFileSync(path).subarray(0, 60))],
  ['emptied', (path) => writeFileSync(path, '')],
  ['changed in one bit', (path) => writeFileSync(path, flipped(readFileSync(path)))],
  ["replaced by another version's", (path) => renameSync(path.replace(/a\.v8$/, 'b.v8'), path)],
  ...(process.getuid ? [['open to others', (path) => chmodSync(path, 0o666)]] : []),
])('code that is %s is not used', (_, spoil) => {
  const folder = scratchFolder();
  for (const name of ['a.v8', 'b.v8']) writeCode(folder, name, CODE);
  expect(readCode(folder, 'a.v8')).toEqual(CODE);
  spoil(join(folder, 'a.v8'));
  expect(readCode(folder, 'a.v8')).toBeUndefined();
});

test('the folder stays small, and keeps what is not ours', () => {
  const folder = scratchFolder({ 'notes.txt': 'mine' });
  for (let build = 0; build < 30; build++) writeCode(folder, `${build}.v8`, CODE);
  expect(readdirSync(folder)).toHaveLength(13);
  expect(readdirSync(folder)).toContain('notes.txt');
});

test('a bake leaves code that the next one takes, and gives the same bytes with it, without it or despite it', async () => {
  const cwd = scratchFolder({ 'a.glb': (await dress()).bytes, blocked: 'a file' });
  const bake = (cache = 'cache', env = {}) => {
    const line = 'bake a.glb -o b.glb --directions forward --no-cache';
    const run = gaitbake(line.split(' '), { cwd, env: { GAITBAKE_CACHE_DIR: cache, ...env } });
    expect(run).toMatchObject({ status: 0, stderr: '' });
    return run.stdout.split(' ')[0];
  };
  expect(bake()).toBe('baked');
  const [path] = readdirSync(join(cwd, 'cache/code')).map((name) => join(cwd, 'cache/code', name));
  const written = statSync(path).ino;
  // Code that V8 refused would be written anew.
  expect([bake(), statSync(path).ino]).toEqual(['unchanged', written]);
  expect(bake('cache', { NODE_OPTIONS: '--max-old-space-size=900' })).toBe('unchanged');
  expect(bake('blocked/cache')).toBe('unchanged');
});
