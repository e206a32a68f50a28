// Bodies with no names and no clips, which only their shape can explain.
import { describe, expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { LEGLESS, legless } from '../../fixtures/characters/legless.ts';
import { bakeCharacter } from '../../src/bake/bake-character.ts';
import type { Character } from '../../src/core/character.ts';
import { legJoints, type Rig } from '../../src/core/rig.ts';
import { positionOf, worldMatrices } from '../../src/core/skeleton.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { toSavedRig } from '../../src/rig/formats/saved.ts';
import { resolveCreatures } from '../../src/rig/legless/resolve-creatures.ts';
import { resolveRigs } from '../../src/rig/resolve.ts';
import { nameless, pitched } from './mutations.ts';
import { sketch } from './sketch.ts';

const TRUNK = `: root 0,0,0
  root: hips 0,52,-28 10 > spine 0,54,-4 11 > chest 0,54,20 11 > neck 0,60,36 6 > head 0,68,46 7 > 0,64,64
  hips: thigh.L 7,48,-28 5 > shin.L 7,29,-20 3 > foot.L 7,4,-29 2 > toe.L 7,2,-23 2 > 7,2,-19
  chest: upper.L 7,48,22 4 > lower.L 7,27,18 3 > paw.L 7,4,22 2 > claw.L 7,2,28 2 > 7,2,32`;
const BODIES = {
  cat: `${TRUNK}
    hips: tail 0,54,-38 2 > tail2 0,62,-56 2 > 0,76,-66`,
  dragon: `${TRUNK}
    hips: tail 0,52,-40 6 > tail2 0,48,-90 5 > tail3 0,44,-140 3 > tail4 0,40,-190 2 > 0,38,-240
    chest: wing.L 8,62,18 3 > wing2.L 50,70,24 3 > wing3.L 100,66,26 2 > 160,56,0`,
  person: `: root 0,0,0
    root: hips 0,95,0 12 > spine 0,115,0 12 > chest 0,135,0 13 > neck 0,150,0 5 > head 0,160,0 9 > 0,180,0
    hips: thigh.L 9,90,0 7 > shin.L 9,50,1 5 > foot.L 9,8,0 4 > toe.L 9,3,12 3 > 9,3,20
    chest: arm.L 18,143,0 4 > forearm.L 45,143,-1 4 > hand.L 70,143,0 3 > 86,143,0`,
};

const bare = (text: string) => nameless(sketch(text).character);

/** Each weighted joint of the neutral pose, as its height and how far it is ahead of the pelvis. */
function sideView({ skeleton }: Character, { neutralPose, pelvis, floor, legs, head }: Rig) {
  const places = worldMatrices(skeleton, neutralPose).map(positionOf);
  return [pelvis, head, ...legs.flatMap(legJoints)].flatMap((joint) => [
    places[joint].y - floor,
    places[joint].z - places[pelvis].z,
  ]);
}

describe.each(Object.entries(BODIES))('a %s that is modelled pitched', (_, text) => {
  const level = bare(text);
  const [{ rig: expected }] = resolveRigs(level);

  it.each([-45, -25, 25, 45])('by %d° has the legs and the stance of a level one', (degrees) => {
    const character = pitched(level, degrees);
    const [{ rig, warnings }] = resolveRigs(character);
    expect([rig.legs, rig.forward, warnings]).toEqual([expected.legs, expected.forward, []]);
    const wanted = sideView(level, expected);
    // Centimetres.
    for (const [at, place] of sideView(character, rig).entries()) expect(Math.abs(place - wanted[at])).toBeLessThan(4);
  });

  it('walks with no warning', () => {
    expect(bakeCharacter(pitched(level, -45), { directions: ['forward'] }).report.warnings).toEqual([]);
  });
});

it('says that a rearing beast may have four legs, until a saved rig lists them', () => {
  const character = bare(`: root 0,0,0
    root: hips 0,52,0 10 > spine 0,70,14 11 > chest 0,88,30 11 > neck 0,104,38 6 > head 0,116,46 7 > 0,112,64
    hips: thigh.L 7,48,0 5 > shin.L 7,29,8 3 > foot.L 7,4,-1 2 > toe.L 7,2,5 2 > 7,2,9
    chest: upper.L 7,84,34 4 > lower.L 7,96,52 3 > paw.L 7,118,60 2 > claw.L 7,122,66 2 > 7,122,70
    hips: tail 0,50,-10 2 > tail2 0,40,-30 2 > 0,36,-50`);
  const [{ rig, warnings }] = resolveRigs(character);
  expect(warnings).toEqual([expect.stringMatching(/may be legs.*saved rig/)]);
  const { legs } = toSavedRig(character.skeleton, rig);
  expect(resolveRigs(character, { saved: { legs } })[0].warnings).toEqual([]);
});

it('says so if a levelled beast is left with its legs stretched out', () => {
  const character = bare(`: root 0,0,0
    root: hips 0,52,0 10 > spine 0,70,14 11 > chest 0,88,30 11 > neck 0,104,38 6 > head 0,116,46 7 > 0,112,64
    hips: thigh.L 7,48,0 5 > shin.L 7,29,8 3 > foot.L 7,4,-1 2 > toe.L 7,2,5 2 > 7,2,9
    chest: upper.L 7,84,34 4 > lower.L 7,82,55 3 > paw.L 7,94,74 2 > claw.L 7,92,80 2 > 7,90,84
    hips: tail 0,50,-10 2 > tail2 0,40,-30 2 > 0,36,-50`);
  const [{ rig, warnings }] = resolveRigs(character);
  expect([rig.legs.length, warnings]).toEqual([4, [expect.stringMatching(/not under its hips/)]]);
});

it('takes no beast with a long tail for a snake', () => {
  expect(resolveCreatures(bare(BODIES.dragon), {}, 'auto')[0].rig.legs).toHaveLength(4);
});

describe('a sea turtle', () => {
  it('swims, and does not walk, if its flippers are flat', async () => {
    const { character } = await openAsset((await dress({ body: legless(LEGLESS.turtle), names: 'none' })).bytes);
    expect(() => resolveCreatures(character, {}, 'legs')).toThrow(/suits --gait swim/);
    expect(resolveCreatures(character, {}, 'auto')[0].rig.gait).toBe('swim');
  });

  it('is in doubt if they are round', () => {
    const character = bare(`: shell 0,12,0 10 > head 0,12,30 4 > 0,12,42
      shell: a1.L 10,10,18 3 > a2.L 30,8,22 3 > 50,0,2
      shell: b1.L 8,10,-18 3 > b2.L 20,6,-20 3 > 26,0,-30`);
    expect(resolveRigs(character)[0].warnings.join()).toMatch(/flippers.*"gait": "swim"/);
    expect(resolveCreatures(character, { saved: { gait: 'swim' } }, 'auto')[0].rig.fins).toHaveLength(4);
  });
});
