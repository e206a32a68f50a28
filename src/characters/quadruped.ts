import { chain, type Figure, type Paint, type Shape, symmetric } from './figure.ts';
import { blob, loft, type Section, withBib } from './loft.ts';

const RUSSET: Paint = { name: 'Russet', colour: 0xd9843f, roughness: 0.85 };
const CREAM: Paint = { name: 'Cream', colour: 0xf5ebd9, roughness: 0.85 };
const INK: Paint = { name: 'Ink', colour: 0x25242b, roughness: 0.35 };
const TEAL: Paint = { name: 'Teal', colour: 0x1f8f8a, roughness: 0.5 };

function trunk(): Shape[] {
  const body: Section[] = [
    [[0, 0.515, -0.365], 0.04, 0.045, 'hips'],
    [[0, 0.505, -0.32], 0.086, 0.088, 'hips'],
    [[0, 0.512, -0.22], 0.092, 0.092, 'hips'],
    [[0, 0.512, -0.11], 0.076, 0.078, { hips: 0.2, spine: 0.8 }],
    [[0, 0.48, 0.01], 0.098, 0.112, { spine: 0.3, lowerChest: 0.7 }],
    [[0, 0.462, 0.13], 0.11, 0.14, { lowerChest: 0.3, chest: 0.7 }],
    [[0, 0.478, 0.25], 0.104, 0.138, 'chest'],
    [[0, 0.555, 0.315], 0.09, 0.112, { chest: 0.5, neck: 0.5 }],
    [[0, 0.625, 0.358], 0.074, 0.084, 'neck'],
    [[0, 0.64, 0.367], 0.078, 0.087, 'neck', TEAL],
    [[0, 0.66, 0.38], 0.075, 0.083, { neck: 0.5, upperNeck: 0.5 }],
    [[0, 0.675, 0.389], 0.069, 0.075, 'upperNeck', RUSSET],
    [[0, 0.76, 0.43], 0.056, 0.056, { upperNeck: 0.3, head: 0.7 }],
  ];
  const head: Section[] = [
    [[0, 0.74, 0.365], 0.036, 0.036, 'head'],
    [[0, 0.742, 0.4], 0.078, 0.072, 'head'],
    [[0, 0.738, 0.465], 0.086, 0.08, 'head'],
    [[0, 0.732, 0.52], 0.058, 0.062, 'head'],
    [[0, 0.712, 0.545], 0.044, 0.043, 'head'],
    [[0, 0.706, 0.61], 0.037, 0.036, 'head'],
    [[0, 0.708, 0.632], 0.025, 0.024, 'head'],
  ];
  const tail: Section[] = [
    [[0, 0.545, -0.31], 0.022, 0.022, 'hips'],
    [[0, 0.56, -0.37], 0.024, 0.026, 'tail1'],
    [[0, 0.575, -0.45], 0.034, 0.04, { tail1: 0.4, tail2: 0.6 }],
    [[0, 0.615, -0.525], 0.04, 0.05, { tail2: 0.4, tail3: 0.6 }],
    [[0, 0.68, -0.575], 0.032, 0.04, { tail3: 0.4, tail4: 0.6 }, CREAM],
    [[0, 0.76, -0.59], 0.007, 0.008, 'tail4'],
  ];
  return [
    withBib(loft(body, { paint: RUSSET, sides: 24 }), 24, 4, RUSSET, CREAM),
    withBib(loft(head, { paint: RUSSET, along: [0, 0, 1], sides: 20, steps: 3 }), 20, 5, RUSSET, CREAM),
    blob([0, 0.72, 0.629], [0.016, 0.012, 0.012], 'head', INK),
    loft(tail, { paint: RUSSET, steps: 3 }),
  ];
}

function paw(x: number, z: number, foot: string, toes: string): Shape {
  const sections: Section[] = [
    [[x, 0.022, z - 0.026], 0.016, 0.018, foot],
    [[x, 0.026, z - 0.012], 0.027, 0.026, foot],
    [[x, 0.024, z + 0.024], 0.032, 0.024, { [foot]: 0.5, [toes]: 0.5 }],
    [[x, 0.017, z + 0.05], 0.029, 0.017, toes],
    [[x, 0.014, z + 0.06], 0.016, 0.011, toes],
  ];
  return loft(sections, { paint: CREAM, along: [0, 0, 1], roundness: 0.8 });
}

