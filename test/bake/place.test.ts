import { describe, expect, it } from 'vitest';
import { placeAsset as place } from '../../src/bake/place-asset.ts';
import { appendClips } from '../../src/gltf/append-clips.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { joinChunks } from '../../src/gltf/container.ts';
import { readClips } from '../../src/gltf/read-clips.ts';
import { loadAsset } from '../../src/host/files/load-asset.ts';
import { placeClip } from '../../src/source/place/place-clip.ts';
import { describeShared, sharedRig } from '../support/shared.ts';
import { asArtist, farthest, meanOf, scene } from './place-scenes.ts';

const hills = { heightAt: (x, z) => 0.3 * Math.sin(z / 2) + 0.08 * Math.sin(x + z) };

const { character, rig, asset, nodes, baked, sliding, placed, measure, trail } = await scene();
const ankle = rig.legs[0].ankle;
const level = placed(sliding);

function offsets(clip, from, to) {
  const origins = trail(clip, from);
  return trail(clip, to).map((at, k) => at.sub(origins[k]));
}

describe('placing a clip on the level', () => {
  const [before, after] = [sliding, level].map((clip) => measure(clip));

  it('takes out the slide, and adds no sink, seam or pop', () => {
    expect(before.slide).toBeGreaterThan(10);
    expect(after).toMatchObject({ duration: sliding.duration, rootMotion: false });
    expect(after.slide).toBeLessThan(1);
    expect(Math.max(after.sink, after.seam, after.level)).toBeLessThan(0.2);
    expect(after.pop).toBeLessThan(before.pop + 3);
  });

  it("keeps the artist's stride, lift and upper body", () => {
    expect(Math.abs(after.speed / measure(baked()).speed - 1)).toBeLessThan(0.02);
    const peak = (clip) => Math.max(...trail(clip, ankle, 60).map(({ y }) => y));
    expect(Math.abs(peak(level) - peak(sliding))).toBeLessThan(0.02);
    const fromPelvis = (clip) => offsets(clip, rig.pelvis, nodes.leftHand);
    expect(farthest(fromPelvis(level), fromPelvis(sliding))).toBeLessThan(0.005);
    expect(farthest(trail(level, rig.pelvis), trail(sliding, rig.pelvis))).toBeLessThan(0.04);
  });

  it('leaves a walk a foot on the ground at all times', () => {
    const isDown = (time) => level.metadata.contacts.some(({ start, end }) => start <= time && time <= end);
    expect(Array.from({ length: 100 }, (_, k) => isDown((k * level.duration) / 100))).not.toContain(false);
  });

  it('hardly changes a clip that is planted already', () => {
    const walk = baked();
    const again = placed(walk);
    expect(farthest(trail(again, rig.pelvis), trail(walk, rig.pelvis))).toBeLessThan(0.002);
    expect(farthest(trail(again, ankle), trail(walk, ankle))).toBeLessThan(0.01);
  });

  it.each([
    ['lacks its closing key', { closing: false }],
    ['starts at frame 1', { delay: 1 }],
    ['does both', { closing: false, delay: 1 }],
  ])('loops with no hitch when the clip %s', (_, fault) => {
    const clip = placed(asArtist(baked(), fault));
    expect(clip.metadata.loop).toBe(true);
    const frames = Math.round(baked().duration * 30);
    const [hand, wanted] = [clip, baked()].map((each) => trail(each, nodes.leftHand, frames).map((at) => at.setY(0)));
    const shift = fault.delay && fault.closing === false ? 1 : 0;
    expect(farthest(hand.slice(shift), wanted)).toBeLessThan(0.005);
  });

  it('walks at a speed that is asked for, in place or with root motion', () => {
    for (const rootMotion of [false, true]) {
      const figures = measure(placed(sliding, { speed: 1, rootMotion }));
      expect(figures).toMatchObject({ speed: expect.closeTo(1, 3), rootMotion });
      expect(figures.slide).toBeLessThan(1);
    }
  });

  it('keeps the travel of a clip with root motion, over several cycles', () => {
    const walk = asArtist(baked({ rootMotion: true }));
    const clip = placed(walk, { cycles: 2 });
    const travel = (each) => trail(each, rig.pelvis, 1).reduce((from, to) => to.sub(from));
    expect(travel(clip).distanceTo(travel(walk).multiplyScalar(2))).toBeLessThan(1e-4);
    expect(measure(clip).slide).toBeLessThan(1);
    expect(() => placed(walk, { speed: 1 })).toThrow(/root motion, which sets its speed/);
  });

  it.each([false, true])('keeps a turn planted, with root motion: %s', (rootMotion) => {
    const turn = baked({ gaits: ['turn'], rootMotion });
    const clip = placed(turn, { cycles: rootMotion ? 2 : 1 });
    expect(clip.metadata).toMatchObject({ turnRate: expect.closeTo(turn.metadata.turnRate, 3), rootMotion });
    expect(measure(clip).slide).toBeLessThan(1);
  });
});

