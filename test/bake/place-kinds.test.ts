import { describe, expect, it } from 'vitest';
import { sampleTrack } from '../../src/core/interpolate.ts';
import { playerOf } from '../../src/core/player.ts';
import { rotationOf } from '../../src/core/skeleton.ts';
import { range } from '../../src/math/scalar.ts';
import { Vector3 } from '../../src/math/three.ts';
import { rotationAbout, UP } from '../../src/math/vector.ts';
import { placeClip } from '../../src/source/place/place-clip.ts';
import { asArtist, farthest, posedClip, scene } from './place-scenes.ts';

const staged = await scene();
const { character, rig, nodes, baked, sliding, placed, measure, trail } = staged;
const [{ ankle, toe, hinges }] = rig.legs;
const level = placed(sliding);
const { duration } = sliding;

const withTracks = (clip, change, length = clip.duration) => ({
  ...clip,
  duration: length,
  tracks: clip.tracks.map((track) => ({ ...track, ...change(track) })),
});
const adding = (clip, ...tracks) => {
  const isOther = (own) => !tracks.some(({ joint, path }) => own.joint === joint && own.path === path);
  return { ...clip, tracks: [...clip.tracks.filter(isOther), ...tracks] };
};
const trackOf = (clip, wanted) => clip.tracks.find(({ joint, path }) => joint === wanted.joint && path === wanted.path);
const keyed = (joint, path, interpolation, times, values) => ({
  ...{ joint, path, interpolation },
  times: Float32Array.from(times),
  values: Float32Array.from(values.flat()),
});
const turnAt = (clip, joint, time) => rotationOf(playerOf(character.skeleton, clip)(time)[joint]);

describe('channels that placing need not touch', () => {
  const [off, on, still] = [0.5, 1, 0].map((size) => [size, size, size]);
  const lamp = keyed(nodes.leftHand, 'scale', 'STEP', [0, 0.1, 0.2, 0.3], [off, on, off, on]);
  const pulse = keyed(
    nodes.rightHand,
    'scale',
    'CUBICSPLINE',
    [0, 0.4, duration],
    [still, on, on, off, off, off, on, on, still],
  );
  const clip = adding(sliding, lamp, pulse);

  it("are the artist's own, on the legs too", () => {
    const result = placed(clip);
    for (const track of [lamp, pulse, trackOf(clip, { joint: toe, path: 'rotation' })])
      expect(trackOf(result, track)).toEqual(track);
  });

  it('play the same in every cycle', () => {
    const result = placed(clip, { cycles: 3, rootMotion: true });
    for (const track of [lamp, pulse]) {
      const copy = trackOf(result, track);
      expect(copy.interpolation).toBe(track.interpolation);
      for (const time of range(40, (k) => (3 * duration * (k + 0.37)) / 40))
        expect(sampleTrack(copy, time)[0]).toBeCloseTo(sampleTrack(track, time % duration)[0], 4);
    }
  });
});

