import { chain, type Figure, type Paint, type Point, type Shape, symmetric } from './figure.ts';
import { loft, type Section } from './loft.ts';

const IVORY: Paint = { name: 'Ivory', colour: 0xeee6d8, roughness: 0.55 };
const SLATE: Paint = { name: 'Slate', colour: 0x39465c, roughness: 0.6 };
const CORAL: Paint = { name: 'Coral', colour: 0xf0714a, roughness: 0.65 };

const ARM_HEIGHT = 1.425;
const ARM_DEPTH = -0.02;
const alongArm = (x: number, up = 0, ahead = 0): Point => [x, ARM_HEIGHT + up, ARM_DEPTH + ahead];

/** Each finger's knuckle (x, and how far ahead of the arm's line) and length. */
const FINGERS = {
  Index: [0.8, 0.029, 0.082],
  Middle: [0.803, 0.0095, 0.09],
  Ring: [0.8, -0.01, 0.083],
  Little: [0.793, -0.029, 0.066],
} as const;

function digits(): Record<string, Point>[] {
  const fingers = Object.entries(FINGERS).map(([name, [x, ahead, length]]) => ({
    [`left${name}Proximal`]: alongArm(x, 0, ahead),
    [`left${name}Intermediate`]: alongArm(x + 0.44 * length, 0, ahead),
    [`left${name}Distal`]: alongArm(x + 0.74 * length, 0, ahead),
    [`left${name}End`]: alongArm(x + length, 0, ahead),
  }));
  const thumb = {
    leftThumbMetacarpal: alongArm(0.728, -0.005, 0.02),
    leftThumbProximal: alongArm(0.756, -0.014, 0.048),
    leftThumbDistal: alongArm(0.782, -0.02, 0.064),
    leftThumbEnd: alongArm(0.806, -0.024, 0.075),
  };
  return [thumb, ...fingers];
}

function digit(joints: Record<string, Point>, radius: number): Shape {
  const [base, middle, last, end] = Object.keys(joints);
  const [x, y, z] = joints[base];
  const sections: Section[] = [
    [[x - 0.015, y, z], radius, radius, 'leftHand'],
    [joints[base], 1.1 * radius, 1.15 * radius, { leftHand: 0.4, [base]: 0.6 }],
    [joints[middle], radius, radius, { [base]: 0.5, [middle]: 0.5 }],
    [joints[last], 0.92 * radius, 0.9 * radius, { [middle]: 0.5, [last]: 0.5 }],
    [joints[end], 0.85 * radius, 0.8 * radius, last],
  ];
  return loft(sections, { paint: IVORY, across: [0, 1, 0], sides: 8, steps: 1 });
}

function trunk(): Shape[] {
  const body: Section[] = [
    [[0, 0.83, -0.005], 0.035, 0.05, 'hips'],
    [[0, 0.87, -0.01], 0.1, 0.09, 'hips'],
    [[0, 0.935, -0.01], 0.15, 0.106, 'hips'],
    [[0, 0.955, -0.01], 0.156, 0.104, 'hips'],
    [[0, 0.945, -0.01], 0.172, 0.114, 'hips', CORAL],
    [[0, 1.02, -0.004], 0.154, 0.106, { hips: 0.7, spine: 0.3 }],
    [[0, 1.11, 0.002], 0.132, 0.094, { spine: 0.9, chest: 0.1 }],
    [[0, 1.22, 0.006], 0.14, 0.108, { spine: 0.1, chest: 0.9 }],
    [[0, 1.33, 0.006], 0.156, 0.12, { chest: 0.2, upperChest: 0.8 }],
    [[0, 1.41, -0.012], 0.178, 0.098, 'upperChest'],
    [[0, 1.466, -0.021], 0.204, 0.06, 'upperChest'],
    [[0, 1.486, -0.022], 0.12, 0.058, 'upperChest'],
    [[0, 1.51, -0.022], 0.05, 0.05, 'upperChest'],
  ];
  const neck: Section[] = [
    [[0, 1.46, -0.024], 0.058, 0.056, 'upperChest'],
    [[0, 1.52, -0.016], 0.044, 0.047, 'neck'],
    [[0, 1.6, -0.002], 0.046, 0.05, { neck: 0.3, head: 0.7 }],
  ];
  const skull: Section[] = [
    [[0, 1.532, 0.052], 0.026, 0.028, 'head'],
    [[0, 1.565, 0.03], 0.06, 0.07, 'head'],
    [[0, 1.63, 0.008], 0.079, 0.099, 'head'],
    [[0, 1.695, 0.002], 0.085, 0.106, 'head'],
    [[0, 1.745, 0], 0.067, 0.084, 'head'],
    [[0, 1.765, 0], 0.028, 0.036, 'head'],
  ];
  const visor: Section[] = [
    [[0, 1.636, 0.042], 0.062, 0.068, 'head'],
    [[0, 1.646, 0.036], 0.078, 0.081, 'head'],
    [[0, 1.676, 0.036], 0.08, 0.082, 'head'],
    [[0, 1.686, 0.038], 0.068, 0.072, 'head'],
  ];
  return [
    loft(body, { paint: SLATE, along: [0, 1, 0], sides: 24, roundness: 0.88 }),
    loft(neck, { paint: IVORY }),
    loft(skull, { paint: IVORY, along: [0, 1, 0], sides: 20, steps: 3 }),
    loft(visor, { paint: SLATE, along: [0, 1, 0], sides: 20 }),
  ];
}