describe('placing a clip on other ground', () => {
  it('carries it over hills from the start, planted', () => {
    const clip = placed(sliding, { ground: hills, cycles: 3, start: [1, 2] });
    const figures = measure(clip, hills);
    expect(clip.metadata).toMatchObject({ loop: false, rootMotion: true, cycles: 3 });
    expect(figures.speed).toBeCloseTo(measure(level).speed, 2);
    expect(Math.max(figures.slide, figures.sink, figures.level)).toBeLessThan(1);
    const [start] = trail(clip, rig.pelvis);
    expect(Math.hypot(start.x - 1, start.z - 2)).toBeLessThan(0.1);
  });

  it('gives on a flat field what it gives on none', () => {
    const [field, none] = [{ ground: { heightAt: () => rig.floor } }, { rootMotion: true }].map((on) =>
      placed(sliding, on),
    );
    for (const joint of [rig.pelvis, ankle])
      expect(farthest(trail(field, joint), trail(none, joint))).toBeLessThan(1e-3);
  });

  it.each([15, -15])('loops on a slope of %d°', (slope) => {
    const clip = placed(sliding, { slope });
    const { slide, sink, seam } = measure(clip);
    expect(clip.metadata.groundGradient[1]).toBeCloseTo(Math.tan((slope * Math.PI) / 180), 5);
    expect(Math.max(slide, sink, seam)).toBeLessThan(1);
  });

  it.each([1, -1])('takes stairs in direction %d without going through them', (way) => {
    const stairs = { heightAt: (_, z) => way * 0.12 * Math.floor(z / 0.45) };
    expect(measure(placed(sliding, { ground: stairs, cycles: 2 }), stairs).sink).toBeLessThan(1);
  });

  it('stands an idle on a slope, still', () => {
    const figures = measure(placed(asArtist(baked({ gaits: ['idle'], duration: 1 })), { slope: 20 }));
    expect(figures.speed).toBe(0);
    for (const figure of ['slide', 'sink', 'seam']) expect(figures[figure], figure).toBeLessThan(0.2);
  });

  it('says where it leaves the ground, is too steep, or cannot reach', () => {
    const ledge = { heightAt: (_, z) => (z < 1.5 ? 0 : undefined) };
    expect(() => placed(sliding, { ground: ledge, cycles: 3 })).toThrow(/off the ground at x = .* s into placed/);
    expect(() => placed(sliding, { slope: 60 })).toThrow(/too steep.*Give a --slope of 45° at most/);
    const { warnings } = placeClip(character, rig, sliding, { name: 'p', speed: 2.5, placement: { maxHipDrop: 0 } });
    expect(warnings).toEqual([expect.stringMatching(/cannot reach/)]);
  });
});