function leftSide(): Shape[] {
  const fore: Section[] = [
    [[0.06, 0.56, 0.225], 0.018, 0.035, 'chest'],
    [[0.074, 0.48, 0.24], 0.042, 0.074, { chest: 0.4, leftForeUpper: 0.6 }],
    [[0.078, 0.39, 0.215], 0.04, 0.06, 'leftForeUpper'],
    [[0.076, 0.32, 0.19], 0.031, 0.043, { leftForeUpper: 0.5, leftForeLower: 0.5 }],
    [[0.075, 0.24, 0.203], 0.026, 0.031, 'leftForeLower'],
    [[0.075, 0.15, 0.213], 0.02, 0.022, 'leftForeLower', CREAM],
    [[0.075, 0.115, 0.218], 0.022, 0.025, { leftForeLower: 0.5, leftForePastern: 0.5 }],
    [[0.075, 0.07, 0.216], 0.019, 0.021, 'leftForePastern'],
    [[0.075, 0.018, 0.218], 0.022, 0.024, { leftForePastern: 0.3, leftForePaw: 0.7 }],
  ];
  const hind: Section[] = [
    [[0.052, 0.58, -0.27], 0.018, 0.04, 'hips'],
    [[0.068, 0.51, -0.268], 0.045, 0.092, { hips: 0.4, leftHindUpper: 0.6 }],
    [[0.076, 0.41, -0.245], 0.046, 0.088, 'leftHindUpper'],
    [[0.076, 0.325, -0.222], 0.034, 0.058, { leftHindUpper: 0.5, leftHindLower: 0.5 }],
    [[0.075, 0.25, -0.272], 0.025, 0.038, 'leftHindLower'],
    [[0.075, 0.19, -0.318], 0.018, 0.025, 'leftHindLower'],
    [[0.075, 0.16, -0.338], 0.021, 0.03, { leftHindLower: 0.5, leftHindPastern: 0.5 }, CREAM],
    [[0.075, 0.1, -0.322], 0.018, 0.02, 'leftHindPastern'],
    [[0.075, 0.018, -0.308], 0.022, 0.024, { leftHindPastern: 0.3, leftHindPaw: 0.7 }],
  ];
  const ear: Section[] = [
    [[0.042, 0.775, 0.43], 0.03, 0.018, 'head'],
    [[0.053, 0.825, 0.435], 0.034, 0.016, 'head'],
    [[0.068, 0.895, 0.446], 0.006, 0.004, 'head'],
  ];
  const lining = ear.map(([[x, y, z], width, depth, by]): Section => {
    return [[x, y - 0.014, z + 0.7 * depth], 0.62 * width, 0.6 * depth, by];
  });
  return [
    loft(fore, { paint: RUSSET, along: [0, -1, 0] }),
    loft(hind, { paint: RUSSET, along: [0, -1, 0] }),
    paw(0.075, 0.216, 'leftForePaw', 'leftForeToes'),
    paw(0.075, -0.31, 'leftHindPaw', 'leftHindToes'),
    loft(ear, { paint: RUSSET, sides: 8 }),
    loft(lining, { paint: CREAM, sides: 8 }),
    blob([0.038, 0.761, 0.516], [0.01, 0.011, 0.01], 'head', INK),
  ];
}

/** A dog 0.6 m at the shoulder, with three bones in each leg. */
export function quadruped(): Figure {
  const middle = [
    ...chain(undefined, {
      root: [0, 0, 0],
      hips: [0, 0.53, -0.26],
      spine: [0, 0.54, -0.14],
      lowerChest: [0, 0.535, -0.01],
      chest: [0, 0.53, 0.12],
      neck: [0, 0.56, 0.3],
      upperNeck: [0, 0.66, 0.375],
      head: [0, 0.735, 0.42],
      headEnd: [0, 0.71, 0.63],
    }),
    ...chain('hips', {
      tail1: [0, 0.555, -0.35],
      tail2: [0, 0.575, -0.45],
      tail3: [0, 0.615, -0.525],
      tail4: [0, 0.68, -0.575],
      tailEnd: [0, 0.76, -0.59],
    }),
  ];
  const legs = [
    ...chain('chest', {
      leftForeUpper: [0.075, 0.48, 0.25],
      leftForeLower: [0.075, 0.32, 0.185],
      leftForePastern: [0.075, 0.115, 0.22],
      leftForePaw: [0.075, 0.035, 0.216],
      leftForeToes: [0.075, 0.015, 0.24],
    }),
    ...chain('hips', {
      leftHindUpper: [0.075, 0.5, -0.275],
      leftHindLower: [0.075, 0.325, -0.205],
      leftHindPastern: [0.075, 0.16, -0.335],
      leftHindPaw: [0.075, 0.035, -0.31],
      leftHindToes: [0.075, 0.015, -0.286],
    }),
  ];
  return symmetric('Dog', { joints: middle, shapes: trunk() }, { joints: legs, shapes: leftSide() });
}
