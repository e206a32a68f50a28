// Brings a body that has the source's angles to the floor, so that it rests on what the source rests on.
import { type BodyLeg, hipIn } from '../../body/leg.ts';
import type { Posture } from '../../core/posture.ts';
import { clamp, max, radians, range, square } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { riseFor, UP } from '../../math/vector.ts';
import { SOFT_REACH } from '../../plan/clip/steps.ts';
import { endIn } from '../../pose/reference.ts';
import type { Actor } from './actor.ts';
import { bendBack } from './bend-back.ts';
import { fitFeet } from './feet.ts';
import { EASE, type Sequence, smoothOver } from './sequence.ts';
import { lowOf, type Part } from './surface.ts';
import type { Touch, Touches } from './touches.ts';

/** A knee or a back that touches counts for this many feet in the body's height, since a leg can bend to its foot. */
const BODY_WEIGHT = 20;
/** With nothing near the floor the body keeps its line between take-off and landing, and so its flight. */
const FLYING_WEIGHT = 1e-4;
/** A knee folds no farther to put its foot down. */
const MAX_FOLD = radians(150);
/** Seconds. No head comes down to the floor and goes up again more quickly. */
const GLANCE = 0.1;
const MAX_PITCH = radians(30);

const [POINT, HIP, END, AXIS] = range(4, () => new Vector3());
const TURN = new Quaternion();

/** A part of the target, with what is asked of it. */
interface Prop {
  part: Part;
  touch: Touch;
  weight: number;
  /** Whether it holds up the front of a body on four legs or more. */
  isFore: boolean;
}

function propsOf({ body, surface }: Actor, touches: Touches): Prop[] {
  const rearmost = max(body.legs.map(({ leg }) => leg.pair));
  const legs = body.legs.flatMap(({ leg }, i) => [
    { part: surface.feet[i], touch: touches.feet[i], weight: 1, isFore: 2 * leg.pair < rearmost },
    { part: surface.knees[i], touch: touches.knees[i], weight: BODY_WEIGHT, isFore: 2 * leg.pair < rearmost },
  ]);
  const trunk = [
    { part: surface.hips, touch: touches.hips, weight: BODY_WEIGHT, isFore: false },
    { part: surface.chest, touch: touches.chest, weight: BODY_WEIGHT, isFore: true },
  ];
  return [...trunk, ...legs].filter(({ part }) => part.length);
}

/** By pose: the rise that some props want on average, and how much they want it. */
interface Wishes {
  values: Float64Array;
  weights: Float64Array;
}

const noWishes = (count: number): Wishes => ({ values: new Float64Array(count), weights: new Float64Array(count) });

function noteWish(posture: Posture, props: readonly Prop[], k: number, { values, weights }: Wishes): void {
  for (let i = 0; i < props.length; i++) {
    const { part, touch, weight } = props[i];
    if (!touch.weights[k]) continue;
    // Squared, so that a foot which has just lifted soon leaves the height to the one that stands.
    const own = weight * square(touch.weights[k]);
    values[k] += own * (touch.heights[k] - lowOf(posture, part));
    weights[k] += own;
  }
  if (weights[k]) values[k] /= weights[k];
}

/** The level line from the middle of the hind hips to that of the fore ones. */
function lengthwiseIn(posture: Posture, legs: readonly BodyLeg[]): Vector3 {
  hipIn(posture, legs[0], AXIS).add(hipIn(posture, legs[1], HIP));
  AXIS.sub(hipIn(posture, legs[legs.length - 1], HIP)).sub(hipIn(posture, legs[legs.length - 2], HIP));
  return AXIS.setY(0).divideScalar(2);
}

/** A long body tips until both of its ends reach the floor, as a horse must to sit as a fox does. */
function pitchToFloor({ body: { legs, rig } }: Actor, sequence: Sequence, props: readonly Prop[]): void {
  const { poses, count } = sequence;
  const [fore, hind] = [true, false].map((end) => props.filter(({ isFore }) => isFore === end));
  const [front, back, wanted] = range(3, () => noWishes(count));
  for (let k = 0; k < count; k++) {
    const posture = poses.load(k);
    noteWish(posture, fore, k, front);
    noteWish(posture, hind, k, back);
    const shared = Math.min(1, front.weights[k], back.weights[k]);
    const pitch = Math.atan2(front.values[k] - back.values[k], lengthwiseIn(posture, legs).length());
    wanted.values[k] = shared && clamp(pitch, -MAX_PITCH, MAX_PITCH);
    wanted.weights[k] = Math.max(shared, FLYING_WEIGHT);
  }
  // The swing of single legs is theirs to make up for, so this follows only what lasts.
  const pitches = smoothOver(sequence, wanted, 3 * EASE);
  for (let k = 0; k < count; k++) {
    const posture = poses.load(k);
    posture.rotate(rig.pelvis, TURN.setFromAxisAngle(lengthwiseIn(posture, legs).cross(UP).normalize(), pitches[k]));
    TURN.conjugate();
    for (const { limb } of legs) posture.rotate(limb.joints[0], TURN);
    poses.save(k);
  }
}

