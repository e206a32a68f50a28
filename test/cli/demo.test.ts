import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openAsset } from '../../src/gltf/asset.ts';
import { listClips } from '../../src/gltf/read-clips.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';
import { complaintsAbout } from '../support/validate.ts';

it('bakes each built-in character on the flat and on hills, and says what to open', async () => {
  const cwd = scratchFolder({ 'demo/.gaitbake-demo': '', 'demo/mannequin.glb': 'from an earlier run' });
  const { status, stdout, stderr } = gaitbake(['demo'], { cwd });
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout.trim().split('\n').at(-1)).toBe(`Open ${join('demo', 'mannequin.html')} in a browser.`);
  for (const [name, legs] of Object.entries({ mannequin: 2, quadruped: 4, crawler: 6 })) {
    const bytes = readFileSync(join(cwd, 'demo', `${name}.glb`));
    expect(await complaintsAbout(bytes)).toEqual([]);
    const clips = Object.fromEntries(listClips(await openAsset(bytes)).map((clip) => [clip.name, clip.metadata]));
    expect(clips).toMatchObject({ walk_forward: { loop: true }, idle: {}, hills: { loop: false } });
    expect(new Set(clips.hills.contacts.map(({ leg }) => leg)).size).toBe(legs);
    for (const kind of ['html', 'png']) expect(existsSync(join(cwd, 'demo', `${name}.${kind}`))).toBe(true);
  }
  for (const [name, clip] of Object.entries({ bird: 'fly_forward', fish: 'swim_forward', snake: 'slither_forward' })) {
    const bytes = readFileSync(join(cwd, 'demo', `${name}.glb`));
    expect(await complaintsAbout(bytes)).toEqual([]);
    expect(listClips(await openAsset(bytes)).map((listed) => listed.name)).toContain(clip);
  }
});

it("leaves a user's own mannequin.glb alone", () => {
  const cwd = scratchFolder({ 'mannequin.glb': 'a week of work' });
  expect(gaitbake(['demo', '.'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('another folder'),
  });
  expect(readFileSync(join(cwd, 'mannequin.glb'), 'utf8')).toBe('a week of work');
});
