import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { NodeIO } from '@gltf-transform/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { startProgress } from '../../src/cli/progress.ts';
import { BIN, gaitbake, scratchFolder } from '../support/cli.ts';

const [ann, bob, fish] = await Promise.all(
  [{}, { convention: 'mixamo', scale: 1.1 }, { body: 'fish' }].map(async (outfit) => (await dress(outfit)).bytes),
);
const QUICK = ['--directions', 'forward', '--no-cache'];
const CAST = { 'in/ann.glb': ann, 'in/İı é/bob.GLB': bob, 'in/cy.glb': bob };
const PATIENTLY = { timeout: 60_000, interval: 50 };

function contentsOf(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, 'base64')]));
}

function start(args: string[], cwd: string): { child: ChildProcess; log: () => string } {
  const child = spawn(process.execPath, [BIN, ...args], { cwd });
  onTestFinished(() => void child.kill('SIGKILL'));
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (log += data));
  return { child, log: () => log };
}

test('the bytes are the same for any worker count, folder, locale, time zone and split into shards', () => {
  const [here, there] = [scratchFolder(CAST), scratchFolder(CAST)];
  expect(gaitbake(['bake', 'in', '--out-dir', 'out', '-j', '1', ...QUICK], { cwd: here }).status).toBe(0);
  const whole = contentsOf(join(here, 'out'));
  // Each output, and the record of what made it.
  expect(Object.keys(whole)).toHaveLength(6);
  for (const shard of ['1/2', '2/2']) {
    gaitbake(['bake', 'in', '--out-dir', 'shards', '--shard', shard, ...QUICK], { cwd: here });
  }
  expect(contentsOf(join(here, 'shards'))).toEqual(whole);
  const env = { LC_ALL: 'tr_TR.UTF-8', TZ: 'Pacific/Chatham' };
  gaitbake(['bake', join(there, 'in'), '-j', '3', ...QUICK], { env });
  const outputs = Object.entries(whole).filter(([name]) => !name.startsWith('.gaitbake'));
  expect(contentsOf(join(there, 'in'))).toEqual(Object.fromEntries(outputs));
});

test('a prop is skipped, a broken file is reported, and the rest go on', () => {
  const cwd = scratchFolder({ 'a.glb': ann.subarray(0, 999), 'b.glb': fish, 'c.glb': ann });
  const { status, stdout, stderr } = gaitbake(['bake', '.', '-j', '2', ...QUICK], { cwd });
  expect(status).toBe(2);
  expect(stdout).toMatch(/^baked c\.glb: 1 clip, slide up to [\d.]+%\n3 files: 1 baked, 1 skipped, 1 failed\n$/);
  expect(stderr.trim().split('\n').sort()).toEqual([
    expect.stringMatching(/^error: a\.glb: /),
    expect.stringMatching(/^skipped b\.glb: .*legs/),
  ]);
  expect(gaitbake(['bake', 'b.glb'], { cwd }).status).toBe(2);
});

test.each([
  ['throws', 'queueMicrotask(() => { throw new Error("lost"); });'],
  ['exits', 'process.exit(1);'],
])('a worker that %s costs only its own file', (_, death) => {
  const cwd = scratchFolder({
    'a.glb': ann,
    'b.glb': ann,
    'c.glb': ann,
    'd.glb': ann,
    'fault.cjs': `
      const { isMainThread } = require('node:worker_threads');
      const fs = require('node:fs');
      const { statSync } = fs;
      fs.statSync = (path, ...rest) => {
        if (!isMainThread && String(path).endsWith('b.glb')) { ${death} }
        return statSync(path, ...rest);
      };
      require('node:module').syncBuiltinESMExports();`,
  });
  const run = gaitbake(['bake', '.', '-j', '2', '--json', ...QUICK], { cwd, env: { NODE_OPTIONS: '-r ./fault.cjs' } });
  expect(run.stderr).toContain('b.glb: its worker died');
  expect(JSON.parse(run.stdout).files.map(({ status }) => status)).toEqual(['baked', 'failed', 'baked', 'baked']);
  expect(run.status).toBe(2);
  // Node may let a dying worker finish its pending promises, so the file is whole as it was or whole as baked.
  const [baked, left] = ['a.glb', 'b.glb'].map((name) => readFileSync(join(cwd, name)));
  expect(left.equals(ann) || left.equals(baked)).toBe(true);
});

