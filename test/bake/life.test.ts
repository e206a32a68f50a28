import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bake } from '../../src/index.ts';
import { fitHarmonics } from '../../src/math/harmonics.ts';
import { degrees, fraction, max, mean, min, TAU } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { UP } from '../../src/math/vector.ts';
import { baked, over, spread } from '../support/baked.ts';

// The test characters face +Z, and their left is +X.
const forwards = (outfit, options = {}) => baked(outfit, { directions: 'forward', ...options });
const middle = (clip, part, phase) => clip.at(`left${part}`, phase).lerp(clip.at(`right${part}`, phase), 0.5);
const hips = (clip, phase) => middle(clip, 'UpperLeg', phase);
const forwardOfUp = ({ y, z }) => degrees(Math.atan2(z, y));
const leanOf = (clip, phase) => forwardOfUp(middle(clip, 'UpperArm', phase).sub(hips(clip, phase)));
const armSwing = (clip, phase) => -forwardOfUp(clip.bone('leftLowerArm', 'leftUpperArm', phase));
const toesUp = (clip, phase) => 90 - degrees(clip.bone('leftFoot', 'leftToes', phase).angleTo(UP));
const elbow = (clip, side, phase) =>
  degrees(
    clip.bone(`${side}UpperArm`, `${side}LowerArm`, phase).angleTo(clip.bone(`${side}LowerArm`, `${side}Hand`, phase)),
  );
const gazeOf = (clip, head, phase) => new Vector3(0, 0, 1).transformDirection(clip.world(phase)[head]);
/** In percent of the hips' height. */
const bobOf = (clip) => {
  const heights = over((phase) => hips(clip, phase).y);
  return (100 * spread(heights)) / max(heights);
};
const peakOf = (values) => {
  const [, cos, sin] = fitHarmonics(values, 1);
  return fraction(Math.atan2(sin, cos) / TAU);
};

describe('above the hips', async () => {
  const { clip, nodes } = await forwards({}, { gait: 'walk,run' });

  // Ranges over a cycle, in degrees or metres, as wide as those of the people who were recorded.
  test.each([
    ['walk', { surge: [0.015, 0.045], lean: [1, 3], roll: [3.4, 8.7], gaze: [1.6, 9], elbow: [11, 49], arm: 0.51 }],
    ['run', { surge: [0.02, 0.06], lean: [3, 9], roll: [5, 12], gaze: [2.7, 14], elbow: [25, 53], arm: 0.36 }],
  ])('a %s moves as people do, with its own timing', (gait, { arm, ...ranges }) => {
    const one = clip(`${gait}_forward`);
    const curves = {
      surge: (phase) => hips(one, phase).z,
      lean: (phase) => leanOf(one, phase),
      roll: (phase) => degrees(one.bone('rightUpperArm', 'leftUpperArm', phase).angleTo(UP)),
      gaze: (phase) => degrees(gazeOf(one, nodes.head, phase).x),
      elbow: (phase) => elbow(one, 'left', phase),
    };
    for (const [name, [least, most]] of Object.entries(ranges)) {
      expect(spread(over(curves[name])), name).toBeGreaterThan(least);
      expect(spread(over(curves[name])), name).toBeLessThan(most);
    }
    expect(peakOf(over((phase) => armSwing(one, phase)))).toBeCloseTo(arm, 1);
  });

  test('collarbones and wrists move', () => {
    const keysOf = (node) => clip('walk_forward').tracks.find(({ joint }) => joint === nodes[node]).times.length;
    for (const node of ['leftShoulder', 'rightShoulder', 'leftHand', 'rightHand'])
      expect(keysOf(node)).toBeGreaterThan(4);
  });

  test('a thumb closes on its forefinger, unless the hand is to stay flat', async () => {
    const apart = (one, side) => one.bone(`${side}ThumbDistal`, `${side}IndexProximal`, 0).length();
    const outfit = { convention: 'mixamo' };
    const { first: flat, nodes: named } = await forwards(outfit, { set: { fingerCurl: 0 } });
    const { first: fist } = await forwards(outfit, { gait: 'run' });
    expect(flat.tracks.map(({ joint }) => joint)).not.toContain(named.leftThumbMetacarpal);
    for (const side of ['left', 'right']) expect(apart(fist, side)).toBeLessThan(0.9 * apart(flat, side));
  });
});

test('at any speed and breadth, each side does what the other did half a cycle before, on planted feet', async () => {
  const cases = fc.record({
    proportions: fc.constantFrom(undefined, 'cartoon'),
    gait: fc.constantFrom('walk', 'run'),
    exaggeration: fc.constantFrom(0, 0.5, 1, 2, 3),
    thighAmplitude: fc.integer({ min: 13, max: 24 }),
  });
  const property = fc.asyncProperty(cases, async ({ proportions, gait, ...set }) => {
    const { first } = await forwards({ proportions }, { gait, set: { ...set, asymmetry: 0 }, fps: 60 });
    for (const part of ['Hand', 'UpperArm', 'Foot']) {
      const mirrored = (phase) => first.at(`right${part}`, fraction(phase + 0.5)).multiply(new Vector3(-1, 1, 1));
      expect(max(over((phase) => first.at(`left${part}`, phase).distanceTo(mirrored(phase)), 7))).toBeLessThan(0.004);
    }
    const { slide, sink, seam } = first.figures();
    expect(slide).toBeLessThan(1.5);
    expect(sink).toBeLessThan(0.3);
    expect(seam).toBeLessThan(0.01);
  });
  await fc.assert(property, { seed: 1, numRuns: 10 });
});

