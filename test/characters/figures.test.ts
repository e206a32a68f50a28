import { describe, expect, it } from 'vitest';
import { bird } from '../../src/characters/bird.ts';
import { crawler } from '../../src/characters/crawler.ts';
import { fish } from '../../src/characters/fish.ts';
import { buildCharacter } from '../../src/characters/index.ts';
import { mannequin } from '../../src/characters/mannequin.ts';
import { quadruped } from '../../src/characters/quadruped.ts';
import { snake } from '../../src/characters/snake.ts';
import { min, sum } from '../../src/math/scalar.ts';
import { complaintsAbout } from '../support/validate.ts';

describe.each([
  ['mannequin', mannequin(), 2],
  ['quadruped', quadruped(), 4],
  ['crawler', crawler(), 6],
  ['bird', bird(), 2],
  ['fish', fish(), 0],
  ['snake', snake(), 0],
] as const)('the built-in %s', (name, { shapes }, feet) => {
  const vertices = shapes.flatMap((shape) => shape.vertices);

  it('is valid glTF, with the same bytes every time', async () => {
    const bytes = await buildCharacter(name);
    expect(await complaintsAbout(bytes)).toEqual([]);
    expect(Buffer.compare(bytes, await buildCharacter(name))).toBe(0);
  });

  it('is its own mirror image, weights included', () => {
    const twin = (id) => id.replace(/^(left|right)/, (side) => (side === 'left' ? 'right' : 'left'));
    const listed = (sign, rename) =>
      vertices
        .map(
          ({ position: { x, y, z }, weights }) =>
            `${sign * x} ${y} ${z} ${Object.entries(weights).map(([id, weight]) => rename(id) + weight)}`,
        )
        .sort();
    expect(listed(-1, twin)).toEqual(listed(1, String));
  });

  it('is made of closed surfaces that face outwards', () => {
    for (const { vertices, faces } of shapes) {
      const edges = faces.flatMap(({ corners }) =>
        corners.map((from, at) => [from, corners[(at + 1) % corners.length]]),
      );
      expect(edges.map(([from, to]) => `${to},${from}`).sort()).toEqual(edges.map(String).sort());
      const volumes = faces.map(({ corners }) => {
        const [a, b, c, d = a] = corners.map((corner) => vertices[corner].position);
        return c.clone().sub(a).cross(d.clone().sub(b)).dot(a);
      });
      expect(sum(volumes)).toBeGreaterThan(0);
    }
  });

  if (!feet) return;
  it('stands on y = 0 with every foot', () => {
    expect(min(vertices.map(({ position }) => position.y))).toBeCloseTo(0, 3);
    const carriers = vertices
      .filter(({ position }) => position.y < 0.001)
      .flatMap(({ weights }) => Object.keys(weights));
    expect(new Set(carriers.map((id) => id.replace(/(Foot|Toes|Paw|Knee)$/, ''))).size).toBe(feet);
  });
});
