import { describe, expect, test } from 'vitest';
import { CONVENTION_NAMES } from '../../fixtures/characters/index.ts';
import { blendValues, sampleTrack } from '../../src/core/interpolate.ts';
import { degrees, range } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { UP } from '../../src/math/vector.ts';
import { measureClip } from '../../src/metrics/measure.ts';
import { baked, over, spread } from '../support/baked.ts';

const knee = (clip, phase) =>
  degrees(clip.bone('leftUpperLeg', 'leftLowerLeg', phase).angleTo(clip.bone('leftLowerLeg', 'leftFoot', phase)));
const footPitch = (clip, phase) => degrees(clip.bone('leftFoot', 'leftToes', phase).angleTo(UP));

test.each([
  ...CONVENTION_NAMES.map((convention) => ({ convention })),
  ...['child', 'giant', 'cartoon', 'wide'].map((proportions) => ({ proportions })),
  ...['hyperextended', 'backward', 'none'].map((knees) => ({ knees })),
  ...['rigid', 'none'].map((mesh) => ({ mesh })),
  { toes: false },
  { highHeels: true },
  { pegLeg: true },
  { detachedFeet: 'no-shin-end' },
  { pose: 'midStride' },
  { pose: 'fighting', bind: 'posed' },
  { body: 'bird' },
  { scale: 0.04, yaw: 180 },
  { scale: 45, yaw: 90, offset: [30, -10, 20] },
])('feet stay planted in every direction on %j', async (outfit) => {
  const { clips, report } = await baked(outfit);
  expect(clips.map(({ name }) => name)).toEqual(['walk_forward', 'walk_backward', 'walk_left', 'walk_right']);
  expect(report.warnings).toEqual([]);
  for (const clip of clips) {
    const { slide, sink, seam, pop } = clip.figures();
    expect(slide).toBeLessThan(0.6);
    expect(sink).toBeLessThan(0.3);
    expect(seam).toBeLessThan(0.01);
    expect(pop).toBeLessThan(18);
  }
});

describe('a walk', async () => {
  const { clips, clip, nodes, character, rig } = await baked({}, { directions: 'all' });
  const forward = clip('walk_forward');

  test('stands tall on a knee that gives a little, and folds it in the swing', () => {
    expect(knee(forward, 0.4)).toBeLessThan(13);
    expect(knee(forward, 0.14)).toBeGreaterThan(14);
    expect(Math.max(...over((phase) => knee(forward, phase)))).toBeGreaterThan(58);
    expect(Math.min(...over((phase) => knee(forward, phase)))).toBeGreaterThan(2);
  });

  test('lands heel first going forwards and toe first going backwards', () => {
    const flat = footPitch(forward, 0.25);
    expect(footPitch(forward, 0)).toBeLessThan(flat - 12);
    expect(footPitch(clip('walk_backward'), 0)).toBeGreaterThan(flat + 12);
  });

  test('keeps the toes on the ground while the heel lifts', () => {
    const toeHeight = (phase) => Math.max(...forward.vertices(phase, [nodes.leftToes]).map(({ y }) => y));
    expect(forward.at('leftFoot', 0.56).y - forward.at('leftFoot', 0.25).y).toBeGreaterThan(0.04);
    expect(toeHeight(0.56) - toeHeight(0.25)).toBeLessThan(0.02);
  });

  test('steps and closes sideways, and never crosses its feet', () => {
    const apart = (one) =>
      over((phase) =>
        one.bone('rightFoot', 'leftFoot', phase).dot(one.bone('rightUpperLeg', 'leftUpperLeg', phase).normalize()),
      );
    expect(spread(apart(clip('walk_left')))).toBeGreaterThan(0.4);
    for (const one of clips) expect(Math.min(...apart(one))).toBeGreaterThan(0.04);
  });

  test('hangs the arms and swings each against its leg', () => {
    for (const angle of over((phase) => degrees(forward.bone('leftLowerArm', 'leftUpperArm', phase).angleTo(UP)))) {
      expect(angle).toBeLessThan(30);
    }
    expect(forward.bone('leftHand', 'rightHand', 0).z).toBeGreaterThan(0.2);
  });

  test('shifts its weight over the standing foot, turns the chest against the hips and keeps the head steady', () => {
    expect(forward.at('hips', 0.3).x).toBeGreaterThan(0.01);
    expect(forward.bone('rightUpperLeg', 'leftUpperLeg', 0.05).z).toBeGreaterThan(0.005);
    expect(forward.bone('rightUpperArm', 'leftUpperArm', 0.05).z).toBeLessThan(-0.01);
    const gaze = (phase) => new Vector3(0, 0, 1).transformDirection(forward.world(phase)[nodes.head]);
    for (const angle of over((phase) => degrees(gaze(phase).angleTo(gaze(0))))) expect(angle).toBeLessThan(1.5);
  });

  test('blends along a backward diagonal better from eight directions than from four', () => {
    const slideOfBlend = (...names) => {
      const [a, b] = names.map(clip);
      const times = Float32Array.from(range(121, (key) => (a.duration * key) / 120));
      const tracks = a.tracks.map((track, at) => {
        const values = [...times].flatMap((time) => {
          const ends = [track, b.tracks[at]].map((each) => sampleTrack(each, time));
          return blendValues(ends.flat(), ends[0].length, 0, 1, 0.5, []);
        });
        return { ...track, times, values: Float32Array.from(values) };
      });
      const velocity = a.velocity.map((part, axis) => (part + b.velocity[axis]) / 2);
      return measureClip(character, rig, { ...a, tracks, metadata: { ...a.metadata, velocity } }).slide;
    };
    const ofEight = Math.max(...['walk_backward', 'walk_left'].map((name) => slideOfBlend(name, 'walk_backward_left')));
    expect(ofEight).toBeLessThan(9);
    expect(slideOfBlend('walk_backward', 'walk_left')).toBeGreaterThan(ofEight);
  });

  test('shares its duration, footfalls and channels with every other direction', () => {
    const shape = ({ duration, contacts, tracks }) => [
      duration,
      contacts,
      tracks.map(({ joint, path }) => `${joint} ${path}`),
    ];
    for (const one of clips) expect(shape(one)).toEqual(shape(forward));
    expect(forward.contacts[0]).toMatchObject({ leg: 'left', start: 0 });
  });
});

