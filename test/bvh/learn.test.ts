import fc from 'fast-check';
import { expect, test } from 'vitest';
import { learn } from '../../src/index.ts';
import { pulse } from '../../src/math/curves.ts';
import { max, TAU } from '../../src/math/scalar.ts';
import { Matrix4 } from '../../src/math/three.ts';
import { baked } from '../support/baked.ts';
import { takeOf } from './take.ts';

const walker = await baked({}, { directions: 'forward', set: { stoop: 20 } });
const CYCLE = Math.round(30 * walker.first.duration);
const learned = async (source, form) => (await learn(Buffer.from(takeOf(source, form)))).style.learned[0];
const whole = await learned(walker, { frames: 4 * CYCLE + 7 });

function expectSame(got, right, share, angle) {
  expect(got.gait).toBe(right.gait);
  for (const key of ['stride', 'cycle']) expect(Math.abs(got[key] / right[key] - 1), key).toBeLessThan(share);
  got.feet.forEach((foot, i) => {
    for (const key of ['strike', 'stanceShare', 'hipHeight', 'ahead', 'out'])
      expect(Math.abs(foot[key] - right.feet[i][key]), key).toBeLessThan(share);
  });
  for (const channel of ['chestPitch', 'chestYaw', 'leftSwing'])
    expect(max(got.body[channel].map((x, i) => Math.abs(x - right.body[channel][i]))), channel).toBeLessThan(angle);
}

test('a recording gives what its clip does', async () =>
  expectSame(whole, (await learn(walker.bytes)).style.learned[0], 0.06, 4));

test('one walk gives one result however it is cut, padded, turned and scaled', () => {
  const nearWhole = fc.tuple(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 0, max: 3 }));
  const forms = fc.record({
    from: fc.nat(CYCLE),
    frames: fc.oneof(
      nearWhole.map(([cycles, more]) => cycles * CYCLE + more),
      fc.integer({ min: CYCLE, max: 3 * CYCLE }),
    ),
    held: fc.tuple(fc.constantFrom(0, 1, 40), fc.constantFrom(0, 25)),
    tPoses: fc.nat(1),
    heading: fc.nat(359).map((angle) => (angle * TAU) / 360),
    unit: fc.constantFrom(0.01, 1, 17.7, 100, 1000),
    treadmill: fc.boolean(),
    up: fc.constantFrom('Y', 'Z'),
  });
  const property = fc.asyncProperty(forms, async (form) => expectSame(await learned(walker, form), whole, 0.02, 1.5));
  return fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 20), endOnFailure: true });
});

test('a skip, which hops in the middle of each stance, is not taken for a walk', async () => {
  const world = (phase) => {
    const hop = new Matrix4().makeTranslation(0, 0.13 * pulse(2 * phase, 0.6, 0.3), 0);
    return walker.first.world(phase).map((matrix) => hop.clone().multiply(matrix));
  };
  await expect(learned({ ...walker, first: { ...walker.first, world } }, {})).rejects.toThrow('A skip');
});

// With no mesh, a runner's low foot is not told from one that touches.
test.each([
  ['walk', 0.56, 0.05],
  ['walk', 0.7, 0.05],
  ['run', 0.3, 0.09],
])('a %s’s stance share of %d is learned within %d', async (gait, stanceShare, within) => {
  const got = await learned(await baked({}, { gait, directions: 'forward', set: { stanceShare } }), {});
  expect(got.gait).toBe(gait);
  for (const foot of got.feet) expect(Math.abs(foot.stanceShare - stanceShare)).toBeLessThan(within);
});

test.each([
  ['half a cycle', {}, { frames: CYCLE >> 1 }],
  ['a single frame', {}, { frames: 1 }],
  ['standing', { gait: 'idle' }, {}],
  ['a backward walk on a treadmill', { directions: 'backward' }, { treadmill: true }],
  ['side steps', { directions: 'left' }, {}],
])('%s is refused in a BVH’s own terms', async (_, options, form) =>
  expect(learned(await baked({}, { directions: 'forward', ...options }), form)).rejects.toThrow(
    'the BVH holds no whole cycle of a forward walk or run',
  ),
);