function arm(): Shape[] {
  // The sleeve starts as a ball round the shoulder joint, so it keeps its volume when the arm comes down.
  const limb: Section[] = [
    [alongArm(0.13), 0.026, 0.024, 'leftUpperArm'],
    [alongArm(0.156), 0.056, 0.051, 'leftUpperArm'],
    [alongArm(0.215), 0.058, 0.055, 'leftUpperArm'],
    [alongArm(0.305), 0.05, 0.047, 'leftUpperArm'],
    [alongArm(0.32), 0.05, 0.047, 'leftUpperArm'],
    [alongArm(0.322), 0.045, 0.042, 'leftUpperArm', IVORY],
    [alongArm(0.41), 0.04, 0.037, 'leftUpperArm'],
    [alongArm(0.465, 0, -0.006), 0.033, 0.033, { leftUpperArm: 0.5, leftLowerArm: 0.5 }],
    [alongArm(0.525), 0.043, 0.039, 'leftLowerArm'],
    [alongArm(0.63), 0.031, 0.026, 'leftLowerArm'],
    [alongArm(0.708), 0.024, 0.017, { leftLowerArm: 0.6, leftHand: 0.4 }],
    [alongArm(0.745, -0.002), 0.042, 0.019, 'leftHand'],
    [alongArm(0.795), 0.044, 0.015, 'leftHand'],
    [alongArm(0.812), 0.038, 0.011, 'leftHand'],
  ];
  return [
    loft(limb, { paint: CORAL, across: [0, 0, 1], along: [1, 0, 0] }),
    ...digits().map((joints, index) => digit(joints, index ? 0.0095 : 0.012)),
  ];
}

function leg(): Shape[] {
  const limb: Section[] = [
    [[0.072, 0.99, -0.004], 0.05, 0.06, 'hips'],
    [[0.082, 0.92, -0.008], 0.08, 0.098, { hips: 0.35, leftUpperLeg: 0.65 }],
    [[0.087, 0.82, 0], 0.083, 0.098, 'leftUpperLeg'],
    [[0.09, 0.66, 0.012], 0.069, 0.076, 'leftUpperLeg'],
    [[0.09, 0.56, 0.012], 0.053, 0.057, 'leftUpperLeg'],
    [[0.09, 0.5, 0.014], 0.05, 0.056, { leftUpperLeg: 0.5, leftLowerLeg: 0.5 }],
    [[0.09, 0.445, 0.002], 0.047, 0.05, 'leftLowerLeg'],
    [[0.09, 0.35, -0.014], 0.058, 0.064, 'leftLowerLeg'],
    [[0.09, 0.2, -0.016], 0.036, 0.04, 'leftLowerLeg'],
    [[0.09, 0.16, -0.017], 0.035, 0.038, 'leftLowerLeg'],
    [[0.09, 0.158, -0.017], 0.029, 0.032, 'leftLowerLeg', IVORY],
    [[0.09, 0.1, -0.02], 0.028, 0.033, { leftLowerLeg: 0.7, leftFoot: 0.3 }],
    [[0.09, 0.055, -0.02], 0.028, 0.034, 'leftFoot'],
  ];
  const ball = { leftFoot: 0.5, leftToes: 0.5 };
  // From heel to toe: z, half-width, the heights of the sole and of the upper, and the carrier.
  const last = [
    [-0.08, 0.022, 0.004, 0.07, 'leftFoot'],
    [-0.064, 0.036, 0, 0.098, 'leftFoot'],
    [-0.02, 0.038, 0, 0.096, 'leftFoot'],
    [0.025, 0.038, 0, 0.104, 'leftFoot'],
    [0.085, 0.047, 0, 0.064, 'leftFoot'],
    [0.115, 0.049, 0, 0.054, ball],
    [0.145, 0.046, 0, 0.048, 'leftToes'],
    [0.178, 0.036, 0, 0.042, 'leftToes'],
    [0.192, 0.018, 0.005, 0.03, 'leftToes'],
  ] as const;
  const upper = last.map(([z, width, low, high, by]): Section => {
    const bottom = low + 0.004;
    return [[0.09, (bottom + high) / 2, z], width, (high - bottom) / 2, by];
  });
  const sole = last.map(([z, width, low, , by]): Section => [[0.09, low + 0.011, 1.02 * z], width + 0.002, 0.011, by]);
  return [
    loft(limb, { paint: SLATE, along: [0, -1, 0], sides: 16 }),
    loft(upper, { paint: CORAL, along: [0, 0, 1], roundness: 0.75 }),
    loft(sole, { paint: IVORY, along: [0, 0, 1], roundness: 0.35 }),
  ];
}

/** A person 1.765 m tall in a T-pose, with the joint names of VRM 1.0. */
export function mannequin(): Figure {
  const spine = chain(undefined, {
    root: [0, 0, 0],
    hips: [0, 0.97, 0],
    spine: [0, 1.06, -0.005],
    chest: [0, 1.18, -0.01],
    upperChest: [0, 1.31, -0.015],
    neck: [0, 1.49, -0.022],
    head: [0, 1.585, -0.005],
    headEnd: [0, 1.765, -0.005],
  });
  const limbs = [
    ...chain('hips', {
      leftUpperLeg: [0.09, 0.92, 0],
      leftLowerLeg: [0.09, 0.5, 0.008],
      leftFoot: [0.09, 0.08, -0.02],
      leftToes: [0.09, 0.02, 0.115],
      leftToesEnd: [0.09, 0.02, 0.19],
    }),
    ...chain('upperChest', {
      leftShoulder: alongArm(0.035, 0.015),
      leftUpperArm: alongArm(0.18),
      leftLowerArm: alongArm(0.465, 0, -0.006),
      leftHand: alongArm(0.712),
    }),
    ...digits().flatMap((joints) => chain('leftHand', joints)),
  ];
  return symmetric('Mannequin', { joints: spine, shapes: trunk() }, { joints: limbs, shapes: [...leg(), ...arm()] });
}
