import { type Body, pivotOf } from '../../body/body.ts';
import { lerp, min, power, radians, smoothstep, square, sum, unwrap } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { rotationAbout, UP } from '../../math/vector.ts';
import type { Likeness } from '../like/likeness.ts';
import type { TravelOptions } from './cycle.ts';
import type { Direction } from './directions.ts';
import type { Gait } from './gaits.ts';
import { type Lean, solveLean } from './lean.ts';
import type { Pace } from './pace.ts';
import { DEFAULT_PARAMETERS, type GaitParameters } from './parameters.ts';
import { clearStride, longestSweep, walkingPlace } from './reach.ts';

/** How long a cycle is, and how it is sampled. */
export interface Cadence {
  pace: Pace;
  stanceShare: number;
  samplesPerCycle: number;
  samplesPerFrame: number;
}

/** What all the clips of one gait share. */
export interface GaitPlan extends Cadence {
  gait: Gait;
  parameters: GaitParameters;
  /** When each leg strikes, 0 up to 1. */
  phases: number[];
  /** Whether the hips turn into the travel, so that the feet pass each other in every direction. */
  crosses: boolean;
  /** Where they do: the cadence of the directions that step backwards, if it is another. */
  rear?: Cadence;
  /** An artist's manner to move in. */
  like?: Likeness;
}

/** One cycle of a gait in one direction, at one speed. Angles are radians, to the left. */
export interface Stride extends GaitPlan {
  /** One cycle's travel on level ground, in root space. */
  step: Vector3;
  /** One cycle's turn. */
  turn: number;
  /** That as a share of the most that it could be, -1 to 1. */
  turning: number;
  /** Of the hips and feet against the character's forward. */
  hipYaw: number;
  /** The step as the hips see it, in shares of a whole stride along each of their axes. */
  travel: Required<TravelOptions>;
  lean: Lean;
  /** By leg, where an artist's idle has the feet. */
  footprints?: readonly Footprint[];
  /** Present while one stride changes into another: the two, and how far it has got, 0 to 1. The rest is the first's. */
  blend?: { from: Stride; to: Stride; share: number };
}

/** Where a limb ends, seen from above, and how far its foot is turned to the left, in root space. */
export interface Footprint {
  home: Vector3;
  yaw: number;
}

/** A side step against a forward stride. The first is from people; a sprawled body is hardly worse sideways. */
const SIDE_SHARES = { upright: 0.4, bent: 0.5, sprawled: 0.7 };
/** At 2 the strides of all directions make an ellipse. Less puts a diagonal nearer to midway, so it blends both ways. */
const ROUNDNESS = 1.4;
/** Side steps and turns use this share of what the legs can reach. */
const SIDE_REACH = 0.8;
/** People who strafe turn their hips by 80 to 90°. */
const CROSS_TURN = 84 / 90;

/** In shares of the body's size, before `backwardStrideScale`. */
const MAX_LIKE_BACK_SWEEP = 0.9;

/** Strides against the gait's natural one: the longest of a jog, and the shortest of a sprint, at twice its speed. */
const [JOG, SPRINT] = [1.08, 1.48];

export const speedOf = ({ step, pace }: Stride): number => step.length() / pace.duration;

/** How much of a sprint a stride is, 0 to 1. */
export const sprintOf = ({ gait, pace, travel }: Stride): number =>
  gait.steps.sprint ? Math.max(0, travel.forward) * smoothstep(JOG, SPRINT, pace.effort) : 0;

export const leanInto = (
  { forwardLean, backwardLean, lateralLean, headYaw }: GaitParameters,
  { forward, lateral }: Stride['travel'],
): Lean => solveLean({ forward, lateral, forwardLean, backwardLean, lateralLean, headYaw });

function sideStride(body: Body, { parameters, pace, phases, stanceShare }: GaitPlan): number {
  const isSprawled = body.legs.every(({ build }) => build === 'sprawled');
  const sweep = min(body.legs.map((leg) => longestSweep(body, leg, body.left)));
  // A leg under the body may not cross its twin, so it can use only the outer half of its reach.
  const longest = sweep / (isSprawled ? stanceShare : 0.5 + Math.min(stanceShare, 0.5));
  const natural = Math.min(
    pace.stride * min(body.legs.map(({ build }) => SIDE_SHARES[build])),
    SIDE_REACH * longest,
    clearStride(body, phases, stanceShare, body.left),
  );
  return Math.min((natural * parameters.lateralAmplitude) / DEFAULT_PARAMETERS.lateralAmplitude, longest);
}

