import type { Joints, PosedLimb } from '../body/posed-limb.ts';
import { range, square } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { angleAbout, setRotationBetween } from '../math/vector.ts';

/** A chain of bones whose shape is one number, `flex`, and which can take that shape in a pose. */
export interface Foldable<Pose> {
  /** The joint at the top of each bone, and the vector from it to the next. */
  readonly joints: readonly number[];
  readonly bones: readonly Vector3[];
  /** Along the bones. */
  readonly length: number;
  /** Unit normal of the plane in which it folds. */
  readonly normal: Vector3;
  /** The flexion that puts its end `span` from its top, or as near to that as it can be. */
  flexFor(span: number): number;
  /** From its top to its end, with the first bone as in `bones`. */
  reachAt(flex: number, target: Vector3): Vector3;
  /** Bends its hinges to `flex`, and turns all of it by `rotation` from how `bones` has it. */
  fold(pose: Pose, flex: number, rotation: Quaternion): void;
}

/**
 * A leg with no knee that spans less than `DRAWN_IN` of its length is pulled to hang as modelled, with the gain `HANG`.
 */
const DRAWN_IN = 0.9;
const HANG = 7;

const [ROTATION, TWIST] = [new Quaternion(), new Quaternion()];
const [SOCKET, LINE, REACH, AXIS, SWUNG] = range(5, () => new Vector3());

/**
 * The rotation that takes `line` along `toLine`, and then `normal` as near to `toNormal` as that allows. The next
 * call overwrites it.
 */
function aim(line: Vector3, normal: Vector3, toLine: Vector3, toNormal: Vector3): Quaternion {
  setRotationBetween(ROTATION, line, toLine);
  AXIS.copy(toLine).normalize();
  const twist = angleAbout(AXIS, SWUNG.copy(normal).applyQuaternion(ROTATION), toNormal);
  return ROTATION.premultiply(TWIST.setFromAxisAngle(AXIS, twist));
}

/**
 * Bends and aims a limb so that its end is at `target`, or as near as its bones allow. Knees turn about their own
 * hinges only, so a straight leg is not singular and no bone spins. A leg with no knee has no other way to shorten
 * than to slide into its socket, as animators of such rigs make it.
 *
 * @param limb A `Limb`, to give a leg its shape, or a `PosedLimb` that has just read `pose`, to correct the one it has.
 * @param normal World normal of the plane in which the limb should fold. Default: the one that it has.
 */
export function solveLeg<Pose extends Joints>(
  pose: Pose,
  limb: Foldable<Pose>,
  target: Vector3,
  normal: Vector3 = limb.normal,
): void {
  const { joints, bones, length } = limb;
  const span = LINE.subVectors(target, pose.positionOf(joints[0], SOCKET)).length();
  const flex = limb.flexFor(span);
  const slides = joints.length < 2 && span < length;
  // A target that passes near the socket would spin such a leg round, so one that is drawn far in keeps hanging down.
  if (slides) LINE.addScaledVector(bones[0], square(Math.max(0, 1 - span / (DRAWN_IN * length))) * HANG);
  limb.fold(pose, flex, aim(limb.reachAt(flex, REACH), limb.normal, LINE, normal));
  if (slides) pose.setPosition(joints[0], SOCKET.copy(target).sub(LINE.setLength(length)));
}

const [NORMAL, KNEEWARD] = [new Vector3(), new Vector3()];

/** A posed limb's normal, turned so that its knee points `weight` of the way towards the joint `kneeDirection`. */
export function normalTowards(
  pose: Joints,
  { joints, normal }: PosedLimb,
  target: Vector3,
  weight: number,
  kneeDirection?: number,
): Vector3 {
  if (kneeDirection === undefined || joints.length < 2) return normal;
  AXIS.subVectors(target, pose.positionOf(joints[0], SOCKET)).normalize();
  pose.positionOf(kneeDirection, KNEEWARD).sub(pose.positionOf(joints[1], REACH)).cross(AXIS);
  return NORMAL.copy(normal).applyAxisAngle(AXIS, weight * angleAbout(AXIS, normal, KNEEWARD));
}