/** By pose, the least and the most that the body may rise. */
interface Bounds {
  floors: Float64Array;
  ceilings: Float64Array;
}

/** Narrows the bounds to those at which a leg can raise its foot by `lift` from where it is. */
function narrowToReach(posture: Posture, leg: BodyLeg, lift: number, k: number, { floors, ceilings }: Bounds): void {
  const { limb } = leg;
  const span = endIn(posture, leg, END).distanceTo(posture.positionOf(limb.joints[0], HIP));
  END.y += lift;
  ceilings[k] = Math.min(ceilings[k], riseFor(HIP, END, Math.max(span, SOFT_REACH * limb.maxSpan)));
  const folded = limb.hinges.length === 1 ? limb.span(MAX_FOLD) : 0;
  if (square(HIP.x - END.x) + square(HIP.z - END.z) < square(folded))
    floors[k] = Math.max(floors[k], riseFor(HIP, END, folded));
}

/**
 * How far the body must rise in each pose to rest on its props.
 *
 * @param solid The parts that must not sink.
 */
function risesOf(
  { body, surface }: Actor,
  sequence: Sequence,
  touches: Touches,
  props: readonly Prop[],
  solid: readonly Prop[],
): Float64Array {
  const { poses, count } = sequence;
  const wishes = noWishes(count);
  const [floors, ceilings] = [-Infinity, Infinity].map((bound) => new Float64Array(count).fill(bound));
  const bounds = { floors, ceilings };
  for (let k = 0; k < count; k++) {
    const posture = poses.load(k);
    noteWish(posture, props, k, wishes);
    wishes.weights[k] = clamp(wishes.weights[k], FLYING_WEIGHT, BODY_WEIGHT);
    for (let i = 0; i < solid.length; i++) {
      const floor = solid[i].touch.floors[k];
      if (floor > -Infinity)
        floors[k] = Math.max(floors[k], floor - lowOf(posture, solid[i].part, floor + body.size / 2));
    }
    for (let i = 0; i < body.legs.length; i++) {
      const { weights, heights } = touches.feet[i];
      if (weights[k] === 1)
        narrowToReach(posture, body.legs[i], heights[k] - lowOf(posture, surface.feet[i]), k, bounds);
    }
    ceilings[k] = Math.max(floors[k], ceilings[k]);
  }
  return smoothOver(sequence, { values: wishes.values, weights: wishes.weights, floors, ceilings });
}

function raiseBody({ body }: Actor, { poses, count }: Sequence, rises: Float64Array): void {
  for (let k = 0; k < count; k++) {
    poses.load(k).translate(body.rig.pelvis, POINT.set(0, rises[k], 0));
    poses.save(k);
  }
}

/** Whether any of these parts comes near enough to the floor to be in it once the body has found its height. */
function mayGround({ body }: Actor, { poses, count, interval }: Sequence, parts: readonly Prop[]): boolean {
  const near = body.rig.floor + body.size / 3;
  for (let k = 0; k < count; k += Math.ceil(GLANCE / interval)) {
    const posture = poses.load(k);
    for (const { part } of parts) if (lowOf(posture, part, near) < near) return true;
  }
  return false;
}

export function restOnFloor(actor: Actor, sequence: Sequence, touches: Touches): void {
  const { body, surface } = actor;
  const props = propsOf(actor, touches);
  const rear = props.filter(({ part, weight }) => weight > 1 && part !== surface.chest);
  const front = (['chest', 'head'] as const).map((name) => ({
    part: surface[name],
    touch: touches[name],
    weight: BODY_WEIGHT,
    isFore: true,
  }));
  if (body.legs.length > 3) pitchToFloor(actor, sequence, props);
  const solid = [...rear, ...front];
  const asked = [...solid.map(({ touch }) => touch), ...touches.hands];
  if (asked.some(({ weights }) => weights.some(Boolean)) || mayGround(actor, sequence, front)) {
    raiseBody(actor, sequence, risesOf(actor, sequence, touches, props, rear));
    bendBack(actor, sequence, touches);
    // Bending a leg to its foot moves its knee, so the height is settled once more after that.
    fitFeet(actor, sequence, touches);
  }
  fitFeet(actor, sequence, touches, risesOf(actor, sequence, touches, props, solid));
}