/** An artist's long step relies on a roll from heel to toe, which a foot that steps backwards lacks. */
function backStride({ size }: Body, { parameters, pace, stanceShare, like }: GaitPlan): number {
  const longest = like?.takesSteps ? (MAX_LIKE_BACK_SWEEP * size) / stanceShare : Infinity;
  return parameters.backwardStrideScale * Math.min(pace.stride, longest);
}

/** The hips turn most of the way into the travel, or away from it where the feet step backwards. */
function crossingStride(body: Body, shared: GaitPlan, { degrees, isRear }: Direction): Stride {
  const { parameters, pace } = shared;
  const angle = radians(degrees);
  const offLine = unwrap(isRear ? angle - Math.PI : angle, 0);
  const hipYaw = -CROSS_TURN * offLine;
  const lengthwise = isRear ? parameters.backwardStrideScale : 1;
  const share = lerp(lengthwise, parameters.sidewaysStrideScale, square(Math.sin(angle)));
  const step = body.forward
    .clone()
    .applyAxisAngle(UP, -angle)
    .multiplyScalar(share * pace.stride);
  const travel = { forward: isRear ? -1 : 1, lateral: 0 };
  const lean = leanInto(parameters, travel);
  return { ...shared, pace: { ...pace, effort: share * pace.effort }, step, turn: 0, turning: 0, hipYaw, travel, lean };
}

export function travelStride(body: Body, shared: GaitPlan, direction: Direction): Stride {
  if (shared.crosses) return crossingStride(body, direction.isRear ? { ...shared, ...shared.rear } : shared, direction);
  const { parameters, pace } = shared;
  const angle = radians(direction.degrees);
  const hipYaw = body.legs.length > 2 ? 0 : -radians(parameters.diagonalTurn) * Math.sin(2 * angle);
  const [ahead, aside] = [Math.cos(angle + hipYaw), Math.sin(angle + hipYaw)];
  const lengthwise = ahead < 0 ? backStride(body, shared) : pace.stride;
  const parts = [ahead / lengthwise, aside / sideStride(body, shared)];
  const stride = power(sum(parts.map((part) => power(Math.abs(part), ROUNDNESS))), -1 / ROUNDNESS);
  const step = body.forward.clone().applyQuaternion(rotationAbout(UP, -angle)).multiplyScalar(stride);
  const travel = { forward: stride * parts[0], lateral: stride * parts[1] };
  return { ...shared, step, turn: 0, turning: 0, hipYaw, travel, lean: leanInto(parameters, travel) };
}

export function standingStride(shared: GaitPlan): Stride {
  const travel = { forward: 0, lateral: 0 };
  return { ...shared, step: new Vector3(), turn: 0, turning: 0, hipYaw: 0, travel, lean: solveLean(travel) };
}

/** The most radians that the legs can turn the body by in one cycle on the spot. */
export function widestTurn(body: Body, { phases, stanceShare }: GaitPlan): number {
  return min(
    body.legs.map((leg) => {
      const around = UP.clone().cross(walkingPlace(body, leg).sub(pivotOf(body)));
      const radius = around.length() + 1e-9 * body.size;
      around.divideScalar(radius);
      const clear = clearStride(body, phases, stanceShare, around);
      return Math.min(SIDE_REACH * longestSweep(body, leg, around), clear) / radius;
    }),
  );
}

/** @param leftward 1 to turn left, -1 to turn right. */
export function turningStride(body: Body, shared: GaitPlan, leftward: number): Stride {
  const turn = leftward * Math.min(radians(shared.parameters.turnAngle), widestTurn(body, shared));
  return { ...standingStride(shared), turn, turning: leftward };
}

/** A stride that covers `share` of its ground, with the same vigour. */
export const shortened = (stride: Stride, share: number): Stride =>
  share === 1 ? stride : { ...stride, step: stride.step.clone().multiplyScalar(share) };

export const blended = (from: Stride, to: Stride, share: number): Stride => ({ ...from, blend: { from, to, share } });

/** A stride that has `share` of its vigour left, down to stepping on the spot at 0. It covers the same ground. */
export function subdued(stride: Stride, share: number): Stride {
  const travel = { forward: share * stride.travel.forward, lateral: share * stride.travel.lateral };
  return { ...stride, travel, lean: leanInto(stride.parameters, travel) };
}
