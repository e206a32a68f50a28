import type { Body } from '../../body/body.ts';
import { isStiffCloth } from '../../body/cloth.ts';
import type { Outline } from '../../body/outline.ts';
import type { PreparedBody } from '../../body/prepare.ts';
import type { Posture } from '../../core/posture.ts';
import { shouldersOf } from '../../core/rig.ts';
import { GOLDEN_STEP, max, range, square, TAU } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { between, centroid } from '../../math/vector.ts';
import { memoize } from '../../support/memoize.ts';

/** The outermost points of what one joint carries, as x, y, z from that joint in the neutral pose. */
interface Shell {
  joint: number;
  points: Float64Array;
  /** No point is farther from the joint. */
  radius: number;
  /** A ball that holds them all, which is tighter round a long bone. */
  centre: Vector3;
  spread: number;
}

/** A part of the body that may touch the floor. */
export type Part = readonly Shell[];

/** A body's skin, in parts that every body with as many legs has. A part that it lacks is empty. */
export interface Surface {
  /** The rear and the front half of the trunk. */
  hips: Part;
  chest: Part;
  head: Part;
  /** By leg: the thigh and the knee, and all that is lower. */
  knees: Part[];
  feet: Part[];
  /** Of each foot, what it stands on. */
  undersides: Part[];
  /** By arm: down to the wrist, and the hand with whatever it holds. */
  elbows: Part[];
  hands: Part[];
  /** Of each hand, what it leans on, which leaves out the far end of a sword. */
  palms: Part[];
}

/** Spread evenly over the sphere. The farthest point along each is within 2% of a round shape's radius of its outline. */
const DIRECTIONS = range(96, (i) => {
  const y = 1 - (2 * i + 1) / 96;
  const [ring, angle] = [Math.sqrt(1 - square(y)), TAU * GOLDEN_STEP * i];
  return new Vector3(ring * Math.cos(angle), y, ring * Math.sin(angle));
});
const SHELL_VERTICES = 1200;
/** In leg lengths: the flesh that a skeleton with no mesh is taken to have round its trunk, and round its limbs. */
const [TRUNK_FLESH, LIMB_FLESH] = [0.1, 0.04];
/** A hand that holds something reaches this share of its arm's length from the wrist. */
const HAND_SHARE = 0.25;
/** A shin belongs to its foot below this share of the knee's height. */
const ANKLE_SHARE = 0.6;
/** In leg lengths: the height of a foot's underside. */
export const UNDERSIDE = 0.025;

function farthestAlong(points: readonly Vector3[], direction: Vector3): Vector3 {
  let [farthest, reach] = [points[0], -Infinity];
  for (let i = 0; i < points.length; i++) {
    const along = points[i].dot(direction);
    if (along <= reach) continue;
    farthest = points[i];
    reach = along;
  }
  return farthest;
}

const farthestOf = (points: readonly Vector3[], directions: readonly Vector3[]): Vector3[] => [
  ...new Set(directions.map((direction) => farthestAlong(points, direction))),
];

/** The points of a shell that are farthest along any of some directions. */
export const outermostOf = ({ points }: Shell, directions: readonly Vector3[]): Vector3[] =>
  farthestOf(
    range(points.length / 3, (i) => new Vector3().fromArray(points, 3 * i)),
    directions,
  );

function shellOf({ armature }: Body, joint: number, vertices: readonly Vector3[]): Shell[] {
  if (!vertices.length) return [];
  const offsets = farthestOf(vertices, DIRECTIONS).map((point) => between(armature.origins[joint], point));
  const points = Float64Array.from(offsets.flatMap((offset) => offset.toArray()));
  const centre = centroid(offsets);
  const [radius, spread] = [new Vector3(), centre].map((from) => max(offsets.map((offset) => offset.distanceTo(from))));
  return [{ joint, points, radius, centre, spread }];
}

