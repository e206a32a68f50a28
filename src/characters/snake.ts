import { range, smoothstep } from '../math/scalar.ts';
import { chain, type Figure, type Paint, type Point, symmetric } from './figure.ts';
import { blob, loft, type Section } from './loft.ts';

const LEAF: Paint = { name: 'Leaf', colour: 0x4d9e4f, roughness: 0.45 };
const MOSS: Paint = { name: 'Moss', colour: 0x23603f, roughness: 0.45 };
const STRAW: Paint = { name: 'Straw', colour: 0xf0dc8a, roughness: 0.5 };
const INK: Paint = { name: 'Ink', colour: 0x25242b, roughness: 0.35 };
const BERRY: Paint = { name: 'Berry', colour: 0xd2404f, roughness: 0.5 };

const BONES = 28;
const BONE_LENGTH = 0.05;
const RADIUS = 0.04;
/** Where the head meets the neck. */
const NAPE = 0.65;
/** One for each half of a bone, over and over. */
const BANDS = [LEAF, LEAF, LEAF, STRAW, MOSS, MOSS, MOSS, STRAW];

/** At a number of bones behind the head. */
const radiusAt = (bones: number): number =>
  RADIUS * (0.72 + 0.28 * smoothstep(0, 7, bones)) * (1 - 0.88 * smoothstep(0.5 * BONES, 1.05 * BONES, bones));

/** On the backbone, with the belly on the floor. */
const placeAt = (bones: number): Point => [0, radiusAt(bones), NAPE - BONE_LENGTH * bones];

const idOf = (bone: number): string => (bone < 0 ? 'head' : `spine${Math.min(bone, BONES - 1) + 1}`);

/** A snake 1.5 m long that lies straight, with 28 bones behind its head. */
export function snake(): Figure {
  const body = range(2 * BONES + 1, (half): Section => {
    const bone = half >> 1;
    const isJoint = half % 2 === 0 && bone < BONES;
    const carrier = isJoint ? { [idOf(bone - 1)]: 0.5, [idOf(bone)]: 0.5 } : idOf(bone);
    return [placeAt(half / 2), 1.1 * radiusAt(half / 2), radiusAt(half / 2), carrier, BANDS[half % BANDS.length]];
  });
  const y = radiusAt(0);
  const head: Section[] = [
    [[0, y, NAPE - 0.025], 0.026, 0.024, 'head'],
    [[0, y + 0.003, NAPE + 0.02], 0.052, 0.031, 'head'],
    [[0, y + 0.002, NAPE + 0.07], 0.044, 0.028, 'head'],
    [[0, y - 0.002, NAPE + 0.12], 0.024, 0.016, 'head'],
  ];
  const tongue: Section[] = [
    [[0, y - 0.006, NAPE + 0.11], 0.003, 0.002, 'head'],
    [[0.001, y - 0.006, NAPE + 0.145], 0.003, 0.002, 'head'],
    [[0.011, y - 0.004, NAPE + 0.17], 0.001, 0.001, 'head'],
  ];
  const spine = Object.fromEntries(range(BONES, (bone) => [idOf(bone), placeAt(bone)]));
  const joints = [
    ...chain(undefined, { root: [0, 0, 0], ...spine, tailEnd: placeAt(BONES) }),
    ...chain(idOf(0), { head: [0, y, NAPE + 0.01], headEnd: [0, y, NAPE + 0.12] }),
  ];
  const shapes = [
    loft(body.toReversed(), { paint: LEAF, along: [0, 0, 1], steps: 1 }),
    loft(head, { paint: LEAF, along: [0, 0, 1], sides: 16, steps: 3 }),
  ];
  const face = [
    blob([0.029, y + 0.02, NAPE + 0.066], [0.012, 0.012, 0.013], 'head', STRAW),
    blob([0.034, y + 0.023, NAPE + 0.07], [0.008, 0.009, 0.008], 'head', INK),
    loft(tongue, { paint: BERRY, sides: 4 }),
  ];
  return symmetric('Snake', { joints, shapes }, { joints: [], shapes: face });
}