describe('a clip as it comes', () => {
  const twice = ({ times, values }) => ({
    times: Float32Array.from([...times, ...times.slice(1).map((time) => time + duration)]),
    values: Float32Array.from([...values, ...values.slice(values.length / times.length)]),
  });

  it.each([
    [
      'with a late first key',
      withTracks(sliding, ({ times }) => ({ times: times.map((time) => time + 3) }), duration + 3),
      1,
    ],
    ['with STEP keys', withTracks(sliding, () => ({ interpolation: 'STEP' })), 1],
    ['of two cycles', withTracks(sliding, twice, 2 * duration), 2],
  ])('%s is placed as the plain one is', (_, clip, cycles) => {
    const result = placed(clip);
    expect([result.duration, result.metadata.cycles]).toEqual([expect.closeTo(cycles * duration, 4), cycles]);
    expect(farthest(trail(level, ankle), trail(result, ankle, 24 * cycles))).toBeLessThan(0.01);
  });

  it('with keys that all but coincide gets keys that rise', () => {
    const doubled = ({ times, values }) => ({
      times: Float32Array.from([...times].flatMap((time) => [time + 0.01, (time + 0.01) * (1 + 2e-7)])),
      values: Float32Array.from(range(2 * times.length, (key) => keyOf({ times, values }, key >> 1)).flat()),
    });
    const keyOf = ({ times, values }, key, size = values.length / times.length) => [
      ...values.subarray(size * key, size * (key + 1)),
    ];
    const result = placed(withTracks(sliding, doubled, duration + 0.01), { cycles: 8, rootMotion: true });
    for (const { times } of result.tracks) expect(times.every((time, key) => !key || time > times[key - 1])).toBe(true);
    expect(measure(result).slide).toBeLessThan(1);
  });

  it('with squash and stretch keeps it, and is planted', () => {
    const { times } = sliding.tracks[0];
    const scales = [...times].map((time) => 1 + 0.12 * Math.sin((4 * Math.PI * time) / duration));
    const values = scales.map((along) => [1 / Math.sqrt(along), along, 1 / Math.sqrt(along)]);
    const stretches = rig.legs.map((leg) => keyed(leg.hinges[0], 'scale', 'LINEAR', times, values));
    const result = placed(adding(sliding, ...stretches));
    expect(trackOf(result, stretches[0])).toEqual(stretches[0]);
    expect(measure(result).slide).toBeLessThan(2);
  });

  it('that travels round a bend on a node above the body loops, turned', () => {
    const top = character.skeleton.order[0];
    const { times } = sliding.tracks[0];
    const [radius, rate] = [measure(level).speed / 0.5, 0.5];
    const angles = [...times].map((time) => rate * time);
    const arc = adding(
      sliding,
      keyed(
        top,
        'translation',
        'LINEAR',
        times,
        angles.map((a) => [radius * (1 - Math.cos(a)), 0, radius * Math.sin(a)]),
      ),
      keyed(
        top,
        'rotation',
        'LINEAR',
        times,
        angles.map((a) => rotationAbout(UP, a).toArray()),
      ),
    );
    const { slide, seam, turnRate } = measure(placed(arc, { cycles: 2 }));
    expect(Math.max(slide, seam)).toBeLessThan(1);
    expect(turnRate).toBeCloseTo((180 * rate) / Math.PI, 0);
  });

  it.each([undefined, 15])('that jumps keeps its flight, on a slope of %s', (slope) => {
    const height = (time) => Math.max(0, 0.4 - 4.9 * (time - 0.6) * (time - 0.6));
    const jump = posedClip(staged, 1.2, (posture, time) =>
      posture.translate(rig.pelvis, new Vector3(0, height(time), 0)),
    );
    const result = placed(jump, { slope });
    const rises = (clip) => trail(clip, rig.pelvis).map(({ y }, _, [first]) => new Vector3(0, y - first.y, 0));
    expect(farthest(rises(result), rises(jump))).toBeLessThan(0.03);
    expect(result.metadata.contacts.filter(({ start, end }) => start < 0.85 && end > 0.35)).toEqual([]);
    expect(measure(result).sink).toBeLessThan(0.5);
  });

  it('that spins on the ball of a foot keeps turning there', () => {
    const spin = posedClip(staged, 1, (posture, time) => {
      const ball = posture.positionOf(toe);
      posture.rotate(ankle, rotationAbout(new Vector3(1, 0, 0), 0.5));
      posture.rotate(toe, rotationAbout(new Vector3(1, 0, 0), -0.5));
      posture.rotate(rig.legs[1].hinges[1], rotationAbout(new Vector3(1, 0, 0), 1.2));
      posture.rotate(rig.pelvis, rotationAbout(UP, 2 * Math.PI * time));
      posture.translate(rig.pelvis, ball.sub(posture.positionOf(toe)));
    });
    const result = placed(spin);
    for (const time of range(10, (k) => k / 10))
      expect(turnAt(result, ankle, time).angleTo(turnAt(spin, ankle, time))).toBeLessThan(0.01);
    expect(farthest(trail(result, toe), trail(spin, toe))).toBeLessThan(0.1);
    expect(measure(result).sink).toBeLessThan(0.5);
  });
});

