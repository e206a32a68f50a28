import fc from 'fast-check';
import { expect, test } from 'vitest';
import { meshGround } from '../../src/terrain/mesh.ts';
import { tabulate } from './formats.ts';

function sheet(cells: number, height: (x: number, z: number) => number) {
  const corners = [
    [0, 0],
    [1, 0],
    [0, 1],
    [1, 0],
    [1, 1],
    [0, 1],
  ];
  return tabulate(cells * cells, 1, (cell) => cell)[0].flatMap((cell) =>
    corners.flatMap(([i, j]) => {
      const [x, z] = [(cell % cells) + i, Math.floor(cell / cells) + j];
      return [x, height(x, z), z];
    }),
  );
}

test('has no gap at any edge or vertex, and nothing beside it', () => {
  const plane = (x: number, z: number) => 0.25 * x - 0.5 * z;
  const { heightAt } = meshGround(Float32Array.from(sheet(12, plane)));
  const tenths = fc.nat(120).map((count) => count / 10);
  fc.assert(
    fc.property(tenths, tenths, (x, z) => Math.abs(heightAt(x, z)! - plane(x, z)) < 1e-9),
    { seed: 1, numRuns: 1000 },
  );
  expect([heightAt(-0.01, 3), heightAt(3, 12.01)]).toEqual([undefined, undefined]);
});

test('the highest surface counts, and walls do not', () => {
  const wall = [3, 0, 0, 3, 9, 0, 3, 0, 4];
  const { heightAt } = meshGround(Float32Array.from([...sheet(4, () => 0), ...sheet(1, () => 2), ...wall]));
  expect([heightAt(0.5, 0.5), heightAt(1.01, 0.5), heightAt(3, 1)]).toEqual([2, 0, 0]);
});

test('refuses a mesh with no triangles or a broken vertex', () => {
  expect(() => meshGround(new Float32Array())).toThrow(/no triangles/);
  expect(() => meshGround(new Float32Array(9).fill(Number.NaN))).toThrow(/not a finite number/);
});
