// Brings a body that has the source's angles to the floor, so that it rests on what the source rests on.
import { hipIn } from '../../body/leg.ts';
import type { Posture } from '../../core/posture.ts';
import { clamp, max, radians, range, square } from '../../math/scalar.ts';
import { smooth } from '../../math/smooth.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { riseFor, UP } from '../../math/vector.ts';
import { SOFT_REACH } from '../../plan/clip/steps.ts';
import { endIn } from '../../pose/reference.ts';
import type { Actor } from './actor.ts';
import { fitFeet } from './feet.ts';
import { EASE, giveWay, type Sequence } from './give-way.ts';
import { LEANING } from './hands.ts';
import { lowOf, type Part } from './surface.ts';
import type { Touch, Touches } from './touches.ts';

/** A knee or a back that touches counts for this many feet in the body's height, since a leg can bend to its foot. */
const BODY_WEIGHT = 20;
/** With nothing near the floor the body keeps its line between take-off and landing, and so its flight. */
const FLYING_WEIGHT = 1e-4;
/** Radians by which the back, and the neck, may bend in all to keep a large head out of the floor. */
const [BACK_GIVE, NECK_GIVE] = [radians(50), radians(35)];
/** A knee folds no farther to put its foot down. */
const MAX_FOLD = radians(150);
/** In leg lengths: a part that sinks less is left to the body's rise. */
const SLIGHT = 0.01;
/** An arm that props the body up reaches this share of its length downwards, at most. */
const PROPPING = 0.97;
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

/** The rise that some props want on average, and how much they want it. */
function wishOf(posture: Posture, props: readonly Prop[], k: number): { rise: number; weight: number } {
  let [total, weights] = [0, 0];
  for (const { part, touch, weight } of props) {
    if (!touch.weights[k]) continue;
    // Squared, so that a foot which has just lifted soon leaves the height to the one that stands.
    const own = weight * square(touch.weights[k]);
    total += own * (touch.heights[k] - lowOf(posture, part));
    weights += own;
  }
  return { rise: weights && total / weights, weight: weights };
}

/** A long body tips until both of its ends reach the floor, as a horse must to sit as a fox does. */
function pitchToFloor({ body }: Actor, poses: Sequence, props: readonly Prop[]): void {
  const { legs, rig } = body;
  const [fore, hind] = [true, false].map((end) => props.filter(({ isFore }) => isFore === end));
  /** Leaves the level line from the hind hips to the fore ones in `AXIS`. */
  const lengthIn = (posture: Posture): number => {
    const hipOf = (i: number, target: Vector3): Vector3 => hipIn(posture, legs[i], target);
    hipOf(0, AXIS)
      .add(hipOf(1, HIP))
      .sub(hipOf(legs.length - 1, HIP));
    return (
      AXIS.sub(hipOf(legs.length - 2, HIP))
        .setY(0)
        .length() / 2
    );
  };
  const [values, weights] = range(2, () => new Float64Array(poses.count));
  for (let k = 0; k < poses.count; k++) {
    const posture = poses.load(k);
    const [front, back] = [wishOf(posture, fore, k), wishOf(posture, hind, k)];
    const shared = Math.min(1, front.weight, back.weight);
    values[k] = shared && clamp(Math.atan2(front.rise - back.rise, lengthIn(posture)), -MAX_PITCH, MAX_PITCH);
    weights[k] = Math.max(shared, FLYING_WEIGHT);
  }
  // The swing of single legs is theirs to make up for, so this follows only what lasts.
  smooth({ values, weights }, (3 * EASE) / poses.interval, poses.cyclic).forEach((pitch, k) => {
    const posture = poses.load(k);
    lengthIn(posture);
    posture.rotate(rig.pelvis, TURN.setFromAxisAngle(AXIS.cross(UP).normalize(), pitch));
    TURN.conjugate();
    for (const { limb } of legs) posture.rotate(limb.joints[0], TURN);
    poses.save(k);
  });
}

/** Narrows `bounds`, the least and the most rise, to those at which a leg can put its foot at `height`. */
function narrowToReach(posture: Posture, { body, surface }: Actor, i: number, height: number, bounds: number[]): void {
  const leg = body.legs[i];
  const { limb } = leg;
  const span = endIn(posture, leg, END).distanceTo(posture.positionOf(limb.joints[0], HIP));
  END.y += height - lowOf(posture, surface.feet[i]);
  bounds[1] = Math.min(bounds[1], riseFor(HIP, END, Math.max(span, SOFT_REACH * limb.maxSpan)));
  const folded = limb.hinges.length === 1 ? limb.span(MAX_FOLD) : 0;
  if (Math.hypot(HIP.x - END.x, HIP.z - END.z) < folded) bounds[0] = Math.max(bounds[0], riseFor(HIP, END, folded));
}

