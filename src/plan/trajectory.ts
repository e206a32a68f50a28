import type { Body } from '../body/body.ts';
import type { Surface } from '../core/ground.ts';
import { lookUp } from '../math/curves.ts';
import { fraction, lerp, max, range, tabulate } from '../math/scalar.ts';
import { smooth } from '../math/smooth.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { between, leftOf, thenRotate, turnLevel, UP } from '../math/vector.ts';
import type { GroundSetup } from './ground/ground-setup.ts';
import type { Timeline } from './timeline.ts';

/** Where a character goes as seen from above, with an entry for each sample from the timeline's first. */
export interface LevelTrajectory {
  /** World position of the point under the middle of the hips. */
  x: Float64Array;
  z: Float64Array;
  /** Radians to the left of the neutral pose's forward. Not wrapped. */
  yaw: Float64Array;
}

/** How root space leans about its anchor, before it is turned by the yaw: a roll, and then a pitch. */
export interface Tilt {
  /** The neutral pose's forward. */
  forward: Vector3;
  /** Radians for each sample, as `bodyRotation` has them: nose down, and the right side down. */
  pitch: Float64Array;
  roll: Float64Array;
}

/**
 * Bodies are posed in root space, as if they stood where the neutral pose does. A trajectory takes that space into
 * the world.
 */
export interface Trajectory extends LevelTrajectory {
  /** The sample of the first entry. */
  first: number;
  /** The point of root space that is at x, y, z. */
  anchor: Vector3;
  y: Float64Array;
  /** Absent while root space stays upright. */
  tilt?: Tilt;
  /** The smoothed ground's rise for each unit forwards, and for each unit to the left. */
  gradeAhead: Float64Array;
  gradeLeft: Float64Array;
}

/** Bumps shorter than this many cycles are left to the legs. */
const BUMP_CYCLES = 1.5;
/** A loop's last footstep is its first, one loop later, and may stay down for most of another. */
const LOOPS_AHEAD = 3;

/** How many entries a trajectory has. */
export const entriesFor = ({ cyclic, count, last }: Timeline): number =>
  cyclic ? Math.max(LOOPS_AHEAD * count, last) + 1 : count;

/** A trajectory with some of its parts replaced. Unlike a spread, this keeps all trajectories of one class for V8. */
export function trajectoryWith(root: Trajectory, parts: Partial<Trajectory>): Trajectory {
  const { x, z, yaw, first, anchor, y, gradeAhead, gradeLeft, tilt } = { ...root, ...parts };
  return { x, z, yaw, first, anchor, y, gradeAhead, gradeLeft, tilt };
}

export const yawAt = ({ yaw, first }: Trajectory, sample: number): number => lookUp(yaw, sample - first);

/** How far root space has risen. */
export const riseAt = ({ y, first, anchor }: Trajectory, sample: number): number =>
  lookUp(y, sample - first) - anchor.y;

const TILT = new Quaternion();

/** The tilt at an entry. The next call overwrites it. */
const tiltAt = ({ forward, pitch, roll }: Tilt, at: number): Quaternion =>
  thenRotate(TILT.setFromAxisAngle(leftOf(forward), lookUp(pitch, at)), forward, lookUp(roll, at));

/** How root space has turned in the world. */
export function rotationAt(root: Trajectory, sample: number, target: Quaternion = new Quaternion()): Quaternion {
  target.setFromAxisAngle(UP, yawAt(root, sample));
  return root.tilt ? target.multiply(tiltAt(root.tilt, sample - root.first)) : target;
}

/** Takes a point from root space into the world, in place. `sample` may lie between two, or past the ends. */
export function toWorld(root: Trajectory, sample: number, point: Vector3): Vector3 {
  const at = sample - root.first;
  point.sub(root.anchor);
  if (root.tilt) point.applyQuaternion(tiltAt(root.tilt, at));
  turnLevel(point, lookUp(root.yaw, at));
  return point.set(point.x + lookUp(root.x, at), point.y + lookUp(root.y, at), point.z + lookUp(root.z, at));
}

