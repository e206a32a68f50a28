import { Quaternion, Vector3 } from 'three';
import { PosedLimb } from '../body/posed-limb.ts';
import type { SkinPoint } from '../core/skinning.ts';
import type { StoredLeg } from '../core/stored-body.ts';
import { type Graph, leadOf } from '../graph/graph.ts';
import { type Proportions, proportionsOf } from '../graph/proportions.ts';
import { max, radians, range, square } from '../math/scalar.ts';
import type { Figure } from './pose/figure.ts';

export interface Leg {
  name: string;
  limb: PosedLimb;
  /** The last bone, and where that ends in its own space. */
  last: number;
  end: Vector3;
  /** The ankle, or -1. One that the file does not hang from the leg has to be moved with it. */
  foot: number;
  isDetached: boolean;
  sole: SkinPoint[];
  /** The joints that IK moves, parents first. */
  joints: number[];
}

/** The graph's body, found among a character's nodes. Lengths are in model space. */
export interface Anatomy extends Proportions {
  size: number;
  /** Of a leg, which on a sprawled body is more than its size. */
  length: number;
  /** Units per second². */
  gravity: number;
  /** The way that it faces: as radians from +Z, and as a unit vector. */
  forward: number;
  ahead: Vector3;
  /** The point of the floor that it turns about. */
  centre: Vector3;
  /** The joint that the body leans about, and those that carry all of it. */
  pelvis: number;
  tops: number[];
  /** None for a file from before 1.2, whose loops are only blended. */
  legs: Leg[];
  hasBody: boolean;
  /** The joints that the pelvis, the legs and the soles depend on, parents first. */
  bearing: number[];
}

/** The cycle of a person's walk, in units of √(leg / gravity). */
const WALK_CYCLE = 3.4;

function legOf(
  { name, joints: stored, axes, foot: ankle, end, sole }: StoredLeg,
  found: number[],
  figure: Figure,
): Leg {
  const hinges = stored.map((at) => found[at]);
  const [last, foot] = [hinges[hinges.length - 1], ankle === undefined ? -1 : found[ankle]];
  const points = sole.map((flat) =>
    range(flat.length / 5, (at) => ({
      joint: found[flat[5 * at]],
      weight: flat[5 * at + 1],
      local: new Vector3().fromArray(flat, 5 * at + 2),
    })),
  );
  const turned = axes.map((axis, at) =>
    new Vector3()
      .fromArray(axis)
      .transformDirection(figure.world[hinges[at]])
      .applyQuaternion(figure.rotationOf(hinges[at], new Quaternion()).conjugate()),
  );
  const isMoved = (joint: number): boolean =>
    figure.withAncestors([joint]).some((above) => above === hinges[0] || above === foot);
  const needed = [last, ...(foot < 0 ? [] : [foot]), ...points.flat().map(({ joint }) => joint)];
  return {
    name,
    limb: new PosedLimb(hinges, turned),
    last,
    end: new Vector3().fromArray(end),
    foot,
    isDetached: foot >= 0 && !figure.withAncestors([foot]).includes(last),
    sole: points,
    joints: figure.withAncestors(needed).filter(isMoved),
  };
}

/** With no body, the size is that of a person who strides as the slowest gait does. */
function guessedScale({ states }: Graph): { size: number; gravity: number } {
  const slowest = states.find(({ kind, isUsual }) => kind === 'travel' && isUsual);
  const { speed, cycle } = slowest ? leadOf(slowest) : { speed: 1.4, cycle: 1 };
  const size = (speed * cycle) / 1.5;
  return { size, gravity: size / square(cycle / WALK_CYCLE) };
}

/** `found` has the joint of each of the body's nodes, and `moving` are the joints that the clips move. */
export function anatomyOf(graph: Graph, found: number[], moving: number[], figure: Figure): Anatomy {
  const { body } = graph;
  const { size, gravity } = body ?? guessedScale(graph);
  const forward = radians(graph.forward);
  const ahead = new Vector3(Math.sin(forward), 0, Math.cos(forward));
  const centre = new Vector3(graph.centre[0], body?.centre[1] ?? 0, graph.centre[1]);
  const isWhole = ({ joints, foot, sole }: StoredLeg): boolean =>
    [...joints, foot ?? joints[0], ...sole.flatMap((flat) => flat.filter((_, at) => at % 5 === 0))].every(
      (at) => found[at] >= 0,
    );
  const legs = body?.legs.every(isWhole) ? body.legs.map((leg) => legOf(leg, found, figure)) : [];
  const tops = figure.topsOf(moving);
  const pelvis = body && found[body.pelvis] >= 0 ? found[body.pelvis] : tops[0];
  const standing = legs.map(({ limb, end, last }) => ({
    hip: figure.positionOf(limb.joints[0], new Vector3()),
    end: end.clone().applyMatrix4(figure.world[last]),
  }));
  return {
    ...proportionsOf({ size, gravity, centre, ahead }, standing),
    size,
    length: max([size, ...legs.map(({ limb }, at) => limb.read(figure, standing[at].end).length)]),
    gravity,
    forward,
    ahead,
    centre,
    pelvis,
    tops,
    legs,
    hasBody: Boolean(body),
    bearing: figure.withAncestors([
      pelvis,
      ...tops,
      ...legs.flatMap(({ sole, joints }) => [...joints, ...sole.flat().map(({ joint }) => joint)]),
    ]),
  };
}