/** @param solid The parts that must not sink. */
function riseToFloor(
  actor: Actor,
  poses: Sequence,
  touches: Touches,
  props: readonly Prop[],
  solid: readonly Pick<Prop, 'part' | 'touch'>[],
) {
  const [values, weights, floors, ceilings] = range(4, () => new Float64Array(poses.count));
  for (let k = 0; k < poses.count; k++) {
    const posture = poses.load(k);
    const { rise, weight } = wishOf(posture, props, k);
    const bounds = [-Infinity, Infinity];
    for (const { part, touch } of solid) {
      if (touch.floors[k] > -Infinity)
        bounds[0] = Math.max(bounds[0], touch.floors[k] - lowOf(posture, part, touch.floors[k] + actor.body.size / 2));
    }
    touches.feet.forEach(({ weights: near, heights }, i) => {
      if (near[k] === 1) narrowToReach(posture, actor, i, heights[k], bounds);
    });
    values[k] = rise;
    weights[k] = clamp(weight, FLYING_WEIGHT, BODY_WEIGHT);
    floors[k] = bounds[0];
    ceilings[k] = max(bounds);
  }
  smooth({ values, weights, floors, ceilings }, EASE / poses.interval, poses.cyclic).forEach((rise, k) => {
    poses.load(k).translate(actor.body.rig.pelvis, POINT.set(0, rise, 0));
    poses.save(k);
  });
}

/**
 * Bends the back down until short arms reach the floor that they lean on, and up until a large head or chest is out of
 * it. Only what is left then raises the whole body.
 */
function bendBack({ body, surface }: Actor, poses: Sequence, touches: Touches): void {
  const { rig, legs } = body;
  const back = legs.length > 2 ? [] : [rig.pelvis, ...rig.spine];
  const neck = [...rig.neck, rig.head ?? []].flat();
  const gives = [
    ...back.map((joint) => ({ joint, limit: BACK_GIVE / back.length })),
    ...neck.map((joint) => ({ joint, limit: NECK_GIVE / neck.length })),
  ];
  const thighs = legs.map(() => new Quaternion());
  const keepingLegs: Sequence = {
    ...poses,
    load(k) {
      const posture = poses.load(k);
      for (let i = 0; i < legs.length; i++) posture.rotationOf(legs[i].limb.joints[0], thighs[i]);
      return posture;
    },
    save(k) {
      for (let i = 0; i < legs.length; i++) poses.posture.setRotation(legs[i].limb.joints[0], thighs[i]);
      poses.save(k);
    },
  };
  giveWay(keepingLegs, gives, (posture, k, push) => {
    body.arms.forEach(({ arm, upperBone, lowerBone, radius }, i) => {
      if (!back.length || touches.hands[i].weights[k] < LEANING) return;
      const reach = PROPPING * (upperBone.length() + lowerBone.length()) + radius;
      const shortfall = posture.positionOf(arm.shoulder, POINT).y - reach - touches.hands[i].heights[k];
      if (shortfall > SLIGHT * body.size) push(POINT, UP, -shortfall, back.length);
    });
    for (const name of ['head', 'chest'] as const) {
      const floor = touches[name].floors[k];
      const depth = floor - lowOf(posture, surface[name], floor, POINT);
      if (depth > SLIGHT * body.size) push(POINT, UP, depth, name === 'head' ? gives.length : Math.min(1, back.length));
    }
  });
}

/** Whether any of these parts comes near enough to the floor to be in it once the body has found its height. */
function mayGround({ body }: Actor, poses: Sequence, parts: readonly Pick<Prop, 'part'>[]): boolean {
  const near = body.rig.floor + body.size / 3;
  for (let k = 0; k < poses.count; k++) {
    const posture = poses.load(k);
    if (parts.some(({ part }) => lowOf(posture, part, near) < near)) return true;
  }
  return false;
}

export function restOnFloor(actor: Actor, poses: Sequence, touches: Touches): void {
  const props = propsOf(actor, touches);
  const rear = props.filter(({ part, weight }) => weight > 1 && part !== actor.surface.chest);
  const front = (['chest', 'head'] as const).map((name) => ({ part: actor.surface[name], touch: touches[name] }));
  if (actor.body.legs.length > 3) pitchToFloor(actor, poses, props);
  const solid = [...rear, ...front];
  const asked = [...solid.map(({ touch }) => touch), ...touches.hands];
  if (asked.some(({ weights }) => weights.some(Boolean)) || mayGround(actor, poses, front)) {
    riseToFloor(actor, poses, touches, props, rear);
    bendBack(actor, poses, touches);
    // Bending a leg to its foot moves its knee, so the height is settled once more after that.
    fitFeet(actor, poses, touches);
  }
  riseToFloor(actor, poses, touches, props, solid);
  fitFeet(actor, poses, touches);
}
