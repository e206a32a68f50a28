import { readFileSync } from 'node:fs';
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import fc from 'fast-check';
import { AnimationClip, AnimationMixer, LoopOnce, Quaternion, QuaternionKeyframeTrack, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { describe, expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { buildCharacter } from '../../src/characters/index.ts';
import { bake } from '../../src/index.ts';
import { degrees, max, range } from '../../src/math/scalar.ts';
import { Locomotion } from '../../src/runtime/index.ts';
import { attempt, GaitbakeError } from '../../src/support/error.ts';
import { gltfpack } from '../support/repack.ts';
import { expectPlanted } from './planted.ts';
import { type Act, load, stage, way } from './play.ts';

const FORWARD = { gait: ['idle', 'walk'], directions: 'forward' };
const plain = await bake(await buildCharacter('mannequin'), {
  ...FORWARD,
  directions: ['forward', 'left'],
  strafe: 'cross',
  moves: 'jump',
});
const armed = await bake(plain.bytes, { ...FORWARD, variant: 'armed', style: 'proud' });
const { bytes, extraFiles } = await bake(armed.bytes, {
  directions: 'forward',
  variant: 'hurt',
  style: 'limp',
  clipData: true,
});

const walking = (seconds, more = {}): Act => ['walk', seconds, (_, { walk }) => ({ velocity: way(0, walk), ...more })];
const apart = (a: Quaternion, b: Quaternion) => degrees(a.clone().normalize().angleTo(b));

/** A clip that holds the joints as they are, with `node` turned by a radian. */
function holding(node, others = [], seconds = 1) {
  const raised = node.quaternion.clone().multiply(new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), 1));
  const track = ({ name }, turn) => new QuaternionKeyframeTrack(`${name}.quaternion`, [0, seconds], [...turn, ...turn]);
  return {
    raised,
    clip: new AnimationClip('hold', -1, [
      track(node, raised),
      ...others.map((other) => track(other, other.quaternion)),
    ]),
  };
}

/** Every node's place after some steering. */
function placesAfter(hero) {
  for (let frame = 0; frame < 100; frame++) hero.update(1 / 60, { velocity: way(frame, hero.speeds.walk) });
  const places = [];
  hero.object.traverse((node) => node.isBone && places.push(node.getWorldPosition(new Vector3())));
  return places;
}
const farthest = (a, b) => max(a.map((place, at) => place.distanceTo(b[at])));

describe('variants', () => {
  it('stay as they are when the character stops, and change in mid-stride', async () => {
    const { act, hero } = await stage(bytes);
    expect(hero.variants).toEqual(['armed', 'hurt']);
    expect(act(walking(1)).played.at(-1)).toBe('walk_forward');
    const change = act(walking(1, { variant: 'armed' }));
    expectPlanted(change);
    expect(change.played).toEqual(['armed_walk_forward']);
    expect(act(['stop', 1, () => ({ variant: 'armed' })]).played.at(-1)).toBe('armed_idle');
  });

  it("borrow the plain set's jump, and never its idle", async () => {
    const { act, hero } = await stage(bytes);
    expect(act(['jump', 3, (time) => ({ variant: 'armed', jump: !time })]).played).toEqual(['jump', 'armed_idle']);
    act(['rest', 1, () => ({ variant: 'hurt' })]);
    expect(new Set(hero.playing.map(({ name }) => name))).toEqual(new Set(['hurt_walk_forward']));
    expect(() => hero.update(0.1, { variant: 'armd' })).toThrow(/"armd".*armed, hurt/s);
  });
});

