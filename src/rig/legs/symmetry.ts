import { radians, range, square, sum } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { centroid } from '../../math/vector.ts';
import { memoize } from '../../support/memoize.ts';
import { type BodyTree, hinted } from '../body-tree.ts';
import { across, mirrored, type Plane } from '../geometry.ts';
import { isCalledLeg, type LimbLine } from './limbs.ts';
import { betterPlane } from './tied-planes.ts';

/** A joint this share of the body's size from its mirror image half matches it. */
const MATCH = 0.02;
/** Joints of a pair nearer than this share of their limbs' length give no direction. */
const MIN_SEPARATION = 0.04;
/** Limbs that suggest planes further apart than this are in mid-stride. */
const STRIDING = radians(10);
/** Planes within this angle, and this share of the body's size, are tried once. */
const SAME_PLANE = { angle: radians(0.05), shift: 0.002 };
/**
 * What a landmark's match is worth. A flat figure lies in a plane that it does not mirror in, so a match with itself
 * counts less. A millipede mirrors end to end too, but only true twins are as deep in the tree as each other.
 */
const WORTH = { twin: 1, itself: 0.8, other: 0.5 };
/** A body that mirrors both ways is taken to face along Z, as glTF has it. */
const CONVENTION_BONUS = 1e-3;
/** Limbs this near to each other's mirror images were mirrored by their maker. */
const EXACT = 0.01;
/** A plane that scores this share of the best may be the true one. */
const TIED = 0.85;
/** Each plane is tried on every two landmarks. */
const MAX_PLANES = 24;
const MAX_LANDMARKS = 120;
/** Limbs are compared at this many points. */
const STATIONS = 6;

const known = new WeakMap<LimbLine, Vector3[]>();

/** Points at even steps along a limb, so that limbs with different joints can be compared. */
const stations = (limb: LimbLine): readonly Vector3[] => memoize(known, limb, () => evenSteps(limb));

function evenSteps({ line, length }: LimbLine): Vector3[] {
  let [segment, covered] = [0, 0];
  return range(STATIONS, (station) => {
    const wanted = (length * station) / (STATIONS - 1);
    while (segment < line.length - 2 && covered + line[segment].distanceTo(line[segment + 1]) < wanted)
      covered += line[segment].distanceTo(line[++segment]);
    const span = line[segment].distanceTo(line[segment + 1]);
    return line[segment].clone().lerp(line[segment + 1], span ? (wanted - covered) / span : 0);
  });
}

/** How far one limb is from the other's mirror image, on average, as a share of its length. */
export function mismatch(plane: Plane, [a, b]: readonly [LimbLine, LimbLine]): number {
  const others = stations(b);
  const gaps = stations(a).map((point, station) => mirrored(plane, point).distanceTo(others[station]));
  return sum(gaps) / STATIONS / a.length;
}

function planeBetween(a: Vector3, b: Vector3): Plane {
  const normal = across(b, a).normalize();
  return { normal, offset: normal.dot(centroid([a, b])) };
}

/** Between the whole limbs, which is exact in a neutral pose; and between their tops, which a stride does not move. */
function planesOf([a, b]: readonly [LimbLine, LimbLine]): Plane[] {
  const apart = (first: Vector3, second?: Vector3): boolean =>
    !!second && across(first, second).length() > MIN_SEPARATION * a.length;
  const top = a.line.findIndex((point, index) => apart(point, b.line[index]));
  const [middleA, middleB] = [centroid(stations(a)), centroid(stations(b))];
  const byTops = top < 0 ? [] : [planeBetween(a.line[top], b.line[top])];
  const byWhole = apart(middleA, middleB) ? [planeBetween(middleA, middleB)] : [];
  return [
    ...byTops,
    ...byWhole.filter(({ normal }) => byTops.every((plane) => plane.normal.angleTo(normal) < STRIDING)),
  ];
}

/** The ends of the longest bones, each weighing as much as its bone is long. */
function landmarksOf(body: BodyTree): { at: Vector3; weight: number; depth: number }[] {
  const marks = body.joints.flatMap(({ at, end, solid, branches, depth }) =>
    (branches.length || !solid ? branches.map((branch) => branch.at) : [end]).map((to) => ({
      at: to,
      weight: to.distanceTo(at),
      depth,
    })),
  );
  return marks.sort((a, b) => b.weight - a.weight).slice(0, MAX_LANDMARKS);
}

/** The plane, of those that pairs of limbs suggest, in which the whole body best mirrors itself. */
export function planeOfSymmetry(body: BodyTree, pairs: readonly (readonly [LimbLine, LimbLine])[]): Plane | undefined {
  const suggested = pairs.flatMap((pair) => planesOf(pair).map((plane) => ({ plane, pair })));
  const isSame = (a: Plane, b: Plane): boolean => {
    const cosine = a.normal.dot(b.normal);
    const shift = Math.abs(a.offset - Math.sign(cosine) * b.offset);
    return Math.abs(cosine) > Math.cos(SAME_PLANE.angle) && shift < SAME_PLANE.shift * body.size;
  };
  // A true plane passes through the fork that the pair hangs from.
  const ranked = suggested.map(({ plane, pair }) => {
    const fork = pair[0].joints[0].parent?.at ?? centroid(pair.map(({ line }) => line[0]));
    return { plane, pair, doubt: mismatch(plane, pair) + mirrored(plane, fork).distanceTo(fork) / pair[0].length };
  });
  // A left leg and a right one that are called so, and mirror each other, leave nothing to weigh.
  const plain = ranked.sort((a, b) => a.doubt - b.doubt).find(({ pair }) => pair.every(isCalledLeg));
  const sides = plain?.pair.map(({ joints }) => Number(hinted(joints, 'left')) - Number(hinted(joints, 'right')));
  if (plain && sides && plain.doubt < EXACT && sides[0] * sides[1] < 0) return plain.plane;
  const planes: Plane[] = [];
  for (const { plane } of ranked)
    if (planes.length < MAX_PLANES && !planes.some((known) => isSame(known, plane))) planes.push(plane);
  if (planes.length < 2) return planes[0];

  const marks = landmarksOf(body);
  const symmetry = (plane: Plane): number => {
    let total = 0;
    for (const mark of marks) {
      const image = mirrored(plane, mark.at);
      let match = 0;
      for (const other of marks) {
        const worth = other === mark ? WORTH.itself : other.depth === mark.depth ? WORTH.twin : WORTH.other;
        match = Math.max(match, worth / (1 + image.distanceToSquared(other.at) / square(MATCH * body.size)));
      }
      total += mark.weight * match;
    }
    return total * (1 + CONVENTION_BONUS * Math.abs(plane.normal.x));
  };
  const [first, ...rest] = planes.map((plane) => ({ plane, score: symmetry(plane) })).sort((a, b) => b.score - a.score);
  const rival = rest.find(
    ({ plane, score }) =>
      score > TIED * first.score && Math.abs(plane.normal.dot(first.plane.normal)) < Math.sin(STRIDING),
  );
  return rival && body.hasMesh ? betterPlane(body, pairs.flat(), [first.plane, rival.plane]) : first.plane;
}
