import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { fbxOf } from '../../fixtures/fbx.ts';
import { bake, detectRig } from '../../src/index.ts';
import { CLIPS, library, withClips } from '../retarget/acted.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';

const hero = (await dress({ proportions: 'child' })).bytes;
const [squat, clap] = await Promise.all([0, 1].map((i) => withClips([{ ...CLIPS[i], name: 'mixamo.com' }])));

function project(files: Record<string, string | Uint8Array>) {
  const cwd = scratchFolder({ 'hero.glb': hero, ...files });
  const run = (line: string) =>
    gaitbake(['bake', ...line.split(' ')], {
      cwd,
      env: { GAITBAKE_CACHE_DIR: join(cwd, '.cache'), BLENDER: join(cwd, 'none') },
    });
  const report = (line: string) => {
    const { stdout, stderr } = run(`${line} --json`);
    const [file] = JSON.parse(stdout || JSON.stringify({ files: [{ error: stderr }] })).files;
    return { ...file, names: file.clips?.map(({ name }) => name) };
  };
  return { at: (name: string) => join(cwd, name), run, report };
}

test('a folder of one-clip files is followed by the cache, --check and --prune', () => {
  const settings = JSON.stringify({ defaults: { retarget: 'clips' } });
  const { at, report } = project({ 'gaitbake.config.json': settings, 'clips/Squat.glb': squat, 'clips/notes.txt': '' });
  expect(report('hero.glb')).toMatchObject({ status: 'baked', names: ['Squat'], warnings: [] });
  expect(report('hero.glb')).toMatchObject({ status: 'unchanged', cached: true });
  expect(report('hero.glb --no-cache').status).toBe('unchanged');
  writeFileSync(at('clips/Squat.glb'), clap);
  expect(report('hero.glb --check')).toMatchObject({ status: 'stale', staleClips: ['Squat'] });
  writeFileSync(at('clips/Squat.glb'), squat);
  writeFileSync(at('clips/Clap.glb'), clap);
  expect(report('hero.glb')).toMatchObject({ status: 'baked', names: ['Clap', 'Squat'] });
  rmSync(at('clips/Squat.glb'));
  expect(report('hero.glb --prune')).toMatchObject({ names: ['Clap'], pruned: ['Squat'] });
});

test('BVH, VRMA and FBX with no mesh are read without Blender, and a glob finds them', async () => {
  const { extraFiles } = await bake((await dress({ convention: 'vrm1' })).bytes, { directions: 'forward', vrma: true });
  const { report } = project({
    'takes/a.vrma': Object.values(extraFiles)[0],
    'takes/legs.bvh': readFileSync(new URL('../../fixtures/formats/legs.bvh', import.meta.url)),
    'takes/Duck.fbx': await fbxOf(hero, { take: 'spine', mesh: false }),
  });
  const { status, names, error, faults } = report('hero.glb --retarget takes/*.*');
  expect({ status, error, faults }).toEqual({ status: 'baked', error: undefined, faults: [] });
  expect(names).toEqual(['Duck', 'walk_forward', 'legs']);
});

test('a take that is read only in part is warned of', async () => {
  const { report } = project({ 'Duck.fbx': await fbxOf(hero, { take: 'spine', layers: 2, mesh: false }) });
  expect(report('hero.glb --retarget Duck.fbx').warnings).toEqual([
    expect.stringMatching(/Duck.fbx, only the first layer/),
  ]);
});

test("a saved rig says how to read the source's skeleton", async () => {
  const { rig } = await detectRig(library);
  const { report } = project({ 'lib.glb': library, 'wrong.json': JSON.stringify({ ...rig, pelvis: 'nowhere' }) });
  expect(report('hero.glb --retarget lib.glb#Idle --retarget-rig wrong.json').error).toMatch(
    /lib\.glb: the rig .*"nowhere"/,
  );
});

test('a BVH has a rig that inspect saves and a bake takes', () => {
  const { at, report } = project({
    'legs.bvh': readFileSync(new URL('../../fixtures/formats/legs.bvh', import.meta.url)),
  });
  expect(gaitbake(['inspect', at('legs.bvh'), '--write-rig', at('legs.json')]).status).toBe(0);
  expect(report('hero.glb --retarget legs.bvh --retarget-rig legs.json')).toMatchObject({
    status: 'baked',
    names: ['legs'],
  });
});

test.each([
  ['--retarget lib.glb#Sqat', /lib\.glb: it has no clip "Sqat"\. Did you mean "?Squat/],
  ['--retarget still.glb', /still\.glb: it has no clips to retarget/],
  ['--retarget none/*.bvh', /no glTF, VRMA, BVH or FBX file of clips is there/],
  ['--retarget lib.glb#Idle --retarget lib.glb#Id*', /two clips to retarget are called "Idle"/],
  ['--retarget-rig lib.glb', /--retarget-rig has no file to apply to/],
])('%s is refused, and nothing is written', (flags, message) => {
  const { at, run } = project({ 'lib.glb': library, 'still.glb': hero });
  expect(run(`hero.glb ${flags}`)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(readFileSync(at('hero.glb')).equals(hero)).toBe(true);
});
