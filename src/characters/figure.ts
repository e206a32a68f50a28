import { Vector3 } from '../math/three.ts';

/** Metres. Figures stand on y = 0 and look along +Z, so their left is +X. */
export type Point = readonly [x: number, y: number, z: number];

/** Each joint's share of a vertex, by joint id. */
export type Weights = Readonly<Record<string, number>>;

export interface FigureJoint {
  /** Starts with `left` or `right` on a joint that has a twin. */
  id: string;
  parent?: string;
  /** World space. */
  position: Vector3;
}

export interface Paint {
  name: string;
  /** sRGB, as 0xRRGGBB. */
  colour: number;
  roughness: number;
}

/** One closed, smooth surface. */
export interface Shape {
  vertices: { position: Vector3; weights: Weights }[];
  /** Triangles and quads, anticlockwise from outside. */
  faces: { corners: number[]; paint: Paint }[];
}

/** A character before it is a file. Parents come before their children. */
export interface Figure {
  name: string;
  joints: FigureJoint[];
  shapes: Shape[];
}

/** Joints that each hang from the one before, the first from `parent`. */
export function chain(parent: string | undefined, points: Readonly<Record<string, Point>>): FigureJoint[] {
  const ids = Object.keys(points);
  return ids.map((id, index) => ({ id, parent: ids[index - 1] ?? parent, position: new Vector3(...points[id]) }));
}

const twinId = (id: string): string => id.replace(/^left/, 'right');
const twinPosition = ({ x, y, z }: Vector3): Vector3 => new Vector3(-x, y, z);

/** Completes a figure whose limbs are given for the left side only. */
export function symmetric(name: string, middle: Omit<Figure, 'name'>, left: Omit<Figure, 'name'>): Figure {
  const rightJoints = left.joints.map(({ id, parent, position }) => ({
    id: twinId(id),
    parent: parent && twinId(parent),
    position: twinPosition(position),
  }));
  const rightShapes = left.shapes.map(({ vertices, faces }) => ({
    vertices: vertices.map(({ position, weights }) => ({
      position: twinPosition(position),
      weights: Object.fromEntries(Object.entries(weights).map(([id, weight]) => [twinId(id), weight])),
    })),
    faces: faces.map(({ corners, paint }) => ({ corners: corners.toReversed(), paint })),
  }));
  return {
    name,
    joints: [...middle.joints, ...left.joints, ...rightJoints],
    shapes: [...middle.shapes, ...left.shapes, ...rightShapes],
  };
}
