import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { centreOfMass } from '../../src/body/mass.ts';
import { prepare } from '../../src/body/prepare.ts';
import { Posture } from '../../src/core/posture.ts';
import { degrees, max, mean, min, range, sum } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { HipRange } from '../../src/solve/hips-first.ts';
import { baked, over } from '../support/baked.ts';
import { bodyOf } from '../support/planned.ts';

const G = 9.81;

/** Bakes with root motion, and gives each clip the centre of mass of the keys that were written. */
async function weighed(outfit, options) {
  const made = await baked(outfit, { rootMotion: true, directions: 'forward', ...options });
  const { masses, armature } = prepare(made.character, made.rig);
  const locals = masses.map(({ joint, centre }) => centre.clone().applyMatrix4(armature.world[joint].clone().invert()));
  const centreAt = (clip, time) => {
    const laps = clip.loop ? Math.floor(time / clip.duration) : 0;
    const world = clip.world(time / clip.duration - laps);
    const centre = new Vector3(...clip.velocity).multiplyScalar(laps * clip.duration);
    for (const [i, { joint, share }] of masses.entries())
      centre.addScaledVector(locals[i].clone().applyMatrix4(world[joint]), share);
    return centre;
  };
  /** In g, over `span` seconds either side. */
  const pushAt = (clip, time, span) =>
    centreAt(clip, time - span)
      .add(centreAt(clip, time + span))
      .addScaledVector(centreAt(clip, time), -2)
      .divideScalar(G * span * span);
  return { ...made, centreAt, pushAt };
}

/** The start and the end of the longest time for which no foot is down. */
function longestFlight({ contacts }) {
  const gaps = contacts
    .filter(({ end }) => !contacts.some((other) => other.start <= end && end < other.end))
    .map(({ end }) => [end, min(contacts.flatMap(({ start }) => (start > end ? start : [])))])
    .filter(([, to]) => Number.isFinite(to));
  return gaps.reduce((a, b) => (b[1] - b[0] > a[1] - a[0] ? b : a));
}

describe('masses', () => {
  test.each([{}, { mesh: 'none' }, { mesh: 'rigid' }, { scale: 100, yaw: 90 }])(
    "of a person as %j put the centre a little above the hips, and a person's share in each thigh",
    async (outfit) => {
      const { masses, armature, legs, left, centre, size } = await bodyOf(outfit);
      const { x, y, z } = centreOfMass(masses, new Posture(armature), new Vector3()).sub(centre).divideScalar(size);
      expect(Math.abs(sum(masses.map(({ share }) => share)) - 1)).toBeLessThan(1e-9);
      expect(Math.abs(new Vector3(x, 0, z).dot(left))).toBeLessThan(0.002);
      expect(y).toBeGreaterThan(1);
      expect(y).toBeLessThan(1.25);
      const thigh = masses.find(({ joint }) => joint === legs[0].limb.joints[0]).share;
      expect(thigh).toBeGreaterThan(0.09);
      expect(thigh).toBeLessThan(0.17);
    },
  );

  test('follow the skin: a cartoon has a heavier head', async () => {
    const headOf = ({ masses, rig }) => masses.find(({ joint }) => joint === rig.head).share;
    expect(headOf(await bodyOf({ proportions: 'cartoon' }))).toBeGreaterThan(1.5 * headOf(await bodyOf({})));
  });
});

test.each([
  [{}, { gait: 'run' }, 'run_forward'],
  [{}, { gait: 'sprint' }, 'sprint_forward'],
  [{}, { gait: 'idle', moves: 'jump' }, 'jump'],
  [{ body: 'quadruped' }, { gait: 'idle', moves: 'jump' }, 'jump'],
])('in the air the centre of mass of %j with %j falls at 1 g, and keeps its course', async (outfit, options, name) => {
  const { clip, pushAt } = await weighed(outfit, options);
  const [from, to] = longestFlight(clip(name));
  const { x, y, z } = pushAt(clip(name), (from + to) / 2, 0.45 * (to - from));
  expect(Math.abs(y + 1)).toBeLessThan(0.15);
  expect(Math.hypot(x, z)).toBeLessThan(0.15);
});