/** Tails, hair, wings and the like are no part of it: they give way to the floor, and bear nothing. */
export function surfaceOf(body: PreparedBody, outline: Outline | undefined, driven: Iterable<number> = []): Surface {
  const { rig, armature, legs, arms, legLength } = body;
  const { origins } = armature;
  const trunk = [rig.pelvis, ...rig.spine];
  const top = [...rig.neck, rig.head ?? []].flat();
  const feet = legs.map(({ foot }) => [foot?.ankle, foot?.toe].filter((joint) => joint !== undefined));
  const uppers = arms.map(({ arm }) => [arm.shoulder, arm.elbow ?? []].flat());
  const wrists = arms.map(({ arm }) => [arm.wrist ?? []].flat());
  const stops = new Set([
    ...[trunk, top, feet, uppers, wrists, legs.map(({ limb }) => limb.joints), shouldersOf(rig)].flat(2),
    ...body.chains.map(({ joints }) => joints[0]),
    ...rig.tails.map(([base]) => base),
    ...driven,
    ...armature.skeleton.joints.flatMap((node, joint) => (isStiffCloth(node) ? joint : [])),
  ]);
  const known = new Map<number, Vector3[]>();
  const verticesOf = (joint: number, flesh: number): Vector3[] =>
    outline
      ? memoize(known, joint, () => outline.upTo(joint, stops, SHELL_VERTICES))
      : DIRECTIONS.map((way) => origins[joint].clone().addScaledVector(way, flesh * legLength));
  const partOf = (joints: readonly number[], flesh: number, isIn = (_: Vector3): boolean => true): Part =>
    joints.flatMap((joint) => shellOf(body, joint, verticesOf(joint, flesh).filter(isIn)));
  const isLowIn = ({ leg }: Body['legs'][number]) => {
    const knee = origins[leg.hinges[leg.hinges.length - 1]].y - rig.floor;
    return ({ y }: Vector3): boolean => y - rig.floor < ANKLE_SHARE * knee;
  };
  const half = Math.ceil(trunk.length / 2);
  return {
    hips: partOf(trunk.slice(0, half), TRUNK_FLESH),
    chest: partOf(trunk.slice(half), TRUNK_FLESH),
    head: partOf(top, TRUNK_FLESH),
    knees: legs.map((leg) => partOf(leg.limb.joints, LIMB_FLESH, (point) => !isLowIn(leg)(point))),
    feet: legs.map((leg, i) =>
      outline ? [...partOf(feet[i], 0), ...partOf(leg.limb.joints, 0, isLowIn(leg))] : marksOf(body, leg),
    ),
    undersides: legs.map((leg, i) =>
      outline
        ? partOf([...leg.limb.joints.slice(-1), ...feet[i]], 0, ({ y }) => y < rig.floor + UNDERSIDE * legLength)
        : [],
    ),
    elbows: uppers.map((joints) => partOf(joints, LIMB_FLESH)),
    hands: wrists.map((joints) => partOf(joints, LIMB_FLESH)),
    palms: wrists.map((joints, i) =>
      partOf(
        joints,
        LIMB_FLESH,
        (point) => !arms[i].load || point.distanceTo(origins[joints[0]]) < HAND_SHARE * arms[i].length,
      ),
    ),
  };
}

/** A foot with no mesh has only the marks of its sole. */
const marksOf = (body: Body, { sole }: Body['legs'][number]): Part =>
  sole.flatMap(([{ joint, local }]) => shellOf(body, joint, [local.clone().applyMatrix4(body.armature.world[joint])]));

const [ROTATION, ORIGIN] = [new Quaternion(), new Vector3()];

/**
 * The height of a part's lowest point in a posture, or `ceiling` if that is lower.
 *
 * @param point Takes that point, if it is under the ceiling.
 */
export function lowOf(posture: Posture, part: Part, ceiling = Infinity, point?: Vector3): number {
  let low = ceiling;
  for (let i = 0; i < part.length; i++) {
    const { joint, points, radius, centre, spread } = part[i];
    if (posture.positionOf(joint, ORIGIN).y - radius >= low) continue;
    // Which way is up, in the joint's neutral frame.
    const turn = posture.rotationOf(joint, ROTATION);
    const x = 2 * (turn.x * turn.y + turn.w * turn.z);
    const y = 1 - 2 * (turn.x * turn.x + turn.z * turn.z);
    const z = 2 * (turn.y * turn.z - turn.w * turn.x);
    const base = ORIGIN.y;
    if (base + x * centre.x + y * centre.y + z * centre.z - spread >= low) continue;
    let lowest = -1;
    for (let at = 0; at < points.length; at += 3) {
      const height = base + x * points[at] + y * points[at + 1] + z * points[at + 2];
      if (height >= low) continue;
      low = height;
      lowest = at;
    }
    if (lowest >= 0) point?.fromArray(points, lowest).applyQuaternion(turn).add(ORIGIN);
  }
  return low;
}