test('arms clear a wide body', async () => {
  const { first, nodes } = await baked({ proportions: 'wide' }, { directions: 'forward' });
  over((phase) => {
    const trunk = first.vertices(phase, [nodes.hips, nodes.spine, nodes.leftUpperLeg]);
    for (const hand of first.vertices(phase, [nodes.leftHand])) {
      const beside = trunk.filter(({ y, z }) => Math.abs(y - hand.y) < 0.04 && Math.abs(z - hand.z) < 0.06);
      expect(hand.x).toBeGreaterThan(Math.max(0, ...beside.map(({ x }) => x)));
    }
  }, 7);
});

test('any angle travels that way, and is named for it', async () => {
  const { first } = await baked({}, { directions: '-60' });
  expect(first.name).toBe('walk_300');
  expect(degrees(Math.atan2(first.velocity[0], first.velocity[2]))).toBeCloseTo(60, 3);
  expect(first.figures().slide).toBeLessThan(0.5);
});

describe('each parameter of the cycle solver keeps its effect', () => {
  const range = (read) => (clip) => spread(over((phase) => read(clip, phase), 23));
  const travel = ({ velocity, duration }) => Math.hypot(...velocity) * duration;
  const lean = (clip) => clip.bone('hips', 'neck', 0.25);
  test.each([
    ['thighAmplitude', 24, 'forward', travel],
    ['kneeAmplitude', 80, 'forward', range(knee)],
    ['toeAmplitude', 30, 'forward', (clip) => footPitch(clip, 0.56) - 90],
    ['armAmplitude', 30, 'forward', range((clip, phase) => clip.at('leftHand', phase).z)],
    ['twistAmplitude', 9, 'forward', range((clip, phase) => clip.bone('leftUpperLeg', 'rightUpperLeg', phase).z)],
    ['hipBob', 0.08, 'forward', range((clip, phase) => clip.at('hips', phase).y)],
    ['lateralAmplitude', 12, 'left', travel],
    ['backwardStrideScale', 0.9, 'backward', travel],
    ['lateralAsymmetry', 0.8, 'left', (clip) => Math.max(...over((phase) => clip.bone('hips', 'leftFoot', phase).x))],
    ['forwardLean', 12, 'forward', (clip) => 0.1 + lean(clip).z],
    ['backwardLean', 12, 'backward', (clip) => 0.1 - lean(clip).z],
    ['lateralLean', 12, 'left', (clip) => 0.1 + lean(clip).x],
  ])('%s', async (name, value, directions, read) => {
    for (const feet of ['planted', 'free']) {
      const [usual, more] = await Promise.all(
        [{}, { [name]: value }].map((set) => baked({}, { directions, set, feet })),
      );
      expect(read(more.first)).toBeGreaterThan(1.05 * read(usual.first));
    }
  });
});

test("free feet have the solver's own angles, on the floor", async () => {
  const { first } = await baked({}, { directions: 'forward', feet: 'free', set: { kneeAmplitude: 50 } });
  expect(knee(first, 0.73)).toBeCloseTo(50, 0);
  expect(knee(first, 0.42)).toBeLessThan(3);
  for (const low of over((phase) => Math.min(...first.vertices(phase).map(({ y }) => y)), 13)) {
    expect(low).toBeGreaterThan(-0.003);
    expect(low).toBeLessThan(0.04);
  }
});
