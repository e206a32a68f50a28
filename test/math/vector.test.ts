import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Matrix4, Vector3 } from '../../src/math/three.ts';
import { intoSpaceOf } from '../../src/math/vector.ts';

const numbers = (count) => fc.array(fc.integer({ min: -9, max: 9 }), { minLength: count, maxLength: count });

test('a point taken into a space is put back by its matrix, sheared or mirrored', () => {
  fc.assert(
    fc.property(numbers(12), numbers(3), (rows, xyz) => {
      const matrix = new Matrix4().set(...rows, 0, 0, 0, 1);
      fc.pre(matrix.determinant() !== 0);
      const point = new Vector3(...xyz);
      expect(intoSpaceOf(matrix, point.clone()).applyMatrix4(matrix).distanceTo(point)).toBeLessThan(1e-9);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('a space that is scaled to nothing has every point at its origin', () => {
  expect(intoSpaceOf(new Matrix4().makeScale(0, 0, 0), new Vector3(1, 2, 3)).length()).toBe(0);
});