test('the arms differ by a trace, and the legs not at all, so that no blend suffers', async () => {
  const { first } = await forwards({}, {});
  const reachOf = (node) => spread(over((phase) => first.at(node, phase).z, 48));
  expect(reachOf('leftHand') / reachOf('rightHand')).toBeGreaterThan(1.05);
  expect(reachOf('leftHand') / reachOf('rightHand')).toBeLessThan(1.2);
  expect(Math.abs(reachOf('leftFoot') / reachOf('rightFoot') - 1)).toBeLessThan(0.002);
});

test('as a run becomes a sprint it lands farther forward on the foot, narrows and leans', async () => {
  const runs = [];
  for (const speed of [2.8, 4.3, 5.8]) {
    const { first } = await forwards({}, { gait: 'run', speed });
    expect(first.figures().slide).toBeLessThan(1);
    runs.push({
      landing: toesUp(first, 0) - toesUp(first, 0.09),
      track: first.at('leftFoot', 0.1).x - first.at('rightFoot', 0.6).x,
      lean: mean(over((phase) => leanOf(first, phase))),
    });
  }
  for (const [slower, faster] of [runs.slice(0, 2), runs.slice(1)]) {
    expect(faster.landing).toBeLessThan(slower.landing - 3);
    expect(faster.track).toBeLessThan(slower.track - 0.01);
    expect(faster.lean).toBeGreaterThan(slower.lean + 3);
  }
  expect(runs[0].landing).toBeGreaterThan(10);
  expect(runs[2].landing).toBeLessThan(0);
});

test('an idle stands staggered with soft elbows, sways a little both ways, and looks away once', async () => {
  const { first, nodes } = await baked({}, { gait: 'idle' });
  expect(first.bone('rightFoot', 'leftFoot', 0).z).toBeGreaterThan(0.08);
  for (const side of ['left', 'right']) expect(min(over((phase) => elbow(first, side, phase)))).toBeGreaterThan(15);
  for (const axis of ['x', 'z']) {
    expect(spread(over((phase) => hips(first, phase)[axis]))).toBeGreaterThan(0.008);
    expect(spread(over((phase) => hips(first, phase)[axis]))).toBeLessThan(0.03);
  }
  const turnAt = (phase) => Math.abs(degrees(gazeOf(first, nodes.head, phase).x));
  expect(turnAt(0.6)).toBeGreaterThan(15);
  // Moves leave the idle and come back to it about phase 0.
  for (const phase of [0.85, 0.95, 0, 0.1, 0.3]) expect(turnAt(phase)).toBeLessThan(0.5);
});

describe('exaggeration', () => {
  const cartoon = { proportions: 'cartoon' };
  const walkOf = async (outfit, options?) => (await forwards(outfit, options)).first;

  test('follows proportion, scales either way, and leaves the pace alone', async () => {
    const [broad, plain] = [await walkOf(cartoon), await walkOf(cartoon, { set: { exaggeration: 0.5 } })];
    expect(bobOf(broad)).toBeGreaterThan(9);
    expect(bobOf(plain)).toBeLessThan(5);
    expect([broad.duration, broad.velocity]).toEqual([plain.duration, plain.velocity]);
    expect(bobOf(await walkOf({ proportions: 'child' }))).toBeLessThan(5);
    expect(bobOf(await walkOf({}, { set: { exaggeration: 2 } }))).toBeGreaterThan(9);
  });

  test('keeps what a user sets, and what a style stills', async () => {
    const swingOf = async (options) => {
      const walk = await walkOf(cartoon, options);
      return spread(over((phase) => armSwing(walk, phase)));
    };
    expect(await swingOf({ set: { armAmplitude: 10 } })).toBeLessThan(24);
    expect(await swingOf({ style: { scale: { armAmplitude: 0 } } })).toBeLessThan(4);
  });
});

describe('a real height', () => {
  test.each([
    [{}, 'walk'],
    [{ body: 'quadruped' }, 'gallop'],
  ])('gives %j one cadence at every scale, and half of it at four times the height', async (outfit, gait) => {
    const durationOf = async (scale, realHeight) =>
      (await forwards({ ...outfit, scale }, { gait, realHeight, fps: 120 })).first.duration;
    const duration = await durationOf(1, 1.5);
    expect(await durationOf(5, 1.5)).toBeCloseTo(duration);
    expect((await durationOf(1, 6)) / duration).toBeCloseTo(2, 1);
  });

  test('changes nothing where the file is in metres already', async () => {
    const { first } = await baked({}, { gait: 'idle' });
    const realHeight = max(first.vertices(0).map(({ y }) => y));
    const { first: told } = await baked({}, { gait: 'idle', realHeight });
    expect(told.duration / first.duration).toBeCloseTo(1, 1);
  });

  test('is refused at 0', async () => {
    await expect(bake(new Uint8Array(), { realHeight: 0 })).rejects.toThrow(/realHeight/);
  });
});