test("at any speed, forwards and backwards, the load stays near a person's", async () => {
  const cases = fc.oneof(
    fc.record({ gait: fc.constant('walk'), speed: fc.double({ min: 0.8, max: 1.8, noNaN: true }) }),
    fc.record({ gait: fc.constant('run'), speed: fc.double({ min: 2.5, max: 7, noNaN: true }) }),
  );
  const property = fc.asyncProperty(cases, async (options) => {
    const { clips, pushAt, report } = await weighed(
      {},
      { ...options, strafe: 'cross', directions: 'forward,backward' },
    );
    expect(report.warnings).toEqual([]);
    for (const clip of clips) {
      const loads = over((phase) => 1 + pushAt(clip, phase * clip.duration, 0.08).y, 23);
      expect(max(loads), clip.name).toBeLessThan(options.gait === 'walk' ? 1.65 : 3.2);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 6 });
});

describe('a bend', () => {
  const RADIUS = 4;
  const path = range(16, (k) => [RADIUS * (1 - Math.cos(k / 4)), RADIUS * Math.sin(k / 4)]);

  /** How far the line from the standing feet to the centre of mass tilts inwards, against what the speed needs. */
  async function bankOf(outfit, speed) {
    const { first: clip, centreAt, rig, report } = await weighed(outfit, { gait: 'run', speed, path });
    expect(report.warnings).toEqual([]);
    const middle = clip.contacts.filter(({ start, end }) => start > 0.3 * clip.duration && end < 0.7 * clip.duration);
    const tilts = middle.map(({ leg, start, end }) => {
      const time = (start + end) / 2;
      const { ankle, hinges } = rig.legs.find(({ name }) => name === leg);
      const [foot, centre] = [clip.at(ankle ?? hinges.at(-1), time / clip.duration), centreAt(clip, time)];
      const out = ({ x, z }) => Math.hypot(x - RADIUS, z);
      return Math.atan2(out(foot) - out(centre), centre.y);
    });
    const pace = centreAt(clip, 0.55 * clip.duration).distanceTo(centreAt(clip, 0.45 * clip.duration)) / clip.duration;
    return mean(tilts) / Math.atan((100 * pace * pace) / RADIUS / G);
  }

  test.each([
    [{}, 3.5],
    [{ body: 'quadruped' }, 3.5],
  ])('is banked by %j as its speed needs', async (outfit, speed) => {
    const bank = await bankOf(outfit, speed);
    expect(bank).toBeGreaterThan(0.7);
    expect(bank).toBeLessThan(1.15);
  });
});

test('a crouch leans as people do, with its weight over its feet', async () => {
  const { first: clip, centreAt } = await weighed({}, { gait: 'crouch_idle' });
  const middle = (part) => clip.at(`left${part}`, 0).lerp(clip.at(`right${part}`, 0), 0.5);
  const lean = degrees(
    middle('UpperArm')
      .sub(middle('UpperLeg'))
      .angleTo(new Vector3(0, 1, 0)),
  );
  expect(lean).toBeGreaterThan(45);
  expect(lean).toBeLessThan(64);
  expect(centreAt(clip, 0).z).toBeGreaterThan(middle('Foot').z);
  expect(centreAt(clip, 0).z).toBeLessThan(middle('Toes').z);
});

describe('hips first', () => {
  const limits = { maxHipDrop: 0.3, minWaistFloorDistance: 0, minWaistAnkleDistance: 0 };
  const hip = new Vector3(0, 1, 0);
  const riseFor = (targets, more = {}) => {
    const range = new HipRange().begin({ ...limits, ...more }, 1, 0, 0.5);
    for (const target of targets) range.reach(hip, new Vector3(...target), 1);
    return range.nearest(0);
  };

  test.each([
    ['no leg', [], {}, 0],
    ['a foot in reach', [[0, 0.2, 0]], {}, 0],
    [
      'the deepest shortfall',
      [
        [0, -0.1, 0],
        [0, 0, 0.6],
      ],
      {},
      -0.2,
    ],
    ['a foot that no drop would reach', [[0, 0, 5]], {}, -0.3],
    ['a waist that must stay off the ground', [[0, -0.25, 0]], { minWaistFloorDistance: 0.9 }, -0.1],
    ['a waist that must clear a high ankle', [[0, -0.25, 0]], { minWaistAnkleDistance: 0.7 }, 0.2],
  ])('%s', (_, targets, more, rise) => expect(riseFor(targets, more)).toBeCloseTo(rise, 9));
});
