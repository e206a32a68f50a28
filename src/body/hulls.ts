import { clamp, lerp, max, min, range, square } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import type { Body } from './body.ts';
import type { Outline } from './outline.ts';

/** A level ellipse, by its middle and its radii along the body's left and forward. */
interface Ring {
  left: number;
  ahead: number;
  width: number;
  depth: number;
}

/** A part of the body that an arm keeps out of, as a stack of ellipses. It is measured from its joint's origin. */
export interface Hull {
  joint: number;
  bottom: number;
  top: number;
  rings: Ring[];
  /** No point of it is farther from the joint. */
  radius: number;
}

const RINGS = 4;
const HULL_VERTICES = 240;
/** Fewer vertices than this are too few for a hull or a ring. */
const MIN_VERTICES = 4;

function ringOf(points: readonly Vector3[]): Ring {
  const [xs, zs] = [points.map(({ x }) => x), points.map(({ z }) => z)];
  const [left, ahead] = [(max(xs) + min(xs)) / 2, (max(zs) + min(zs)) / 2];
  return { left, ahead, width: max(xs) - left, depth: max(zs) - ahead };
}

function hullOf({ armature, left, forward }: Body, joint: number, vertices: readonly Vector3[]): Hull {
  const points = vertices.map((vertex) => {
    const offset = vertex.sub(armature.origins[joint]);
    return offset.set(offset.dot(left), offset.y, offset.dot(forward));
  });
  const heights = points.map(({ y }) => y);
  const [bottom, top] = [min(heights), max(heights)];
  const rings = range(RINGS, (i) => {
    const near = points.filter(
      ({ y }) => Math.abs(y - lerp(bottom, top, (i + 0.5) / RINGS)) <= (top - bottom) / RINGS / 2,
    );
    // A plain box has vertices only at its ends.
    return ringOf(near.length < MIN_VERTICES ? points : near);
  });
  return { joint, bottom, top, rings, radius: max(points.map((point) => point.length())) };
}

/**
 * The trunk, the head and the legs, a hull for each bone with whatever it wears.
 *
 * @param loose The tops of what is no obstacle: arms, wings and chains.
 */
export function measureHulls(
  body: Body,
  outline: Outline,
  loose: readonly number[],
  isTrunk: (point: Vector3) => boolean,
): Hull[] {
  const { rig, armature } = body;
  const bones = [rig.pelvis, ...rig.spine, rig.head ?? [], ...rig.legs.map(({ hinges }) => hinges.slice(0, 2))].flat();
  const stops = new Set([...bones, ...loose, ...rig.legs.flatMap(({ ankle }) => ankle ?? [])]);
  const ownersFrom = (joint: number): number[] => [
    joint,
    ...armature.loads[joint].filter((load) => !stops.has(load)).flatMap(ownersFrom),
  ];
  return bones.flatMap((joint) => {
    const all = outline.ownedBy(ownersFrom(joint), HULL_VERTICES);
    const vertices = joint === rig.pelvis || rig.spine.includes(joint) ? all.filter(isTrunk) : all;
    return vertices.length < MIN_VERTICES ? [] : hullOf(body, joint, vertices);
  });
}

/** About how deep a ball is in a hull, or below 0 how far outside. `offset` is from the joint, in the neutral pose. */
export function depthIn(
  { left, forward }: Body,
  { bottom, top, rings }: Hull,
  offset: Vector3,
  radius: number,
): number {
  const at = clamp((RINGS * (offset.y - bottom)) / (top - bottom || 1) - 0.5, 0, RINGS - 1);
  const below = Math.min(Math.floor(at), RINGS - 2);
  const a = rings[below];
  const b = rings[below + 1];
  const share = at - below;
  const width = lerp(a.width, b.width, share) + radius;
  const depth = lerp(a.depth, b.depth, share) + radius;
  const x = (offset.dot(left) - lerp(a.left, b.left, share)) / width;
  const z = (offset.dot(forward) - lerp(a.ahead, b.ahead, share)) / depth;
  const inside = (1 - Math.sqrt(square(x) + square(z))) * Math.min(width, depth);
  return Math.min(inside, top + radius - offset.y, offset.y - bottom + radius);
}
