import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loopThrough } from '../../src/math/curves.ts';
import { range, TAU } from '../../src/math/scalar.ts';
import { smooth } from '../../src/math/smooth.ts';

const SEEDED = { seed: 1, numRuns: 50 };
const values = fc.array(fc.double({ min: -1, max: 1, noNaN: true }), { minLength: 8, maxLength: 40 });

test('a wave of the given length keeps half its height and does not lag', () => {
  const wave = range(64, (i) => Math.sin((TAU * i) / 32));
  const smoothed = smooth({ values: wave }, 32, true);
  for (const [i, value] of smoothed.entries()) expect(value).toBeCloseTo(wave[i] / 2, 2);
});

test('a ceiling is met tangentially, not by clipping', () => {
  const curve = smooth({ values: range(61, () => 0), ceilings: range(61, (i) => (i === 30 ? -1 : Infinity)) }, 30);
  expect(curve[30]).toBeCloseTo(-1, 6);
  expect(curve[29]).toBeLessThan(-0.97);
});

test('a given acceleration is kept, as in free fall', () => {
  const falls = range(30, (i) => i > 8 && i < 21);
  const weights = falls.map((is) => (is ? 1e-6 : 1));
  const [minBends, maxBends] = [-Infinity, Infinity].map((free) => falls.map((is) => (is ? -0.01 : free)));
  const curve = smooth({ values: falls.map(() => 0), weights, minBends, maxBends }, 10);
  for (let i = 9; i < 21; i++) expect(curve[i - 1] - 2 * curve[i] + curve[i + 1]).toBeCloseTo(-0.01, 4);
});

test('a corner is rounded to the sharpest bend that is allowed, under its ceiling', () => {
  const valley = range(61, (i) => Math.abs(i - 30) / 10);
  const curve = smooth(
    { values: valley, ceilings: valley, minBends: valley.map(() => -0.02), maxBends: valley.map(() => 0.02) },
    8,
  );
  const bends = range(59, (i) => curve[i] - 2 * curve[i + 1] + curve[i + 2]);
  expect(Math.max(...bends)).toBeLessThan(0.021);
  expect(Math.max(...bends)).toBeGreaterThan(0.019);
  expect(curve.every((value, i) => value <= valley[i])).toBe(true);
});

test('bounds always hold, and a cyclic curve does not care where the cycle starts', () => {
  fc.assert(
    fc.property(values, (list) => {
      const [floors, ceilings] = [list.map(() => -0.5), list.map((_, i) => (i % 3 ? 2 : 0.1))];
      const from = (start) => (all) => [...all.slice(start), ...all.slice(0, start)];
      const [curve, turned] = [from(0), from(3)].map((turn) =>
        smooth({ values: turn(list), floors, ceilings: turn(ceilings) }, list.length / 5, true),
      );
      curve.forEach((value, i) => {
        expect(value).toBeGreaterThanOrEqual(-0.5);
        expect(value).toBeLessThanOrEqual(ceilings[i]);
        expect(turned.at(i - 3)).toBeCloseTo(value, 4);
      });
    }),
    SEEDED,
  );
});

test('a loop passes through its knots, repeats, and never overshoots them', () => {
  fc.assert(
    fc.property(values, fc.double({ min: 0, max: 0.999, noNaN: true }), (list, phase) => {
      const curve = loopThrough(list.map((value, i) => [i / list.length, value]));
      const before = Math.floor(phase * list.length);
      const ends = [list[before], list[(before + 1) % list.length]];
      expect(curve(before / list.length)).toBeCloseTo(ends[0], 9);
      expect(curve(phase - 2)).toBeCloseTo(curve(phase), 9);
      expect(curve(phase)).toBeGreaterThanOrEqual(Math.min(...ends) - 1e-9);
      expect(curve(phase)).toBeLessThanOrEqual(Math.max(...ends) + 1e-9);
    }),
    SEEDED,
  );
});

test('a loop is smoothed the same wherever it starts, however long the wavelength', () => {
  fc.assert(
    fc.property(values, fc.double({ min: 0.2, max: 2, noNaN: true }), (loop, cycles) => {
      const turned = (list) => [...list.slice(3), ...list.slice(0, 3)];
      const [first, second] = [loop, turned(loop)].map((each) => smooth({ values: each }, cycles * loop.length, true));
      for (const [i, value] of turned(first).entries()) expect(Math.abs(second[i] - value)).toBeLessThan(1e-3);
    }),
    SEEDED,
  );
});