/** The inverse of `toWorld`. */
export function toRoot(root: Trajectory, sample: number, point: Vector3): Vector3 {
  const at = sample - root.first;
  point.set(point.x - lookUp(root.x, at), point.y - lookUp(root.y, at), point.z - lookUp(root.z, at));
  turnLevel(point, -lookUp(root.yaw, at));
  if (root.tilt) point.applyQuaternion(tiltAt(root.tilt, at).conjugate());
  return point.add(root.anchor);
}

/** A trajectory without its tilt: what a game applies to a character, which it keeps upright. */
export const upright = (root: Trajectory): Trajectory => (root.tilt ? trajectoryWith(root, { tilt: undefined }) : root);

/** What is left of a trajectory when a game carries the character all along it: its start, and all of its tilt. */
export function inPlace(root: Trajectory): Trajectory {
  const held = (values: Float64Array): Float64Array => values.slice().fill(values[-root.first]);
  return trajectoryWith(root, { x: held(root.x), y: held(root.y), z: held(root.z), yaw: held(root.yaw) });
}

/**
 * What is left of a trajectory on level ground when a game carries the character along it, evenly from each frame to
 * the next. On every frame that is the place where it starts.
 */
export function betweenFrames(root: Trajectory, { samplesPerFrame }: Timeline): Trajectory {
  const carried = upright(root);
  const origin = toRoot(carried, 0, new Vector3());
  const [x, z, yaw] = [root.x, root.z, root.yaw].map((values) => values.slice());
  const [from, to, place] = range(3, () => new Vector3());
  for (let k = 0; k < x.length; k++) {
    const frame = (root.first + k) / samplesPerFrame;
    const before = Math.floor(frame) * samplesPerFrame;
    const after = Math.ceil(frame) * samplesPerFrame;
    const share = fraction(frame);
    const turn = lerp(yawAt(root, before), yawAt(root, after), share) - yawAt(root, 0);
    toWorld(carried, before, from.copy(origin)).lerp(toWorld(carried, after, to.copy(origin)), share);
    turnLevel(place.set(x[k], 0, z[k]).sub(from), -turn);
    x[k] = place.x;
    z[k] = place.z;
    yaw[k] -= turn;
  }
  return trajectoryWith(root, { x, z, yaw });
}

/** The ground's rise per unit along a direction in root space, across the patch that the body stands on. */
function gradesAlong(body: Body, { x, z, yaw }: LevelTrajectory, surface: Surface, axis: Vector3): Float64Array {
  const reach = max([body.size / 2, ...body.legs.map(({ end }) => Math.abs(between(body.centre, end).dot(axis)))]);
  const way = axis.clone();
  return tabulate(x.length, (k) => {
    turnLevel(way.copy(axis).multiplyScalar(reach), yaw[k]);
    return (surface(x[k] + way.x, z[k] + way.z) - surface(x[k] - way.x, z[k] - way.z)) / (2 * reach);
  });
}

/**
 * Gives a trajectory the height and the slope of the ground, less its bumps.
 *
 * @param cycle Samples from one strike of a foot to its next.
 */
export function overGround(
  body: Body,
  level: LevelTrajectory,
  { first }: Timeline,
  { surface, terrain, grade }: GroundSetup,
  cycle: number,
): Trajectory {
  const smoothed = (values: Float64Array, cycles: number): Float64Array =>
    terrain ? smooth({ values }, cycles * cycle) : values;
  const { x, z, yaw } = level;
  const isLevel = !terrain && !grade.lengthSq();
  const heights = isLevel ? new Float64Array(x.length).fill(surface(0, 0)) : x.map((_, k) => surface(x[k], z[k]));
  const [gradeAhead, gradeLeft] = [body.forward, body.left].map((axis) =>
    isLevel ? new Float64Array(x.length) : smoothed(gradesAlong(body, level, surface, axis), 1),
  );
  const y = smoothed(heights, BUMP_CYCLES);
  return { x, z, yaw, first, anchor: body.centre, y, gradeAhead, gradeLeft, tilt: undefined };
}
