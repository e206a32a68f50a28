import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { degrees, mean } from '../../src/math/scalar.ts';
import { parseStyle } from '../../src/options/style-file.ts';
import { CAST } from '../../src/styles/cast.ts';
import { baked, over } from '../support/baked.ts';

const NAMES = Object.keys(CAST);
const forward = { directions: 'forward' };
const cast = await baked({}, { ...forward, clips: Object.fromEntries(NAMES.map((style) => [style, { style }])) });

test('each of the cast is a style file that holds a walk', () => {
  const files = readdirSync('src/styles').filter((file) => file.endsWith('.json'));
  expect(files).toEqual(NAMES.map((name) => `${name}.json`));
  for (const file of files)
    expect(parseStyle(JSON.parse(readFileSync(`src/styles/${file}`, 'utf8')))).toMatchObject({
      learned: [{ gait: 'walk' }],
    });
});

test('no two of the cast look alike', () => {
  const bones = [
    ['hips', 'head'],
    ...['left', 'right'].flatMap((side) =>
      ['UpperArm LowerArm', 'LowerArm Hand', 'UpperLeg LowerLeg'].map((bone) =>
        bone.split(' ').map((joint) => side + joint),
      ),
    ),
  ];
  const looks = cast.clips.map((clip) => over((at) => bones.map(([from, to]) => clip.bone(from, to, at)), 7).flat());
  looks.forEach((look, i) => {
    for (let other = 0; other < i; other++) {
      const gap = mean(look.map((bone, k) => degrees(bone.angleTo(looks[other][k]))));
      expect(gap, `${NAMES[i]} and ${NAMES[other]}`).toBeGreaterThan(9);
    }
  });
});

test.each(NAMES)('%s passes every check in every direction', async (style) => {
  const { report } = await baked({}, { style, directions: 'all' });
  expect([report.clips.length, report.warnings]).toEqual([8, []]);
});

test('a style that extends one of the cast has its walk', async () => {
  const { first } = await baked({}, { ...forward, style: { extends: 'tired' } });
  expect(first.tracks).toEqual(cast.clip('tired').tracks);
});

test('a body on four legs is told which styles suit it', () =>
  expect(baked({ body: 'quadruped' }, { style: 'drunk' })).rejects.toThrow(
    'give a style that suits any body: natural',
  ));
