import { describe, expect, test } from 'vitest';
import { clamp, degrees, radians } from '../../src/math/scalar.ts';
import { baked, over } from '../support/baked.ts';

const hills = { heightAt: (x, z) => 0.25 * Math.sin(0.9 * z + 1) * Math.cos(0.7 * x) + 0.03 * Math.sin(4 * x + 3 * z) };
const [TREAD, RISE, FIRST_RISER, STEPS] = [0.3, 0.17, 0.6, 6];
/** With risers a centimetre deep, as a fine heightfield has them. */
const stairs = {
  heightAt(_, z) {
    const along = (z - FIRST_RISER) / TREAD;
    return RISE * clamp(Math.floor(along) + Math.min(1, ((along - Math.floor(along)) * TREAD) / 0.01), 0, STEPS);
  },
};
const deepest = (clip, ground, joints?, count = 199) =>
  Math.max(
    ...over(
      (phase) => Math.max(...clip.vertices(phase, joints).map(({ x, y, z }) => ground.heightAt(x, z) - y)),
      count,
    ),
  );

test.each([
  [{}, 'walk'],
  [{}, 'run'],
  [{ body: 'quadruped' }, 'trot'],
  [{ body: 'crawler' }, 'walk'],
])('%j can %s over hills', async (outfit, gait) => {
  const { clips } = await baked(outfit, {
    gait,
    terrain: hills,
    cycles: 3,
    directions: 'forward,left',
    start: [1, -2],
  });
  for (const clip of clips) {
    expect(clip).toMatchObject({ loop: false, rootMotion: true, cycles: 3 });
    expect(clip.figures().slide).toBeLessThan(1.5);
    expect(deepest(clip, hills, undefined, 23)).toBeLessThan(0.005);
  }
});

describe.each([
  ['climbed', { directions: 'forward', cycles: 6 }],
  [
    'descended',
    {
      path: [
        [0, 3.1],
        [0, -0.4],
      ],
    },
  ],
])('a staircase is %s', async (_, options) => {
  const { first: clip, nodes } = await baked({}, { terrain: stairs, ...options });

  test('to its end, with no penetration', () => {
    expect(Math.abs(clip.at('hips', 1).y - clip.at('hips', 0).y)).toBeCloseTo(STEPS * RISE, 1);
    expect(deepest(clip, stairs, [nodes.leftFoot, nodes.leftToes, nodes.rightFoot, nodes.rightToes])).toBeLessThan(
      0.005,
    );
  });

  test('with no pop', () => expect(clip.figures().pop).toBeLessThan(20));

  test('on its treads, not their edges', () => {
    for (const { leg, start, end } of clip.contacts.filter((contact) => contact.end - contact.start > 0.5)) {
      const foot = clip.vertices((start + 0.4 * (end - start)) / clip.duration, [
        nodes[`${leg}Foot`],
        nodes[`${leg}Toes`],
      ]);
      const bottom = Math.min(...foot.map(({ y }) => y));
      const sole = foot.filter(({ y }) => y < bottom + 0.004);
      const supported = sole.filter(({ x, y, z }) => y - stairs.heightAt(x, z) < 0.01);
      expect(supported.length / sole.length).toBeGreaterThan(0.6);
    }
  });
});

test('on a slope the clip loops, steps shorten and the body leans in', async () => {
  const [level, climb] = await Promise.all(
    [undefined, 15].map(async (slope) => (await baked({}, { slope, directions: 'forward' })).first),
  );
  expect(climb).toMatchObject({
    loop: true,
    rootMotion: false,
    groundGradient: [0, expect.closeTo(Math.tan(radians(15)))],
  });
  expect(degrees(Math.atan2(climb.velocity[1], climb.velocity[2]))).toBeCloseTo(15);
  expect(climb.velocity[2]).toBeLessThan(0.85 * level.velocity[2]);
  expect(climb.bone('hips', 'neck', 0.25).z).toBeGreaterThan(level.bone('hips', 'neck', 0.25).z + 0.03);
  expect(climb.figures().slide).toBeLessThan(1);
});