describe('placing adds no pop', () => {
  it.each([
    ['walk', 15],
    ['walk', -15],
    ['run', 15],
    ['run', -15],
  ])('to a %s on a slope of %d°, and drops no hips', (gait, slope) => {
    const clip = asArtist(baked({ gaits: [gait] }), { warp: 0.01 });
    const result = placed(clip, { slope });
    expect(measure(result).pop).toBeLessThan(measure(clip).pop + 4);
    const lowest = (each) => Math.min(...trail(each, hinges[0], 60).map(({ y }) => y));
    expect(lowest(clip) - lowest(result)).toBeLessThan(0.1);
  });
});

describe('a path', () => {
  const path = [
    [1, 0],
    [1, 3],
    [3, 5],
    [6, 5],
  ];
  const along = (clip, options) => placeClip(character, rig, clip, { name: 'p', ...options });
  const { clip, warnings } = along(sliding, { path });

  it("is walked to its end at the clip's speed, planted", () => {
    const [start, end] = trail(clip, rig.pelvis, 1);
    expect(Math.max(Math.hypot(start.x - 1, start.z), Math.hypot(end.x - 6, end.z - 5))).toBeLessThan(0.06);
    const { speed, slide } = measure(clip);
    expect([speed, warnings]).toEqual([expect.closeTo(measure(level).speed, 1), []]);
    expect(slide).toBeLessThan(1);
  });

  it('swivels no standing foot', () => {
    const swivels = (each) =>
      each.metadata.contacts
        .filter(({ leg, start, end }) => leg === 'left' && end - start > 0.4)
        .map(({ start, end }) => turnAt(each, ankle, start + 0.15).angleTo(turnAt(each, ankle, end - 0.25)));
    const straight = along(sliding, { cycles: 3, rootMotion: true }).clip;
    expect(Math.max(...swivels(clip))).toBeLessThan(Math.max(...swivels(straight)) + 0.02);
  });

  it('says where a corner is too sharp, and refuses a clip that goes nowhere', () => {
    expect(
      along(sliding, {
        path: [
          [0, 0],
          [0, 3],
          [0, 0],
        ],
      }).warnings[0],
    ).toMatch(/a cycle at x = 0, z = (3|2\.9)/);
    expect(() => along(asArtist(baked({ gaits: ['idle'], duration: 1 })), { path })).toThrow(/does not travel/);
  });
});

describe('syncPhase', () => {
  const late = withTracks(sliding, ({ times, values }) => {
    const size = values.length / times.length;
    return { values: Float32Array.from([...values.slice(11 * size), ...values.slice(size, 12 * size)]) };
  });

  it.each([false, true])('starts a loop on the left strike, with root motion: %s', (rootMotion) => {
    const [own, plain] = [late, sliding].map((clip) => placed(clip, { syncPhase: true, rootMotion }));
    const lefts = own.metadata.contacts.filter(({ leg }) => leg === 'left');
    expect(lefts).toEqual([{ leg: 'left', start: 0, end: expect.any(Number) }]);
    for (const joint of [ankle, nodes.leftHand])
      expect(farthest(trail(own, joint), trail(plain, joint))).toBeLessThan(0.03);
    expect(Math.max(measure(own).slide, measure(own).seam)).toBeLessThan(1);
  });

  it('refuses a clip with no step', () => {
    const idle = asArtist(baked({ gaits: ['idle'], duration: 1 }));
    expect(() => placed(idle, { syncPhase: true })).toThrow(/takes no step/);
  });
});
