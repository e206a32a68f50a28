import { radians } from '../math/scalar.ts';
import { chain, type Figure, type Paint, type Point, type Shape, symmetric } from './figure.ts';
import { blob, loft, type Section } from './loft.ts';

const SHELL: Paint = { name: 'Shell', colour: 0x1fa39a, roughness: 0.3 };
const SLATE: Paint = { name: 'Slate', colour: 0x39465c, roughness: 0.55 };
const AMBER: Paint = { name: 'Amber', colour: 0xffb938, roughness: 0.35 };

/** A sprawled leg in the upright plane through its hip. Knee and tip are [distance out from the hip, height]. */
export interface SprawledLeg {
  parent: string;
  hip: Point;
  /** Degrees from straight ahead towards the left. */
  heading: number;
  knee: readonly [out: number, height: number];
  tip: readonly [out: number, height: number];
}

/** The joints `<id>Hip`, `<id>Knee` and `<id>Tip`, and the two segments between them. */
export function sprawledLeg(id: string, { parent, hip, heading, knee, tip }: SprawledLeg): Omit<Figure, 'name'> {
  const [x, z] = [Math.sin(radians(heading)), Math.cos(radians(heading))];
  const place = ([out, height]: readonly number[]): Point => [hip[0] + out * x, height, hip[2] + out * z];
  const along = (from: readonly number[], to: readonly number[], share: number, bow = 0): Point =>
    place([from[0] + share * (to[0] - from[0]) + bow, from[1] + share * (to[1] - from[1])]);
  const [upper, lower] = [`${id}Hip`, `${id}Knee`];
  const thigh: Section[] = [
    [hip, 0.018, 0.018, upper],
    [along([0, hip[1]], knee, 0.55), 0.026, 0.033, upper],
    [place(knee), 0.016, 0.018, upper],
  ];
  const shin: Section[] = [
    [place(knee), 0.016, 0.018, lower],
    [along(knee, tip, 0.25, 0.018), 0.027, 0.036, lower],
    [along(knee, tip, 0.6, 0.016), 0.016, 0.021, lower],
    [along(knee, tip, 0.86, 0.005), 0.01, 0.011, lower, SLATE],
    [along(knee, tip, 0.99), 0.007, 0.007, lower],
  ];
  const across: Point = [z, 0, -x];
  return {
    joints: chain(parent, { [upper]: hip, [lower]: place(knee), [`${id}Tip`]: place(tip) }),
    shapes: [
      blob(hip, [0.032, 0.032, 0.032], upper, SLATE),
      loft(thigh, { paint: SLATE, across, sides: 8 }),
      blob(place(knee), [0.027, 0.027, 0.027], lower, AMBER),
      loft(shin, { paint: SHELL, across }),
      blob(place(tip), [0.012, 0.012, 0.012], lower, SLATE),
    ],
  };
}

/** The tips are the centres of balls that rest on the floor. */
const LEGS: Record<string, SprawledLeg> = {
  Front: { parent: 'body', hip: [0.085, 0.22, 0.13], heading: 42, knee: [0.19, 0.37], tip: [0.37, 0.012] },
  Middle: { parent: 'body', hip: [0.11, 0.22, 0.02], heading: 90, knee: [0.19, 0.37], tip: [0.37, 0.012] },
  Rear: { parent: 'body', hip: [0.095, 0.22, -0.09], heading: 132, knee: [0.22, 0.38], tip: [0.42, 0.012] },
};

