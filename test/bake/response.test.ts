import { Line3 } from 'three';
import { describe, expect, test } from 'vitest';
import { seededShare } from '../../src/math/seeded.ts';
import { Vector3 } from '../../src/math/three.ts';
import { baked, over } from '../support/baked.ts';
import { longestFlightOf } from '../support/flights.ts';

const FRAME = 1 / 30;
const BRISK = { gait: 'walk,run', directions: 'forward', speeds: { walk: 1.5, run: 5 } };

/** The root's level velocity in each frame. */
const velocitiesOf = ({ trajectory }) =>
  trajectory
    .slice(1)
    .map(([x, z], i) => new Vector3(x - trajectory[i][0], 0, z - trajectory[i][1]).divideScalar(FRAME));

/** When a move has made 90% of its change of velocity. */
function answerOf(move) {
  const velocities = velocitiesOf(move);
  const [first, last] = [velocities[0], velocities.at(-1)];
  return FRAME * (0.5 + velocities.findIndex((velocity) => velocity.distanceTo(last) <= 0.1 * first.distanceTo(last)));
}

describe("a person's moves with a quick response", async () => {
  const { clip, clips, report } = await baked({}, { ...BRISK, moves: 'all', response: 'quick' });

  test('raise no doubt, and each store a response of about 0.3 s', () => {
    expect(report.warnings).toEqual([]);
    for (const { response } of clips) expect(Math.abs(response - 0.3)).toBeLessThan(0.021);
  });

  test.each(['walk_start', 'run_start', 'walk_stop', 'run_stop_half', 'walk_to_run', 'run_to_walk', 'run_cut_left_90'])(
    '%s answers in that time',
    (name) => expect(Math.abs(answerOf(clip(name)) - clip(name).response)).toBeLessThan(1.2 * FRAME),
  );

  test.each([
    ['left', 'right'],
    ['right', 'left'],
  ])('a reversal to the %s is made on the %s foot, and the shins pass clear', (side, outside) => {
    const cut = clip(`run_cut_${side}_180`);
    const turnsBack = FRAME * velocitiesOf(cut).findIndex(({ z }) => z < 0);
    const down = cut.contacts.filter(({ start, end }) => start <= turnsBack && turnsBack <= end);
    expect(down.map(({ leg }) => leg)).toEqual([outside]);
    expect(answerOf(cut)).toBeLessThan(2 * cut.response);
    expect(
      velocitiesOf(cut)
        .at(-1)
        .distanceTo(new Vector3(0, 0, -5)),
    ).toBeLessThan(0.01);
    const shinOf = (leg, phase) => new Line3(cut.at(`${leg}LowerLeg`, phase), cut.at(`${leg}Foot`, phase));
    const gaps = over((phase) => Math.sqrt(shinOf('left', phase).distanceSqToLine3(shinOf('right', phase))));
    expect(Math.min(...gaps)).toBeGreaterThan(0.05);
  });

  test('a stop brakes on a foot that is well ahead', () => {
    const stop = clip('run_stop');
    const phase = stop.contacts.find(({ leg }) => leg === 'right').start / stop.duration;
    const steady = clip('run_forward').bone('rightUpperLeg', 'rightFoot', 0.5).z;
    expect(stop.bone('rightUpperLeg', 'rightFoot', phase).z).toBeGreaterThan(steady + 0.1);
  });

  test('the hips do not dive as a move comes into its loop', () => {
    for (const name of ['walk_start', 'run_to_walk']) {
      const lowest = (one, from) => Math.min(...over((share) => one.at('hips', from + (1 - from) * share).y));
      expect(lowest(clip(name), 0.7), name).toBeGreaterThan(lowest(clip('walk_forward'), 0) - 0.03);
    }
  });

  test('jumps leave the ground at once, and a landing at a run keeps the speed', () => {
    expect(longestFlightOf(clip('jump'))[0]).toBeLessThan(0.33);
    expect(longestFlightOf(clip('jump_up'))[0]).toBeLessThan(0.15);
    for (const name of ['run_jump', 'run_jump_half']) expect(longestFlightOf(clip(name))[0]).toBeLessThan(0.2);
    expect(clip('run_land')).toMatchObject({ from: { clip: 'fall' }, to: { clip: 'run_forward', phase: 0 } });
    for (const { z } of velocitiesOf(clip('run_land'))) expect(Math.abs(z - 5)).toBeLessThan(0.01);
  });
});

test('at any response and speed, starts and stops answer in time with their feet planted', async () => {
  for (let trial = 0; trial < 5; trial++) {
    const [response, speed] = [0.2 + seededShare(trial, 'response'), 2.5 + 4 * seededShare(trial, 'speed')];
    const { clips, report } = await baked(
      {},
      { gait: 'run', directions: 'forward', moves: 'start,stop', response, speed },
    );
    const asked = JSON.stringify({ response, speed });
    expect(report.warnings, asked).toEqual([]);
    for (const one of clips) if (one.move) expect(Math.abs(answerOf(one) - response), asked).toBeLessThan(1.2 * FRAME);
  }
});

test('a quick response grows with the root of the size, and an unhurried move stores none', async () => {
  const startOf = async (options) =>
    (await baked({}, { directions: 'forward', moves: 'start', ...options })).clip('walk_start');
  const [person, giant] = [
    await startOf({ response: 'quick', realHeight: 1.8 }),
    await startOf({ response: 'quick', realHeight: 7.2 }),
  ];
  expect(Math.abs(giant.response / person.response - 2)).toBeLessThan(0.1);
  const unhurried = await startOf({});
  expect(unhurried.response).toBeUndefined();
  expect(answerOf(unhurried)).toBeGreaterThan(0.7);
});

test.each([0, 60, 'soon'])('a response of %j is refused', (response) =>
  expect(baked({}, { moves: 'start', response })).rejects.toThrow(/response.*from 0.05 to 5/s),
);
