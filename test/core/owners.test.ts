import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ownedVertices } from '../../src/core/owners.ts';
import { Matrix4 } from '../../src/math/three.ts';
import { fuzzing } from '../support/fuzz.ts';

const bonesOf = (...joints) => joints.map((joint) => ({ joint, inverseBind: new Matrix4() }));
const listed = (part) => [...ownedVertices(part)].map(([joint, vertices]) => [joint, [...vertices]]);

test('a rigid mesh belongs to its node', () => {
  expect(listed({ node: 4, positions: new Float32Array(9), bones: bonesOf(4) })).toEqual([[4, [0, 1, 2]]]);
});

test('each vertex goes to the joint of its first heaviest weight, also in a skin that lists a joint twice', () => {
  const joints = [7, 3, 7, 9];
  const influence = fc.tuple(fc.nat(3), fc.integer({ min: 1, max: 6 }));
  const property = fc.property(fc.array(fc.array(influence, { minLength: 4, maxLength: 4 })), (vertices) => {
    const weights = vertices.flatMap((four) =>
      four.map(([, weight]) => weight / four.reduce((sum, [, w]) => sum + w, 0)),
    );
    const bones = Uint8Array.from(vertices.flat(), ([bone]) => bone);
    const part = {
      node: 0,
      positions: new Float32Array(3 * vertices.length),
      bones: bonesOf(...joints),
      influences: { perVertex: 4, bones, weights: Float32Array.from(weights) },
    };
    const owners = vertices.map((four) => joints[four.reduce((a, b) => (b[1] > a[1] ? b : a))[0]]);
    const expected = [...new Set(owners)].map((joint) => [
      joint,
      [...owners.keys()].filter((at) => owners[at] === joint),
    ]);
    expect(new Map(listed(part))).toEqual(new Map(expected));
  });
  fc.assert(property, fuzzing);
});
