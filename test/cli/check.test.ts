import { expect, test } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { stilts } from '../metrics/stilts.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';
import { describeShared, sharedRig } from '../support/shared.ts';

const { clip, fileWith, bytes, legLength } = await stilts();
const wave = clip({ name: 'wave\u001b[2J', speed: 0, metadata: false });
const good = await fileWith(clip({ name: 'planted' }), wave);
const bad = await fileWith(clip({ name: 'skating', creep: 0.12 }));

test('prints a table, and lists what is not locomotion', () => {
  const { status, stdout } = gaitbake(['check', 'a.glb'], { cwd: scratchFolder({ 'a.glb': good }) });
  expect(stdout).toMatch(/planted +0\.\d+ +0° +60% +0\.0% +0\.0% +0\.0% +0\.0% +0\.0° +ok/);
  expect(stdout).toContain('Skipped, as not locomotion: wave\\u001b[2J');
  expect(status).toBe(0);
});

test('fails past a limit that the user can move', () => {
  const cwd = scratchFolder({ 'a.glb': bad });
  expect(gaitbake(['check', 'a.glb'], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/12\.0% .*FAILS: slide/),
  });
  expect(gaitbake(['check', 'a.glb', '--max-slide', '12.5%'], { cwd }).status).toBe(0);
});

test('the JSON report keeps its form, and a named clip is measured whatever it shows', () => {
  const { stdout } = gaitbake(['check', 'a.glb', '--json', '--clip', 'Plant*,wave*'], {
    cwd: scratchFolder({ 'a.glb': good }),
  });
  const zero = expect.closeTo(0, 1);
  const speed = expect.closeTo(legLength, 4);
  const planted = {
    ...{ name: 'planted', duration: 1, velocity: [zero, zero, speed], speed, heading: zero, rootMotion: false },
    ...{ kind: 'gait', loop: 'closed', start: 0, stepped: false, cycles: 1, turnRate: 0 },
    ...{
      slide: zero,
      sink: zero,
      level: zero,
      seam: zero,
      pop: zero,
      skid: null,
      join: null,
      jolt: null,
      failures: [],
    },
    contacts: expect.arrayContaining([{ leg: 'left', start: 0, end: expect.closeTo(0.6, 2) }]),
  };
  expect(JSON.parse(stdout)).toEqual({
    format: 1,
    limits: { slide: 5, sink: 2, level: 3, seam: 0.5, pop: 30, skid: 3, join: 0.5, jolt: 25 },
    files: [
      {
        file: 'a.glb',
        clips: [planted, expect.objectContaining({ speed: 0, heading: null })],
        skipped: [],
        warnings: [],
        faults: [],
      },
    ],
  });
});

test('says when a clip was measured other than as a player will show it', async () => {
  const walk = clip({ name: 'late', metadata: false });
  const tracks = walk.tracks.map((track) => ({ ...track, times: track.times.map((time) => time + 2) }));
  const cwd = scratchFolder({ 'a.glb': await fileWith({ ...walk, duration: 3, tracks }) });
  const { status, stdout, stderr } = gaitbake(['check', 'a.glb'], { cwd });
  expect(status).toBe(0);
  expect(stdout).toMatch(/late .* 60% /);
  expect(stderr).toMatch(/"late": measured from the first key/);
});

test('in a folder, a prop is skipped and a broken file does not stop the rest', async () => {
  const cwd = scratchFolder({ 'a.glb': 'oops', 'b.glb': bad, 'rope.glb': (await dress({ body: 'rope' })).bytes });
  const { status, stdout, stderr } = gaitbake(['check', '.'], { cwd });
  expect(stderr).toMatch(/error: a\.glb: .*\nwarning: b\.glb: .*slide.*\nskipped rope\.glb: .*legs/);
  expect(stdout).toContain('0 of 1 clip within the limits');
  expect(status).toBe(2);
});

test('a check that measures nothing does not pass', () => {
  const cwd = scratchFolder({ 'a.glb': bytes });
  expect(gaitbake(['check', 'a.glb'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no locomotion clip/),
  });
});

test.each([
  ['walk,run,idle,turn', 5, []],
  ['walk', 1, ['--terrain', 'hill.csv', '--terrain-size', '20,20']],
])('passes the %s that bake writes', (gaits, count, ground) => {
  const cwd = scratchFolder({ 'a.glb': bytes, 'hill.csv': '0,0.5,-1\n1,0.3,0.8\n0,2,1' });
  gaitbake(['bake', 'a.glb', '--gait', gaits, '--directions', 'forward', '--no-cache', ...ground], { cwd });
  const { status, stdout } = gaitbake(['check', 'a.glb', ...ground], { cwd });
  expect([status, stdout]).toEqual([0, expect.stringContaining(`${count} of ${count} clip`)]);
});

test('says once that the ground of the bake may be missing', () => {
  const cwd = scratchFolder({ 'a.glb': bytes, 'hill.csv': '0,1\n2,4' });
  gaitbake(
    ['bake', 'a.glb', '--directions', 'strafe', '--terrain', 'hill.csv', '--terrain-size', '20,20', '--no-cache'],
    { cwd },
  );
  expect(gaitbake(['check', 'a.glb'], { cwd }).stderr).toMatch(/^warning: .*"walk_left", "walk_right".*--terrain.*\n$/);
});

describeShared('a real walk that slides', () => {
  test("mannequiny's fails", () => {
    const { status, stdout } = gaitbake(['check', sharedRig('mannequiny').path, '--json']);
    const [{ clips, skipped }] = JSON.parse(stdout).files;
    expect(clips[0]).toMatchObject({ name: 'walk', heading: expect.closeTo(0, 0), failures: ['slide', 'seam'] });
    expect(clips[0].slide).toBeGreaterThan(40);
    expect(skipped).toEqual(expect.arrayContaining(['idle', 'fight_kick', 'air_jump']));
    expect(status).toBe(1);
  });
});
