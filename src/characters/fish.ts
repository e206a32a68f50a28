import { chain, type Figure, type Paint, type Point, type Shape, symmetric } from './figure.ts';
import { blob, loft, type Section } from './loft.ts';

const CORAL: Paint = { name: 'Coral', colour: 0xf2702f, roughness: 0.45 };
const PEARL: Paint = { name: 'Pearl', colour: 0xfaf3e6, roughness: 0.45 };
const AMBER: Paint = { name: 'Amber', colour: 0xf5a84a, roughness: 0.6 };
const INK: Paint = { name: 'Ink', colour: 0x25242b, roughness: 0.35 };

/** The height of its backbone. */
const Y = 0.3;
/** Half the thickness of a fin. */
const THIN = 0.004;

const at = (y: number, z: number): Point => [0, Y + y, z];

function trunk(): Shape {
  const sections: Section[] = [
    [at(0, -0.27), 0.007, 0.022, 'tail5'],
    [at(0, -0.23), 0.012, 0.026, { tail4: 0.6, tail5: 0.4 }, CORAL],
    [at(0, -0.165), 0.022, 0.042, { tail3: 0.6, tail4: 0.4 }],
    [at(0.002, -0.095), 0.036, 0.07, { tail2: 0.6, tail3: 0.4 }, PEARL],
    [at(0.003, -0.04), 0.045, 0.088, { tail1: 0.4, tail2: 0.6 }, CORAL],
    [at(0.004, 0.03), 0.054, 0.102, { body: 0.4, tail1: 0.6 }],
    [at(0.004, 0.1), 0.057, 0.102, 'body', PEARL],
    [at(0.002, 0.15), 0.054, 0.092, { body: 0.5, head: 0.5 }, CORAL],
    [at(-0.004, 0.22), 0.042, 0.064, 'head'],
    [at(-0.014, 0.275), 0.018, 0.024, 'head'],
  ];
  return loft(sections, { paint: PEARL, along: [0, 0, 1], sides: 20, steps: 3 });
}

/** The fins that stand in the middle: the two lobes of the tail, the back fin, and one under the tail. */
function uprightFins(): Shape[] {
  const lobe = (way: number): Section[] => [
    [at(way * 0.004, -0.245), THIN, 0.018, 'tail5'],
    [at(way * 0.028, -0.3), THIN, 0.04, 'tail5'],
    [at(way * 0.066, -0.36), THIN, 0.042, { tail5: 0.3, tail6: 0.7 }],
    [at(way * 0.115, -0.425), THIN / 2, 0.008, 'tail6'],
  ];
  const back: Section[] = [
    [at(0.05, -0.16), THIN, 0.012, { tail3: 0.6, tail4: 0.4 }],
    [at(0.08, -0.1), THIN, 0.036, { tail2: 0.6, tail3: 0.4 }],
    [at(0.108, -0.02), THIN, 0.05, { tail1: 0.6, tail2: 0.4 }],
    [at(0.122, 0.05), THIN, 0.055, { body: 0.6, tail1: 0.4 }],
    [at(0.095, 0.12), THIN, 0.012, 'body'],
  ];
  const under: Section[] = [
    [at(-0.082, -0.175), THIN, 0.01, 'tail3'],
    [at(-0.075, -0.12), THIN, 0.036, { tail2: 0.4, tail3: 0.6 }],
    [at(-0.07, -0.06), THIN, 0.012, 'tail2'],
  ];
  return [lobe(1).toReversed(), lobe(-1).toReversed(), back, under].map((sections) =>
    loft(sections, { paint: AMBER, along: [0, 0, 1], sides: 8, steps: 3 }),
  );
}

function leftSide(): Shape[] {
  const fin: Section[] = [
    [[0.045, Y - 0.035, 0.125], 0.012, THIN, 'body'],
    [[0.08, Y - 0.048, 0.105], 0.026, THIN, 'leftFin'],
    [[0.12, Y - 0.064, 0.075], 0.036, THIN, 'leftFin'],
    [[0.15, Y - 0.076, 0.045], 0.014, THIN / 2, 'leftFin'],
  ];
  return [
    loft(fin, { paint: AMBER, across: [0, 0, 1], sides: 8, steps: 3 }),
    blob([0.036, Y + 0.018, 0.212], [0.008, 0.017, 0.016], 'head', PEARL),
    blob([0.041, Y + 0.018, 0.215], [0.006, 0.011, 0.01], 'head', INK),
  ];
}

/** A fish 0.7 m long, with six bones in its tail. It floats above y = 0. */
export function fish(): Figure {
  const tail = Object.fromEntries([0.03, -0.04, -0.11, -0.18, -0.25, -0.33].map((z, i) => [`tail${i + 1}`, at(0, z)]));
  const middle = [
    ...chain(undefined, { root: [0, 0, 0], body: at(0, 0.09), head: at(0, 0.16), headEnd: at(0, 0.275) }),
    ...chain('body', { ...tail, tailEnd: at(0, -0.42) }),
  ];
  const fins = chain('body', { leftFin: [0.05, Y - 0.037, 0.122], leftFinEnd: [0.15, Y - 0.076, 0.045] });
  return symmetric(
    'Fish',
    { joints: middle, shapes: [trunk(), ...uprightFins()] },
    { joints: fins, shapes: leftSide() },
  );
}
