// Each kind of figure in misread.ts is read rightly, and walks with no warning.
import { describe, expect, it } from 'vitest';
import { bakeCharacter } from '../../src/bake/bake-character.ts';
import { prepare } from '../../src/body/prepare.ts';
import { playerOf } from '../../src/core/player.ts';
import { positionOf } from '../../src/core/skeleton.ts';
import { vertexPlacer } from '../../src/core/skinning.ts';
import { degrees, range } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { resolveRigs } from '../../src/rig/resolve.ts';
import { blocks } from './blocks.ts';
import { carries, rigOf } from './invariants.ts';
import * as misread from './misread.ts';
import { sketch } from './sketch.ts';

function baked({ character }: misread.Figure, gait = 'walk') {
  const { clips, report } = bakeCharacter(character, { gait: [gait], directions: ['forward'] });
  const play = playerOf(character.skeleton, clips[0]);
  const frames = range(48, (step) => play((step / 48) * clips[0].duration).map((matrix) => matrix.clone()));
  return { ...report, frames, clip: clips[0] };
}

it.each(Object.entries(misread.NO_CREATURES))('%s has no legs', (_, make) => {
  expect(() => resolveRigs(make().character)).toThrow(expect.objectContaining({ code: 'no-legs' }));
});

it('tells parts that all have one origin that they have no rig', () => {
  const { character } = blocks(`: model 0,0,0
    model: torso 0,0,0 box -4,12,-2 4,24,2
    model: head 0,0,0 box -3,24,-3 3,30,3
    model: leg.L 0,0,0 box 0,0,-2 4,12,2`);
  expect(() => resolveRigs(character)).toThrow(/it has no rig/);
});

it.each(Object.entries(misread.WALKERS))('%s walks', (_, [make, legs, forward = [0, 0, 1], warning]) => {
  const figure = make();
  const rig = rigOf(figure.character);
  expect([rig.legs.length, rig.forward.toArray().map((part) => Math.round(part) + 0)]).toEqual([legs, forward]);
  const { warnings, clips } = baked(figure);
  expect(warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
  expect(clips[0].slide).toBeLessThan(2);
});

it('takes a baby along in its pouch, unless it is asked for', () => {
  const { character, node } = misread.mother();
  expect(carries(character, rigOf(character), node('hips'), node('joey'))).toBe(true);
  expect(resolveRigs(character, { character: 'all' })).toHaveLength(2);
});

it('turns round a tail that a generated Rigify rig starts at the tip', () => {
  const { character, nameOf } = sketch(`: root 0,40,0
    root: spine.004 0,52,-28 10 > spine.005 0,54,-4 11 > spine.006 0,54,20 11 > head 0,66,44 7 > 0,62,62
    root: spine 0,50,-100 2 > spine.001 0,50,-76 3 > spine.002 0,51,-52 4
    spine.004: thigh.L 7,48,-28 5 > shin.L 7,29,-20 3 > foot.L 7,5,-29 2 > 7,1,-20
    spine.006: front_thigh.L 7,48,22 4 > front_shin.L 7,27,18 3 > front_foot.L 7,5,22 2 > 7,1,30`);
  const { pelvis, tails } = rigOf(character);
  expect([pelvis, ...tails.flat()].map(nameOf)).toEqual(['spine.004', 'spine.002', 'spine.001', 'spine']);
});

describe('arms', () => {
  it.each([misread.hydra(), misread.unnamed(misread.hydra())])(
    'are not the necks beside the middle one',
    ({ character }) => {
      expect(rigOf(character)).toMatchObject({ arms: [], wings: [] });
    },
  );

  it.each([true, false])('are not wings that are called so, with a plain membrane: %s', (isPlain) => {
    const { arms, wings } = rigOf(misread.wyvern(isPlain).character);
    expect([arms.length, wings.length]).toEqual([0, 2]);
  });

  it.each(['27,62,0', 'hand.L 27,72,0 8 > 27,60,0', 'lower.L 27,88,0 8 > 27,60,0'])(
    'start past a long collarbone: %s',
    (end) => {
      const figure = misread.blockFigure(end);
      for (const { character } of [figure, misread.unnamed(figure)])
        expect(rigOf(character).arms.map(({ shoulder }) => figure.nameOf(shoulder))).toEqual(['arm.L', 'arm.R']);
    },
  );

  it('that are modelled hanging, in one piece, are not raised', () => {
    const figure = misread.blockFigure('27,62,0');
    for (const world of baked(figure).frames)
      expect(degrees(Math.asin(new Vector3(0, -1, 0).transformDirection(world[figure.node('arm.L')]).x))).toBeLessThan(
        20,
      );
  });

  it('hang past long hair and a guitar', () => {
    const figure = misread.singer(true, true);
    for (const { spread } of prepare(figure.character, rigOf(figure.character)).arms)
      expect(degrees(spread)).toBeLessThan(15);
    for (const world of baked(figure).frames) expect(positionOf(world[figure.node('forearm.L')]).x).toBeLessThan(30);
  });
});

it.each([4, 15, 40])('plants the soles that are seen, where the lowest %i cm hang mostly from the hips', (under) => {
  const figure = misread.looseSoles(1 / 3, under);
  const { frames, clip, warnings } = baked(figure);
  const [part] = figure.character.parts;
  const soles = range(part.positions.length / 3, (vertex) => vertex).filter(
    (vertex) => part.positions[3 * vertex] > 0 && part.positions[3 * vertex + 1] < 4,
  );
  const step = (clip.metadata!.velocity[2] * clip.duration) / frames.length;
  const places = frames.map((world) => soles.map((vertex) => vertexPlacer(part, world)(vertex, new Vector3())));
  const slips = places.slice(1).flatMap((now, frame) => {
    const down = now.flatMap((at, i) => (at.y < 0.3 ? Math.abs(at.z - places[frame][i].z + step) / step : []));
    return down.length ? Math.min(...down) : [];
  });
  expect(warnings).toEqual([]);
  expect(slips.length).toBeGreaterThan(frames.length / 2);
  expect(slips.toSorted((a, b) => a - b)[slips.length >> 1]).toBeLessThan(0.03);
});

it.each(['skirt', 'bone'])('keeps running knees inside a skirt whose chains are called %s', (name) => {
  const figure = misread.skirted(45, name);
  const { frames, warnings } = baked(figure, 'run');
  const [part] = figure.character.parts;
  const owners = part.influences!.bones;
  const cloth = [...owners.keys()].filter((vertex) => figure.nameOf(part.bones[owners[vertex]].joint).startsWith(name));
  const lead = frames.map((world) => {
    const place = vertexPlacer(part, world);
    const front = Math.max(...cloth.map((vertex) => place(vertex, new Vector3()).z));
    return positionOf(world[figure.node('shin.L')]).z - front;
  });
  expect(warnings).toEqual([]);
  expect(Math.max(...lead)).toBeLessThan(-4);
});
