import { describe, expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { playerOf } from '../../src/core/player.ts';
import { positionOf } from '../../src/core/skeleton.ts';
import { placePoint } from '../../src/core/skinning.ts';
import { appendClips } from '../../src/gltf/append-clips.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { joinChunks } from '../../src/gltf/container.ts';
import { bake, check } from '../../src/index.ts';
import { degrees, max, min, range } from '../../src/math/scalar.ts';
import { UP } from '../../src/math/vector.ts';
import { CLIPS, KNEEL, library, libraryNodes, longArmed, withClips } from './acted.ts';
import { compareFeet, openActor, skinOf } from './footwork.ts';

const MOMENTS = range(13, (k) => k / 12);
const BONES = ['UpperLeg LowerLeg', 'LowerLeg Foot', 'UpperArm LowerArm', 'LowerArm Hand'].flatMap((pair) =>
  ['left', 'right'].map((side) => pair.split(' ').map((joint) => side + joint)),
);

/** A file's clips, with places in leg lengths from its floor, as if it faced +Z. */
async function staged(bytes: Uint8Array, nodes: Record<string, number>) {
  const actor = await openActor(bytes);
  const { character, rig, body } = actor;
  const clip = (name: string) => actor.clips.find((each) => each.name === name);
  const worldAt = (name: string, time: number) => playerOf(character.skeleton, clip(name))(time);
  const heading = Math.atan2(rig.forward.x, rig.forward.z);
  const normal = (point) => point.sub(body.centre).applyAxisAngle(UP, -heading).divideScalar(body.legLength);
  const at = (name: string, time: number, joint: string) => normal(positionOf(worldAt(name, time)[nodes[joint]]));
  const lowOf = (name: string, time: number, top = rig.pelvis) => {
    const world = worldAt(name, time);
    const points = skinOf(character, (joint) => body.armature.carriedBy(top).has(joint), 800);
    return min(points.map((point) => normal(placePoint(point, world)).y));
  };
  const bone = (name: string, time: number, [from, to]: string[]) => at(name, time, to).sub(at(name, time, from));
  return { ...actor, bytes, nodes, clip, at, lowOf, bone };
}

async function onto(outfit, clips?: string, options = {}, from = library) {
  const { bytes, nodes } = await dress(outfit);
  const result = await bake(bytes, { retarget: { bytes: from, clips }, ...options });
  return { ...(await staged(result.bytes, nodes)), report: result.report };
}

const source = await staged(library, libraryNodes);
const widestAngle = (made, name: string, bones = BONES): number =>
  degrees(
    max(
      MOMENTS.flatMap((time) =>
        bones.map((pair) => made.bone(name, time, pair).angleTo(source.bone(name, time, pair))),
      ),
    ),
  );

describe('a clip on a rig of another make', () => {
  it.each([
    { convention: 'mixamo', pose: 'aPose', bind: 'posed', yaw: 90 },
    { convention: 'unreal', axes: 3, scale: 100, offset: [30, 5, 0] },
    { convention: 'rigify', pose: 'midStride' },
    { convention: 'vrm0' },
    { names: 'none', detachedFeet: true, mesh: 'rigid' },
  ])('points each limb as the source does, with planted feet, on %j', async (outfit) => {
    const made = await onto(outfit, 'Squat');
    expect(made.report.warnings).toEqual([]);
    expect(widestAngle(made, 'Squat')).toBeLessThan(3);
    const { skid, hover, stances } = compareFeet(source, source.clip('Squat'), made, made.clip('Squat'));
    expect(stances).toBe(2);
    expect(max([skid, hover])).toBeLessThan(0.5);
  });

  it('bends a finger joint by joint', async () => {
    const made = await onto({ convention: 'mixamo', pose: 'aPose', bind: 'posed', axes: 1 }, 'Squat');
    const fingers = ['Index', 'Middle'].map((name) => [`left${name}Intermediate`, `left${name}Distal`]);
    expect(degrees(made.bone('Squat', 0.5, fingers[0]).angleTo(made.bone('Squat', 0.5, fingers[1])))).toBeGreaterThan(
      50,
    );
    expect(widestAngle(made, 'Squat', fingers)).toBeLessThan(3);
  });
});

describe.each(['child', 'cartoon', 'wide'])('contacts on a %s body', async (proportions) => {
  const made = await onto({ proportions });

  it('keeps each duration, and passes check', async () => {
    expect(made.clips.map(({ name, duration }) => [name, duration])).toEqual(CLIPS.map(({ name }) => [name, 1]));
    expect(made.report.warnings).toEqual([]);
    expect((await check(made.bytes)).clips.flatMap(({ failures }) => failures)).toEqual([]);
  });

  it('keeps planted feet still and on the floor', () => {
    const { skid, hover } = compareFeet(source, source.clip('Squat'), made, made.clip('Squat'));
    expect(max([skid, hover])).toBeLessThan(0.5);
  });

  it('falls onto the floor, and not through it', () => {
    expect(min(MOMENTS.map((time) => made.lowOf('Die', time)))).toBeGreaterThan(-0.03);
    expect(made.lowOf('Die', 1, made.nodes.spine)).toBeLessThan(0.03);
  });

  it('leans on its hands', () => {
    expect(Math.abs(made.lowOf('Plank', 0.5, made.nodes.leftHand))).toBeLessThan(0.03);
  });

  it('leaves the floor and lands when the source does', () => {
    const flight = made.clip('Hop').metadata.contacts.filter(({ leg }) => leg === 'left');
    expect(flight).toHaveLength(2);
    expect(max([flight[0].end - 0.3, flight[1].start - 0.7].map(Math.abs))).toBeLessThan(0.07);
    expect(made.lowOf('Hop', 0.5) / source.lowOf('Hop', 0.5)).toBeGreaterThan(0.85);
  });
});

it('brings hands together that would miss each other under wide shoulders', async () => {
  const made = await onto({ proportions: 'wide' }, 'Clap');
  const [theirs, ours] = [source, made].map((actor) => actor.bone('Clap', 0.5, ['leftHand', 'rightHand']).length());
  expect(theirs).toBeLessThan(0.25);
  expect(Math.abs(ours - theirs)).toBeLessThan(0.03);
});

it('holds a raised arm out from a large head', async () => {
  const made = await onto({ proportions: 'cartoon' }, 'Cheer');
  const outwards = (actor) => degrees(Math.asin(actor.bone('Cheer', 0.5, ['leftUpperArm', 'leftHand']).normalize().x));
  expect(outwards(source)).toBeLessThan(-9);
  expect(outwards(made)).toBeGreaterThan(-3);
});

describe('the floor', async () => {
  const die = CLIPS.find(({ name }) => name === 'Die');
  const lowered = (clip, depthAt: (share: number) => number) => ({
    ...clip,
    tracks: clip.tracks.map((track) =>
      track.path === 'translation'
        ? { ...track, values: track.values.map((y, at) => (at % 3 === 1 ? y - depthAt(at / track.values.length) : y)) }
        : track,
    ),
  });

  it('is warned of where a body goes through it', async () => {
    const made = await onto({}, 'Die');
    const sunk = lowered(made.clip('Die'), (share) => (share > 0.7 ? 0.2 : 0));
    const clip = { ...sunk, metadata: { ...sunk.metadata, contacts: [] } };
    const { warnings } = await check(joinChunks(await appendClips(await openAsset(made.bytes), [clip])));
    expect(warnings).toEqual([expect.stringMatching(/goes into the ground by \d+% .* in "Die"/)]);
  });

  it('is not stooped to because long arms reach it', async () => {
    const made = await onto({}, undefined, {}, await withClips([longArmed()]));
    expect(degrees(made.bone('Loom', 0.5, ['hips', 'head']).angleTo(UP))).toBeLessThan(3);
  });

  it('has a kneeling foot on it, and not in it', async () => {
    const made = await onto({ proportions: 'cartoon' }, undefined, {}, await withClips([KNEEL]));
    expect(made.clip('Kneel').metadata.contacts).toHaveLength(2);
    expect(Math.abs(made.lowOf('Kneel', 0.5, made.nodes.leftFoot))).toBeLessThan(0.005);
  });

  it('lets a body sink into its grave if the source does', async () => {
    const from = await withClips([lowered(die, (share) => (share > 0.7 ? 3 * (share - 0.7) : 0))]);
    const made = await onto({ proportions: 'child' }, undefined, {}, from);
    expect(made.report.warnings).toEqual([]);
    expect(made.clip('Die').metadata.underFloor).toBe(true);
    expect(made.at('Die', 1, 'hips').y).toBeLessThan(-0.5);
  });
});

it('comes back from another rig to within 1.5 degrees and 1% of a leg', async () => {
  const there = await onto(
    { convention: 'unreal', proportions: 'child', pose: 'aPose', axes: 7, yaw: 180 },
    'Squat,Clap,Idle',
  );
  const back = await onto({}, undefined, {}, there.bytes);
  for (const name of ['Squat', 'Clap', 'Idle']) {
    expect(widestAngle(back, name)).toBeLessThan(1.5);
    const gaps = ['head', 'hips', 'leftHand', 'rightFoot'].flatMap((joint) =>
      MOMENTS.map((time) => back.at(name, time, joint).distanceTo(source.at(name, time, joint))),
    );
    expect(max(gaps)).toBeLessThan(0.01);
  }
});

describe('travel and loops', async () => {
  const [inPlace, moving] = [
    await onto({ scale: 2, yaw: 90 }),
    await onto({ scale: 2, yaw: 90 }, 'Hop', { rootMotion: true }),
  ];
  const travel = (actor, name) =>
    actor
      .at(name, 1, 'hips')
      .sub(actor.at(name, 0, 'hips'))
      .setY(0)
      .length();

  it('puts a leap into the trajectory, or with root motion leaves it in the clip', () => {
    expect(travel(inPlace, 'Hop')).toBeLessThan(0.01);
    expect(
      inPlace
        .clip('Hop')
        .metadata.trajectory.at(-1)
        .map((part) => Math.round(100 * part) + 0),
    ).toEqual([180, 0, 0]);
    expect(Math.abs(travel(moving, 'Hop') - travel(source, 'Hop'))).toBeLessThan(0.01);
    expect(moving.clip('Hop').metadata.trajectory).toBeUndefined();
  });

  it('takes a fall for no travel', () => {
    expect(inPlace.clip('Die').metadata.trajectory).toBeUndefined();
    expect(travel(inPlace, 'Die')).toBeGreaterThan(0.7);
  });

  it('loops an idle, and not an action that ends as it starts', () => {
    const loops = inPlace.clips.filter(({ metadata }) => metadata.loop).map(({ name }) => name);
    expect(loops).toEqual(['Plank', 'Idle']);
    expect(inPlace.at('Idle', 0, 'head').distanceTo(inPlace.at('Idle', 1, 'head'))).toBeLessThan(1e-5);
  });
});

describe('as part of a set', async () => {
  const [walk] = (await openActor((await bake((await dress()).bytes, { directions: 'forward', style: 'march' })).bytes))
    .clips;
  const both = await withClips([{ ...walk, name: 'Stroll', metadata: undefined }, CLIPS.at(-1)]);
  const options = { gait: 'walk,idle', directions: 'forward', moves: 'start,stop', like: ['Stroll', 'Idle'] };
  const made = await onto({ proportions: 'child' }, undefined, options, both);

  it("walks like a retargeted walk, at that one's pace", () => {
    const [ours, theirs] = ['walk_forward', 'Stroll'].map((name) => made.clip(name).metadata.velocity[2]);
    expect(Math.abs(ours / theirs - 1)).toBeLessThan(0.05);
  });

  it('has a retargeted idle for its idle, which the moves join', async () => {
    for (const time of [0, 0.4])
      expect(made.at('idle', time, 'leftHand').distanceTo(made.at('Idle', time, 'leftHand'))).toBeLessThan(0.005);
    expect(made.at('walk_start', 0, 'leftHand').distanceTo(made.at('Idle', 0, 'leftHand'))).toBeLessThan(0.005);
    expect(made.report.warnings).toEqual([]);
  });

  it('keys the same channels in every clip', () => {
    const channels = made.clips.map(({ tracks }) => String(tracks.map(({ joint, path }) => joint + path).sort()));
    expect(new Set(channels).size).toBe(1);
  });
});

describe('four legs', async () => {
  const { bytes } = await bake((await dress({ body: 'quadruped' })).bytes, { gait: 'trot', directions: 'forward' });

  it('trots on a larger body of other axes, as much faster', async () => {
    const made = await onto({ body: 'quadruped', scale: 3, axes: 2, names: 'none' }, undefined, {}, bytes);
    const [{ speed, slide }] = (await check(made.bytes)).clips;
    expect(Math.abs(speed / (await check(bytes)).clips[0].speed - 3)).toBeLessThan(0.1);
    expect(slide).toBeLessThan(1);
  });

  it('refuses two legs, and says why', async () => {
    await expect(onto({}, undefined, {}, bytes)).rejects.toThrow(/made for 4 legs, and the character has 2 legs/);
  });
});
