import { describe, expect, test } from 'vitest';
import { BODIES } from '../../fixtures/characters/bodies.ts';
import { apply, stretched } from '../../fixtures/characters/draft.ts';
import { degrees, radians } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { UP } from '../../src/math/vector.ts';
import { STYLE_NAMES } from '../../src/plan/gait/styles.ts';
import { baked, over, spread } from '../support/baked.ts';
import { longestFlightOf } from '../support/flights.ts';

const ALL = { gait: 'walk,run,idle', directions: 'forward', moves: 'all' };
const CHAIN = [
  'idle',
  'walk_start',
  'walk_forward',
  'walk_to_run',
  'run_forward',
  'run_jump',
  'run_cut_left_90',
  'run_stop',
  'pivot_left_180',
  'jump',
  'run_start',
  'run_to_walk',
  'walk_stop',
  'idle',
];
const footOf = ({ ankle, toe, hinges }) => [ankle, toe, hinges.at(-1)];

/** Where a game has moved an in-place character by a phase of its clip: a turn to the left, and a shift. */
function travelOf({ trajectory, velocity, duration }, phase) {
  if (!trajectory) return { turn: 0, shift: new Vector3(...velocity).multiplyScalar(phase * duration) };
  const at = phase * (trajectory.length - 1);
  const from = Math.min(Math.floor(at), trajectory.length - 2);
  const [x, z, turn] = trajectory[from].map((value, i) => value + (trajectory[from + 1][i] - value) * (at - from));
  return { turn: radians(turn), shift: new Vector3(x, 0, z) };
}
const carried = ({ turn, shift }, point) => point.clone().applyAxisAngle(UP, turn).add(shift);

describe.each([{}, { body: 'quadruped' }, { body: 'crawler' }])('the moves of %j', async (outfit) => {
  const { clip, clips, legs, report, rig } = await baked(outfit, ALL);
  const moves = clips.filter(({ move }) => move);

  test('raise no doubt, and key the same channels as the loops', () => {
    expect(report.warnings).toEqual([]);
    const channels = ({ tracks }) => tracks.map(({ joint, path }) => `${joint} ${path}`);
    for (const one of moves) expect([one.loop, channels(one)]).toEqual([false, channels(clip('idle'))]);
    expect(moves).toHaveLength(21);
  });

  test('begin and end on the poses of their loops, to the last vertex', () => {
    for (const one of moves) {
      for (const [phase, end] of [one.from, one.to].entries()) {
        const theirs = clip(end.clip).vertices(end.phase);
        const gaps = one.vertices(phase).map((point, i) => point.distanceTo(theirs[i]));
        expect(Math.max(...gaps), `${one.name} at ${phase}`).toBeLessThan(0.004);
      }
    }
  });

  test('played one after another with no cross-fade, leave no foot slipping at a join', () => {
    const instant = 1 / 60;
    let touching = 0;
    CHAIN.slice(1).forEach((name, i) => {
      const [before, after] = [clip(CHAIN[i]), clip(name)];
      const [early, late] = [1 - instant / before.duration, instant / after.duration];
      for (const leg of legs) {
        const isDown = (one, time) =>
          one.contacts.some((at) => at.leg === leg.name && at.start <= time && time <= at.end);
        if (!isDown(before, before.duration - instant) || !isDown(after, instant)) continue;
        const from = before.vertices(early, footOf(leg)).map((point) => carried(travelOf(before, early), point));
        const to = after
          .vertices(late, footOf(leg))
          .map((point) => carried(travelOf(before, 1), carried(travelOf(after, late), point)));
        const slip = Math.min(...from.map((point, k) => (point.y < 0.01 ? point.distanceTo(to[k]) : Infinity)));
        expect(slip, `${CHAIN[i]} into ${name}`).toBeLessThan(0.003);
        touching++;
      }
    });
    expect(touching).toBeGreaterThanOrEqual(CHAIN.length - 1);
  });

  test('turn by what their names say', () => {
    for (const [name, angle] of Object.entries({
      pivot_left_90: 90,
      pivot_right_90: -90,
      pivot_left_180: 180,
      pivot_right_180: -180,
      run_cut_left_90: 90,
      run_cut_right_90: -90,
      run_cut_left_180: 180,
      run_cut_right_180: -180,
    }))
      expect(clip(name).trajectory.at(-1)[2]).toBeCloseTo(angle, 4);
  });

  test('jump on a parabola of gravity', () => {
    const jump = clip('jump');
    const off = Math.max(...jump.contacts.filter(({ start }) => !start).map(({ end }) => end));
    const down = Math.min(...jump.contacts.filter(({ start }) => start).map(({ start }) => start));
    const hips = (time) =>
      legs.reduce((total, { hinges }) => total + jump.at(hinges[0], time / jump.duration).y, 0) / legs.length;
    const half = (down - off) / 2.2;
    const fall =
      (2 * hips((off + down) / 2) - hips((off + down) / 2 - half) - hips((off + down) / 2 + half)) / (half * half);
    // A body that is smaller than any that walks at its own pace falls as that one does, in its own lengths.
    expect(fall).toBeGreaterThan(0.6 * 9.81);
    expect(fall).toBeLessThan(1.05 * 9.81);
    expect(Math.min(...over((phase) => jump.at(rig.pelvis, phase).y))).toBeLessThan(0.9 * jump.at(rig.pelvis, 0).y);
  });
});