function trunk(): Shape[] {
  const underside: Section[] = [
    [[0, 0.235, -0.2], 0.06, 0.045, 'body'],
    [[0, 0.23, -0.08], 0.11, 0.07, 'body'],
    [[0, 0.23, 0.1], 0.11, 0.07, 'body'],
    [[0, 0.245, 0.24], 0.045, 0.04, 'body'],
  ];
  const thorax: Section[] = [
    [[0, 0.285, -0.11], 0.08, 0.045, 'body'],
    [[0, 0.29, -0.06], 0.13, 0.085, 'body'],
    [[0, 0.285, 0.12], 0.122, 0.08, 'body'],
    [[0, 0.275, 0.205], 0.06, 0.04, 'body'],
  ];
  const abdomen: Section[] = [
    [[0, 0.27, -0.12], 0.06, 0.05, 'abdomen'],
    [[0, 0.285, -0.17], 0.125, 0.1, 'abdomen'],
    [[0, 0.292, -0.25], 0.142, 0.116, 'abdomen'],
    [[0, 0.292, -0.27], 0.142, 0.116, 'abdomen', AMBER],
    [[0, 0.29, -0.3], 0.138, 0.113, 'abdomen', SHELL],
    [[0, 0.284, -0.35], 0.124, 0.102, 'abdomen'],
    [[0, 0.28, -0.37], 0.116, 0.095, 'abdomen', AMBER],
    [[0, 0.275, -0.395], 0.104, 0.085, 'abdomen', SHELL],
    [[0, 0.25, -0.49], 0.04, 0.034, 'abdomen'],
  ];
  const head: Section[] = [
    [[0, 0.265, 0.2], 0.045, 0.04, 'head'],
    [[0, 0.27, 0.245], 0.084, 0.066, 'head'],
    [[0, 0.26, 0.32], 0.072, 0.056, 'head'],
    [[0, 0.24, 0.36], 0.03, 0.024, 'head'],
  ];
  const lengthwise = { along: [0, 0, 1], sides: 20, steps: 3 } as const;
  return [
    loft(underside, { paint: SLATE, ...lengthwise }),
    loft(thorax, { paint: SHELL, ...lengthwise }),
    loft(abdomen, { paint: SHELL, ...lengthwise, along: [0, 0, -1] }),
    loft(head, { paint: SLATE, ...lengthwise }),
  ];
}

/** A beetle 0.85 m long, with six legs whose knees are above their hips. */
export function crawler(): Figure {
  const middle = [
    ...chain(undefined, { root: [0, 0, 0], body: [0, 0.25, 0], head: [0, 0.26, 0.21], headEnd: [0, 0.25, 0.36] }),
    ...chain('body', { abdomen: [0, 0.27, -0.13], abdomenEnd: [0, 0.25, -0.49] }),
  ];
  const legs = Object.entries(LEGS).map(([name, leg]) => sprawledLeg(`left${name}`, leg));
  const antenna: Section[] = [
    [[0.025, 0.3, 0.3], 0.006, 0.006, 'head'],
    [[0.045, 0.42, 0.35], 0.005, 0.005, 'head'],
    [[0.11, 0.45, 0.47], 0.004, 0.004, 'head'],
  ];
  const face = [
    blob([0.05, 0.28, 0.315], [0.026, 0.028, 0.028], 'head', AMBER),
    loft(antenna, { paint: SLATE, sides: 8, steps: 4 }),
    blob([0.11, 0.45, 0.47], [0.011, 0.011, 0.013], 'head', AMBER),
  ];
  const left = { joints: legs.flatMap((leg) => leg.joints), shapes: [...face, ...legs.flatMap((leg) => leg.shapes)] };
  return symmetric('Crawler', { joints: middle, shapes: trunk() }, left);
}

const defLegs = Object.keys(LEGS)
  .flatMap((name) => [`left${name}`, `right${name}`])
  .map(
    (id, index) => `
\t"ik_hip${index + 1}"\t"${id}Hip"
\t"ik_knee${index + 1}"\t"${id}Knee"
\t"ik_ankle${index + 1}"\t"${id}Tip"
\t"ik_foot${index + 1}"\t"${id}Tip"
`,
  );

/** The crawler's walk IK, as an id Tech 4 `.def`. */
export const CRAWLER_DEF = `// Walk IK for the built-in crawler. Lengths are metres.
entityDef crawler {
\t"ik_numLegs"\t"${defLegs.length}"
\t"ik_waist"\t"body"
\t"ik_footSize"\t"0"

\t// Keeps the belly clear of a crest between the feet.
\t"ik_minWaistFloorDist"\t"0.16"
\t"ik_minWaistAnkleDist"\t"0.08"
${defLegs.join('')}}
`;