describe('the placement options of a placed clip', () => {
  const uphill = (placement) => placed(sliding, { slope: 15, placement });
  const plain = uphill();
  const rise = (clip, joint) => meanOf(trail(clip, joint), 'y') - meanOf(trail(plain, joint), 'y');

  it.each([{ weight: 0 }, { legCount: 0 }])('%j changes nothing', (placement) => {
    const clip = placed(sliding, { placement });
    for (const joint of [rig.pelvis, ankle])
      expect(farthest(trail(clip, joint), trail(sliding, joint))).toBeLessThan(1e-3);
  });

  it.each([
    [{ footShift: 0.05 }, ankle, 0.05],
    [{ footSize: 0.4 }, ankle, 0.2 * Math.tan(Math.PI / 12)],
    [{ waistShift: -0.2 }, ankle, 0],
  ])('%j moves the feet', (placement, joint, wanted) => {
    expect(Math.abs(rise(uphill(placement), joint) - wanted)).toBeLessThan(0.012);
  });

  it('holds the waist by its shift and its minimums', () => {
    const lowest = (placement) => Math.min(...trail(uphill(placement), rig.pelvis).map(({ y }) => y));
    const free = lowest();
    expect(lowest({ waistShift: -0.2 })).toBeLessThan(free - 0.05);
    expect(lowest({ waistShift: -0.2, minWaistFloorDistance: free })).toBeGreaterThan(free - 0.02);
    expect(lowest({ waistShift: -0.2, minWaistAnkleDistance: free })).toBeGreaterThan(free);
  });

  it('keeps the feet level at an ankle weight of 0', () => {
    const foot = (clip) => offsets(clip, ankle, rig.legs[0].toe);
    expect(farthest(foot(uphill({ ankleWeight: 0 })), foot(sliding))).toBeLessThan(0.003);
    expect(farthest(foot(plain), foot(sliding))).toBeGreaterThan(0.02);
  });
});

describe('placing clips of other rigs', () => {
  it.each([
    { convention: 'mixamo', axes: 3, yaw: 70, offset: [2, 0.5, 1] },
    { detachedFeet: true, mirror: true, scale: 100 },
    { knees: 'none' },
    { body: 'quadruped' },
  ])('%j', async (outfit) => {
    const other = await scene(outfit);
    const { slide, sink, seam } = other.measure(other.placed(other.sliding, { slope: 10 }));
    expect(slide).toBeLessThan(other.measure(other.sliding).slide / 5);
    expect(Math.max(sink, seam)).toBeLessThan(1);
  });
});

describe('place', async () => {
  const still = {
    ...sliding,
    name: 'wave',
    tracks: sliding.tracks.filter(({ joint }) => joint === nodes.leftUpperArm),
  };
  const cut = { ...sliding, name: 'half', duration: sliding.duration / 2 };
  cut.tracks = sliding.tracks.map((track) => {
    const keys = track.times.length >> 1;
    return {
      ...track,
      times: track.times.slice(0, keys),
      values: track.values.slice(0, (keys * track.values.length) / track.times.length),
    };
  });
  const chunks = await appendClips(asset, [{ ...sliding, name: 'Rig|Stroll' }, still, cut, baked({ slope: 10 })]);
  const file = await openAsset(joinChunks(chunks));

  it('adds a clip, and gives the same bytes from its own output, by any form of the name', async () => {
    const first = await place(file, { clip: 'stroll' });
    const written = await openAsset(joinChunks(first.chunks));
    expect((await readClips(written)).slice(0, -1)).toEqual(await readClips(file));
    expect(first.report.clip.name).toBe('Rig|Stroll_placed');
    expect(Buffer.compare(joinChunks((await place(written, { clip: '0' })).chunks), written.bytes)).toBe(0);
  });

  it.each([
    [{ clip: 'wav' }, /no clip "wav". Did you mean "wave"/],
    [{ clip: 'wave' }, /does not move the legs/],
    [{ clip: 'half', cycles: 2 }, /cannot repeat/],
    [{ clip: 'walk_forward' }, /on uneven ground already/],
    [{ clip: '0', name: '{name}', replace: true }, /overwrite its source/],
    [{ clip: '0', name: '{gait}' }, /unknown field/],
    [{ clip: '0', name: 'wave' }, /--replace/],
    [{ clip: '0', cycles: 1000 }, /too long/],
  ])('refuses %j', (options, message) => expect(place(file, options)).rejects.toThrow(message));
});

describeShared('placing real clips', () => {
  it("cuts the slide of mannequiny's walk more than tenfold", async () => {
    const { report } = await place((await loadAsset(sharedRig('mannequiny').path)).asset, { clip: 'walk' });
    expect(report.clip.slide).toBeLessThan(Math.min(1, report.source.slide / 10));
  });
});