test('a peg stays planted on a slope, where the point that touches is not its lowest', async () => {
  const { clips } = await baked({ knees: 'none', proportions: 'cartoon' }, { slope: 20, directions: 'forward,left' });
  for (const clip of clips) expect(clip.figures().slide).toBeLessThan(1);
});

test('a body on four legs pitches and rolls to the ground', async () => {
  const terrain = { heightAt: (x, z) => 0.15 * x + 0.25 * z };
  const [level, tilted] = await Promise.all(
    [undefined, terrain].map((each) => baked({ body: 'quadruped' }, { gait: 'idle', terrain: each })),
  );
  const grades = ({ first, legs }) =>
    [2, 1].map((other) => {
      const { x, y, z } = first.bone(legs[other].hinges[0], legs[0].hinges[0], 0.05);
      return y / Math.hypot(x, z);
    });
  expect(grades(tilted)[0] - grades(level)[0]).toBeCloseTo(0.25, 1);
  expect(grades(tilted)[1] - grades(level)[1]).toBeCloseTo(0.15, 1);
});

test('a path is followed to its end, with the body turning along it', async () => {
  const path = [
    [0, 0],
    [0.6, 2],
    [2.5, 3],
    [5, 3],
  ];
  const { first: clip } = await baked({}, { path, terrain: hills });
  for (const [x, z] of path) {
    const distances = over(
      (phase) => Math.hypot(clip.at('hips', phase * 1.005).x - x, clip.at('hips', phase * 1.005).z - z),
      199,
    );
    expect(Math.min(...distances)).toBeLessThan(0.08);
  }
  expect(clip.bone('leftUpperLeg', 'rightUpperLeg', 1).normalize().z).toBeGreaterThan(0.95);
  expect(clip.figures().slide).toBeLessThan(1.5);
});

test.each([
  [
    'the edge',
    { heightAt: (_, z) => (z < 2 ? 0 : undefined) },
    /off the ground at x = 0, z = 2\.\d+, 1\.\d+ s into walk_forward/,
  ],
  ['a wall', { heightAt: (_, z) => (z < 2 ? 0 : 1.5) }, /too steep.* z = [12]/],
  ['a pit', { heightAt: (_, z) => (z < 1.5 || z > 2.6 ? 0 : -3) }, /too steep/],
])('walking into %s is refused, with where and when', async (_, terrain, message) => {
  await expect(baked({}, { terrain, cycles: 3, directions: 'forward' })).rejects.toThrow(message);
});

test.each([{}, { body: 'quadruped' }])('%j keeps its feet planted through a timed path over hills', async (outfit) => {
  const path = [[0, 0], { x: 0, z: 1.5, wait: 1, colour: 'red' }, { x: 0.5, z: 2, gait: 'run' }, [1, 7]];
  const { first: clip, report } = await baked(outfit, { path, terrain: hills, moves: 'start,stop', pathDuration: 9 });
  expect(clip.duration).toBeCloseTo(9);
  expect(report.warnings).toEqual([expect.stringContaining('"colour" is unknown')]);
  const { slide, sink, pop } = clip.figures();
  expect(slide).toBeLessThan(1.5);
  expect(sink).toBeLessThan(1);
  expect(pop).toBeLessThan(30);
});

test('a path with a start and a stop begins and ends in the idle', async () => {
  const path = [
    [0, 0],
    [0, 3],
  ];
  const { clip, nodes } = await baked({}, { path, gait: 'walk,idle', moves: 'start,stop' });
  for (const node of Object.values(nodes))
    for (const end of [0, 1]) {
      const inIdle = clip('idle').at(node, 0);
      const moved = clip('walk_forward').at(node, end).sub(inIdle);
      if (inIdle.y > 0.01) expect(Math.hypot(moved.x, moved.y, moved.z - 3 * end)).toBeLessThan(0.01);
    }
});
