import { execFile, spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { afterAll, describe, expect, it } from 'vitest';
import { clipNames } from '../../src/gltf/read-clips.ts';
import { loadAsset } from '../../src/host/files/load-asset.ts';
import { clipOf, triangle, withClips } from '../gltf/samples.ts';
import { scratchFolder } from '../support/cli.ts';

const home = mkdtempSync(join(tmpdir(), 'gaitbake-'));
const script = join(home, 'faulty-save.mjs');
afterAll(() => rmSync(home, { recursive: true }));
buildSync({
  entryPoints: [fileURLToPath(new URL('faulty-save.ts', import.meta.url))],
  outdir: home,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  format: 'esm',
  platform: 'node',
  mainFields: ['module', 'main'],
  external: ['draco3dgltf'],
  splitting: true,
});

const save = (cwd, ...args) => spawnSync(process.execPath, [script, ...args.map(String)], { cwd, encoding: 'utf8' });
const leftovers = (folder) => readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.tmp'));

/** What a reader finds: the clips, and a coordinate that is read rightly only from the matching .bin. */
async function stateOf(path) {
  const { asset } = await loadAsset(path);
  return `${clipNames(asset)} ${asset.character.parts[0].positions[3]}`;
}

/** The triangle after the artist has widened it, with its positions elsewhere in the .bin. */
const widened = triangle();
widened.bin.fill(0, 0, 36);
widened.attributes.POSITION = widened.addAccessor(new Float32Array([0, 0, 0, 2, 0, 0, 0, 1, 0]), 'VEC3');

const SCENES = {
  'a GLB in place': {
    files: { 'a.glb': triangle().glb() },
    input: 'a.glb',
    output: 'a.glb',
    states: [' 1', 'walk 1'],
    steps: 4,
  },
  'a .gltf in place': {
    files: { 'a.gltf': triangle().gltf('a.bin'), 'a.bin': triangle().bin },
    input: 'a.gltf',
    output: 'a.gltf',
    states: [' 1', 'walk 1'],
    steps: 4,
  },
  'a .gltf and its .bin over earlier ones': {
    files: {
      'a.gltf': widened.gltf('a.bin'),
      'a.bin': widened.bin,
      'out/a.gltf': await withClips(triangle().gltf('a.bin'), [clipOf('idle')], { readResource: () => triangle().bin }),
      'out/a.bin': triangle().bin,
    },
    input: 'a.gltf',
    output: 'out/a.gltf',
    states: ['idle 1', 'walk 2'],
    steps: 12,
  },
};

describe.skipIf(process.platform === 'win32')('a real process', () => {
  describe.each(Object.entries(SCENES))('saving %s', (_, { files, input, output, states, steps }) => {
    it.each(['SIGKILL', 'ENOSPC'])(
      `leaves the old file or the new after %s at each of its ${steps} steps`,
      async (fault) => {
        for (let step = 1; step <= steps; step++) {
          const folder = scratchFolder(files);
          const { signal, status, stderr } = save(folder, input, output, 'walk', fault, step);
          if (fault === 'SIGKILL') expect(signal).toBe(fault);
          else
            expect([status, stderr, leftovers(folder)]).toEqual([2, expect.stringContaining('the disk is full'), []]);
          expect(states).toContain(await stateOf(join(folder, output)));
          if (step < steps) continue;
          // The next run has no step beyond those that were tried, finishes the job and tidies up.
          expect(save(scratchFolder(files), input, output, 'walk', fault, steps + 1).status).toBe(0);
          expect(save(folder, input, output, 'walk').status).toBe(0);
          expect([await stateOf(join(folder, output)), leftovers(folder)]).toEqual([states[1], []]);
        }
      },
    );
  });

  it('notices when the system takes only part of a write', () => {
    const folder = scratchFolder({ 'a.glb': triangle().glb() });
    const { status, stderr } = spawnSync(
      'sh',
      ['-c', 'ulimit -f 1; exec "$0" "$1" a.glb a.glb walk', process.execPath, script],
      { cwd: folder, encoding: 'utf8' },
    );
    expect([status, stderr]).toEqual([2, expect.stringContaining('a.glb: it cannot be written')]);
    expect([readdirSync(folder), readFileSync(join(folder, 'a.glb'))]).toEqual([['a.glb'], triangle().glb()]);
  });

  it('is refused by a read-only folder, and says so', () => {
    const folder = scratchFolder({ 'a.glb': triangle().glb() });
    chmodSync(folder, 0o555);
    const { status, stderr } = save(folder, 'a.glb', 'a.glb', 'walk', 'unprivileged');
    chmodSync(folder, 0o700);
    expect([status, stderr]).toEqual([2, expect.stringContaining('its folder is not writable')]);
    expect(readFileSync(join(folder, 'a.glb'))).toEqual(triangle().glb());
  });

  it('and five others, all on one file, leave it whole', async () => {
    const cwd = scratchFolder({ 'a.glb': triangle().glb() });
    const runs = await Promise.all(
      [...'abcdef'].map(
        (name) =>
          new Promise((resolve) => {
            execFile(process.execPath, [script, 'a.glb', 'a.glb', name], { cwd }, (_, __, stderr) =>
              resolve({ name, stderr }),
            );
          }),
      ),
    );
    for (const { stderr } of runs) expect(stderr).toMatch(/^$|changed during the bake/);
    const names = clipNames((await loadAsset(join(cwd, 'a.glb'))).asset);
    expect(names.length).toBeGreaterThan(0);
    expect(runs.filter(({ stderr }) => !stderr).map(({ name }) => name)).toEqual(expect.arrayContaining(names));
    expect(leftovers(cwd)).toEqual([]);
  });
});
