import type { Body } from '../body/body.ts';
import { radians, significant } from '../math/scalar.ts';
import type { MotionOptions } from '../options/motion-options.ts';
import { type Direction, parseDirections, withRearTwins } from '../plan/gait/directions.ts';
import type { Gait } from '../plan/gait/gaits.ts';
import {
  type GaitPlan,
  type Stride,
  speedOf,
  standingStride,
  travelStride,
  turningStride,
} from '../plan/gait/stride.ts';
import type { SourceGait } from '../source/learn/source-gaits.ts';
import { GaitbakeError } from '../support/error.ts';
import { type ClipRequest, nameOf } from './clip-request.ts';
import { speedAskedOf } from './plan-gaits.ts';

/** A direction that has less than this share of the speed that was asked for does not have it. */
const FULL_SPEED = 0.98;
/** By how much each hop turns the body. */
const CURVE = radians(24);

export const isForwardOnly = ({ isSprint, sits }: Gait): boolean => Boolean(isSprint || sits);

/** Refuses directions that leave a gait which goes only forwards with nothing that was asked for. */
export function checkForwards(gait: string, directions: readonly Direction[]): void {
  if (directions.some(({ degrees }) => !degrees)) return;
  const asked = directions.map(({ name }) => (typeof name === 'number' ? `${significant(name)}°` : name)).join(', ');
  throw new GaitbakeError(
    `a body can ${gait} only forwards, and not ${asked}`,
    'Leave out --directions, and add the gait "turn" for its turns.',
  );
}

/** The loops of one gait. */
export function listLoops(
  body: Body,
  shared: GaitPlan,
  directions: readonly Direction[],
  options: MotionOptions,
  sourceGaits: readonly SourceGait[] = [],
): ClipRequest[] {
  const { name: gait, motion } = shared.gait;
  const clip = (stride: Stride, direction?: string | number): ClipRequest => ({
    name: nameOf(options, gait, direction),
    gait,
    direction,
    stride,
  });
  if (motion === 'stand') return [clip(standingStride(shared))];
  if (motion === 'turn')
    return [clip(turningStride(body, shared, 1), 'left'), clip(turningStride(body, shared, -1), 'right')];
  const goesForwards = isForwardOnly(shared.gait) || (shared.gait.hops && !options.directions);
  const ways = goesForwards ? parseDirections([0]) : shared.crosses ? withRearTwins(directions) : directions;
  return ways.map((way) => ({
    ...clip(travelStride(body, shared, way), way.name),
    travel: { way, sourceGaits },
  }));
}

/** A hopper cannot turn on the spot in its own gait, so it has loops that curve. */
export const listCurves = (body: Body, shared: GaitPlan, options: MotionOptions): ClipRequest[] =>
  (['left', 'right'] as const).map((direction) => ({
    name: nameOf(options, shared.gait.name, `turn_${direction}`),
    gait: shared.gait.name,
    direction,
    stride: { ...travelStride(body, shared, parseDirections([0])[0]), turn: direction === 'left' ? CURVE : -CURVE },
  }));

/** Says which loops are slower than the speed that was asked for, unless the user chose steps that are. */
export function speedWarning(
  { legs }: Body,
  loops: readonly ClipRequest[],
  options: MotionOptions,
): string | undefined {
  if (options.strafe === 'step') return undefined;
  const slow = loops.flatMap(({ name, stride }) => {
    const [asked, speed] = [speedAskedOf(stride.gait, options), speedOf(stride)];
    const isSlow =
      stride.gait.motion === 'travel' && !stride.crosses && asked !== undefined && speed < FULL_SPEED * asked;
    return isSlow ? `${name} at ${significant(speed)}` : [];
  });
  if (!slow.length) return undefined;
  const remedy =
    legs.length > 2
      ? 'Give --strafe step to accept that'
      : 'Give --strafe cross for one speed, or --strafe step to accept that';
  return `only forward travel has the speed that was asked for: ${slow.join(', ')}. ${remedy}.`;
}
