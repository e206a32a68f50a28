import { describe, expect, test } from 'vitest';
import { frog, rabbit } from '../../fixtures/characters/hoppers.ts';
import { radians } from '../../src/math/scalar.ts';
import { baked, over, spread } from '../support/baked.ts';
import { longestFlightOf } from '../support/flights.ts';

const HOPPERS = { person: {}, bird: { body: 'bird' }, rabbit: { body: rabbit() }, frog: { body: frog() } };
const bakes = {};
for (const [name, outfit] of Object.entries(HOPPERS))
  bakes[name] = await baked(outfit, { gait: 'hop,turn', moves: 'start,stop', rootMotion: true });

/** When each foot lands, as a share of the cycle. */
const strikesOf = ({ contacts, duration }, legs) =>
  legs.map(({ name }) => contacts.findLast(({ leg }) => leg === name).start / duration);

describe.each(Object.keys(HOPPERS))('a %s', (name) => {
  const { clip, clips, report, rig, legs } = bakes[name];
  const hop = clip('hop_forward');

  test('hops forwards and round a bend, starts and stops, with planted feet', () => {
    expect(report.warnings).toEqual([]);
    const names = clips.map((one) => one.name).filter((one) => one.startsWith('hop'));
    expect(names).toEqual(['hop_forward', 'hop_turn_left', 'hop_turn_right', 'hop_start', 'hop_stop']);
    expect(hop.figures().slide).toBeLessThan(2);
    expect(clip('hop_turn_left').turnRate).toBeGreaterThan(10);
    expect(clip('hop_turn_left').pivot[0]).toBeGreaterThan(0);
  });

  test('lands both hind feet at once, and flies for a quarter of the cycle or more', () => {
    expect(strikesOf(hop, legs).slice(-2)).toEqual([0, 0]);
    const [off, down] = longestFlightOf(hop);
    expect((down - off) / hop.duration).toBeGreaterThan(0.25);
    const [before, top, after] = [off, (off + down) / 2, down].map((time) => hop.at(rig.pelvis, time / hop.duration).y);
    expect(top).toBeGreaterThan((before + after) / 2 + 0.1 * clip('idle').at(rig.pelvis, 0).y);
    const lowest = Math.min(...hop.vertices((off + down) / 2 / hop.duration).map(({ y }) => y));
    expect(lowest).toBeGreaterThan(0.01);
  });

  test('does not sway from side to side', () => {
    expect(spread(over((phase) => hop.at(rig.pelvis, phase).x))).toBeLessThan(0.003);
  });
});

test('a person banks into a curving hop, by about the angle that the curve needs', () => {
  const { clip } = bakes.person;
  for (const side of ['left', 'right']) {
    const curve = clip(`hop_turn_${side}`);
    const rate = radians(curve.turnRate);
    const needed = Math.atan((rate * Math.abs(rate) * Math.hypot(...curve.pivot)) / 9.81);
    const trunk = curve.bone('hips', 'head', 0);
    expect(Math.abs(Math.atan2(trunk.x, trunk.y) / needed - 1)).toBeLessThan(0.3);
  }
});

test('a frog, which sits between its leaps, is refused a shift', () =>
  expect(baked(HOPPERS.frog, { gait: 'walk,hop', moves: 'shift' })).rejects.toThrow('"shift" needs two gaits'));

test('a rabbit lands one forefoot after the other, and runs on', () => {
  const { clip, legs, rig } = bakes.rabbit;
  const hop = clip('hop_forward');
  const [left, right] = strikesOf(hop, legs);
  expect(right - left).toBeGreaterThan(0.04);
  const gone = hop.at(rig.pelvis, 0.25).z - hop.at(rig.pelvis, 0.1).z;
  expect(gone).toBeGreaterThan(0.1 * hop.velocity[2] * hop.duration);
});

test('a frog lands on both forefeet, and sits still before it leaps again', () => {
  const { clip, legs, rig } = bakes.frog;
  const hop = clip('hop_forward');
  const [left, right] = strikesOf(hop, legs);
  expect(left).toBe(right);
  const gone = hop.at(rig.pelvis, 0.25).z - hop.at(rig.pelvis, 0.1).z;
  expect(Math.abs(gone)).toBeLessThan(0.01 * hop.velocity[2] * hop.duration);
});

test('long hind legs hop under auto, and a dog does not', async () => {
  const gaitsOf = async (outfit) =>
    (await baked(outfit, { gait: 'auto', directions: 'forward' })).clips.map(({ gait }) => gait);
  expect(await gaitsOf(HOPPERS.rabbit)).toEqual(['walk', 'run', 'hop']);
  expect(await gaitsOf({ body: 'quadruped' })).toEqual(['walk', 'run']);
});
