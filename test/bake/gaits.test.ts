import { describe, expect, test } from 'vitest';
import { degrees, radians } from '../../src/math/scalar.ts';
import { UP } from '../../src/math/vector.ts';
import { STYLE_NAMES } from '../../src/plan/gait/styles.ts';
import { baked, over, spread } from '../support/baked.ts';

const lowest = (points) => Math.min(...points.map(({ y }) => y));

describe('a run', async () => {
  const { first: run, nodes } = await baked({}, { gait: 'run', directions: 'forward', tolerance: 0 });
  const liftOff = run.contacts[0].end / run.duration;
  const hipHeight = (phase) => (run.at('leftUpperLeg', phase).y + run.at('rightUpperLeg', phase).y) / 2;

  test('has both feet in the air between steps, and falls freely there', () => {
    const [middle, step] = [(liftOff + 0.5) / 2, (0.5 - liftOff) / 2];
    const feet = [nodes.leftFoot, nodes.leftToes, nodes.rightFoot, nodes.rightToes];
    expect(lowest(run.vertices(middle, feet))).toBeGreaterThan(0.01);
    const seconds = step * run.duration;
    const acceleration =
      (hipHeight(middle - step) - 2 * hipHeight(middle) + hipHeight(middle + step)) / (seconds * seconds);
    expect(Math.abs(acceleration / -9.81 - 1)).toBeLessThan(0.15);
  });

  test('is lowest at mid-stance', () => {
    const heights = over((phase) => hipHeight(phase / 2), 50);
    expect(Math.abs(heights.indexOf(Math.min(...heights)) / 100 - liftOff / 2)).toBeLessThan(0.06);
  });

  test('leans forwards with bent arms', () => {
    expect(run.bone('hips', 'neck', 0.2).z).toBeGreaterThan(0.04);
    const elbow = run.bone('leftUpperArm', 'leftLowerArm', 0.2).angleTo(run.bone('leftLowerArm', 'leftHand', 0.2));
    expect(degrees(elbow)).toBeGreaterThan(75);
  });
});

describe.each([{}, { body: 'quadruped' }, { body: 'crawler' }])('on the spot, %j', (outfit) => {
  const footOf = ({ ankle, toe, hinges }) => [ankle, toe, hinges.at(-1)];
  /** The least that any point on the ground moves between two phases. */
  const slip = (clip, leg, from, to, undo = (point, _phase) => point) => {
    const [before, after] = [from, to].map((phase) =>
      clip.vertices(phase, footOf(leg)).map((point) => undo(point, phase)),
    );
    return Math.min(...before.map((point, i) => (point.y < 0.004 ? point.distanceTo(after[i]) : Infinity)));
  };

  test('an idle breathes and shifts its weight over still feet', async () => {
    const { first: idle, legs, rig } = await baked(outfit, { gait: 'idle' });
    expect(idle).toMatchObject({ name: 'idle', velocity: [0, 0, 0] });
    for (const leg of legs) over((phase) => expect(slip(idle, leg, 0, phase)).toBeLessThan(1e-3), 7);
    expect(spread(over((phase) => idle.at(rig.pelvis, phase).x))).toBeGreaterThan(0.005);
    expect(spread(over((phase) => idle.at(rig.head, phase).y))).toBeGreaterThan(0.001);
  });

  test.each([true, false])(
    'a turn keeps each foot still between its steps, with root motion %s',
    async (rootMotion) => {
      const { clips, legs } = await baked(outfit, { gait: 'turn', rootMotion });
      expect(clips.map(({ name, turnRate }) => [name, Math.sign(turnRate)])).toEqual([
        ['turn_left', 1],
        ['turn_right', -1],
      ]);
      for (const clip of clips) {
        expect(Math.abs(clip.turnRate * clip.duration)).toBeGreaterThan(15);
        const turned = (point, phase) =>
          point.applyAxisAngle(UP, rootMotion ? 0 : radians(clip.turnRate * clip.duration * phase));
        for (const { leg, start, end } of clip.contacts) {
          const [from, to] = [0.3, 0.7].map((share) => (start + share * (end - start)) / clip.duration);
          expect(
            slip(
              clip,
              legs.find(({ name }) => name === leg),
              from,
              to,
              turned,
            ),
          ).toBeLessThan(1e-3);
        }
      }
    },
  );
});

describe('styles', async () => {
  const clips = Object.fromEntries(STYLE_NAMES.map((style) => [style, { style }]));
  const { clip } = await baked({}, { clips });
  const highest = (style, joint) => Math.max(...over((phase) => clip(style).at(joint, phase).y));
  const stances = (style) =>
    ['left', 'right'].map((side) =>
      clip(style)
        .contacts.filter(({ leg }) => leg === side)
        .reduce((sum, { start, end }) => sum + end - start, 0),
    );

  test.each(STYLE_NAMES)('%s keeps its feet planted, in every gait', async (style) => {
    const { clips: all, report } = await baked(
      {},
      { style, gait: 'walk,run,idle,turn', directions: 'forward,backward,left' },
    );
    expect(report.warnings).toEqual([]);
    for (const one of all) expect(one.figures().slide, one.name).toBeLessThan(1);
  });

  test('each has its mark', () => {
    expect(highest('sneak', 'head')).toBeLessThan(highest('natural', 'head') - 0.1);
    expect(highest('march', 'leftLowerLeg')).toBeGreaterThan(highest('natural', 'leftLowerLeg') + 0.15);
    expect(clip('heavy').at('leftFoot', 0.3).x).toBeGreaterThan(clip('natural').at('leftFoot', 0.3).x + 0.07);
    expect(stances('limp')[1]).toBeLessThan(0.85 * stances('limp')[0]);
    expect(clip('zombie').bone('leftUpperArm', 'leftHand', 0).z).toBeGreaterThan(0.45);
  });

  test('one of your own builds on another, and single parameters win over it', async () => {
    const style = { extends: 'sneak', set: { crouch: 0 }, scale: { stoop: 0 } };
    const own = await baked({}, { directions: 'forward', style, set: { stepHeight: 0.05 } });
    const same = await baked(
      {},
      { directions: 'forward', style: 'sneak', set: { crouch: 0, stoop: 0, step_height: 0.05 } },
    );
    expect(own.bytes).toEqual(same.bytes);
  });
});

test.each([
  [
    { gait: 'trot' },
    /"trot" does not suit 2 legs\. Choose from walk, run, sprint, crouch, idle, crouch_idle, turn, hop\./,
  ],
  [{ gait: 'wakl' }, /Did you mean "walk"/],
  [{ set: { croutch: 3 } }, /Did you mean "crouch"/],
  [{ set: { crouch: 200 } }, /crouch cannot be 200\. Give a number from 0 to 90/],
  [{ name: 'same' }, /two clips would be called "same"/],
  [{ phases: [0, 0.3, 0.6] }, /3 phases for 2 legs/],
  [{ speed: 1e-6 }, /frames/],
  [{ cycles: 1000 }, /over 50000 poses.*fewer --cycles/],
  [
    {
      path: [
        [0, 0],
        [0, 1e6],
      ],
    },
    /over 50000 poses/,
  ],
])('%j is refused', async (options, message) => {
  await expect(baked({}, options)).rejects.toThrow(message);
});
