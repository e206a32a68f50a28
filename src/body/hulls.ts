import { clamp, lerp, range, square } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { UP } from '../math/vector.ts';
import type { Body } from './body.ts';
import { isStiffCloth } from './cloth.ts';
import { extentAlong, radiusAbout } from './extent.ts';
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

function hullOf({ armature, left, forward }: Body, joint: number, points: readonly Vector3[]): Hull {
  const origin = armature.origins[joint];
  const { low, high } = extentAlong(points, UP);
  const slices = range(RINGS, (): Vector3[] => []);
  for (const point of points)
    slices[Math.min(RINGS - 1, Math.floor((RINGS * (point.y - low)) / (high - low)) || 0)].push(point);
  const rings = slices.map((slice): Ring => {
    // A plain box has vertices only at its ends.
    const [across, along] = [left, forward].map((axis) =>
      extentAlong(slice.length < MIN_VERTICES ? points : slice, axis),
    );
    return {
      left: (across.high + across.low) / 2 - origin.dot(left),
      ahead: (along.high + along.low) / 2 - origin.dot(forward),
      width: (across.high - across.low) / 2,
      depth: (along.high - along.low) / 2,
    };
  });
  return { joint, bottom: low - origin.y, top: high - origin.y, rings, radius: radiusAbout(origin, points) };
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
  // A wide brim would make the head as wide.
  const hats = (armature.loads[rig.head ?? -1] ?? []).filter((joint) => isStiffCloth(armature.skeleton.joints[joint]));
  const stops = new Set([...bones, ...loose, ...hats, ...rig.legs.flatMap(({ ankle }) => ankle ?? [])]);
  return bones.flatMap((joint) => {
    const all = outline.upTo(joint, stops, HULL_VERTICES);
    const vertices = joint === rig.pelvis || rig.spine.includes(joint) ? all.filter(isTrunk) : all;
    return vertices.length < MIN_VERTICES ? [] : hullOf(body, joint, vertices);
  });
}

/**
 * About how deep a ball is in a hull, or below 0 how far outside. `offset` is from the joint, in the neutral pose.
 *
 * @param outwards Takes the way out. That is across the hull, since along it lies the next hull.
 */
export function depthIn(
  { left, forward }: Body,
  { bottom, top, rings }: Hull,
  offset: Vector3,
  radius: number,
  outwards?: Vector3,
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
  outwards
    ?.copy(left)
    .multiplyScalar(x / width)
    .addScaledVector(forward, z / depth)
    .normalize();
  const inside = (1 - Math.sqrt(square(x) + square(z))) * Math.min(width, depth);
  return Math.min(inside, top + radius - offset.y, offset.y - bottom + radius);
}
