import { type ClipMetadata, isRetargeted, mayBeOnTerrain } from '../core/clip.ts';
import { type Ground, planeGround } from '../core/ground.ts';
import { travelOf } from '../core/travel.ts';
import { transformPoint } from '../math/rigid-transform.ts';
import { clamp, max, min, radians, sum } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import type { MeasureContext } from './context.ts';
import { fitVelocity } from './fit-velocity.ts';
import { floorOf, tiltOf } from './floor.ts';
import { MIN_TURN } from './loop.ts';
import { playInGame } from './move.ts';
import type { ClipShape, RootMotion } from './shape.ts';
import { spansOf } from './spans.ts';
import { USUAL_RATE } from './timing.ts';
import { type FootTrace, HELD, type Trace, traceFeet } from './trace.ts';
import { farthestOf, lengthOf } from './trajectory.ts';

/** A velocity is taken over this share of a cycle. */
export const MOMENTS_PER_CYCLE = 210;
/** In a recording with more frames a second, a millimetre of the markers' jitter would read as a tenth of a walk's speed. */
const FASTEST_STEADY_RATE = 45;
const MAX_SAMPLES = 20_000;
/** Under this many leg lengths a second, a clip does not travel. */
const MIN_SPEED = 0.02;
/** A body that turns within this many leg lengths of its start, for each radian up to two, is on the spot. */
const SPOT = 0.4;
/** This share at each end of a touch is landing or leaving, and does not count as slide. */
export const TOUCH_ENDS = 0.1;

/** How the body gets over the ground. */
interface GroundMotion {
  /** World units per second: declared, fitted to the feet, or from where root motion starts to where it ends. */
  velocity: Vector3;
  /** Level, along the way. 0 for a clip that stays where it is. */
  speed: number;
  /** Radians a second to the left, on average. */
  spin: number;
  /** The point of the floor about which an in-place clip is to be turned. */
  pivot: Vector3;
}

/** What a clip's feet do, and the motion over the ground against which that is judged. */
export interface Footwork extends Trace, GroundMotion {
  context: MeasureContext;
  shape: ClipShape;
  loops: boolean;
  /** Whether heights are above the given ground, and not above a plane. */
  onTerrain: boolean;
  /** The height, as samples give it, at which the feet stand. */
  floor: number;
  /** [dy/dx, dy/dz] of the plane above which heights are taken. */
  gradient: [number, number];
}

function keyedMotion({ legLength, centre }: MeasureContext, { trajectory, move, yaw }: RootMotion): GroundMotion {
  const { duration, x, z } = trajectory;
  const start = new Vector3(x[0], 0, z[0]);
  const turn = Math.abs(yaw);
  const onTheSpot = turn > MIN_TURN && farthestOf(trajectory) < SPOT * Math.min(turn, 2) * legLength;
  return {
    velocity: transformPoint(move, start).sub(start).divideScalar(duration),
    speed: onTheSpot ? 0 : lengthOf(trajectory) / duration,
    spin: yaw / duration,
    pivot: centre,
  };
}

function inPlaceMotion({ touch, centre }: MeasureContext, { feet }: Trace, metadata?: ClipMetadata): GroundMotion {
  const velocity = metadata ? new Vector3(...metadata.velocity) : fitVelocity(feet, touch);
  return {
    velocity,
    speed:
      metadata?.turnRate && !metadata.move && !travelOf(metadata).trajectory ? 0 : Math.hypot(velocity.x, velocity.z),
    spin: radians(metadata?.turnRate ?? 0),
    pivot: metadata?.pivot ? new Vector3(metadata.pivot[0], 0, metadata.pivot[1]) : centre,
  };
}

/** Samples a clip `perCycle` times a cycle. `ground` applies to a clip that travels and was not baked as a loop. */
export function footworkOf(context: MeasureContext, shape: ClipShape, perCycle: number, ground?: Ground): Footwork {
  const { clip, cycles, rootMotion } = shape;
  const { metadata } = clip;
  // A single pose is watched for a second.
  const duration = clip.duration || 1;
  const terrain = rootMotion && mayBeOnTerrain(metadata) ? ground : undefined;
  const isRecording = rootMotion && !metadata && shape.loop === 'none';
  const jitters = isRecording && shape.frameRate > FASTEST_STEADY_RATE;
  const sampling = {
    duration,
    count: Math.min(Math.round(perCycle * cycles), MAX_SAMPLES),
    moment: jitters ? 1 / USUAL_RATE : duration / cycles / MOMENTS_PER_CYCLE,
  };
  const play = playInGame(context, clip);
  const traceOver = (gradient?: [number, number]): Trace =>
    traceFeet(context, play, sampling, terrain ?? (gradient && planeGround(0, gradient)));
  const declared = traceOver(metadata?.groundGradient);
  const motion =
    rootMotion && !metadata?.move && !isRetargeted(clip)
      ? keyedMotion(context, rootMotion)
      : inPlaceMotion(context, declared, metadata);
  const tilt = isRecording && !terrain ? tiltOf(context, declared, motion.speed) : undefined;
  const trace = tilt ? traceOver(tilt) : declared;
  return {
    context,
    shape,
    ...trace,
    ...motion,
    ...(motion.speed < MIN_SPEED * context.legLength && { velocity: new Vector3(), speed: 0 }),
    loops: shape.loop !== 'none' && !terrain,
    onTerrain: Boolean(terrain),
    floor:
      terrain && !metadata
        ? 0
        : metadata?.gait === 'fall' || isRetargeted(clip)
          ? context.rig.floor
          : floorOf(trace, metadata?.contacts),
    gradient: tilt ?? metadata?.groundGradient ?? [0, 0],
  };
}