describe("a person's moves", async () => {
  const { clip, nodes } = await baked({}, { ...ALL, rootMotion: true });
  const lean = (one, phase) => degrees(Math.asin(one.bone('hips', 'neck', phase).normalize().z));

  test('shift the weight over the foot that stays, before the other lifts', () => {
    const start = clip('walk_start');
    const first = start.contacts.reduce((a, b) => (b.end < a.end ? b : a));
    const shift = start.at('hips', first.end / start.duration).x - start.at('hips', 0).x;
    expect(shift * (first.leg === 'right' ? 1 : -1)).toBeGreaterThan(0.02);
  });

  test('lean into a start, and back against a stop', () => {
    const leans = (name) => over((phase) => lean(clip(name), phase));
    expect(Math.max(...leans('run_start'))).toBeGreaterThan(Math.max(...leans('run_forward')) + 8);
    expect(Math.min(...leans('run_stop'))).toBeLessThan(lean(clip('idle'), 0));
  });

  test('turn the head first, and take a half turn in three steps', () => {
    const pivot = clip('pivot_left_180');
    const yawOf = (node, phase) => {
      const way = new Vector3(0, 0, 1).applyMatrix4(pivot.world(0)[node].clone().setPosition(0, 0, 0).invert());
      const { x, z } = way.transformDirection(pivot.world(phase)[node]);
      return degrees(Math.atan2(x, z));
    };
    expect(yawOf(nodes.head, 0.3)).toBeGreaterThan(yawOf(nodes.hips, 0.3) + 20);
    expect(pivot.contacts.filter(({ start }) => start)).toHaveLength(3);
    expect(pivot.duration).toBeLessThan(1.8);
  });

  const elbowsOf = (one, side) =>
    over((phase) =>
      degrees(
        one
          .bone(`${side}UpperArm`, `${side}LowerArm`, phase)
          .angleTo(one.bone(`${side}LowerArm`, `${side}Hand`, phase)),
      ),
    );

  test('work the arms in a pivot', () => expect(spread(elbowsOf(clip('pivot_left_180'), 'left'))).toBeGreaterThan(20));

  test('work the trunk, the arms and the legs in a running jump', () => {
    const jump = clip('run_jump');
    const [off, down] = longestFlightOf(jump);
    const inFlight = (read) => over((share) => read((off + share * (down - off)) / jump.duration), 11);
    const kneeOf = (side) => (phase) =>
      degrees(
        jump
          .bone(`${side}UpperLeg`, `${side}LowerLeg`, phase)
          .angleTo(jump.bone(`${side}LowerLeg`, `${side}Foot`, phase)),
      );
    expect(spread(inFlight((phase) => lean(jump, phase)))).toBeGreaterThan(10);
    for (const side of ['left', 'right']) {
      expect(spread(elbowsOf(jump, side))).toBeGreaterThan(45);
      expect(spread(inFlight(kneeOf(side)))).toBeGreaterThan(50);
    }
  });

  test("quicken a run's steps to start and to stop", () => {
    for (const name of ['run_start', 'run_stop']) {
      const strikes = clip(name)
        .contacts.map(({ start }) => start)
        .filter(Boolean)
        .sort((a, b) => a - b);
      const quickest = Math.min(...strikes.slice(1).map((time, i) => time - strikes[i]));
      expect(quickest, name).toBeLessThan(0.45 * clip('run_forward').duration);
    }
  });

  test.each([0.15, 0.8])('jump %d high when asked', async (jumpHeight) => {
    const jump = (await baked({}, { gait: 'idle', moves: 'jump', jumpHeight })).clip('jump');
    const off = jump.contacts[0].end / jump.duration;
    const rise = Math.max(...over((phase) => jump.at('hips', phase).y, 199)) - jump.at('hips', off).y;
    expect(Math.abs(rise - jumpHeight)).toBeLessThan(0.025);
  });
});

