import type { Clip } from '../core/clip.ts';
import { playerOf } from '../core/player.ts';
import { positionOf } from '../core/skeleton.ts';
import { IDENTITY, type RigidTransform, transformPoint } from '../math/rigid-transform.ts';
import { max, mean, radians, sum } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { between } from '../math/vector.ts';
import type { MeasureContext } from './context.ts';
import { farthestOf, moveOf, type RootTrajectory } from './trajectory.ts';

/**
 * `closed` ends on its first pose, `open` one frame short of it, as Blender's cycles often do, and `none` elsewhere.
 */
export type LoopKind = 'closed' | 'open' | 'none';

/** How an artist's clip ends, against how it starts. */
export interface Ending {
  loop: LoopKind;
  /** Whether the keys themselves carry the body along or round. */
  rootMotion: boolean;
  /** Whether its heading changes, and not only sways. */
  turns: boolean;
  /** Whether it travels from standing to standing. */
  fromRest: boolean;
  /** The farthest that a joint jumps from the last pose to the first, less the travel and any missing frame. */
  seam: number;
}

/** A body that ends nearer than this to its start, in leg lengths, and turned less, only fails to close its loop. */
const MIN_TRAVEL = 0.25;
export const MIN_TURN = radians(20);
/** A body that comes back has travelled if it went farther than a lunge does, in leg lengths. */
const LONGEST_LUNGE = 2;
/** Hips swing no farther than this from their heading. */
const WIDEST_SWAY = radians(60);
/** A slight turn is real if taking it out leaves no more than this share of the seam. */
const EXPLAINED = 1 / 3;
/** In leg lengths, as a root mean square over the joints: the seam of a flawed loop, in place and travelling. */
const LOOSE_SEAM = 0.03;
const LOOSE_TRAVELLING_SEAM = 0.05;
/** In leg lengths, at any joint: the seam of a loop that was closed by copying its first pose. */
export const EXACT_SEAM = 0.005;
/** A body is at rest while its joints move at under this share of its mean speed. */
const AT_REST = 0.4;
/** A joint may move this share farther in one frame than in those on both sides. */
const SPEED_PEAK = 0.3;
/** A slighter turn leaves no visible seam. */
const SLIGHTEST_TURN = radians(0.5);

const typical = (moves: readonly Vector3[]): number => Math.sqrt(mean(moves.map((move) => move.lengthSq())));
const longest = (moves: readonly Vector3[]): number => max(moves.map((move) => move.length()));

/** The places of the body's joints, the pelvis first, at each of some times. */
function jointsAt({ skeleton, armature, rig }: MeasureContext, clip: Clip, times: readonly number[]): Vector3[][] {
  const joints = [...new Set([rig.pelvis, ...armature.carriedBy(rig.pelvis)])];
  const play = playerOf(skeleton, clip);
  return times.map((time) => {
    const world = play(time);
    return joints.map((joint) => positionOf(world[joint]));
  });
}

const gapsBetween = (from: readonly Vector3[], to: readonly Vector3[], move: RigidTransform): Vector3[] =>
  to.map((place, joint) => transformPoint(move, place).sub(from[joint]));

/** How far any joint jumps between a clip's last pose and its first, once that is moved on by `move`. */
export function seamOf(context: MeasureContext, clip: Clip, move: RigidTransform): number {
  const [first, last] = jointsAt(context, clip, [0, clip.duration]);
  return longest(gapsBetween(last, first, move));
}

/** `hips` is the clip's trajectory with its sway, and `frame` the seconds between its frames. */
export function endingOf(context: MeasureContext, clip: Clip, hips: RootTrajectory, frame: number): Ending {
  const { legLength } = context;
  const [first, second, before, last] = jointsAt(context, clip, [0, frame, clip.duration - frame, clip.duration]);
  const yaw = hips.yaw[hips.yaw.length - 1] - hips.yaw[0];
  const [straight, turning] = [moveOf(hips, 0), moveOf(hips, yaw)];
  const travels =
    straight.translation.length() > MIN_TRAVEL * legLength || farthestOf(hips) > LONGEST_LUNGE * legLength;
  const veers = typical(gapsBetween(last, first, turning)) < EXPLAINED * typical(gapsBetween(last, first, straight));
  const endsTurned = Math.abs(yaw) > MIN_TURN || (travels && veers && Math.abs(yaw) > SLIGHTEST_TURN);
  const rootMotion = travels || endsTurned;
  const turns = endsTurned || (travels && hips.yaw.some((angle) => Math.abs(angle - hips.yaw[0]) > WIDEST_SWAY));

  const move = endsTurned ? turning : travels ? straight : IDENTITY;
  const gaps = gapsBetween(last, first, move);
  // What the joints do in the frames on both sides of the seam, less the travel, which the gaps lack too.
  const [leaving, entering] = [
    gapsBetween(before, last, IDENTITY),
    gapsBetween(first, second, IDENTITY).map((step) => step.applyQuaternion(move.rotation)),
  ].map((steps) => {
    const carried = steps[0].clone().setY(0);
    return rootMotion ? steps.map((step) => step.sub(carried)) : steps;
  });
  const steps = leaving.map((step, joint) => step.clone().lerp(entering[joint], 0.5));
  const onward = sum(gaps.map((gap, joint) => gap.dot(steps[joint])));
  const isShort = clip.duration > 2 * frame && onward > sum(steps.map((step) => step.lengthSq())) / 2;
  const misses = gaps.map((gap, joint) => between(steps[joint], gap));
  const isOpen = isShort && typical(misses) < typical(steps);

  // A side step or a leap from standing to standing ends much as it starts, but is no loop unless it does so exactly.
  const pace = (straight.translation.length() * frame) / clip.duration;
  const ends = [gapsBetween(before, last, IDENTITY), gapsBetween(first, second, IDENTITY)].map(typical);
  const fromRest = travels && max(ends) < AT_REST * pace;
  const isOneShot = fromRest && longest(gaps) > EXACT_SEAM * legLength;
  const loose = rootMotion ? LOOSE_TRAVELLING_SEAM * legLength : LOOSE_SEAM * legLength + 2 * typical(steps);
  if (isOneShot || typical(isOpen ? misses : gaps) > loose)
    return { loop: 'none', rootMotion, turns, fromRest, seam: longest(gaps) };
  if (!isOpen) return { loop: 'closed', rootMotion, turns, fromRest, seam: longest(gaps) };
  // The missing frame is known only as well as its neighbours agree, and a joint may be at its fastest in it.
  const leeway = steps.map((step, joint) => leaving[joint].distanceTo(entering[joint]) + SPEED_PEAK * step.length());
  const seam = max(misses.map((miss, joint) => miss.length() - leeway[joint]));
  return { loop: 'open', rootMotion, turns, fromRest, seam: Math.max(0, seam) };
}
