import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { expect, test } from 'vitest';
import { stilts } from '../metrics/stilts.ts';
import { BIN, gaitbake, scratchFolder } from '../support/cli.ts';

const { clip, fileWith } = await stilts();
const idle = clip({ name: 'idle', speed: 0 });
const before = await fileWith(clip({ name: 'walk' }), idle);
const after = await fileWith(clip({ name: 'walk', speed: 1.5 }), idle);
const repacked = await new NodeIO().writeBinary(await new NodeIO().readBinary(before));

test('prints what moved and exits 1, or prints nothing and exits 0', () => {
  const cwd = scratchFolder({ 'a.glb': before, 'b.glb': after, 'c/a.glb': repacked });
  const { status, stdout } = gaitbake(['diff', 'a.glb', 'b.glb'], { cwd });
  expect(stdout).toMatch(/^b\.glb\n {2}~ walk\n {6}moves up to [\d.]+: \S+ at [\d.]+ s\n {6}speed [\d.]+ → [\d.]+\n$/);
  expect(status).toBe(1);
  expect(gaitbake(['diff', 'a.glb', 'c'], { cwd })).toEqual({ status: 0, stdout: '', stderr: '' });
});

test('compares folders past a broken file, and the JSON report keeps its form', () => {
  const cwd = scratchFolder({
    ...{ 'a/bad.glb': before, 'a/gone.glb': before, 'a/same.glb': before, 'a/x/hero.glb': before },
    ...{ 'b/bad.glb': 'oops', 'b/new.glb': before, 'b/same.glb': repacked, 'b/x/hero.glb': after },
  });
  const { status, stdout, stderr } = gaitbake(['diff', 'a', 'b', '--json'], { cwd });
  const number = expect.any(Number);
  const distance = { value: number, joint: expect.any(String), time: number };
  const walk = { name: 'walk', status: 'changed', distance, speed: { before: number, after: number } };
  expect(JSON.parse(stdout)).toEqual({
    format: 1,
    files: [
      { file: 'bad.glb', status: 'failed', clips: [], other: [], error: expect.stringMatching(/^b.bad\.glb: /) },
      { file: 'gone.glb', status: 'removed', clips: [], other: [] },
      { file: 'new.glb', status: 'added', clips: [], other: [] },
      { file: 'x/hero.glb', status: 'changed', clips: [walk], other: [] },
    ],
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: b.bad\.glb: /)]);
});

test('names stay text in Markdown', async () => {
  const cwd = scratchFolder({
    'a.glb': before,
    'b.glb': await fileWith(clip({ name: 'walk' }), { ...idle, name: '`<img> @all | [x](y)\n# z' }),
  });
  expect(gaitbake(['diff', 'a.glb', 'b.glb', '--markdown'], { cwd }).stdout.split('\n')).toEqual([
    '### `b.glb`',
    '',
    '| Clip | Status | Details |',
    '|---|---|---|',
    '| `idle` | removed |  |',
    '| `` `<img> @all \\| [x](y)\\u000a# z `` | added |  |',
    '',
  ]);
});

test('git diff shows the clip that changed, nothing for a repack, and goes on past a broken file', () => {
  const cwd = scratchFolder({ '.gitattributes': '*.glb diff=gaitbake\n', 'my hero.glb': before });
  const textconv = `diff.gaitbake.textconv="${process.execPath}" "${BIN}" diff --textconv`;
  // A hook that runs the tests would otherwise point git at the project's own repository.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));
  const git = (...args: string[]) => execFileSync('git', ['-c', textconv, ...args], { cwd, env, encoding: 'utf8' });
  git('init', '--quiet');
  git('add', '.');
  const changedLines = (bytes: Uint8Array | string) => {
    writeFileSync(join(cwd, 'my hero.glb'), bytes);
    return git('diff', '--no-color', '--no-ext-diff').match(/^[-+](?![-+]).*/gm) ?? [];
  };
  const lines = changedLines(after);
  expect(lines).toContainEqual(expect.stringMatching(/^\+walk {2}speed 1\.\d+$/));
  expect(lines.filter((line) => !line.startsWith('walk', 1))).toEqual([]);
  expect(changedLines(repacked)).toEqual([]);
  expect(changedLines('oops')).toContainEqual(expect.stringMatching(/^\+unreadable \w+: it is not a glTF/));
});
