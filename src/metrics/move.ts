import { type Clip, type ClipMetadata, leavesHeightToGame, type MoveEnd } from '../core/clip.ts';
import { type Player, playerOf } from '../core/player.ts';
import { positionOf, subtree } from '../core/skeleton.ts';
import { carriedAt, travelled } from '../core/travel.ts';
import { clamp, max } from '../math/scalar.ts';
import { Matrix4, type Vector3 } from '../math/three.ts';
import type { MeasureContext } from './context.ts';

/** Seconds over which the hips' velocity is taken on each side of a join. */
const MOMENT = 1 / 120;

/** Plays the legs of a move or a fall as a game shows them: along the trajectory, and lifted while in the air. */
export function playInGame({ skeleton, legChains, legLength }: MeasureContext, clip: Clip): Player {
  const { metadata, duration } = clip;
  const play = playerOf(skeleton, clip, legChains);
  if (!metadata?.trajectory && !leavesHeightToGame(metadata)) return play;
  const { rootMotion, contacts } = metadata as ClipMetadata;
  const place = new Matrix4();
  const placed: Matrix4[] = [];
  for (const joint of legChains) placed[joint] = new Matrix4();
  return (time) => {
    if (rootMotion) place.identity();
    else carriedAt(metadata as ClipMetadata, time, duration, place);
    if (leavesHeightToGame(metadata) && !contacts.some(({ start, end }) => start <= time && time <= end))
      place.elements[13] += legLength;
    const world = play(time);
    for (const joint of legChains) placed[joint].multiplyMatrices(place, world[joint]);
    return placed;
  };
}

/** The body's joints at `time`, and the hips' level velocity over the `step` from there, as the body sees them. */
function stateAt(
  { skeleton, armature, rig }: MeasureContext,
  clip: Clip,
  metadata: ClipMetadata,
  time: number,
  step: number,
): { joints: Vector3[]; velocity: Vector3 } {
  const play = playerOf(skeleton, clip);
  const toBody = travelled(metadata, time).invert();
  const placesAt = (when: number, joints: readonly number[]): Vector3[] => {
    const world = play(when);
    const place = metadata.rootMotion ? toBody : carriedAt(metadata, when, clip.duration).premultiply(toBody);
    return joints.map((joint) => positionOf(world[joint]).applyMatrix4(place));
  };
  // What is keyed to follow a joint cuts the corner between two frames, so that joint speaks for it.
  const followers = new Set(rig.attachments.flatMap(({ joint }) => subtree(skeleton, joint)));
  const own = [...armature.carriedBy(rig.pelvis)].filter((joint) => !followers.has(joint));
  const joints = placesAt(time, [rig.pelvis, ...own]);
  const [later] = placesAt(time + step, [rig.pelvis]);
  return { joints, velocity: later.sub(joints[0]).divideScalar(step).setY(0) };
}

/** The loop that a move's end names, if it is among `clips`. */
export const loopAt = ({ clip }: MoveEnd, clips: readonly Clip[]): Clip | undefined =>
  clips.find(({ name, metadata }) => name === clip && metadata?.loop);

/**
 * At the worse of a move's two ends: how far any joint jumps, and by how much the hips' level velocity changes, in
 * world units. Undefined for a clip that joins none of `clips`.
 */
export function joinsOf(
  context: MeasureContext,
  move: Clip,
  clips: readonly Clip[],
): { gap: number; jolt: number } | undefined {
  const { metadata, duration } = move;
  const ends = [metadata?.from, metadata?.to].flatMap((end, isLast) => {
    const loop = end && loopAt(end, clips);
    if (!metadata || !end || !loop?.metadata) return [];
    const step = isLast ? -MOMENT : MOMENT;
    const own = stateAt(context, move, metadata, isLast * duration, step);
    // The loop is watched over the moment that the move stands in for.
    const time = (clamp(end.phase, 0, 1) * loop.duration) / Math.max(1, loop.metadata.cycles);
    const other = stateAt(context, loop, loop.metadata, time + step < 0 ? loop.duration : time, step);
    const gap = max(own.joints.map((place, joint) => place.distanceTo(other.joints[joint])));
    // A falling body has whatever velocity the game gives it.
    const isCarried = loop.metadata.gait === 'fall' && metadata.velocity.some(Boolean);
    return { gap, jolt: isCarried ? 0 : own.velocity.distanceTo(other.velocity) };
  });
  return ends.length ? { gap: max(ends.map(({ gap }) => gap)), jolt: max(ends.map(({ jolt }) => jolt)) } : undefined;
}
