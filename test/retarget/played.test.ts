import { Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { bake, check } from '../../src/index.ts';
import { expectPlanted } from '../runtime/planted.ts';
import { type Act, stage, way } from '../runtime/play.ts';
import { library } from './acted.ts';

const { bytes: child, nodes: joints } = await dress({ proportions: 'child' });
const wait = (seconds: number): Act => ['wait', seconds, () => ({})];

describe.each([false, true])('retargeted clips beside a walk, with root motion: %s', async (rootMotion) => {
  const retarget = { bytes: library, clips: 'Squat,Hop,Die,Cheer' };
  const { bytes } = await bake(child, { retarget, gait: 'idle,walk', directions: 'forward', rootMotion, strict: true });

  it('pass check with no warning', async () => {
    const { clips, warnings } = await check(bytes);
    expect([clips.length, clips.flatMap(({ failures }) => failures), warnings]).toEqual([6, [], []]);
  });

  it('are played by the controller, with planted feet and their own travel', async () => {
    const { act, hero, nodes, legLength } = await stage(bytes);
    const heightOf = (joint: string) => nodes[joints[joint]].getWorldPosition(new Vector3()).y / legLength;
    act(wait(0.5));
    const standing = heightOf('hips');
    hero.play('Squat');
    act(wait(0.25));
    expectPlanted(act(wait(0.25)));
    expect(standing - heightOf('hips')).toBeGreaterThan(0.3);
    act(wait(1));

    const from = hero.object.position.clone();
    // It leaps about one leg's length.
    hero.play('Hop');
    expect(act(wait(1.5)).sink).toBeLessThan(1);
    const [x, z] = [hero.object.position.x - from.x, hero.object.position.z - from.z];
    expect(Math.hypot(x, z - legLength) / legLength).toBeLessThan(0.1);

    hero.play('Die', { end: 'hold' });
    expect(act(wait(2)).sink).toBeLessThan(2);
    expect(heightOf('head')).toBeLessThan(0.4);
  });

  it('go on the upper body alone, over a walk', async () => {
    const { act, hero, nodes } = await stage(bytes);
    const walking = (seconds: number): Act => ['walk', seconds, (_, { walk }) => ({ velocity: way(0, walk) })];
    act(walking(1));
    hero.play('Cheer', { mask: 'upper-body' });
    expectPlanted(act(walking(0.5)));
    const [hand, head] = ['leftHand', 'head'].map((joint) => nodes[joints[joint]].getWorldPosition(new Vector3()));
    expect(hand.y).toBeGreaterThan(head.y);
  });
});
