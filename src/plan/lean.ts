import type { Body } from '../body/body.ts';
import type { BodyLeg } from '../body/leg.ts';
import { lookUp } from '../math/curves.ts';
import { clamp, max, radians, range, square, TAU } from '../math/scalar.ts';
import { smooth } from '../math/smooth.ts';
import { Vector3 } from '../math/three.ts';
import { between, turnLevel } from '../math/vector.ts';
import { gravityFor } from './gait/pace.ts';
import { longestSweep } from './gait/reach.ts';
import { CHEST_PULL } from './manner/arms.ts';
import { addScaled, type MannerChannel, type MannerTrack } from './manner/manner.ts';
import type { Tilts } from './motion-plan.ts';
import type { Seconds, Timeline } from './timeline.ts';
import { type Trajectory, yawAt } from './trajectory.ts';

// The level half of the balance: a body stands along gravity plus its acceleration. Its feet go out from under it, and
// its trunk tilts, by that one angle. solve/balance.ts is the other half, which needs the posed body.

/** The sharpest lean. A game's character accelerates harder than any grip could hold. */
const MAX_LEAN = radians(40);
/** A body cannot tilt to and fro in less than this share of its period as a pendulum. */
const QUICKEST = 0.35;
/** A back bends farther forwards than the body's line does, and less far backwards. */
const TRUNK = { forwards: 1.25, backwards: 0.55 };
/** The shares of the trunk's tilt that a biped's pelvis and head take. The eyes stay nearly level. */
const [PELVIS, HEAD] = [0.7, 0.35];
/** A foot goes no farther along its stance than this share of the sweep that the stance leaves unused. */
const SPARE_SHARE = 0.4;

const [PUSH, OTHER] = [new Vector3(), new Vector3()];

const positionAt = ({ x, z, first }: Trajectory, sample: number, target: Vector3): Vector3 =>
  target.set(lookUp(x, sample - first), 0, lookUp(z, sample - first));

const bendIn = (values: Float64Array, at: number, span: number): number =>
  lookUp(values, at - span) + lookUp(values, at + span) - 2 * lookUp(values, at);

/** The trajectory's acceleration over `span` samples either side of one, in root space and in g. */
function pushAt(gravity: number, { interval }: Timeline, root: Trajectory, sample: number, span: number): Vector3 {
  const at = sample - root.first;
  PUSH.set(bendIn(root.x, at, span), 0, bendIn(root.z, at, span)).divideScalar(gravity * square(span * interval));
  // What is left of a steady speed is rounding.
  return PUSH.lengthSq() < 1e-12 ? PUSH.set(0, 0, 0) : turnLevel(PUSH, -yawAt(root, sample));
}

/** Feet that stand far apart along an axis bear a push by sharing the load, so a spider hardly leans. */
function leanShare({ legs, centre, size }: Body, axis: Vector3): number {
  const spread = max(legs.map(({ hip, end }) => Math.abs(between(centre, legs.length > 2 ? end : hip).dot(axis))));
  return 1 / (1 + square((2 * spread) / size));
}

const angleOf = (push: number): number => MAX_LEAN * Math.tanh(Math.atan(push) / MAX_LEAN);

/** How far from its steady place a foot stands, in root space: behind to push, ahead to brake, outside in a bend. */
export function footLead(
  body: Body,
  leg: BodyLeg,
  timeline: Timeline,
  root: Trajectory,
  { land, lift }: { land: Seconds; lift: Seconds },
): Vector3 {
  const [from, to] = [land / timeline.interval, lift / timeline.interval];
  const travel = positionAt(root, from, PUSH).distanceTo(positionAt(root, to, OTHER));
  const push = pushAt(gravityFor(body), timeline, root, (from + to) / 2, Math.max(1, (to - from) / 2)).clone();
  if (!push.lengthSq()) return push;
  const height = leg.hip.y - body.rig.floor;
  const [ahead, left] = [body.forward, body.left].map(
    (axis) => -height * Math.sin(leanShare(body, axis) * angleOf(push.dot(axis))),
  );
  const spare = Math.max(0, SPARE_SHARE * (longestSweep(body, leg, body.forward) - travel));
  return push
    .copy(body.left)
    .multiplyScalar(left)
    .addScaledVector(body.forward, clamp(ahead, -spare, spare));
}