test.each(STYLE_NAMES)('moves in the style %s raise no doubt', async (style) => {
  expect((await baked({}, { ...ALL, style })).report.warnings).toEqual([]);
});

test.each([
  [{}, { syncGaits: true }],
  [{}, { syncGaits: true, speeds: { walk: 1.5, run: 5 } }],
  [{}, { speeds: { walk: 1.5, run: 6.5 } }],
  [{ body: 'quadruped' }, { syncGaits: true }],
])('the moves of %j with %j raise no doubt', async (outfit, options) => {
  expect((await baked(outfit, { ...ALL, ...options })).report.warnings).toEqual([]);
});

test('a runner who limps jumps for as long as one who does not', async () => {
  const flights = [];
  for (const style of ['natural', 'zombie']) {
    const { clip } = await baked({}, { gait: 'run', directions: 'forward', moves: 'jump', response: 0.3, style });
    const [off, down] = longestFlightOf(clip('run_jump'));
    flights.push(down - off);
  }
  expect(spread(flights)).toBeLessThan(0.06);
});

test('four legs sit back to jump, and their forelegs stay long', async () => {
  const { clip, legs } = await baked({ body: 'quadruped' }, { gait: 'idle', moves: 'jump' });
  const jump = clip('jump');
  const shortest = ({ hinges, ankle }) => {
    const spans = over((share) => jump.bone(hinges[0], ankle, (share * jump.contacts[0].end) / jump.duration).length());
    return Math.min(...spans) / spans[0];
  };
  expect(shortest(legs[0])).toBeGreaterThan(0.9);
  expect(shortest(legs[2])).toBeLessThan(0.8);
});

test("a cartoon's jump snaps, where a person's with legs as long does not", async () => {
  const options = { gait: 'idle', moves: 'jump' };
  const cartoon = await baked({ proportions: 'cartoon' }, options);
  const person = await baked({}, options);
  const timeOf = ({ clip }) => clip('jump').duration / Math.sqrt(clip('idle').at('leftUpperLeg', 0).y);
  expect(timeOf(cartoon)).toBeLessThan(0.75 * timeOf(person));
});

test('short legs set wide apart pivot within their reach', async () => {
  const body = BODIES.mannequin();
  apply(body, stretched(body, { hips: [3.5, 1, 1], leftUpperLeg: [1, 0.2, 1], rightUpperLeg: [1, 0.2, 1] }));
  const { clips, report } = await baked({ body }, { gait: 'idle', moves: 'pivot' });
  expect(report.warnings.filter((warning) => /reach|check/.test(warning))).toEqual([]);
  expect(clips.filter(({ move }) => move)).toHaveLength(4);
});

test('a move in place keeps its feet still between frames, however few those are', async () => {
  const { clips } = await baked({}, { ...ALL, moves: 'start,pivot', fps: 12 });
  for (const { name, move, figures } of clips) if (move) expect(figures().skid, name).toBeLessThan(1);
});

test('moves bring the loops that they join, and name them as they are finally called', async () => {
  const { clips } = await baked({}, { moves: 'start', directions: 'left', name: 'my_{name}', engine: 'godot' });
  expect(clips.map(({ name }) => name)).toEqual([
    'my_walk_forward-loop',
    'my_walk_left-loop',
    'my_idle-loop',
    'my_walk_start',
  ]);
  expect(clips.at(-1)).toMatchObject({
    move: 'start',
    from: { clip: 'my_idle-loop', phase: 0 },
    to: { clip: 'my_walk_forward-loop', phase: 0 },
  });
});

test.each([
  [{ moves: 'shift' }, /"shift" needs two gaits.*--gait walk,run/],
  [{ moves: 'start', gait: 'idle' }, /"start" needs a gait/],
  [{ moves: 'cut' }, /"cut" needs a gait that runs/],
  [{ moves: 'strat' }, /Did you mean "start"/],
  [{ moves: 'all', slope: 10 }, /cannot be baked with --slope/],
  [{ moves: 'jump', jumpHeight: 50 }, /cannot jump 50 high\. Give a --jump-height from/],
])('%j is refused', (options, message) => expect(baked({}, options)).rejects.toThrow(message));
