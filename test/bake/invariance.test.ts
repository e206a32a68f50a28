import fc from 'fast-check';
import { expect, test } from 'vitest';
import { radians } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { UP } from '../../src/math/vector.ts';
import { baked, over } from '../support/baked.ts';

const JOINTS = ['hips', 'head', 'leftHand', 'rightLowerArm', 'leftLowerLeg', 'rightFoot', 'leftToes'];
const twinOf = (joint) => joint.replace(/left|right/, (side) => (side === 'left' ? 'right' : 'left'));
const mirrored = (point) => point.setX(-point.x);

/** The farthest apart that two readings of a joint come. A millimetre is the bar throughout. */
const worst = (one, other, joints = JOINTS) =>
  Math.max(...joints.flatMap((joint) => over((phase) => one(joint, phase).distanceTo(other(joint, phase)), 13)));

test('world motion is the same when a rig is renamed, rescaled, turned, moved, mirrored or given other bone axes', async () => {
  const options = { directions: 'forward,left', duration: 1 };
  const plain = await baked({}, options);
  const changes = fc.record({
    names: fc.constantFrom(undefined, 'none', 'swapped'),
    scale: fc.constantFrom(0.01, 0.37, 1, 100),
    yaw: fc.constantFrom(0, 37, 90, 180, -125),
    lift: fc.constantFrom(0, -1),
    mirror: fc.boolean(),
    axes: fc.integer({ min: 1, max: 1000 }),
    matrices: fc.boolean(),
  });
  const property = fc.asyncProperty(changes, async ({ lift, ...outfit }) => {
    const { scale, yaw, mirror } = outfit;
    const offset = [3 * scale, lift * scale, -2 * scale];
    const changed = await baked({ ...outfit, offset }, options);
    changed.clips.forEach((clip, i) => {
      const undone = (joint, phase) =>
        clip
          .at(mirror ? twinOf(joint) : joint, phase)
          .sub(new Vector3(...offset))
          .applyAxisAngle(UP, -radians(yaw))
          .divideScalar(scale);
      expect(worst(undone, plain.clips[i].at)).toBeLessThan(1e-3);
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 8 });
});

test('a character saved in centimetres walks at the same cadence as in metres', async () => {
  const [metres, centimetres] = await Promise.all([1, 100].map((scale) => baked({ scale }, { directions: 'forward' })));
  expect(centimetres.first.duration).toBe(metres.first.duration);
});

test('feet stay planted under a parent that is scaled unevenly', async () => {
  const { first } = await baked({ stretch: [1, 1.2, 0.9] }, { directions: 'forward' });
  expect(first.figures().slide).toBeLessThan(1);
  expect(first.figures().sink).toBeLessThan(0.3);
});

test.each([
  ['walk_left', 'walk_right'],
  ['walk_forward_left', 'walk_forward_right'],
  ['run_backward_left', 'run_backward_right'],
  ['walk_forward', 'walk_forward'],
  ['turn_left', 'turn_right'],
])('%s mirrors %s, half a cycle on', async (left, right) => {
  const directions = [left, right].map((name) => name.slice(name.indexOf('_') + 1));
  // Arms are keyed on whole frames, and half of a short cycle may fall between two.
  const { clip } = await baked({}, { gait: left.split('_')[0], directions, set: { asymmetry: 0 }, fps: 60 });
  const mirror = (joint, phase) => mirrored(clip(right).at(twinOf(joint), (phase + 0.5) % 1));
  expect(worst(clip(left).at, mirror)).toBeLessThan(2e-3);
});

test.each([
  [{}, {}],
  [{ convention: 'mixamo', yaw: 90 }, { gait: 'run' }],
  [{ detachedFeet: true }, { slope: 10, cycles: 2 }],
])('in place plus velocity is root motion, on %j with %j', async (outfit, more) => {
  const [inPlace, moving] = await Promise.all(
    [false, true].map((rootMotion) => baked(outfit, { ...more, directions: 'forward,right', rootMotion })),
  );
  inPlace.clips.forEach((clip, i) => {
    const carried = (joint, phase) =>
      clip.at(joint, phase).addScaledVector(new Vector3(...clip.velocity), phase * clip.duration);
    expect(moving.clips[i].velocity).toEqual(clip.velocity);
    expect(worst(carried, moving.clips[i].at)).toBeLessThan(1e-3);
  });
});

test('a flat field is the same as no field', async () => {
  const options = { directions: 'forward,left', cycles: 2, rootMotion: true };
  const [bare, field] = await Promise.all(
    [undefined, { heightAt: () => 0 }].map((terrain) => baked({}, { ...options, terrain })),
  );
  bare.clips.forEach((clip, i) => {
    expect(worst(clip.at, field.clips[i].at)).toBeLessThan(1e-3);
    expect(field.clips[i].contacts).toEqual(clip.contacts);
  });
});