describe('play', () => {
  it('lays a clip over the legs, facing as it does however they turn the hips, and then gives the joints back', async () => {
    const { act, hero, nodes, rig } = await stage(bytes);
    const [arm, chest] = [rig.arms[0].shoulder, rig.spine.at(-1)].map((joint) => nodes[joint]);
    const facing = chest.getWorldQuaternion(new Quaternion());
    const { clip, raised } = holding(
      arm,
      [rig.pelvis, ...rig.spine, ...rig.legs[0].hinges].map((joint) => nodes[joint]),
      2,
    );
    const action = hero.play(clip, { mask: 'upper-body' });
    const strafing: Act = ['strafe', 1.5, (_, { walk }) => ({ velocity: way(90, walk), facing: way(0) })];
    const figures = act(strafing);
    expectPlanted(figures);
    expect(figures.played).toEqual(expect.arrayContaining(['walk_left', 'hold']));
    expect(apart(arm.quaternion, raised)).toBeLessThan(0.1);
    expect(apart(chest.getWorldQuaternion(new Quaternion()), facing)).toBeLessThan(0.1);
    act(strafing);
    expect(action.isDone).toBe(true);
    expect(apart(arm.quaternion, raised)).toBeGreaterThan(20);
  });

  it("takes the legs' place, and halts the character until it is stopped", async () => {
    const { act, hero, nodes, rig } = await stage(bytes);
    const knee = nodes[rig.legs[0].hinges[1]];
    const { clip, raised } = holding(knee);
    act(walking(1));
    const action = hero.play(clip, { end: 'hold' });
    expect(act(walking(2)).speed).toBe(0);
    expect(apart(knee.quaternion, raised)).toBeLessThan(0.1);
    action.stop();
    expect(act(walking(1)).speed).toBeGreaterThan(0.99 * hero.speeds.walk);
  });

  it('keeps the soles out of the floor while it fades into a stride and back', async () => {
    const { act, hero } = await stage(bytes);
    const action = hero.play('walk_forward', { end: 'repeat', fade: 0.3, speed: 0.01 });
    expect(act(['in', 0.5, () => ({})]).sink).toBeLessThan(1);
    action.stop();
    expect(act(['out', 0.5, () => ({})]).sink).toBeLessThan(1);
  });

  it('moves the character by the travel of a clip of ours', async () => {
    const { act, hero } = await stage(bytes);
    hero.play('walk_left', { end: 'repeat' });
    act(['begin', 0.5, () => ({})]);
    expectPlanted(act(['go on', 2, () => ({})]));
    expect(hero.velocity.distanceTo(way(90, hero.speedAt('walk', -90)))).toBeLessThan(0.01);
  });

  it.each([false, true])('turns and stops as a move does, at any speed, with root motion %s', async (rootMotion) => {
    const options = { ...FORWARD, moves: ['start', 'pivot'], rootMotion };
    const { act, hero, heading, nodes, rig } = await stage(
      (await bake(await buildCharacter('mannequin'), options)).bytes,
    );
    const standing: Act = ['stand', 3, () => ({})];
    hero.play('pivot_left_90', { speed: 2, end: 'hold' });
    act(standing);
    expect(Math.abs(heading() - 90)).toBeLessThan(2);
    hero.play('walk_start', { end: 'hold' });
    expect(act(standing).speed).toBe(0);
    const { x, z } = nodes[rig.pelvis].getWorldPosition(new Vector3()).sub(hero.object.position);
    expect(hero.object.position.x).toBeGreaterThan(0.5);
    expect(Math.hypot(x, z)).toBeLessThan(0.1);
  });

  it('names a clip or a mask that is not there', async () => {
    const { hero } = await stage(bytes);
    expect(() => hero.play('jumb')).toThrow(/no clip "jumb".*jump/s);
    expect(() => hero.play('jump', { mask: 'tail' })).toThrow(/no "tail".*upper-body/s);
  });
});

it('plays a file whose stored body is mangled anywhere, or says that it is damaged', async () => {
  const { scene, animations } = await load(plain.bytes);
  const idle = animations.find(({ name }) => name === 'idle');
  const whole = JSON.stringify(idle.userData.gaitbake.body);
  const junk = fc.constantFrom(undefined, null, -1, 0.5, 999, 'x', [], [[]], {});
  const property = fc.property(fc.array(fc.nat(), { minLength: 1, maxLength: 5 }), junk, (picks, value) => {
    const body = JSON.parse(whole);
    let [holder, key] = [idle.userData.gaitbake, 'body'];
    holder.body = body;
    for (const pick of picks) {
      const keys = typeof holder[key] === 'object' ? Object.keys(holder[key]) : [];
      if (keys.length) [holder, key] = [holder[key], keys[pick % keys.length]];
    }
    holder[key] = value;
    const hero = attempt(() => new Locomotion({ scene: clone(scene), animations: [idle] }));
    if (hero instanceof GaitbakeError) expect(hero.message).toMatch(/stored with "idle" is damaged/);
    else {
      hero.update(0.1, { facing: way(30) });
      hero.object.traverse(({ quaternion }) => expect(quaternion.length()).not.toBeNaN());
    }
  });
  fc.assert(property, { numRuns: 150, seed: 1 });
});

