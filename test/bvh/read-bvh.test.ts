import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MAX_JOINTS } from '../../src/bvh/parse.ts';
import { isBvh, MAX_BVH_BYTES, readBvh } from '../../src/bvh/read-bvh.ts';
import { playerOf } from '../../src/core/player.ts';
import { positionOf } from '../../src/core/skeleton.ts';
import { max, nonFiniteIn } from '../../src/math/scalar.ts';
import { baked } from '../support/baked.ts';
import { damagedText, fuzzReader } from '../support/fuzz.ts';
import { takeOf } from './take.ts';

const walker = await baked({}, { directions: 'forward' });
const read = (text) => readBvh(Buffer.from(text), 'take');
const clean = takeOf(walker, { frames: 8 });

/** Every joint's place half way through, and at the end. */
function placesOf(text) {
  const { skeleton, clips } = read(text);
  const clip = clips[0].read();
  const play = playerOf(skeleton, clip);
  return [0.5, 1].flatMap((share) => play(share * clip.duration).map(positionOf));
}

test('the frozen sample has its joints where its numbers put them', () => {
  const places = placesOf(readFileSync('fixtures/formats/legs.bvh')).slice(-7);
  // The hips have moved to z = 10, the left leg points ahead, and the right knee is bent backwards.
  expect(places.map((place) => place.toArray().map((x) => Math.round(x) + 0))).toEqual([
    [0, 90, 10],
    [10, 90, 10],
    [10, 90, 55],
    [10, 90, 100],
    [-10, 90, 10],
    [-10, 45, 10],
    [-10, 45, -35],
  ]);
});

describe('gives the clean file’s motion', () => {
  const right = placesOf(clean);
  const gapOf = (text) => max(placesOf(text).map((place, i) => place.distanceTo(right[i])));

  test.each([
    { positions: 'repeated' },
    { positions: 'zero' },
    { positions: 'alone' },
    { up: 'Z' },
    { up: 'Z', positions: 'repeated', order: 'XYZ' },
    { up: 'Z motion', order: 'YZX' },
    { tPoses: 1 },
    { tPoses: 20 },
  ])('%o', (form) => expect(gapOf(takeOf(walker, { frames: 8, ...form }))).toBeLessThan(0.01));

  test.each([
    ['no spaces in the counts', (text) => text.replace(/(Frames|Time): /g, '$1:')],
    ['braces on the joints’ lines', (text) => text.replaceAll('\n{', ' {')],
    ['other capitals', (text) => text.replaceAll('rotation', 'Rotation').replaceAll('End Site', 'End site')],
    ['lower case', (text) => text.toLowerCase()],
    ['spaces in names', (text) => text.replaceAll('JOINT ', 'JOINT Bip01 ')],
    ['decimal commas', (text) => text.replaceAll('.', ',')],
    ['tabs, blank lines and lone returns', (text) => text.replaceAll(' ', '\t').replaceAll('\n', ' \r\r')],
    ['a comment', (text) => `# by hand\n${text}`],
    ['wrapped frames', (text) => text.replace(/(\.\d{4}) /g, '$1\n')],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('with %s', (_, change) => {
    expect(isBvh(Buffer.from(change(clean)))).toBe(true);
    expect(gapOf(change(clean))).toBe(0);
  });
});

test('a body that lies throughout keeps the up axis of its floor', async () => {
  const idle = await baked({}, { gait: 'idle' });
  const lying = takeOf(idle, { frames: 8, up: 'Z motion' }).replace(/^\S+ \S+ \S+ (?=(\S+ ){20})/gm, '0 15 0 ');
  expect(placesOf(lying)[0].toArray()).toEqual([0, 15, 0]);
});

test('a count of frames that is wrong is a warning', () =>
  expect(read(clean.replace('Frames: 8', 'Frames: 4000000000')).warnings).toEqual([
    'the BVH says that it has 4000000000 frames, and has 8',
  ]));

test.each([
  [clean.slice(0, -60), /line \d+ has \d+ numbers for \d+ channels/],
  [clean.slice(0, 300), 'damaged or cut short'],
  [clean.replace('Zrotation', 'Wrotation'), 'line 5 has "Wrotation" where a channel such as Xrotation should be'],
  [clean.replace(/\S+\n$/, '-1.#IND'), 'has "-1.#IND" where a number should be'],
  [clean.replace('0.0333333', '30'), "the BVH's Frame Time is 30"],
  [`HIERARCHY ROOT a {${' JOINT b {'.repeat(MAX_JOINTS)}`, `over ${MAX_JOINTS} joints`],
])('refusal %# names its cause', (text, cause) => expect(() => read(text)).toThrow(cause));

test('a file past the limit is refused unread', () =>
  expect(() => readBvh(new Uint8Array(MAX_BVH_BYTES + 1), '')).toThrow('over 64 MB'));

test('a damaged file is refused, or gives finite keys', () =>
  fuzzReader(
    damagedText(readFileSync('fixtures/formats/legs.bvh', 'utf8'), ['{', '}', '\n', '1e30', '0', '-', 'JOINT x {'], 2),
    0.05,
    read,
    ({ clips }) => {
      for (const { values, times } of clips[0].read().tracks)
        expect(nonFiniteIn(values) ?? nonFiniteIn(times)).toBeUndefined();
    },
  ));