/**
 * Whether a foot is held to the ground at a sample. A retargeted clip may drag a foot, or tread water, as its artist
 * meant it to, so it is held only to the contacts that it declares.
 */
function isHeld({ shape: { clip }, context, feet, times }: Footwork, foot: FootTrace): (sample: number) => boolean {
  if (!isRetargeted(clip)) return () => true;
  const { name } = context.rig.legs[feet.indexOf(foot)];
  const own = clip.metadata?.contacts.filter(({ leg }) => leg === name) ?? [];
  return (sample) => own.some(({ start, end }) => start <= times[sample] && times[sample] <= end);
}

/** Each foot's heights, in the samples in which it is held to the ground. */
const heldHeights = (footwork: Footwork): Float64Array[] =>
  footwork.feet.map((foot) => {
    const counts = isHeld(footwork, foot);
    return foot.low.filter((_, sample) => counts(sample));
  });

/** How far the lowest sole gets under the floor, in world units. */
export const sinkOf = (footwork: Footwork): number => Math.max(0, footwork.floor - min(heldHeights(footwork).map(min)));

/** How far above the floor a retargeted clip has a foot that it declares to be down, in world units. */
export const hoverOf = (footwork: Footwork): number =>
  Math.max(0, max(heldHeights(footwork).map(max)) - footwork.floor);

/** What slip is a share of: the speed, or a leg length a second for a clip that has none and for a slow move. */
export function slipScaleOf({ speed, context, shape: { clip } }: Footwork): number {
  if (!clip.metadata || !(clip.metadata.move || isRetargeted(clip))) return speed || context.legLength;
  // A reversal is fast, though it ends near where it began.
  const { trajectory = [] } = travelOf(clip.metadata);
  const length = sum(trajectory.slice(1).map(([x, z], i) => Math.hypot(x - trajectory[i][0], z - trajectory[i][1])));
  return Math.max(speed, length / clip.duration, context.legLength);
}

function slipAt({ held, firstHeld }: FootTrace, sample: number, ceiling: number, footwork: Footwork): number {
  const { velocity, spin, pivot, shape } = footwork;
  // A game adds the pace to every point of an in-place clip. A move is traced along its trajectory.
  const share = shape.rootMotion || shape.clip.metadata?.trajectory ? 0 : 1;
  let slowest = Infinity;
  for (let at = firstHeld[sample]; at < firstHeld[sample + 1]; at += HELD.size) {
    if (!(held[at + HELD.from] < ceiling && held[at + HELD.to] < ceiling)) continue;
    const x = held[at + HELD.vx] + share * (velocity.x + spin * (held[at + HELD.z] - pivot.z));
    const z = held[at + HELD.vz] + share * (velocity.z - spin * (held[at + HELD.x] - pivot.x));
    slowest = Math.min(slowest, x * x + z * z);
  }
  return Math.sqrt(slowest);
}

/** By sample, how fast a foot's stillest point under `ceiling` moves over the ground; Infinity if it has none there. */
export function slipsUnder(foot: FootTrace, ceiling: number, footwork: Footwork): Float64Array {
  const counts = isHeld(footwork, foot);
  const slips = new Float64Array(foot.low.length).fill(Infinity);
  for (let sample = 0; sample < slips.length; sample++)
    if (foot.low[sample] < ceiling && counts(sample)) slips[sample] = slipAt(foot, sample, ceiling, footwork);
  return slips;
}

/** The mean slip of touching feet, as a percentage. Null if no foot ever touches the ground. */
export function slideOf(footwork: Footwork): number | null {
  let [total, weights] = [0, 0];
  for (const foot of footwork.feet) {
    const slips = slipsUnder(foot, footwork.floor + footwork.context.touch, footwork);
    for (const { first, length } of spansOf(Array.from(slips, Number.isFinite), footwork.loops)) {
      const ends = length < slips.length ? TOUCH_ENDS * length : 0;
      for (let at = 0; at < length; at++) {
        const weight = clamp(Math.min(at + 1, length - ends) - Math.max(at, ends), 0, 1);
        total += weight * slips[(first + at) % slips.length];
        weights += weight;
      }
    }
  }
  return weights ? (100 * total) / weights / slipScaleOf(footwork) : null;
}