describe('with the rest of three.js', () => {
  it("lets a game's mixer hold a joint, and has it back once that is done", async () => {
    const [{ hero, nodes, rig }, alone] = await Promise.all([stage(bytes), stage(bytes)]);
    const arm = nodes[rig.arms[0].shoulder];
    const { clip, raised } = holding(arm);
    const mixer = new AnimationMixer(hero.object);
    mixer.clipAction(clip).setLoop(LoopOnce).play();
    const offs = range(120, () => {
      for (const each of [hero, alone.hero]) each.update(1 / 60, { velocity: way(0, 1) });
      mixer.update(1 / 60);
      return [raised, alone.nodes[rig.arms[0].shoulder].quaternion].map((turn) => apart(arm.quaternion, turn));
    });
    expect(max(offs.slice(0, 58).map(([held]) => held))).toBeLessThan(0.1);
    expect(max(offs.slice(62).map(([, own]) => own))).toBeLessThan(0.1);
  });

  it('plays a clone whose joints have no names, made after the first has moved', async () => {
    const { scene, animations } = await load(
      (await bake((await dress({ names: 'none', axes: 2 })).bytes, FORWARD)).bytes,
    );
    const first = placesAfter(new Locomotion({ scene, animations }));
    const second = clone(scene);
    second.position.set(0, 0, 0);
    second.quaternion.identity();
    expect(farthest(placesAfter(new Locomotion({ scene: second, animations })), first)).toBeLessThan(1e-3);
  });

  it.each(['vrm0', 'vrm1'])('keeps its pose through the update of a %s', async (convention) => {
    const baked = await bake((await dress({ convention })).bytes, FORWARD);
    const gltf = await load(
      baked.bytes,
      new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser)),
    );
    const hero = new Locomotion({ scene: gltf.scene, animations: gltf.animations });
    const posed = placesAfter(hero);
    gltf.userData.vrm.update(1 / 60);
    const shown = [];
    hero.object.traverse((node) => node.isBone && shown.push(node.getWorldPosition(new Vector3())));
    expect(farthest(shown, posed)).toBeLessThan(1e-5);
  });

  it('takes its graph from clip data once gltfpack has stripped the file', async () => {
    const packed = await load((await gltfpack(bytes, '-kn'))['out.glb']);
    const clipData = JSON.parse(new TextDecoder().decode(extraFiles['.clips.json']));
    expect(() => new Locomotion(packed)).toThrow(/clipData/);
    expect(() => new Locomotion(packed, { clipData: { clips: [] } })).toThrow(/not a .clips.json/);
    expect(() => new Locomotion(packed, { clipData: { ...clipData, format: 2 } })).toThrow(/later gaitbake/);
    const feet = [new Locomotion(packed, { clipData }), new Locomotion(await load(bytes))].map((hero) => {
      placesAfter(hero);
      return ['leftFoot', 'rightFoot'].map((name) => hero.object.getObjectByName(name).getWorldPosition(new Vector3()));
    });
    expect(farthest(...feet)).toBeLessThan(0.01);
  });

  it('plants the same feet by a stored body of format 1 as by a new one', async () => {
    const [frozen, fresh] = await Promise.all([load(bytes), load(bytes)]);
    const body = JSON.parse(readFileSync('fixtures/formats/body-1.json', 'utf8'));
    for (const { userData } of frozen.animations) userData.gaitbake.body &&= body;
    expect(farthest(placesAfter(new Locomotion(frozen)), placesAfter(new Locomotion(fresh)))).toBeLessThan(0.005);
  });

  it('plays a file from before the legs were stored', async () => {
    const gltf = await load(bytes);
    for (const { userData } of gltf.animations) userData.gaitbake.body = undefined;
    const hero = new Locomotion(gltf);
    expect(placesAfter(hero).every((place) => Number.isFinite(place.length()))).toBe(true);
    expect(hero.velocity.length()).toBeGreaterThan(0.9 * hero.speeds.walk);
    expect(hero.playing[0].name).toBe('walk_forward');
  });
});
