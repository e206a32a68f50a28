import type { Character } from '../core/character.ts';
import { type Arm, pairedLimbsOf } from '../core/rig.ts';
import { max } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { between, centroid } from '../math/vector.ts';
import { memoize } from '../support/memoize.ts';
import { type Axis, chordOf, FLUKE_SHARE, measureAxis } from './axis.ts';
import type { Body } from './body.ts';
import { type Outline, outlineOf } from './outline.ts';
import { mirroring, type SpreadWing, spreadWing } from './wing-spread.ts';

/** What swimming, flying and slithering need to know of a body, besides what walking does. */
export interface FootlessBody {
  axis: Axis;
  /** Joints beside the axis that lie back along it, such as the rays of a tail fin, and the link that each turns with. */
  followers: { joint: number; link: number }[];
  /** Spread, left before right. */
  wings: SpreadWing[];
  /** As they were modelled. */
  fins: SpreadWing[];
  /** Each arm's top joint, and the vector from it to the middle of the arm. */
  arms: { joint: number; reach: Vector3; leftward: number }[];
}

const JOINT_VERTICES = 24;
/** A follower points back along the axis within this cosine. */
const BACKWARDS = 0.5;

/** The link that is abreast of a point. */
function linkBeside(axis: Axis, point: Vector3): number {
  const passed = axis.links.findIndex((_, i) => between(axis.stations[i + 1], point).dot(chordOf(axis, i)) > 0);
  return passed < 0 ? axis.links.length - 1 : passed;
}

function followersOf(
  { rig, armature, forward }: Body,
  axis: Axis,
  outline: Outline,
  limbs: readonly Arm[],
): FootlessBody['followers'] {
  const tops = [...limbs.map(({ shoulder }) => shoulder), ...rig.legs.map(({ hinges }) => hinges[0])];
  const taken = new Set([...armature.carriersOf(tops), ...tops.flatMap((top) => [...armature.carriedBy(top)])]);
  const linkOf = new Map(axis.links.map(({ joint }, link) => [joint, link]));
  return [...armature.carriedBy(rig.pelvis)].flatMap((joint) => {
    if (linkOf.has(joint)) return [];
    const above = linkOf.get(armature.carriers[joint]) ?? 0;
    linkOf.set(joint, above);
    const points = taken.has(joint) || above < axis.pelvis || !above ? [] : outline.ownedBy([joint], JOINT_VERTICES);
    const middle = centroid(points);
    if (!points.length || between(middle, armature.origins[joint]).normalize().dot(forward) < BACKWARDS) return [];
    linkOf.set(joint, Math.max(above, linkBeside(axis, middle)));
    return { joint, link: linkOf.get(joint) ?? above };
  });
}

function measure(character: Character, body: Body): FootlessBody {
  const { rig, armature, forward, left } = body;
  const outline = outlineOf(character, armature);
  const axis = measureAxis(rig, armature, outline);
  const tip = axis.stations[axis.links.length];
  // The lobes of a fluke are a pair too, but they go with the tail.
  const fins = (rig.fins ?? []).filter(
    ({ shoulder }) => between(tip, armature.origins[shoulder]).dot(forward) > FLUKE_SHARE * axis.length,
  );
  const spread = (limbs: readonly Arm[], tailward?: Vector3): SpreadWing[] =>
    limbs.flatMap((limb) => spreadWing(character, body, outline, limb, tailward) ?? []);
  const wings = spread(rig.wings, between(axis.stations[0], axis.stations[axis.pelvis + 1]).normalize());
  const [lefts, rights] = [1, -1].map((side) =>
    wings.filter(({ leftward }) => leftward === side).sort((a, b) => between(a.shoulder, b.shoulder).dot(forward)),
  );
  return {
    axis,
    followers: followersOf(body, axis, outline, pairedLimbsOf({ ...rig, fins })),
    wings: [...lefts, ...rights.map((wing, i) => (lefts[i] ? mirroring(body, wing, lefts[i]) : wing))],
    fins: spread(fins),
    arms: rig.arms.map(({ shoulder, elbow }) => {
      const points = elbow === undefined ? [] : outline.below(elbow, JOINT_VERTICES);
      const middle = points.length ? centroid(points) : centroid(outline.below(shoulder, JOINT_VERTICES));
      const reach = between(
        armature.origins[shoulder],
        character.parts.length ? middle : armature.origins[elbow ?? shoulder],
      );
      return {
        joint: shoulder,
        reach,
        leftward: Math.sign(between(body.centre, armature.origins[shoulder]).add(reach).dot(left)),
      };
    }),
  };
}

const measured = new WeakMap<Body['rig'], FootlessBody>();

export const measureFootless = (character: Character, body: Body): FootlessBody =>
  memoize(measured, body.rig, () => measure(character, body));

/** The length of the longest of some wings or fins. */
export const longestOf = (wings: readonly SpreadWing[]): number => max([0, ...wings.map(({ length }) => length)]);
