import type { Armature } from '../core/armature.ts';
import type { Posture } from '../core/posture.ts';
import { pairedLimbsOf, type Rig, trunkOf } from '../core/rig.ts';
import { max, mean, median, min } from '../math/scalar.ts';
import type { Quaternion, Vector3 } from '../math/three.ts';
import { between, centroid, leftOf } from '../math/vector.ts';
import { meshEnd, widthAlong } from './extent.ts';
import type { Outline } from './outline.ts';

/** The stretch of a body that one joint carries. It runs from the station of its own index to the next. */
interface AxisLink {
  joint: number;
  /** Half the body's width and half its height there, without limbs. 0 where the joint has no mesh. */
  halfWidth: number;
  halfHeight: number;
  /** Where it turns on its carrier, if that is not the joint's own place: some rigs keep their bones beside the body. */
  hinge?: Vector3;
}

/** The line of a body from its nose to the tip of its tail, in the neutral pose. */
export interface Axis {
  /** From the head back. */
  links: AxisLink[];
  /** The index of the link that carries the others. */
  pelvis: number;
  /** World positions of the nose, of each place where two links meet, and of the tail's tip. */
  stations: Vector3[];
  /** Of each station from the nose, along the line. */
  distances: number[];
  length: number;
  /** The usual radius of its thicker half. 0 with no mesh. */
  radius: number;
  /** Whether the tail ends wider than it is high, as a whale's does. */
  hasFlatFluke: boolean;
  /** How far the end of the tail spreads across the line, in its broader direction. */
  flukeSpan: number;
}

const LINK_VERTICES = 200;
/** The share of a body's length that holds its tail fin. */
export const FLUKE_SHARE = 0.15;
/** A joint this many times as far from the middle as any of its skin is off the body, given so many vertices to tell by. */
const [OFF_BODY, MIN_SOLID] = [1.5, 8];
/** A round tail is not this much wider than it is high. */
const FLAT = 1.3;

/** The joints of the axis, from the head back. */
export const axisJointsOf = (rig: Rig): number[] => [...trunkOf(rig).reverse(), ...(rig.tails[0] ?? [])];

/** How wide and how high points are across a direction. */
function sectionOf(points: readonly Vector3[], along: Vector3, left: Vector3): { width: number; height: number } {
  const side = leftOf(along.clone().normalize());
  if (side.length() < 0.5) side.copy(left);
  const up = along.clone().cross(side.normalize()).normalize();
  return { width: widthAlong(points, side), height: widthAlong(points, up) };
}

/** Where two meshes meet, if the joint between them is well outside both. */
function hingeOffJoint(origin: Vector3, points: readonly Vector3[], others: readonly Vector3[]): Vector3 | undefined {
  if (Math.min(points.length, others.length) < MIN_SOLID) return undefined;
  const middles = [points, others].map(centroid);
  const along = between(middles[0], middles[1]);
  const asideOf = (point: Vector3): number => between(middles[0], point).projectOnPlane(along).length();
  return asideOf(origin) > OFF_BODY * max([...points, ...others].map(asideOf)) ? centroid(middles) : undefined;
}

