import { clamp, max, mean, sum } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { between, UP } from '../math/vector.ts';
import { wordsOf } from '../support/text.ts';
import type { Body } from './body.ts';
import { distanceToLine, extentAlong, meshEnd } from './extent.ts';
import type { FreeLine } from './free-lines.ts';
import type { Outline } from './outline.ts';

/** One bone of a chain, in the neutral pose. */
export interface Link {
  joint: number;
  /** World position of the next joint, or of the chain's tip. */
  end: Vector3;
  length: number;
  /** How far above the ground its end must stay for the mesh to be clear. */
  clearance: number;
}

/** Joints that hang free of the body one after another: a tail, an ear, an antenna, a plait. */
export interface Chain {
  joints: number[];
  links: Link[];
  /** Of one that hangs beside the body: the level unit vector towards it. */
  inwards?: Vector3;
}

const words = (list: string): Set<string> => new Set(list.split(' '));
const SOFT = words(
  'ear ears ohr oreille oreja antenna antennae antenne feeler whisker hair ponytail pigtail twintail braid plait ' +
    'tail tentacle plume tassel ribbon scarf cape cloak',
);
/** Parts that look like chains, and are stiff, or are for another clip to move. */
const STIFF = words(
  'eye eyes eyelid lid brow eyebrow jaw chin mouth lip lips nose snout beak tongue teeth fang cheek face forehead ' +
    'spike breast belly stomach skirt dress weapon sword shield staff gun bow quiver prop backpack wing arm leg',
);
const HORNS = words('horn horns antler tusk');
/** A chain with no telling name needs this many weighted joints, this length in body sizes, and to be this slender. */
const UNNAMED = { joints: 3, length: 0.3, radiusPerLength: 0.15 };
/** In body sizes: the shortest bone that has a direction, and the gap that a chain keeps from the ground. */
const SHORTEST = 0.005;
const GAP = 0.02;
/** A tail of up to this many body sizes wags freely. */
const WAGGING_LENGTH = 1;
const LINK_VERTICES = 80;

/** The share of a wag that suits the longest tail, so that its tip goes no farther than a short one's. */
export function tailSwayOf({ rig, armature: { origins }, size }: Body): number {
  const lengths = rig.tails.map((tail) =>
    sum(tail.slice(1).map((joint, i) => origins[joint].distanceTo(origins[tail[i]]))),
  );
  return Math.min(1, (WAGGING_LENGTH * size) / max([0, ...lengths]));
}

/** A chain's bones, and a way to measure their mean radius. */
function measure(body: Body, outline: Outline, line: readonly number[]): { links: Link[]; radius(): number } {
  const { origins } = body.armature;
  const bones = line.flatMap((joint, i) => {
    const isLast = i + 1 === line.length;
    const points = isLast ? outline.below(joint, LINK_VERTICES) : outline.ownedBy([joint], LINK_VERTICES);
    const end = isLast ? meshEnd(origins[joint], points) : origins[line[i + 1]];
    const bone = between(origins[joint], end);
    if (bone.length() < SHORTEST * body.size) return [];
    const under = UP.clone().negate().projectOnPlane(bone).normalize();
    const depth = Math.max(0, extentAlong(points, under).high - end.dot(under));
    return { joint, end, length: bone.length(), depth, points };
  });
  const links = bones.map(({ joint, end, length, depth }, i) => {
    const needed = Math.max(depth, bones[i + 1]?.depth ?? 0) + GAP * body.size;
    // What is modelled to lie on the floor is not lifted off it.
    return { joint, end, length, clearance: clamp(end.y - body.rig.floor, Math.min(depth, needed), needed) };
  });
  const radii = ({ joint, end, points }: (typeof bones)[number]): number[] =>
    points.map((point) => distanceToLine(point, end, between(origins[joint], end).normalize()));
  return { links, radius: () => mean(bones.flatMap(radii)) };
}

function chainOf({ armature, centre }: Body, links: Link[], isTail: boolean): Chain {
  const tip = links[links.length - 1].end;
  const line = between(armature.origins[links[0].joint], tip);
  const hangs = !isTail && line.y < -line.length() / 2;
  const above = armature.origins[armature.carriers[links[0].joint]] ?? centre;
  const inwards = hangs ? between(tip, above).setY(0).normalize() : undefined;
  return { joints: links.map(({ joint }) => joint), links, inwards };
}

/** The tails, and the chains of weighted joints that are soft by their names or by their shape. */
export function findChains(body: Body, outline: Outline, lines: readonly FreeLine[]): Chain[] {
  const { rig, armature, size } = body;
  const { origins, skeleton } = armature;
  const isNamed = (joint: number, list: Set<string>): boolean =>
    wordsOf(skeleton.joints[joint].name).some((word) => list.has(word));
  // An insect's antennae are often called horns.
  const isStiff = (joint: number): boolean => isNamed(joint, STIFF) || (rig.legs.length < 6 && isNamed(joint, HORNS));
  // A tongue or a jaw leads forwards and not up from the head, where an ear or an antenna does not.
  const isMouth = ({ joint, end }: Link): boolean => {
    if (rig.head === undefined || !armature.carriedBy(rig.head).has(joint)) return false;
    const out = between(origins[rig.head], end);
    return out.dot(body.forward) > Math.abs(out.dot(body.left)) * 4 && out.y < out.dot(body.forward);
  };
  const chainsAlong = ({ joints: line }: FreeLine): Chain[] => {
    const soft = line.findIndex((joint) => isNamed(joint, SOFT) && !isStiff(joint));
    const isSoft = soft >= 0;
    const weighted = line.filter((joint) => outline.weighted.has(joint));
    if (!isSoft && (line.some(isStiff) || weighted.length < UNNAMED.joints)) return [];
    const { links, radius } = measure(body, outline, line.slice(Math.max(soft, 0)));
    const length = sum(links.map((link) => link.length));
    const isSlender = (): boolean => length > UNNAMED.length * size && radius() < UNNAMED.radiusPerLength * length;
    return links.length && (isSoft || (isSlender() && !isMouth(links[links.length - 1])))
      ? [chainOf(body, links, false)]
      : [];
  };
  // A tail that ends in a fan of feathers swings it as one.
  const isFan = (tail: number[]): boolean => tail.length > 1 && outline.branchesOf(tail[tail.length - 2]).length > 2;
  const tails = rig.tails
    .map((tail) => measure(body, outline, isFan(tail) ? tail.slice(0, -1) : tail).links)
    .filter((links) => links.length);
  return [...tails.map((links) => chainOf(body, links, true)), ...lines.flatMap(chainsAlong)];
}
