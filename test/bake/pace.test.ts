import { expect, test } from 'vitest';
import { baked, over, spread } from '../support/baked.ts';

const forward = async (options, outfit = {}) => (await baked(outfit, { directions: 'forward', ...options })).first;
const speedOf = ({ velocity }) => Math.hypot(...velocity);
const strideOf = (clip) => speedOf(clip) * clip.duration;
const stanceOf = ({ contacts, duration }) => contacts[0].end / duration;

test.each([
  [{ speed: 1.1 }, { speed: 1.1 }],
  [{ stride: 1 }, { stride: 1 }],
  [{ duration: 0.8 }, { duration: 0.8 }],
  [
    { speed: 1.1, duration: 1.01 },
    { speed: 1.1, duration: 1 },
  ],
  [
    { stride: 1, duration: 0.91 },
    { speed: 1 / 0.91, duration: 0.9 },
  ],
  [
    { speed: 1, stride: 1.21, fps: 24 },
    { speed: 1, duration: 29 / 24 },
  ],
])('%j gives %j, on whole frames', async (options, expected) => {
  const clip = await forward(options);
  const got = { speed: speedOf(clip), stride: strideOf(clip), duration: clip.duration };
  for (const [key, value] of Object.entries(expected)) expect(got[key]).toBeCloseTo(value, 5);
  const frames = clip.duration * (options.fps ?? 30);
  expect(frames).toBeCloseTo(Math.round(frames), 4);
});

test.each([
  ['walk', {}],
  ['run', {}],
  ['trot', { body: 'quadruped' }],
])('a %s too fast for the legs is refused with a speed that works', async (gait, outfit) => {
  const error = await forward({ gait, speed: 50 }, outfit).catch((thrown) => thrown);
  const speed = Number(/cannot .* as fast as 50\. They reach a speed of ([\d.]+\d)/.exec(error.message)[1]);
  const { first, report } = await baked(outfit, { gait, speed, directions: 'forward' });
  expect(speedOf(first)).toBeCloseTo(speed);
  expect(report.warnings).toEqual([]);
  expect(first.figures().slide).toBeLessThan(2);
});

test('from half to 1.4 times its speed a walk stays planted, and changes as a person does', async () => {
  const natural = speedOf(await forward({}));
  const [slow, brisk] = await Promise.all([0.5, 1.4].map((factor) => forward({ speed: factor * natural })));
  for (const clip of [slow, brisk]) {
    const { slide, sink, pop } = clip.figures();
    expect([slide < 0.6, sink < 0.3, pop < 18]).toEqual([true, true, true]);
  }
  expect(Math.log(strideOf(brisk) / strideOf(slow)) / Math.log(2.8)).toBeCloseTo(0.6, 1);
  expect(stanceOf(brisk)).toBeLessThan(stanceOf(slow) - 0.04);
  const armSwing = (clip) => spread(over((phase) => clip.at('leftHand', phase).z));
  expect(armSwing(brisk)).toBeGreaterThan(1.5 * armSwing(slow));
  expect(brisk.bone('hips', 'neck', 0.25).z).toBeGreaterThan(slow.bone('hips', 'neck', 0.25).z);
});

test.each(['child', 'giant', undefined])(
  'a %s walks at the same Froude number and relative stride',
  async (proportions) => {
    const { first, hipHeight } = await baked({ proportions }, { directions: 'forward' });
    expect((speedOf(first) * speedOf(first)) / (9.81 * hipHeight)).toBeCloseTo(0.17, 1);
    expect(strideOf(first) / hipHeight).toBeCloseTo(1.35, 1);
  },
);

test.each([0.04, 45])('a character scaled by %d still has a plausible cycle', async (scale) => {
  const { duration } = await forward({}, { scale });
  expect(duration).toBeGreaterThan(0.45);
  expect(duration).toBeLessThan(1.5);
});

test('walk and run can share one duration', async () => {
  const { clips } = await baked({}, { gait: 'walk,run', directions: 'forward', syncGaits: true });
  expect(clips[0].duration).toBe(clips[1].duration);
  expect(speedOf(clips[1])).toBeGreaterThan(1.5 * speedOf(clips[0]));
  const alone = await baked({}, { gait: 'run', directions: 'forward' });
  expect(speedOf(clips[1]) / speedOf(alone.first)).toBeCloseTo(1, 1);
});
