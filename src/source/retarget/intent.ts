// What the artist meant by a clip that may be anything: whether it is to repeat, and whether it goes anywhere.
import type { Body } from '../../body/body.ts';
import { nameSays } from '../../core/clip-names.ts';
import { playerOf } from '../../core/player.ts';
import { positionOf } from '../../core/skeleton.ts';
import { lerp, mean, median, radians, range, sum } from '../../math/scalar.ts';
import type { ClipAnalysis } from '../../metrics/analyse.ts';
import type { MeasureContext } from '../../metrics/context.ts';
import type { RootMotion } from '../../metrics/shape.ts';
import { farthestOf, followHips, moveOf, type RootTrajectory } from '../../metrics/trajectory.ts';

const LOOP_WORDS = 'loop|cycle|idle';
/** In leg lengths: the widest seam of a loop whose name does not say that it is one. */
const WIDEST_SEAM = 0.05;
/** Such a loop passes its seam at this share of its mean speed or more. A blow starts and ends at rest. */
const SEAM_SPEED = 0.5;
const SPEED_SAMPLES = 12;
/** In leg lengths: hips that stay within the first only lunge or lean, and past the second they travel however they end. */
const [LUNGE, FAR] = [0.5, 2];
const TWIST = radians(45);
/** Hips that are under this share of their height have sat down or fallen. */
const DOWN = 0.7;
/** In leg lengths and radians: a root bone that moves less is still. */
const STILL = 0.05;

/** A punch ends as it starts too, but is not meant to repeat. */
export function isMeantToLoop({ skeleton, armature, rig, legLength }: MeasureContext, analysis: ClipAnalysis): boolean {
  const { clip, loop, kind, seam = 0, frameRate } = analysis;
  if (loop === 'none') return false;
  if (clip.metadata || kind === 'gait' || nameSays(clip.name, LOOP_WORDS)) return true;
  if (seam > WIDEST_SEAM * legLength) return false;
  const joints = [...armature.carriedBy(rig.pelvis)];
  const play = playerOf(skeleton, clip);
  const frame = Math.min(1 / frameRate, clip.duration);
  const speeds = range(SPEED_SAMPLES + 1, (i) => {
    const time = ((clip.duration - frame) * i) / SPEED_SAMPLES;
    const [before, after] = [time, time + frame].map((when) => {
      const world = play(when);
      return joints.map((joint) => positionOf(world[joint]));
    });
    return sum(before.map((place, joint) => place.distanceTo(after[joint])));
  });
  return Math.min(speeds[0], speeds[SPEED_SAMPLES]) >= SEAM_SPEED * mean(speeds);
}

/** The way that a joint takes the middle of the hips. */
function pathOf(context: MeasureContext, { clip, frameRate }: ClipAnalysis, joint: number): RootTrajectory {
  const play = playerOf(context.skeleton, clip, context.armature.withAncestors([joint]));
  const steps = Math.max(1, Math.round(clip.duration * frameRate));
  return followHips({ ...context, rig: { ...context.rig, pelvis: joint } }, play, clip.duration, steps);
}

const turnOf = ({ yaw }: RootTrajectory): number => yaw[yaw.length - 1] - yaw[0];

function along(trajectory: RootTrajectory): RootMotion {
  return { trajectory, move: moveOf(trajectory, turnOf(trajectory)), yaw: turnOf(trajectory) };
}

/** A loop that goes straight is carried at one velocity, and keeps its surges. */
function evened(trajectory: RootTrajectory): RootTrajectory {
  const even = (values: Float64Array): Float64Array =>
    values.map((_, at) => lerp(values[0], values[values.length - 1], at / (values.length - 1)));
  return { ...trajectory, x: even(trajectory.x), z: even(trajectory.z) };
}

/** Sitting down or falling over takes the hips some way too, but the character stays where it is. */
function getsAlong({ skeleton, rig, armature, legLength }: MeasureContext, analysis: ClipAnalysis, floor: number) {
  const { clip, rootMotion, loop } = analysis;
  if (!rootMotion) return false;
  const distance = farthestOf(rootMotion.trajectory) / legLength;
  if (loop !== 'none' || distance > FAR) return true;
  const play = playerOf(skeleton, clip, armature.withAncestors([rig.pelvis]));
  const standing = armature.origins[rig.pelvis].y - rig.floor;
  const isUp = (time: number): boolean => positionOf(play(time)[rig.pelvis]).y - floor > DOWN * standing;
  return isUp(0) && isUp(clip.duration) && (distance > LUNGE || Math.abs(rootMotion.yaw) > TWIST);
}

/** A clip's travel: its root bone's if that moves, and else that of the hips, if they take the character anywhere. */
export function travelOf(context: MeasureContext, analysis: ClipAnalysis, floor: number): RootMotion | undefined {
  const { rig, armature, legLength } = context;
  const { rootMotion, loop } = analysis;
  if (!rootMotion) return undefined;
  const root = rig.roots.find((joint) => joint !== rig.pelvis && armature.carriedBy(joint).has(rig.pelvis));
  const bone = root === undefined ? undefined : pathOf(context, analysis, root);
  const isKeyed = bone && Math.max(farthestOf(bone) / legLength, Math.abs(turnOf(bone))) > STILL;
  if (!isKeyed && !getsAlong(context, analysis, floor)) return undefined;
  const found = isKeyed ? bone : rootMotion.trajectory;
  const turns = isKeyed ? Math.abs(turnOf(bone)) > STILL : rootMotion.yaw !== 0;
  // Hips may be held turned, as in a fighter's stance, which is the pose's and not the trajectory's.
  const trajectory = { ...found, yaw: found.yaw.map((angle) => (turns ? angle - found.yaw[0] : 0)) };
  return along(loop !== 'none' && !turns ? evened(trajectory) : trajectory);
}

/**
 * The travel of a clip that has to be brought home first: a recording, which may also face any way, or one that was
 * made far from where its character stands. Undefined for any other.
 */
export function fromAfar(
  context: MeasureContext,
  { centre, legLength }: Body,
  analysis: ClipAnalysis,
  isRecording: boolean,
): RootMotion | undefined {
  const hips = pathOf(context, analysis, context.rig.pelvis);
  if (!isRecording && Math.hypot(hips.x[0] - centre.x, hips.z[0] - centre.z) < FAR * legLength) return undefined;
  const held = (values: Float64Array): Float64Array => Float64Array.of(values[0], values[0]);
  const way = analysis.rootMotion?.trajectory ?? {
    ...hips,
    x: held(hips.x),
    z: held(hips.z),
    yaw: new Float64Array(2),
  };
  // The hips of someone who walks swing to both sides of the way that they face.
  const facing = median(range(hips.yaw.length, (at) => hips.yaw[at]).slice(0, Math.ceil(analysis.frameRate / 2)));
  return along({ ...way, yaw: way.yaw.map((angle) => angle + (isRecording ? facing : 0)) });
}
