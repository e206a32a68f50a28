// Which way knees and elbows bend where the model has them straight.
import { describe, expect, it } from 'vitest';
import { auditMesh } from '../../src/audit/audit.ts';
import { bakeCharacter } from '../../src/bake/bake-character.ts';
import { playerOf } from '../../src/core/player.ts';
import { positionOf } from '../../src/core/skeleton.ts';
import { degrees, range } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { angleAbout, between } from '../../src/math/vector.ts';
import { clipOf, stride, withClips } from './acting.ts';
import { TORSO } from './anatomies.ts';
import { rigOf } from './invariants.ts';
import { sketch } from './sketch.ts';

const beast = (ahead = 0) =>
  sketch(`: root 0,0,0
  root: hips 0,50,-25 9 > chest 0,50,20 10 > neck 0,56,32 6 > head 0,66,42 7 > 0,64,58
  hips: thigh.L 7,47,-25 4 > shin.L 7,27,-18 3 > foot.L 7,5,-26 2 > 7,1,-18
  chest: upper.L 7,47,22 4 > lower.L 7,26,${22 + ahead} 3 > paw.L 7,5,22 2 > 7,1,30`);
const strider = sketch(`${TORSO}\nhips: thigh.L 9,93,0 8 > shin.L 9,51,0 6 > foot.L 9,9,0 5 > 9,2,18`);
const walking = ({ character }, joints, bend: number) =>
  withClips(
    character,
    clipOf(character, 'Walk', (phase) => stride(phase, { ...joints, bend })),
  );
const FORELEG = { thigh: 'upper', shin: 'lower' };

/** A walk, and the degrees by which the middle one of three joints bends in it: positive as a knee does. */
function walk({ node }, character, names: string[], options = {}) {
  const { clips, report } = bakeCharacter(character, { directions: ['forward'], ...options });
  const play = playerOf(character.skeleton, clips[0]);
  const bends = range(20, (step) => {
    const world = play((step / 20) * clips[0].duration);
    const [a, b, c] = names.map((name) => positionOf(world[node(`${name}.L`)]));
    return degrees(angleAbout(new Vector3(1, 0, 0), between(a, b), between(b, c)));
  });
  expect(report.warnings).toEqual([]);
  return { clip: clips[0], bends };
}

function expectBends({ bends }, way: number) {
  expect(Math.min(...bends.map((bend) => way * bend))).toBeGreaterThan(-2);
  expect(Math.max(...bends.map((bend) => way * bend))).toBeGreaterThan(30);
}

describe('a foreleg', () => {
  const names = ['upper', 'lower', 'paw'];
  it.each([0, 1])('has an elbow that points back, though it is modelled %i ahead', (ahead) => {
    const figure = beast(ahead);
    expectBends(walk(figure, figure.character, names), -1);
  });

  it.each([
    [0, 1],
    [0, -1],
    [3.5, -1],
    [-3.5, 1],
  ])("that is modelled %d ahead bends the way of the file's walk: %i", (ahead, way) => {
    const figure = beast(ahead);
    expectBends(walk(figure, walking(figure, FORELEG, 60 * way), names), way);
  });

  it('bends towards the joint that kneeDirection names', () => {
    const figure = beast();
    expectBends(walk(figure, figure.character, names, { kneeDirection: { left_fore: 'head' } }), 1);
  });

  it('is a fault in a clip that bends it the other way', () => {
    const figure = beast();
    const { clip } = walk(figure, walking(figure, FORELEG, 60), names);
    for (const character of [figure.character, walking(figure, FORELEG, -60)]) {
      const faults = auditMesh(character, rigOf(character), { clip });
      expect(faults.map(({ kind, joints }) => [kind, joints.map(figure.nameOf).sort()])).toEqual([
        ['hinge', ['lower.L', 'lower.R']],
      ]);
    }
  });
});

it.each([1, -1])("two straight legs bend the way of the file's walk: %i", (way) => {
  expectBends(walk(strider, walking(strider, {}, 60 * way), ['thigh', 'shin', 'foot']), way);
});