/** The lean along a trajectory, if it has any. A clip that begins or ends at a steady velocity is upright there. */
export function leanOf(body: Body, timeline: Timeline, root: Trajectory): Tilts | undefined {
  const { first, last, count, interval, cyclic } = timeline;
  const gravity = gravityFor(body);
  if (cyclic) {
    // A loop goes straight on, or round a circle at one rate.
    const push = pushAt(gravity, timeline, root, 1, 1);
    if (!push.lengthSq()) return undefined;
    const [ahead, left] = [body.forward, body.left].map((axis) =>
      new Float64Array(count).fill(leanShare(body, axis) * angleOf(push.dot(axis))),
    );
    return { ahead, left };
  }
  const [ahead, left] = range(2, () => new Float64Array(count));
  for (let slot = 1; slot < count - 1; slot++) {
    const push = pushAt(gravity, timeline, root, first + slot, 1);
    ahead[slot] = push.dot(body.forward);
    left[slot] = push.dot(body.left);
  }
  if (!ahead.some(Boolean) && !left.some(Boolean)) return undefined;
  const isSteady = (slot: number): boolean => Math.abs(ahead[slot]) + Math.abs(left[slot]) < 1e-3;
  const [startsSteady, endsSteady] = [-1, last + 1].map((sample) => isSteady(clamp(sample - first, 0, count - 1)));
  // Keys are a frame apart, so it is upright for that long, or the hips would jolt at a join.
  const { samplesPerFrame } = timeline;
  const [from, to] = [
    startsSteady ? samplesPerFrame + 1 - first : 0,
    endsSteady ? last - samplesPerFrame - first : count,
  ];
  const [floors, ceilings] = [-Infinity, Infinity].map((bound) => new Float64Array(count).fill(bound, from, to));
  const wavelength = (QUICKEST * TAU * Math.sqrt(body.size / gravity)) / interval;
  const eased = (pushes: Float64Array, axis: Vector3): Float64Array => {
    if (!pushes.some(Boolean)) return pushes;
    const share = leanShare(body, axis);
    return smooth({ values: pushes.map((push) => share * angleOf(push)), floors, ceilings }, wavelength);
  };
  return { ahead: eased(ahead, body.forward), left: eased(left, body.left) };
}

/** A manner whose trunk goes with a lean, on legs that give under the greater load. */
export function leaning(body: Body, manner: MannerTrack, { ahead, left }: Tilts): MannerTrack {
  const isBiped = body.legs.length <= 2;
  const level = leanShare(body, body.forward);
  const pitches = ahead.map((angle) => angle * (isBiped ? TRUNK[angle > 0 ? 'forwards' : 'backwards'] : level));
  const drops = ahead.map((angle, k) => (Math.cos(angle) * Math.cos(left[k]) - 1) / 2);
  const changes: [MannerChannel, Float64Array, number][] = [
    ['pelvisUp', drops, isBiped ? 0.5 : 1.5],
    ['hipsPitch', pitches, isBiped ? PELVIS : 1],
    ['chestPitch', pitches, 1],
    ['headPitch', pitches, HEAD],
    ['hipsRoll', left, isBiped ? -PELVIS : -1],
    ['chestRoll', left, -1],
    ['headRoll', left, -HEAD],
    // Arms hang along the lean too, and not plumb.
    ['leftSpread', left, CHEST_PULL - 1],
    ['rightSpread', left, 1 - CHEST_PULL],
  ];
  const leant = { ...manner };
  for (const [channel, angles, share] of changes) {
    leant[channel] = manner[channel].slice();
    addScaled(leant[channel], angles, share);
  }
  return leant;
}