export function measureAxis(rig: Rig, armature: Armature, outline: Outline): Axis {
  const { origins } = armature;
  const joints = axisJointsOf(rig);
  const pelvis = joints.indexOf(rig.pelvis);
  const left = leftOf(rig.forward);
  const limbs = [...pairedLimbsOf(rig).map(({ shoulder }) => shoulder), ...rig.legs.map(({ hinges }) => hinges[0])];
  const inLimbs = new Set(limbs.flatMap((top) => [...armature.carriedBy(top)]));
  const own = joints.map((joint) => outline.ownedBy([joint], LINK_VERTICES));
  const withLoads = (joint: number): Vector3[] =>
    outline.ownedBy(
      [...armature.carriedBy(joint)].filter((part) => !inLimbs.has(part)),
      LINK_VERTICES,
    );
  const hinges = joints.map((joint, i) =>
    i === pelvis ? undefined : hingeOffJoint(origins[joint], own[i], own[i + Math.sign(pelvis - i)]),
  );
  const inner = joints.flatMap((joint, i) => (i === pelvis ? [] : (hinges[i] ?? origins[joint])));

  const endOf = (index: number, hinge: Vector3 | undefined, outward: Vector3): Vector3 => {
    const joint = joints[index];
    if (joint !== rig.pelvis) return meshEnd(hinges[index] ?? origins[joint], withLoads(joint));
    // A pelvis at an end may have its origin anywhere in its mesh.
    const from = hinge ?? origins[joint];
    const points = own[index].length ? own[index] : [origins[joint]];
    return meshEnd(from, points, hinge ? undefined : outward);
  };
  const stations = [
    endOf(0, inner[0], rig.forward),
    ...inner,
    endOf(joints.length - 1, inner.at(-1), rig.forward.clone().negate()),
  ];
  let length = 0;
  const distances = stations.map((at, i) => (length += at.distanceTo(stations[Math.max(0, i - 1)])));
  const around = (i: number): Vector3 =>
    between(stations[Math.min(joints.length, i + 2)], stations[Math.max(0, i - 1)]);
  const links = joints.map((joint, i) => {
    const { width, height } = sectionOf(i || !pelvis ? own[i] : withLoads(joint), around(i), left);
    return { joint, halfWidth: width / 2, halfHeight: height / 2, hinge: hinges[i] };
  });

  const tip = stations[joints.length];
  const rearmost = joints.findLastIndex((_, i) => !i || distances[i] <= (1 - 2 * FLUKE_SHARE) * length);
  const back = between(stations[rearmost], tip).normalize();
  const rear = [...armature.carriedBy(joints[rearmost])];
  const tail = outline.ownedBy([...rear, ...joints.slice(rearmost)], 4 * LINK_VERTICES);
  const fluke = sectionOf(
    tail.filter((point) => between(point, tip).dot(back) < FLUKE_SHARE * length),
    back,
    left,
  );
  const radii = links.map(({ halfWidth, halfHeight }) => Math.min(halfWidth, halfHeight)).filter(Boolean);
  const middling = median(radii);
  return {
    links,
    pelvis,
    stations,
    distances,
    length,
    radius: mean(radii.filter((radius) => radius >= middling)) || 0,
    hasFlatFluke: fluke.width > FLAT * fluke.height,
    flukeSpan: Math.max(fluke.width, fluke.height),
  };
}

/** Length over thickness: 3 to 6 for most fish, and over 12 for an eel or a snake. A bare skeleton goes by its joints. */
export const slendernessOf = ({ length, radius, links }: Axis): number =>
  radius ? length / (2 * radius) : links.length;

/** The indexes of the links, each after the one that carries it. */
export const outwardsFromPelvis = ({ links, pelvis }: Axis): number[] =>
  [...links.keys()].sort((a, b) => Math.abs(a - pelvis) - Math.abs(b - pelvis));

/** Gives a link a world rotation, about the place where it meets the one that carries it. */
export function turnLink(posture: Posture, { joint, hinge }: AxisLink, rotation: Quaternion): void {
  posture.setRotation(joint, rotation);
  if (hinge)
    posture.translate(
      joint,
      posture.carried(posture.armature.carriers[joint], hinge).sub(posture.carried(joint, hinge)),
    );
}

/** A link as a vector towards the head. */
export const chordOf = ({ stations }: Axis, link: number): Vector3 => between(stations[link + 1], stations[link]);

/** A station this many radii above the lowest is off the ground, and a head this share of the length above it rears. */
const [OFF_THE_GROUND, REARING] = [1.5, 0.08];
/** No snake holds up more of itself than this. */
const MOST_REARED = 0.6;

/** How many links, from the head, a snake holds up off the ground. */
export function rearedLinksOf({ stations, distances, length, radius }: Axis): number {
  const lowest = min(stations.map(({ y }) => y));
  const heights = stations.map(({ y }) => y - lowest);
  if (max(heights.slice(0, 2)) < Math.max(REARING * length, 2 * OFF_THE_GROUND * radius)) return 0;
  const down = heights.findIndex((height, i) => i > 1 && height <= OFF_THE_GROUND * radius);
  const most = distances.findLastIndex((distance) => distance <= MOST_REARED * length);
  return down < 0 ? most : Math.min(down, most);
}
