import { describe, expect, test } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { playerOf } from '../../src/core/player.ts';
import { positionOf } from '../../src/core/skeleton.ts';
import { bake, learn } from '../../src/index.ts';
import { degrees, lerp } from '../../src/math/scalar.ts';
import { baked, over, spread } from '../support/baked.ts';
import { motionOf } from '../support/motion.ts';

const BONES = ['UpperArm LowerArm', 'LowerArm Hand', 'UpperLeg LowerLeg', 'LowerLeg Foot'].flatMap((bone) =>
  ['left', 'right'].map((side) => bone.split(' ').map((joint) => side + joint)),
);
const meanOf = (values) => values.reduce((a, b) => a + b) / values.length;
/** The mean angle between two clips' bones, in degrees. */
const gapOf = (a, b, bones) =>
  meanOf(bones.flatMap(([from, to]) => over((at) => degrees(a.bone(from, to, at).angleTo(b.bone(from, to, at))), 23)));

const MANNER = { stoop: 18, armAmplitude: 34, elbowBend: 45, toeOut: 15, tempo: 1.2, leftArmSwing: 0.4, crouch: 12 };
const forward = { directions: 'forward' };

describe('a manner that was learned from a bake', async () => {
  const source = await baked({}, { ...forward, set: MANNER });
  const { style } = await learn(source.bytes);

  test('gives a rig of another build its own bake with those parameters', async () => {
    const outfit = { proportions: 'child', convention: 'mixamo', axes: 3, scale: 100, yaw: 90 };
    const [own, given, plain] = await Promise.all(
      [{ set: MANNER }, { style }, {}].map(async (more) => (await baked(outfit, { ...forward, ...more })).first),
    );
    const errors = [[['hips', 'head'], ...BONES.slice(0, 4)], BONES.slice(4)].map((some) => gapOf(own, given, some));
    expect(errors[0]).toBeLessThan(1);
    expect(errors[1]).toBeLessThan(3);
    expect(gapOf(own, plain, BONES)).toBeGreaterThan(10);
    expect(Math.abs(given.duration - own.duration)).toBeLessThan(1.01 / 30);
    expect(Math.abs(Math.hypot(...given.velocity) / Math.hypot(...own.velocity) - 1)).toBeLessThan(0.02);
  });

  test('keeps its posture and planted feet in every direction, and in a run and an idle', async () => {
    const { clips, report } = await baked({}, { style, gait: 'walk,run,idle' });
    expect(report.warnings).toEqual([]);
    for (const clip of clips) {
      expect(meanOf(over((at) => clip.bone('hips', 'head', at).normalize().y, 7)), clip.name).toBeLessThan(0.985);
      expect(clip.figures().slide, clip.name).toBeLessThan(1);
    }
  });

  test('yields to --set', async () => {
    const headOf = async (set) => (await baked({}, { ...forward, style, set })).first.at('head', 0).y;
    expect(await headOf({ stoop: 40 })).toBeLessThan((await headOf({})) - 0.1);
  });

  test('is refused for another number of legs', () =>
    expect(baked({ body: 'quadruped' }, { style })).rejects.toThrow('learned from 2 legs, and this character has 4'));
});

test('a learned run goes backwards by its own step in reverse', async () => {
  const { style } = await learn((await baked({}, { ...forward, gait: 'run', speed: 5 })).bytes);
  const [ahead, back] = (await baked({}, { style, gait: 'run', directions: 'forward,backward' })).clips;
  const footOf = (clip, progress) => {
    const stance = clip.contacts[0].end / clip.duration;
    return clip.bone('leftFoot', 'leftToes', progress < 1 ? progress * stance : lerp(stance, 1, progress - 1));
  };
  const gaps = over((at) => degrees(footOf(back, 2 * at).angleTo(footOf(ahead, (at < 0.5 ? 1 : 3) - 2 * at))), 23);
  expect(meanOf(gaps)).toBeLessThan(3);
});

describe("a character's own clips", async () => {
  const { bytes } = await baked({}, { gait: 'walk,run', directions: 'forward,left', set: MANNER, name: 'my_{name}' });

  test('each serve their own gait', async () => {
    const { clips } = await motionOf(
      (await bake(bytes, { ...forward, like: ['my_run_forward', 'my_walk_forward'] })).bytes,
    );
    const durationOf = (name) => clips.find((clip) => clip.name === name).duration;
    for (const name of ['walk_forward', 'run_forward'])
      expect(durationOf(name)).toBeCloseTo(durationOf(`my_${name}`), 5);
  });

  test.each(['my_walk_left', 'my_run_left'])('%s is refused', (like) =>
    expect(bake(bytes, { like })).rejects.toThrow(`the clip "${like}" is no forward walk or run`),
  );
});

test('a file with no clip has nothing to learn', async () =>
  expect(learn((await dress({})).bytes)).rejects.toThrow('it has no clips'));

describe("an artist's run", async () => {
  const run = { ...forward, gait: 'run' };
  const bobOf = (clip) => spread(over((at) => clip.at('hips', at).y));

  test('keeps a bounce that gravity would not allow', async () => {
    const source = await baked({}, { ...run, set: { hipBob: 0.15, tempo: 0.85 }, name: 'bounce' });
    const { character, clips } = await motionOf((await bake(source.bytes, { ...run, like: 'bounce' })).bytes);
    const clip = clips.find(({ name }) => name === 'run_forward');
    const play = playerOf(character.skeleton, clip);
    const bob = spread(over((at) => positionOf(play(at * clip.duration)[source.nodes.hips]).y));
    expect(bobOf(source.first)).toBeGreaterThan(2 * bobOf((await baked({}, run)).first));
    expect(Math.abs(bob / bobOf(source.first) - 1)).toBeLessThan(0.1);
  });

  test('that floats still jumps by its own steps, with no crash of the hips', async () => {
    const source = await baked({}, { ...run, duration: 1.1, set: { stanceShare: 0.22 }, name: 'floaty' });
    const { bytes, report } = await bake(source.bytes, { ...run, like: 'floaty', moves: 'jump', response: 0.3 });
    const { at, clip } = await motionOf(bytes);
    const heightsIn = (name) => over((phase) => at(name, source.nodes.hips, phase * clip(name).duration).y);
    const [running, jumping] = ['run_forward', 'run_jump'].map(heightsIn);
    expect(report.warnings).toEqual([]);
    expect(Math.min(...jumping)).toBeGreaterThan(Math.min(...running) - 0.1);
    expect(Math.max(...jumping)).toBeGreaterThan(Math.max(...running) + 0.2);
  });

  test('gives up the snap of its feet, and not its speed, to pass check', async () => {
    const { style } = await learn((await baked({}, run)).bytes);
    const [gait] = style.learned;
    const feet = gait.feet.map((foot) => ({ ...foot, pitch: foot.pitch.with(15, foot.pitch[15] - 55) }));
    const [plain, snapping] = await Promise.all(
      [gait, { ...gait, feet }].map((learned) => baked({}, { ...run, style: { learned: [learned] } })),
    );
    expect(snapping.report.warnings).toEqual([]);
    expect(snapping.first.figures().pop).toBeLessThan(30);
    expect(snapping.first.figures().pop).toBeGreaterThan(1.5 * plain.first.figures().pop);
    expect(snapping.first.velocity).toEqual(plain.first.velocity);
  });
});
