import { describe, expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { LEGLESS, legless } from '../../fixtures/characters/legless.ts';
import { travelled } from '../../src/core/travel.ts';
import { bake, check } from '../../src/index.ts';
import { degrees, max, mean, min, range, TAU } from '../../src/math/scalar.ts';
import { seededShare } from '../../src/math/seeded.ts';
import { Vector3 } from '../../src/math/three.ts';
import { asSlither } from '../../src/metrics/belly.ts';
import { measureClip } from '../../src/metrics/measure.ts';
import { PARAMETERS } from '../../src/plan/gait/parameters.ts';
import { PARAMETERS_OF } from '../../src/request/footless-mover.ts';
import { baked, over, spread } from '../support/baked.ts';
import { motionOf } from '../support/motion.ts';

const creature = (name: keyof typeof LEGLESS, options) => baked({ body: legless(LEGLESS[name]) }, options);
const speedOf = ({ velocity }) => Math.hypot(...velocity);

/** The phase at which a curve's first harmonic peaks. */
const peakOf = (curve: number[]) =>
  Math.atan2(...[Math.sin, Math.cos].map((wave) => mean(curve.map((y, k) => y * wave((TAU * k) / curve.length))))) /
  TAU;
const lagOf = (leader: number[], follower: number[]) => (peakOf(follower) - peakOf(leader) + 1) % 1;
/** Where the hindmost vertices are, over a loop. */
const tailTrack = (clip) =>
  over((phase) => clip.vertices(phase).reduce((rear, point) => (point.z < rear.z ? point : rear)), 24);

describe('a swim', () => {
  it.each([
    ['fish', 'x', 'y'],
    ['fish from its tail', 'x', 'y'],
    ['eel', 'x', 'y'],
    ['whale with a loose fluke', 'y', 'x'],
  ] as const)('of a %s is a wave along %s that travels back and grows', async (name, across, other) => {
    const { first, report } = await creature(name, { gait: 'swim' });
    const { links, length } = LEGLESS[name];
    const tracks = range(links, (link) => over((phase) => first.at(`s${link}`, phase)));
    const curves = tracks.map((track) => track.map((point) => point[across]));
    for (let link = links >> 1; link < links - 1; link++) {
      expect(spread(curves[link + 1])).toBeGreaterThan(spread(curves[link]));
      expect(lagOf(curves[link], curves[link + 1])).toBeLessThan(0.25);
    }
    expect(spread(curves[0])).toBeLessThan(0.3 * spread(curves.at(-1)));
    expect(spread(tracks.at(-1).map((point) => point[other]))).toBeLessThan(0.01 * length);
    const strouhal = spread(tailTrack(first).map((point) => point[across])) / first.duration / speedOf(first);
    expect(strouhal).toBeGreaterThan(0.2);
    expect(strouhal).toBeLessThan(0.4);
    expect(report.warnings).toEqual([]);
  });

  it('bends a mesh alike wherever its joints lie', async () => {
    const [within, beside] = await Promise.all(
      (['fish', 'fish under its bones'] as const).map((name) => creature(name, { gait: 'swim' })),
    );
    const [usual, shown] = [within, beside].map(({ first }) => first.vertices(0.3));
    expect(max(usual.map((point, i) => point.distanceTo(shown[i])))).toBeLessThan(0.02);
  });

  it('beats faster to go faster, at exactly the speed that was asked for', async () => {
    const [slow, fast] = await Promise.all(
      [0.8, 3].map(async (speed) => (await creature('fish', { gait: 'swim', speed })).first),
    );
    expect(Math.abs(speedOf(slow) - 0.8) + Math.abs(speedOf(fast) - 3)).toBeLessThan(1e-4);
    expect(slow.duration / fast.duration).toBeGreaterThan(2.5);
  });

  it.each(['ray', 'turtle'] as const)('of a %s is made with its fins, on a body that hardly bends', async (name) => {
    const { first } = await creature(name, { gait: 'swim' });
    expect(spread(over((phase) => first.bone('leftFin0_0', 'leftFin0_2', phase).y))).toBeGreaterThan(0.3);
    expect(spread(over((phase) => first.bone('s0', 's3', phase).x))).toBeLessThan(0.04);
  });

  it('on four legs is a paddle, with the sides half a beat apart', async () => {
    const { first, rig } = await baked({ body: 'quadruped' }, { gait: 'swim' });
    const [left, right] = rig.legs.map(({ hinges, ankle }) => over((phase) => first.bone(hinges[0], ankle, phase).z));
    expect(spread(left)).toBeGreaterThan(0.2);
    expect(Math.abs(lagOf(left, right) - 0.5)).toBeLessThan(0.02);
    expect(first.contacts).toEqual([]);
  });

  it('varies with the seed, and not from bake to bake', async () => {
    const [a, b, c] = await Promise.all([1, 1, 2].map((seed) => creature('fish', { gait: 'swim', vary: 1, seed })));
    expect([Buffer.compare(a.bytes, b.bytes), Math.abs(Buffer.compare(a.bytes, c.bytes))]).toEqual([0, 1]);
  });
});

describe('a flight', () => {
  const flown = baked({ body: 'bird' }, { gait: 'fly,idle,turn', moves: 'start,stop' });
  const raiseOf = (clip, from: string, to: string) =>
    over((phase) => Math.asin(clip.bone(from, to, phase).normalize().y));

  it('runs out from the shoulder, folds on the way up, and lifts the body under a steadier head', async () => {
    const clip = (await flown).clip('fly_forward');
    const [arm, hand] = [raiseOf(clip, 'leftWing1', 'leftWing2'), raiseOf(clip, 'leftWing3', 'leftWingEnd')];
    expect(degrees(spread(arm))).toBeGreaterThan(70);
    expect(lagOf(arm, hand)).toBeGreaterThan(0.05);
    expect(lagOf(arm, hand)).toBeLessThan(0.25);
    const reach = (phase: number) => clip.bone('leftWing1', 'leftWingEnd', phase).length();
    expect(reach(0.75)).toBeLessThan(0.92 * reach(0.25));
    const heightOf = (joint: string) => over((phase) => clip.at(joint, phase).y);
    expect(clip.at('chest', 0.45).y).toBeGreaterThan(clip.at('chest', 0).y + 0.02);
    expect(spread(heightOf('head'))).toBeLessThan(0.75 * spread(heightOf('chest')));
    const mirrored = over((phase) =>
      clip
        .at('leftWingEnd', phase)
        .multiply(new Vector3(-1, 1, 1))
        .distanceTo(clip.at('rightWingEnd', phase)),
    );
    expect(max(mirrored)).toBeLessThan(0.002);
    expect(clip.bone('leftThigh', 'leftFoot', 0).normalize().z).toBeLessThan(-0.8);
  });

  it('holds the wings out in a glide, and banks into a turn', async () => {
    const { clip } = await flown;
    expect(degrees(spread(raiseOf(clip('glide'), 'leftWing1', 'leftWingEnd')))).toBeLessThan(12);
    expect(clip('hover').velocity).toEqual([0, 0, 0]);
    for (const [side, sign] of [
      ['left', 1],
      ['right', -1],
    ] as const) {
      const turn = clip(`fly_turn_${side}`);
      expect(Math.sign(turn.turnRate)).toBe(sign);
      expect(sign * degrees(mean(raiseOf(turn, 'leftWing1', 'rightWing1')))).toBeGreaterThan(25);
      const flown = new Vector3().applyMatrix4(travelled(turn, 0.01)).multiplyScalar(100);
      expect(flown.distanceTo(new Vector3(...clip('fly_forward').velocity))).toBeLessThan(0.05 * flown.length());
    }
  });

  it('takes off from the idle and lands in it, with no jump and nothing in the floor', async () => {
    const { clip, bytes, nodes, report } = await flown;
    const joins = [
      ['idle', 'fly_take_off', 0],
      ['fly_forward', 'fly_take_off', 1],
      ['fly_forward', 'fly_land', 0],
      ['idle', 'fly_land', 1],
    ] as const;
    for (const [loop, move, end] of joins)
      expect(
        max(Object.keys(nodes).map((joint) => clip(loop).at(joint, 0).distanceTo(clip(move).at(joint, end)))),
      ).toBeLessThan(0.002);
    for (const name of ['fly_take_off', 'fly_land', 'fly_forward', 'hover'])
      expect(
        min(
          over(
            (phase) =>
              min(
                clip(name)
                  .vertices(phase)
                  .map(({ y }) => y),
              ),
            31,
          ),
        ),
      ).toBeGreaterThan(-0.01);
    expect(report.warnings).toEqual([]);
    expect((await check(bytes)).clips.flatMap(({ failures }) => failures)).toEqual([]);
  });

  it('spreads wings that were modelled folded', async () => {
    const [wing] = LEGLESS['bird with no feet'].pairs;
    const stops = [
      [[0.1, 0.05, 0], 0.05],
      [[0.14, 0.28, -0.08], 0.08],
      [[0.16, 0.42, 0.12], 0.08],
      [[0.18, 0.7, -0.1], 0.02],
    ];
    const { first } = await baked(
      { body: legless({ ...LEGLESS['bird with no feet'], pairs: [{ ...wing, stops }] }) },
      { gait: 'fly' },
    );
    expect(max(over((phase) => first.bone('leftWing0_0', 'leftWing0_3', phase).x))).toBeGreaterThan(0.75);
  });

  it('lays an upright body forwards, with the lower edge of each wing trailing', async () => {
    const build = LEGLESS['bird with no feet'];
    const body = legless({ ...build, rise: () => 85, pairs: [{ ...build.pairs[0], chord: [0, 1, 0] }] });
    const { clip, nodes } = await baked({ body }, { gait: 'fly', rig: { forward: [0, 0, 1] } });
    expect(clip('glide').bone('s3', 's1', 0).normalize().z).toBeGreaterThan(0.75);
    for (const side of ['left', 'right'])
      expect(new Vector3(0, -1, 0).transformDirection(clip('glide').world(0)[nodes[`${side}Wing0_1`]]).z).toBeLessThan(
        -0.9,
      );
  });

  it('is slower on a wider span, and an insect still has four frames to a beat', async () => {
    const body = legless(LEGLESS['bird with no feet']);
    const [small, large] = await Promise.all([0.3, 5].map((scale) => baked({ body, scale }, { gait: 'fly' })));
    expect(large.first.duration).toBeGreaterThan(3 * small.first.duration);
    for (const fps of [24, 30])
      expect(Math.round((await creature('dragonfly', { gait: 'fly', fps })).first.duration * fps)).toBe(4);
  });
});

describe('a slither', () => {
  /** How far each joint behind the neck gets from the track of the one at its front, as seen from above. */
  function offTrack(clip, from: number, links: number) {
    const track = range(400, (k) => clip.at(`s${from}`, k / 399).setY(0));
    const points = range(links - from, (i) => clip.at(`s${from + i}`, 1).setY(0));
    return max(points.map((point) => min(track.map((place) => place.distanceTo(point)))));
  }

  it.each([
    ['snake', 1],
    ['coiled snake', 1],
    ['rearing snake', 9],
  ] as const)('of a %s follows its own track', async (name, from) => {
    const { first, report } = await creature(name, { gait: 'slither', rootMotion: true, cycles: 3 });
    expect(offTrack(first, from, 24)).toBeLessThan(0.01);
    expect(spread(over((phase) => first.at('s12', phase).x))).toBeGreaterThan(0.12);
    expect(first.at('s0', 0.3).y > 0.35).toBe(name === 'rearing snake');
    expect([report.clips[0].slide < 5, report.warnings]).toEqual([true, []]);
  });

  it('lies on uneven ground along a path, and waits where it is told to', async () => {
    const heightAt = (x: number, z: number) => 0.15 * Math.sin(2 * z) + 0.1 * Math.cos(1.5 * x);
    const path = [[0, 0], { x: 0, z: 2, wait: 1 }, [2, 3]];
    const { first, report } = await creature('snake', {
      gait: 'slither',
      terrain: { heightAt },
      path,
      pathDuration: 8,
    });
    expect(Math.abs(first.duration - 8)).toBeLessThan(0.001);
    const heights = over(
      (phase) => range(20, (i) => first.at(`s${i + 4}`, phase)).map(({ x, y, z }) => y - heightAt(x, z)),
      13,
    );
    expect(spread(heights.flat())).toBeLessThan(0.012);
    expect(
      first
        .at('s1', 1)
        .setY(0)
        .distanceTo(new Vector3(2, 0, 3)),
    ).toBeLessThan(0.2);
    const moved = over((phase) => first.at('s12', phase).distanceTo(first.at('s12', phase + 0.02)));
    expect(min(moved)).toBeLessThan(0.002);
    expect(report.warnings).toEqual([]);
  });

  it('climbs a step without a jerk, and holds its track when it races', async () => {
    const terrain = { heightAt: (_x: number, z: number) => (z > 1.4 ? 0.12 : 0) };
    const { first, report } = await creature('snake', { gait: 'slither', terrain, cycles: 3 });
    const moves = over((phase) => first.at('s12', phase).distanceTo(first.at('s12', phase + 0.01)), 99);
    // The head keeps its level speed up a ramp of 35°, and then the middle loses as much on it.
    expect(max(moves) / min(moves)).toBeLessThan(1.5);
    expect([first.at('s12', 1).y > 0.15, report.warnings]).toEqual([true, []]);
    expect((await creature('snake', { gait: 'slither', speed: 5 })).report.clips[0].slide).toBeLessThan(4);
  });

  it('takes a flight of stairs without scrubbing its belly', async () => {
    // Each riser slopes over a third of its tread, as in a heightmap.
    const heightAt = (_x: number, z: number) => {
      const stairs = Math.max(0, (z - 1) / 0.12);
      return 0.07 * (Math.floor(stairs) + Math.min(1, 3 * (stairs % 1)));
    };
    const { first, report } = await creature('snake', { gait: 'slither', terrain: { heightAt }, cycles: 4 });
    expect(report.clips[0].slide).toBeLessThan(4.5);
    expect([first.at('s12', 1).y > 0.2, report.warnings]).toEqual([true, []]);
  });

  it('keeps its middle still while it looks about', async () => {
    const idle = (await creature('snake', { gait: 'slither,idle' })).clip('slither_idle');
    expect(max(over((phase) => idle.at('s12', phase).distanceTo(idle.at('s12', 0))))).toBeLessThan(0.002);
    expect(spread(over((phase) => idle.at('s0', phase).x))).toBeGreaterThan(0.03);
  });

  it('is measured by its slip, as a foot is', async () => {
    const { first, character, rig } = await creature('snake', { gait: 'slither' });
    const slipAt = (share: number) =>
      measureClip(character, rig, {
        ...first,
        metadata: { ...first.metadata, velocity: first.velocity.map((v) => v * share) },
      }).slide;
    expect(slipAt(1)).toBeLessThan(4);
    const fitted = asSlither(character, rig, { ...first, metadata: undefined });
    // Straight links cut the track's corners, so the fit can be off by as much as they slip.
    expect(Math.abs(speedOf(fitted) / speedOf(first) - 1)).toBeLessThan(0.04);
    expect(slipAt(1.5)).toBeGreaterThan(15);
  });
});

it("--like keeps the character's own beat and poses, and turns with them", async () => {
  const artist = await creature('fish', {
    gait: 'swim',
    name: 'Swim',
    duration: 0.9,
    cycles: 3,
    set: { bodyWave: 1.7, wavelength: 0.7 },
  });
  const { bytes } = await bake(artist.bytes, { like: 'Swim', gait: 'swim,turn' });
  const { clip, at } = await motionOf(bytes);
  expect(Math.abs(clip('swim_forward').duration - 0.9)).toBeLessThan(0.001);
  const joints = ['s1', 's3', 's5'].map((id) => artist.nodes[id]);
  const gapAt = (shift: number) =>
    max(
      joints.flatMap((joint) =>
        over((phase) => at('swim_forward', joint, 0.9 * phase).distanceTo(at('Swim', joint, 0.9 * (phase + shift))), 7),
      ),
    );
  expect(min(over(gapAt, 90))).toBeLessThan(0.015);
  const tailOf = (name: string) => over((phase) => at(name, joints[2], 0.9 * phase).x);
  expect(mean(tailOf('swim_turn_left'))).toBeGreaterThan(mean(tailOf('swim_forward')) + 0.05);
  expect(spread(tailOf('swim_turn_left'))).toBeGreaterThan(0.8 * spread(tailOf('swim_forward')));
});

it.each([
  [{ gait: 'swim', directions: 'backward' }, /only forwards/],
  [{ gait: 'swim', duration: 0.05 }, /would not show/],
  [{ gait: 'swim', moves: 'jump' }, /has no move "jump"/],
  [{ gait: 'swim,idle', moves: 'start' }, /has no move "start"/],
  [{ gait: 'swim', moves: 'all' }, /has no moves/],
  [{ gait: 'swim', path: [[0, 0], { x: 0, z: 3, gait: 'run' }, [1, 5]] }, /cannot change from swim to run/],
  [
    {
      gait: 'swim',
      path: [
        [0, 0],
        [0, 1e6],
      ],
    },
    /poses/,
  ],
])('refuses %j', async (options, message) => {
  await expect(creature('fish', options)).rejects.toThrow(message);
});

it('a move that a body cannot make is left out with a warning under auto, and quietly in a pack', async () => {
  expect((await creature('fish', { gait: 'auto', moves: 'stop' })).report.warnings.join()).toMatch(/no move "stop"/);
  expect((await creature('fish', { pack: 'npc', gait: 'swim' })).report.warnings).toEqual([]);
});

it('any body, dress and parameters give finite loops that close, or a refusal of ours', async () => {
  const names = Object.keys(LEGLESS) as (keyof typeof LEGLESS)[];
  let made = 0;
  for (let seed = 0; seed < Number(process.env.FUZZ_RUNS ?? 24); seed++) {
    const draw = (label: string) => seededShare(seed, label);
    const pick = <T>(label: string, items: readonly T[]): T => items[Math.floor(draw(label) * items.length)];
    const name = pick('body', names);
    const gait = /snake/.test(name) ? 'slither' : /bird|fly/.test(name) ? 'fly' : 'swim';
    const ends = PARAMETERS_OF[gait].filter((key) => draw(key) < 0.3);
    const set = Object.fromEntries(ends.map((key) => [key, PARAMETERS[key][pick(`${key} end`, ['min', 'max'])]]));
    const outfit = {
      body: legless(LEGLESS[name]),
      scale: pick('scale', [0.01, 1, 100]),
      yaw: 360 * draw('yaw'),
      axes: seed,
      mirror: draw('mirror') < 0.3,
      stretch: pick('stretch', [undefined, undefined, [1.2, 1, 0.9]]),
      mesh: pick('mesh', [undefined, undefined, 'rigid', 'none']),
    };
    const options = { gait: `${gait},idle,turn`, set, rootMotion: draw('root') < 0.5, fps: pick('fps', [12, 30, 60]) };
    const { bytes, forward } = await dress(outfit);
    const result = await bake(bytes, options).catch((error) => {
      expect(error.name, `${seed}: ${error.stack}`).toBe('GaitbakeError');
    });
    if (!result) continue;
    made++;
    const { clips } = await motionOf(result.bytes);
    expect(
      clips.every(({ tracks }) => tracks.every(({ values }) => values.every(Number.isFinite))),
      `${seed}`,
    ).toBe(true);
    for (const { seam } of (await check(result.bytes)).clips)
      expect(seam, `${seed} ${name} ${outfit.mesh} ${outfit.stretch}`).toBeLessThan(outfit.stretch ? 0.5 : 0.1);
    const heading = degrees(new Vector3(...clips[0].metadata.velocity).angleTo(forward));
    if (!result.report.warnings.length) expect(heading, `${seed} ${name} ${outfit.mesh}`).toBeLessThan(12);
  }
  expect(made).toBeGreaterThan(18);
});

it("a snake's idle is checked against the ground that it was baked for, whichever ground is given", async () => {
  const terrain = { heightAt: (x: number, z: number) => 0.3 + 0.1 * Math.sin(x + z) };
  for (const ground of [{}, { terrain }]) {
    const { bytes } = await creature('snake', { gait: 'slither,idle', ...ground });
    const { clips } = await check(bytes, { terrain, clip: 'slither_idle' });
    expect(clips.map(({ failures }) => failures)).toEqual([[]]);
  }
});
