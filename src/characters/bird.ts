import { range } from '../math/scalar.ts';
import { chain, type Figure, type Paint, type Shape, symmetric } from './figure.ts';
import { blob, loft, type Section, withBib } from './loft.ts';

const SKY: Paint = { name: 'Sky', colour: 0x3f7fd0, roughness: 0.8 };
const NAVY: Paint = { name: 'Navy', colour: 0x24407c, roughness: 0.8 };
const CREAM: Paint = { name: 'Cream', colour: 0xf5ebd9, roughness: 0.85 };
const GOLD: Paint = { name: 'Gold', colour: 0xf0b23c, roughness: 0.5 };
const INK: Paint = { name: 'Ink', colour: 0x25242b, roughness: 0.35 };

/** The height of the wings, and half the thickness of a feather. */
const WING = 0.285;
const THIN = 0.003;

function trunk(): Shape[] {
  const body: Section[] = [
    [[0, 0.222, -0.17], 0.018, 0.012, 'tail1'],
    [[0, 0.222, -0.11], 0.044, 0.036, { hips: 0.6, tail1: 0.4 }],
    [[0, 0.228, -0.03], 0.07, 0.07, 'hips'],
    [[0, 0.246, 0.05], 0.074, 0.078, 'chest'],
    [[0, 0.285, 0.105], 0.055, 0.06, { chest: 0.5, neck: 0.5 }],
    [[0, 0.335, 0.135], 0.04, 0.04, { neck: 0.4, head: 0.6 }],
  ];
  const head: Section[] = [
    [[0, 0.345, 0.098], 0.022, 0.022, 'head'],
    [[0, 0.346, 0.125], 0.049, 0.049, 'head'],
    [[0, 0.346, 0.17], 0.047, 0.047, 'head'],
    [[0, 0.342, 0.2], 0.02, 0.02, 'head'],
  ];
  const beak: Section[] = [
    [[0, 0.341, 0.185], 0.017, 0.017, 'head'],
    [[0, 0.339, 0.215], 0.014, 0.013, 'head'],
    [[0, 0.332, 0.262], 0.002, 0.002, 'head'],
  ];
  const tail: Section[] = [
    [[0, 0.216, -0.33], 0.05, THIN, 'tail2'],
    [[0, 0.218, -0.295], 0.07, THIN, 'tail2'],
    [[0, 0.222, -0.21], 0.044, 2 * THIN, { tail1: 0.5, tail2: 0.5 }],
    [[0, 0.228, -0.12], 0.026, 4 * THIN, 'tail1'],
  ];
  return [
    withBib(loft(body, { paint: SKY, sides: 20, steps: 3 }), 20, 5, SKY, CREAM),
    withBib(loft(head, { paint: SKY, along: [0, 0, 1], sides: 20, steps: 3 }), 20, 4, SKY, CREAM),
    loft(beak, { paint: GOLD, along: [0, 0, 1], sides: 8 }),
    loft(tail, { paint: NAVY, along: [0, 0, 1], steps: 3 }),
  ];
}

/** The bones run along its leading edge. Dark feathers trail from it, and fan out at the tip. */
function wing(): Shape[] {
  const coverts: Section[] = [
    [[0.035, WING, 0.03], 0.05, 0.014, 'chest'],
    [[0.1, WING, 0.03], 0.058, 0.014, 'leftWing1'],
    [[0.17, WING, 0.03], 0.056, 0.011, { leftWing1: 0.5, leftWing2: 0.5 }],
    [[0.235, WING, 0.04], 0.054, 0.01, 'leftWing2'],
    [[0.3, WING, 0.048], 0.05, 0.009, { leftWing2: 0.5, leftWing3: 0.5 }],
    [[0.37, WING, 0.04], 0.038, 0.007, 'leftWing3'],
    [[0.44, WING, 0.025], 0.012, THIN, 'leftWing3'],
  ];
  const trailing = coverts
    .slice(0, 6)
    .map(([[x, y, z], , , carrier]): Section => [[x, y, z - 0.052], 0.062, THIN, carrier]);
  const primaries = range(4, (feather): Section[] => {
    const [x, z] = [0.2 - 0.025 * feather, -0.035 - 0.034 * feather];
    return [0, 0.4, 0.8, 1].map((share, at): Section => {
      const width = [0.014, 0.022, 0.02, 0.007][at];
      return [[0.32 + share * x, WING, 0.045 - 0.012 * feather + share * z], width, THIN, 'leftWing3'];
    });
  });
  const across = [0, 0, 1] as const;
  return [
    loft(coverts, { paint: SKY, across, along: [1, 0, 0], steps: 3 }),
    loft(trailing, { paint: NAVY, across, along: [1, 0, 0], sides: 8 }),
    ...primaries.map((sections) => loft(sections, { paint: NAVY, across, sides: 8 })),
  ];
}

function leg(): Shape[] {
  const shank: Section[] = [
    [[0.036, 0.215, 0], 0.02, 0.028, 'hips'],
    [[0.038, 0.165, -0.012], 0.022, 0.03, 'leftShin'],
    [[0.038, 0.118, -0.034], 0.009, 0.011, 'leftShin', GOLD],
    [[0.038, 0.1, -0.04], 0.008, 0.009, { leftShin: 0.5, leftTarsus: 0.5 }],
    [[0.038, 0.06, -0.022], 0.006, 0.006, 'leftTarsus'],
    [[0.038, 0.006, 0], 0.007, 0.007, { leftTarsus: 0.3, leftFoot: 0.7 }],
  ];
  const toe = (x: number, z: number): Shape => {
    const sections = [0, 0.3, 0.7, 1].map((share): Section => {
      return [[0.038 + share * x, 0.006, share * z], 0.006, 0.006, 'leftFoot'];
    });
    return loft(sections, { paint: GOLD, sides: 8 });
  };
  return [
    loft(shank, { paint: CREAM, along: [0, -1, 0], sides: 8 }),
    ...[
      [0, 0.055],
      [0.026, 0.04],
      [-0.022, 0.04],
      [0, -0.025],
    ].map(([x, z]) => toe(x, z)),
  ];
}

/** A bird that stands with its wings spread to 1 m, with three bones in each. */
export function bird(): Figure {
  const middle = [
    ...chain(undefined, {
      root: [0, 0, 0],
      hips: [0, 0.23, -0.03],
      chest: [0, 0.25, 0.04],
      neck: [0, 0.28, 0.1],
      head: [0, 0.335, 0.135],
      headEnd: [0, 0.335, 0.26],
    }),
    ...chain('hips', { tail1: [0, 0.226, -0.11], tail2: [0, 0.222, -0.21], tailEnd: [0, 0.216, -0.33] }),
  ];
  const limbs = [
    ...chain('chest', {
      leftWing1: [0.055, WING, 0.06],
      leftWing2: [0.17, WING, 0.055],
      leftWing3: [0.3, WING, 0.07],
      leftWingEnd: [0.52, WING, 0.01],
    }),
    ...chain('hips', {
      leftShin: [0.038, 0.195, 0.004],
      leftTarsus: [0.038, 0.1, -0.04],
      leftFoot: [0.038, 0.012, 0],
      leftFootEnd: [0.038, 0.006, 0.055],
    }),
  ];
  const eye = blob([0.036, 0.358, 0.172], [0.008, 0.009, 0.009], 'head', INK);
  return symmetric('Bird', { joints: middle, shapes: trunk() }, { joints: limbs, shapes: [...wing(), ...leg(), eye] });
}