test.each(['1', '2'])('Ctrl-C with --jobs %s stops early, and leaves each file old or new', async (jobs) => {
  const names = Array.from({ length: 200 }, (_, index) => `${index}.glb`);
  const cwd = scratchFolder(Object.fromEntries(names.map((name) => [name, ann])));
  const { child, log } = start(['bake', '.', '-j', jobs, ...QUICK], cwd);
  await vi.waitFor(() => expect(log()).toContain('baked'), PATIENTLY);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  const after = contentsOf(cwd);
  expect(Object.keys(after).sort()).toEqual(names.sort());
  expect(new Set(Object.values(after)).size).toBe(2);
});

test('--watch bakes on a save, on new settings and on a new file, and outlives a mistake', async () => {
  const cwd = scratchFolder({ 'in/a.glb': ann });
  const { log } = start(['bake', 'in', '--watch', '-j', '1', ...QUICK], cwd);
  const save = (name: string, content: string | Uint8Array) => {
    writeFileSync(join(cwd, 'saving'), content);
    renameSync(join(cwd, 'saving'), join(cwd, name));
  };
  const bakes = (count: number) => vi.waitFor(() => expect(log().match(/^baked/gm)).toHaveLength(count), PATIENTLY);
  await bakes(1);
  save('in/a.glb', bob);
  await bakes(2);
  save('gaitbake.config.json', '{ "defaults": ');
  await vi.waitFor(() => expect(log()).toContain('not valid JSON'), PATIENTLY);
  save('gaitbake.config.json', '{ "defaults": { "speed": 1 } }');
  await bakes(3);
  save('in/b.glb', bob);
  await bakes(4);
  expect(readFileSync(join(cwd, 'in/a.glb')).equals(readFileSync(join(cwd, 'in/b.glb')))).toBe(true);
  expect(log().match(/^error/gm)).toHaveLength(1);
});

test('--watch copies a texture that arrives after its model', async () => {
  const { json, resources } = await new NodeIO().binaryToJSON(ann);
  json.buffers[0].uri = 'a.bin';
  json.images = [{ uri: 'maps/skin.png' }];
  const cwd = scratchFolder({
    'in/a.gltf': JSON.stringify(json),
    'in/a.bin': Object.values(resources)[0],
    'in/maps/x': '',
  });
  const { log } = start(['bake', 'in', '--out-dir', 'out', '--watch', ...QUICK], cwd);
  await vi.waitFor(() => expect(log()).toMatch(/^baked/m), PATIENTLY);
  // The watcher runs a job once more after its own write, which must not be what finds the texture.
  await setTimeout(2000);
  writeFileSync(join(cwd, 'in/maps/skin.png'), 'late');
  await vi.waitFor(() => expect(readFileSync(join(cwd, 'out/maps/skin.png'), 'utf8')).toBe('late'), PATIENTLY);
});

test.each([true, false])('the progress bar is drawn only on a terminal (%s)', (isTTY) => {
  vi.stubEnv('TERM', 'xterm');
  let screen = '';
  const progress = startProgress(2, { isTTY, write: (text: string) => (screen += text) } as never);
  progress.advance(() => (screen += 'one\n'));
  progress.end();
  const bar = (filled: number, count: string) => `${'█'.repeat(filled).padEnd(24, '░')} ${count}\r\x1b[2K`;
  expect(screen).toBe(isTTY ? `${bar(0, '0/2')}one\n${bar(12, '1/2')}` : 'one\n');
});

test('--config takes the place of the settings file that would be found, and its paths start from its own folder', () => {
  const cwd = scratchFolder({
    'ann.glb': ann,
    'gaitbake.config.json': '{ "defaults": { "name": "found" } }',
    'ci/other.json': '{ "defaults": { "name": "{style}", "style": "slow.json" } }',
    'ci/slow.json': '{ "name": "chosen" }',
  });
  const bake = (...flags) => gaitbake(['bake', 'ann.glb', '-o', 'out.glb', ...QUICK, ...flags], { cwd });
  expect(bake().stdout).toContain('found');
  expect(bake('--config', 'ci/other.json')).toMatchObject({ status: 0, stdout: expect.stringContaining('chosen') });
  expect(bake('--config', 'absent.json')).toMatchObject({ status: 2, stderr: expect.stringContaining('absent.json') });
});
