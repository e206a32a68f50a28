import { describe, expect, test } from 'vitest';
import { degrees } from '../../src/math/scalar.ts';
import { baked, over, spread } from '../support/baked.ts';

const speedOf = ({ velocity }) => Math.hypot(...velocity);
const stepsOf = ({ duration }) => 120 / duration;
const thighSwing = (clip) =>
  spread(
    over((phase) => {
      const { y, z } = clip.bone('leftUpperLeg', 'leftLowerLeg', phase);
      return degrees(Math.atan2(z, -y));
    }),
  );

// People take 70 + 33 × speed steps a minute in a walk, and 112 + 14 × speed in a run.
describe.each([
  ['walk', 1.5, 70 + 33 * 1.5],
  ['run', 3, 112 + 14 * 3],
  ['run', 7, 112 + 14 * 7],
])('a %s at %d m/s', async (gait, speed, people) => {
  const directions = 'forward,left,backward,backward_left';
  const { clip, report } = await baked({}, { gait, speed, strafe: 'cross', directions, fps: 60 });
  const [forward, left, backward, twin] = ['forward', 'left', 'backward', 'left_rear'].map((way) =>
    clip(`${gait}_${way}`),
  );

  test("has a person's cadence", () => {
    expect(report.warnings).toEqual([]);
    expect(Math.abs(stepsOf(forward) / people - 1)).toBeLessThan(0.1);
  });

  test('steps backwards more quickly at the same speed, with one duration for each half of the ring', () => {
    expect([left.duration, twin.duration]).toEqual([forward.duration, backward.duration]);
    expect(stepsOf(backward) / stepsOf(forward)).toBeGreaterThan(1.1);
    expect(speedOf(backward)).toBeCloseTo(speed, 3);
    expect(thighSwing(backward)).toBeLessThan(58);
  });
});

test('a backward walk at the forward speed lands as lightly as a person does', async () => {
  const { first, rig } = await baked({}, { strafe: 'cross', directions: 'backward' });
  const heightAt = (phase) => first.at(rig.pelvis, (phase + 1) % 1).y;
  const span = 0.07;
  const bends = over((phase) => heightAt(phase - span) - 2 * heightAt(phase) + heightAt(phase + span));
  const load = 1 + Math.max(...bends) / (9.81 * (span * first.duration) ** 2);
  expect(load).toBeLessThan(1.4);
});

test.each([{ duration: 0.8 }, { syncGaits: true }, { set: { backwardTempo: 1 } }])(
  'with %j every direction has one duration',
  async (options) => {
    const { clips } = await baked({}, { gait: 'run', directions: 'forward,backward', ...options });
    expect(clips[1].duration).toBe(clips[0].duration);
  },
);

describe('a sprint', () => {
  test('is refused in any direction but forwards', () =>
    expect(baked({}, { gait: 'sprint', directions: 'left' })).rejects.toThrow('sprint only forwards'));

  test.each([undefined, 7])('goes forwards only, and outruns a run at %s', async (run) => {
    const { clips, clip, report } = await baked({}, { gait: 'run,sprint', speeds: run && { run } });
    expect(report.warnings).toEqual([]);
    expect(clips.filter(({ gait }) => gait === 'sprint').map(({ name }) => name)).toEqual(['sprint_forward']);
    expect(speedOf(clip('sprint_forward'))).toBeGreaterThan(1.2 * speedOf(clip('run_forward')));
  });

  test('is refused on four legs', () =>
    expect(baked({ body: 'quadruped' }, { gait: 'sprint' })).rejects.toThrow('does not suit 4 legs'));
});

test.each([
  [{}, 'walk'],
  [{}, 'run'],
  [{ proportions: 'cartoon' }, 'run'],
  [{ body: 'quadruped' }, 'run'],
])('the speed that a refusal offers %j for a %s does itself bake', async (outfit, gait) => {
  const options = { gait, strafe: 'cross', directions: outfit.body ? 'forward' : 'forward,backward' };
  const { message } = await baked(outfit, { ...options, speed: 100 }).catch((error) => error);
  const speed = Number(/reach a speed of ([\d.]*\d)/.exec(message)[1]);
  const { first, report } = await baked(outfit, { ...options, speed });
  expect(speedOf(first)).toBeCloseTo(speed, 3);
  expect(report.warnings).toEqual([]);
});
