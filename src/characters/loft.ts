import { power, range, square, TAU } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import type { Paint, Point, Shape, Weights } from './figure.ts';

/**
 * A cross-section: its centre, its half-extents along `across` and at right angles to that, and the joint or joints
 * that carry it. A paint holds from its section on.
 */
export type Section = readonly [centre: Point, width: number, depth: number, carrier: string | Weights, paint?: Paint];

interface LoftOptions {
  paint: Paint;
  /** The way that widths are measured. Default +X. */
  across?: Point;
  /** Keeps every section square to this direction, which is the way the path runs. Default: each is square to the path. */
  along?: Point;
  /** Vertices in a ring; a multiple of four. Default 12. */
  sides?: number;
  /** Rings for each section. Default 2. */
  steps?: number;
  /** 1, the default, is an ellipse; towards 0 it becomes a box. */
  roundness?: number;
}

interface Ring {
  points: Vector3[];
  weights: Weights;
}

/** The sine at a vertex of a ring, always from the first quadrant, so that a ring's halves are exact mirror images. */
function ringSine(side: number, sides: number): number {
  const half = sides / 2;
  const sine = Math.sin((TAU * Math.min(side % half, half - (side % half))) / sides);
  return side % sides < half ? sine : -sine;
}

function controlRings(sections: readonly Section[], options: LoftOptions): Ring[] {
  const { across = [1, 0, 0], along, sides = 12, roundness = 1 } = options;
  const bulge = (value: number): number => Math.sign(value) * power(Math.abs(value), roundness);
  const centres = sections.map(([centre]) => new Vector3(...centre));
  return sections.map(([, width, depth, carrier], index) => {
    const [before, centre, after] = [-1, 0, 1].map((step) => centres[index + step] ?? centres[index]);
    const tangent = (along ? new Vector3(...along) : after.clone().sub(before)).normalize();
    const deep = new Vector3(...across).cross(tangent).negate().normalize();
    const wide = deep.clone().cross(tangent);
    const points = range(sides, (side) =>
      centre
        .clone()
        .addScaledVector(wide, width * bulge(ringSine(side + sides / 4, sides)))
        .addScaledVector(deep, depth * bulge(ringSine(side, sides))),
    );
    return { points, weights: typeof carrier === 'string' ? { [carrier]: 1 } : carrier };
  });
}

/** The ring at `t` along the quadratic B-spline span of three control rings. Unlike Catmull-Rom, it never overshoots. */
function blendRings(rings: readonly Ring[], t: number): Ring {
  const shares = [square(1 - t) / 2, 0.5 + t * (1 - t), square(t) / 2];
  const points = rings[0].points.map(() => new Vector3());
  const weights: Record<string, number> = {};
  rings.forEach((ring, index) => {
    if (!shares[index]) return;
    for (const [side, point] of points.entries()) point.addScaledVector(ring.points[side], shares[index]);
    for (const [id, weight] of Object.entries(ring.weights)) weights[id] = (weights[id] ?? 0) + weight * shares[index];
  });
  return { points, weights };
}

/** A smooth skin drawn over cross-sections, closed by a dome that ends at the first and at the last centre. */
export function loft(sections: readonly Section[], options: LoftOptions): Shape {
  const { sides = 12, steps = 2 } = options;
  const controls = controlRings(sections, options);
  const [first, last] = [0, sections.length - 1].map((index): Ring => {
    const centre = new Vector3(...sections[index][0]);
    return { points: range(sides, () => centre), weights: controls[index].weights };
  });
  const padded = [first, ...controls, last];

  const shape: Shape = { vertices: [], faces: [] };
  let { paint } = options;
  let previous: number[] | undefined;
  const addRing = ({ points, weights }: Ring, isPole = false): void => {
    const start = shape.vertices.length;
    for (const position of isPole ? points.slice(0, 1) : points) shape.vertices.push({ position, weights });
    const ring = range(sides, (side) => (isPole ? start : start + side));
    for (let side = 0; previous && side < sides; side++) {
      const next = (side + 1) % sides;
      shape.faces.push({ corners: [...new Set([previous[side], previous[next], ring[next], ring[side]])], paint });
    }
    previous = ring;
  };

  addRing(first, true);
  sections.forEach((section, index) => {
    paint = section[4] ?? paint;
    for (let step = index ? 1 : 0; step <= steps; step++)
      addRing(blendRings(padded.slice(index, index + 3), step / steps));
  });
  addRing(last, true);
  return shape;
}

/** An egg with the given half-extents along X, Y and Z. */
export function blob([x, y, z]: Point, [width, height, length]: Point, carrier: string, paint: Paint): Shape {
  const sections: Section[] = [
    [[x, y, z - length], 0.45 * width, 0.45 * height, carrier],
    [[x, y, z - 0.42 * length], width, height, carrier],
    [[x, y, z + 0.42 * length], width, height, carrier],
    [[x, y, z + length], 0.45 * width, 0.45 * height, carrier],
  ];
  return loft(sections, { paint });
}

/** Repaints the faces of `coat` that lie within `width` faces of the underside of a loft that runs towards +Z. */
export function withBib(shape: Shape, sides: number, width: number, coat: Paint, bib: Paint): Shape {
  for (const [index, face] of shape.faces.entries()) {
    if (face.paint === coat && Math.abs((index % sides) + 0.5 - 0.75 * sides) < width) face.paint = bib;
  }
  return shape;
}
