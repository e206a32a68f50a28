import { max, radians } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { type BodyJoint, positions } from '../body-tree.ts';
import { across, bendAt, bonesOf, lengthAlong } from '../geometry.ts';
import { best, similarity } from '../score.ts';
import type { LimbLine } from './limbs.ts';

// Heights are shares of the leg's height, and lengths shares of its length.
/** Any joint below this is an ankle. */
export const ANKLE_HEIGHT = 0.22;
/** Up to here it is an ankle too, as on short cartoon legs, unless it is a hock. */
const BOOT_HEIGHT = 0.45;
/** The bone under a hock is steeper than a foot lies, turns from the shin, and is this long against it. */
export const HOCK = { slope: radians(52), bend: radians(30), length: 0.55 };
/** A bone this steep, with a foot this high below it, is part of the leg however straight it goes on. */
const CANNON = { slope: radians(75), foot: ANKLE_HEIGHT / 6 };
/** The most of a sprawled leg that is foot: of one that lies flat, and of one that arches. */
const SPRAWLED_FOOT = { flat: 0.2, arched: 0.3 };
/** A sprawled leg that rises by less than this share of its length lies flat. */
const FLAT_RISE = 0.2;
/** A shorter bone is a link to the body or a double knee, not a long bone. */
export const LONG_BONE = 0.1;
/** A split bone runs on within this angle, and is long or is cut into halves this alike. */
const SPLIT = { bend: radians(3), halves: 0.98 };
/** A foot further out from its hip than this share of the hip's height is sprawled. */
const SPRAWL = 0.75;

/** Whether a leg stands out to the side, as an insect's does. */
export const isSprawled = (hip: Vector3, foot: Vector3, low: number): boolean =>
  across(hip, foot).length() > SPRAWL * (hip.y - low);

/** Radians by which a bone points below the level. */
const slope = (from: Vector3, to: Vector3): number => Math.atan2(from.y - to.y, across(from, to).length());

const farthestSample = ({ at, vertexSamples }: BodyJoint): Vector3 =>
  best(vertexSamples, (point) => point.distanceTo(at)) ?? at;

/** The place in `joints` of the ankle, or -1. */
export function findAnkle(joints: BodyJoint[], { low, line }: LimbLine): number {
  const end = line[line.length - 1];
  const points = positions(joints);
  const length = lengthAlong([...points, end]);
  const peak = max(points.map(({ y }) => y)) - low;
  const height = (index: number): number => (points[index].y - low) / peak;
  const rest = (index: number): number => lengthAlong([...points.slice(index), end]) / length;
  const firstUnder = (limit: number): Vector3 => points.find((_, index) => index && height(index) < limit) ?? end;
  // On a stump, a foot that lies flat right under the hip may start half way up.
  const last = points.length - 1;
  const isFlatFoot = last > 0 && Math.abs(slope(points[last], end)) < HOCK.slope / 2 && joints[last].low === low;
  if (isFlatFoot && height(last) > BOOT_HEIGHT && slope(points[0], points[last]) > HOCK.slope) return last;
  // A big boot reaches as far out as a sprawled leg, but from right under the hip.
  const isBooted = slope(points[0], firstUnder(BOOT_HEIGHT)) > HOCK.slope;
  if (isSprawled(points[0], firstUnder(ANKLE_HEIGHT), low) && !isBooted) {
    const isFlat = peak < FLAT_RISE * length;
    const isFoot = (index: number): boolean =>
      isFlat ? rest(index) < SPRAWLED_FOOT.flat : height(index) < ANKLE_HEIGHT && rest(index) < SPRAWLED_FOOT.arched;
    return points.findIndex((_, index) => index > 0 && isFoot(index));
  }
  return joints.findIndex((joint, index) => {
    if (!index || height(index) > BOOT_HEIGHT) return false;
    const [above, next] = [points[index - 1], points[index + 1] ?? farthestSample(joint)];
    const [bend, span, fall] = [bendAt(above, joint.at, next), joint.at.distanceTo(next), slope(joint.at, next)];
    const leadsOn = joints[index + 1]?.solid;
    // The middle joint of a split shin may be as low as an ankle, but the bone runs straight on through it.
    const isHalf = span > LONG_BONE * length || similarity(span, joint.at.distanceTo(above)) > SPLIT.halves;
    if (leadsOn && bend < SPLIT.bend && isHalf) return false;
    if (height(index) < ANKLE_HEIGHT) return true;
    // The second joint may be a crouching knee, unless little of the leg is left or it lies nearly level.
    if (fall < HOCK.slope) return index > 1 || rest(index) < 1 / 2 || fall < HOCK.slope / 2;
    const isLong = span > HOCK.length * joint.at.distanceTo(above);
    const isHock = isLong && slope(above, joint.at) < CANNON.slope && bend > HOCK.bend;
    const isCannon = leadsOn && fall > CANNON.slope && height(index + 1) > CANNON.foot;
    return index > 1 && !isHock && !isCannon;
  });
}

/** How alike a thigh and a shin are in length, how long a foot is against the shin, and how far it turns from it. */
const HUMAN_LEG = { similarity: 0.7, foot: 0.55, bend: radians(45) };

/** The place of the ankle in a leg that runs or flies, where heights say nothing: by name, or else by proportion. */
export function ankleOfLiftedLeg(joints: readonly BodyJoint[]): number | undefined {
  const named = joints.findIndex(({ hints }, place) => place > 1 && hints.has('ankle'));
  const bones = bonesOf(positions(joints)).map((bone) => bone.length());
  const [thigh, shin, foot] = bones;
  const isHuman = similarity(thigh, shin) > HUMAN_LEG.similarity && foot < HUMAN_LEG.foot * shin;
  // Animals' rigs call the hock a foot, but the bone under a hock is long, and turns less from the shin.
  const [above, at, next] = positions(joints.slice(named - 1));
  if (
    named > 0 &&
    (!next || bones[named] < HUMAN_LEG.similarity * bones[named - 1] || bendAt(above, at, next) > HUMAN_LEG.bend)
  )
    return named;
  return isHuman ? 2 : undefined;
}
