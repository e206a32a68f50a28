import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { dress, dressMany } from '../../fixtures/characters/index.ts';
import { gaitbake, scratchFolder } from '../support/cli.ts';

const hero = await dress({ convention: 'mixamo', pose: 'midStride', yaw: 90 });

describe('inspect', () => {
  it('shows the rig and its reasons, and saves one that bakes the same bytes', () => {
    const cwd = scratchFolder({ 'hero.glb': hero.bytes });
    const { status, stdout } = gaitbake(['inspect', 'hero.glb', '--write-rig', 'rig.json', '-o', 'legs.png'], { cwd });
    expect(status).toBe(0);
    expect(stdout).toMatch(/faces +\+X/);
    expect(stdout).toMatch(/left leg +mixamorig:LeftUpLeg > mixamorig:LeftLeg, ankle mixamorig:LeftFoot/);
    expect(stdout).toContain('Stance: the bind pose');
    expect(readFileSync(join(cwd, 'legs.png')).toString('latin1', 1, 4)).toBe('PNG');

    gaitbake(['bake', 'hero.glb', '-o', 'detected.glb'], { cwd });
    gaitbake(['bake', 'hero.glb', '-o', 'saved.glb', '--rig', 'rig.json'], { cwd });
    expect(readFileSync(join(cwd, 'saved.glb')).equals(readFileSync(join(cwd, 'detected.glb')))).toBe(true);

    // The report's form is frozen, and baking changes nothing in the rig.
    expect(JSON.parse(gaitbake(['inspect', 'saved.glb', '--json'], { cwd }).stdout)).toEqual({
      format: 1,
      file: 'saved.glb',
      characters: [
        {
          name: expect.any(String),
          rig: { ...JSON.parse(readFileSync(join(cwd, 'rig.json'), 'utf8')), floor: expect.closeTo(0, 2) },
          reasons: ['Legs', 'Facing', 'Stance'].map((topic) => expect.stringContaining(topic)),
          warnings: [],
        },
      ],
      clips: expect.arrayContaining([{ name: 'walk_forward', duration: expect.any(Number), baked: true }]),
    });
  });

  it('lists the joints and writes a template when it finds no legs, but never over an edited rig', async () => {
    const cwd = scratchFolder({ 'rope.glb': (await dress({ body: 'rope' })).bytes });
    const run = () => gaitbake(['inspect', 'rope.glb', '--write-rig', 'rig.json'], { cwd });
    expect(run()).toMatchObject({
      status: 2,
      stdout: expect.stringMatching(/\d+ +link1 +0\.000 +0\.030/),
      stderr: expect.stringMatching(/template[\s\S]*rope\.glb: no legs/),
    });
    expect(JSON.parse(readFileSync(join(cwd, 'rig.json'), 'utf8')).legs).toHaveLength(2);
    writeFileSync(join(cwd, 'rig.json'), '{ "waist": "body" }');
    run();
    expect(readFileSync(join(cwd, 'rig.json'), 'utf8')).toBe('{ "waist": "body" }');
  });

  it('shows every character, and wants one chosen to save its rig', async () => {
    const cwd = scratchFolder({ 'two.glb': (await dressMany([{}, { body: 'crawler', offset: [3, 0, 0] }])).bytes });
    expect(gaitbake(['inspect', 'two.glb'], { cwd }).stdout).toMatch(/2 legs[\s\S]*6 legs/);
    expect(gaitbake(['inspect', 'two.glb', '--write-rig', 'rig.json'], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: .*2 characters.*--character/),
    });
  });

  it('does not write a rig over the model', () => {
    const cwd = scratchFolder({ hero: hero.bytes });
    expect(gaitbake(['inspect', 'hero', '--write-rig', './hero'], { cwd }).status).toBe(2);
    expect(readFileSync(join(cwd, 'hero')).equals(hero.bytes)).toBe(true);
  });
});
