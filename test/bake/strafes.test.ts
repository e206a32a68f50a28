import { describe, expect, test } from 'vitest';
import { degrees } from '../../src/math/scalar.ts';
import { STYLE_NAMES } from '../../src/plan/gait/styles.ts';
import { baked, over } from '../support/baked.ts';

const speedOf = ({ velocity }) => Math.hypot(...velocity);
const meanOf = (values) => values.reduce((a, b) => a + b) / values.length;
/** The mean turn to the left of the line between two joints, in degrees. */
const turnOf = (clip, part) =>
  meanOf(
    over((phase) => {
      const { x, z } = clip.bone(`right${part}`, `left${part}`, phase);
      return degrees(Math.atan2(-z, x));
    }, 13),
  );

describe('a run in all directions', async () => {
  const { clips, clip, report } = await baked({}, { gait: 'run', directions: 'all', speed: 4.5 });

  test('has one speed, planted feet, and a twin for each strafe', () => {
    expect(report.warnings).toEqual([]);
    expect(clips.slice(8).map(({ name }) => name)).toEqual(['run_left_rear', 'run_right_rear']);
    for (const one of clips) expect([speedOf(one), one.figures().slide < 1]).toEqual([expect.closeTo(4.5, 4), true]);
  });

  test('turns the hips into the travel, and unwinds the spine', () => {
    expect(turnOf(clip('run_left'), 'UpperLeg')).toBeGreaterThan(78);
    expect(turnOf(clip('run_left'), 'UpperArm')).toBeLessThan(55);
    expect(turnOf(clip('run_left_rear'), 'UpperLeg')).toBeLessThan(-78);
    expect(clip('run_left_rear').velocity).toEqual(clip('run_left').velocity);
  });

  test('passes one foot beyond the other', () => {
    const leads = over((phase) => clip('run_left').bone('rightFoot', 'leftFoot', phase).x);
    expect(Math.min(Math.max(...leads), -Math.min(...leads))).toBeGreaterThan(0.4);
  });
});

test('backward and sideways strides can be scaled', async () => {
  const set = { backwardStrideScale: 0.6, sidewaysStrideScale: 0.8 };
  const { clips } = await baked({}, { strafe: 'cross', speed: 1.2, set });
  expect(clips.map(speedOf)).toEqual([1.2, 0.72, 0.96, 0.96].map((speed) => expect.closeTo(speed, 4)));
});

test('a direction that lacks the speed that was asked for is named, unless that was chosen', async () => {
  const warningsFor = async (outfit, options) =>
    (await baked(outfit, { speed: 1, directions: 'forward,left', ...options })).report.warnings;
  expect(await warningsFor({}, {})).toEqual([expect.stringMatching(/walk_left at 0\.\d+\. Give --strafe cross/)]);
  expect(await warningsFor({ body: 'quadruped' }, { strafe: 'cross' })).toEqual([
    expect.stringMatching(/walk_left at 0\.\d+/),
  ]);
  expect(await warningsFor({}, { strafe: 'step' })).toEqual([]);
});

test.each(STYLE_NAMES)('a crouch in the style %s is lower than its walk and its idle', async (style) => {
  const { clip, report } = await baked({}, { gait: 'walk,crouch,idle', directions: 'forward', style });
  const height = (name) => meanOf(over((phase) => clip(name).at('head', phase).y, 7));
  expect(report.warnings).toEqual([]);
  expect(height('crouch_forward')).toBeLessThan(height('walk_forward') - 0.15);
  expect(height('crouch_idle')).toBeLessThan(height('idle') - 0.15);
});

describe('packs', () => {
  test('player has every loop at its own cadence, and every move', async () => {
    const { clips, report, clip } = await baked({}, { pack: 'player', speeds: { walk: 1.5, run: 4 } });
    expect(report.warnings).toEqual([]);
    const travelling = clips.filter(({ loop, direction }) => loop && direction);
    expect(travelling).toHaveLength(31);
    // Each gait has its own cadence, and a quicker one for the half of its ring that steps backwards.
    const halfOf = ({ gait, direction }) => `${gait} ${/backward|rear/.test(direction)}`;
    expect(new Set(travelling.map((one) => `${halfOf(one)} ${one.duration}`)).size).toBe(7);
    expect(clip('run_forward').duration).toBeLessThan(0.8 * clip('walk_forward').duration);
    const kinds = new Set(clips.flatMap(({ move }) => move ?? []));
    expect([...kinds].sort()).toEqual(['cut', 'jump', 'pivot', 'shift', 'start', 'stop']);
    expect(['walk_left', 'run_backward'].map((name) => speedOf(clip(name)))).toEqual([
      expect.closeTo(1.5),
      expect.closeTo(4),
    ]);
  });

  test('other options win over one', async () => {
    const { clips } = await baked({}, { pack: 'npc', gait: 'walk', moves: 'stop' });
    expect(clips.map(({ name }) => name)).toEqual(['walk_forward', 'idle', 'walk_stop', 'walk_stop_half']);
  });
});
