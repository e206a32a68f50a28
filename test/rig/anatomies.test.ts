import { describe, expect, it } from 'vitest';
import { resolveRigs } from '../../src/rig/resolve.ts';
import { ANATOMIES, LEGLESS } from './anatomies.ts';
import { carries, rigOf } from './invariants.ts';
import { nameless, placed } from './mutations.ts';
import { sketch } from './sketch.ts';

const bothSides = (limbs: string[]) => limbs.flatMap((limb) => [limb, limb.replaceAll('.L', '.R')]);

describe.each(Object.entries(ANATOMIES))('%s', (_, anatomy) => {
  const { character, node, nameOf } = sketch(anatomy.text, anatomy.rehang);
  const names = (joints: (number | undefined)[]) => joints.map(nameOf).join(' ');

  it.each([
    ['as it is', character, [0, 0, 1]],
    ['nameless and turned round', placed(nameless(character), { yaw: 180 }).character, [0, 0, -1]],
  ])('is read %s', (_, variant, forward) => {
    const rig = rigOf(variant);
    const legs = rig.legs.map(({ hinges, ankle, toe }) => `${names(hinges)} | ${names([ankle, toe])}`);
    expect(legs).toEqual(bothSides(anatomy.legs));
    expect(rig.forward.toArray()).toEqual(forward);
    for (const kind of ['arms', 'wings'] as const) {
      const limbs = rig[kind].map(({ shoulder, elbow, wrist }) => names([shoulder, elbow, wrist]));
      if (anatomy[kind]) expect(limbs).toEqual(bothSides(anatomy[kind]));
    }
    for (const part of ['head', 'pelvis'] as const) if (anatomy[part]) expect(nameOf(rig[part])).toBe(anatomy[part]);
    for (const [joint, carrier] of Object.entries(anatomy.carried ?? {}))
      expect(carries(variant, rig, node(carrier), node(joint)), `${joint} moves with ${carrier}`).toBe(true);
    for (const [joint, other] of Object.entries(anatomy.apart ?? {}))
      expect(carries(variant, rig, node(other), node(joint)), `${joint} moves with ${other}`).toBe(false);
    if (anatomy.tail) expect(rig.tails.map(names)).toEqual([anatomy.tail]);
    if (anatomy.fingers)
      expect(rig.arms.map(({ fingers }) => fingers.length)).toEqual([anatomy.fingers, anatomy.fingers]);
  });
});

it.each(Object.entries(LEGLESS))('%s has no legs', (_, text) => {
  const { character } = sketch(text);
  for (const variant of [character, nameless(character)])
    expect(() => resolveRigs(variant)).toThrow(expect.objectContaining({ code: 'no-legs' }));
});
