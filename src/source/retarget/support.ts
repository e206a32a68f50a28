// Brings a body that has the source's angles to the floor, so that it rests on what the source rests on.
import { hipIn } from '../../body/leg.ts';
import { PosedLimb } from '../../body/posed-limb.ts';
import type { Posture } from '../../core/posture.ts';
import { trunkOf } from '../../core/rig.ts';
import { clamp, max, radians, range, square } from '../../math/scalar.ts';
import { smooth } from '../../math/smooth.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { riseFor, UP } from '../../math/vector.ts';
import { SOFT_REACH } from '../../plan/clip/steps.ts';
import { endIn } from '../../pose/reference.ts';
import { solveLeg } from '../../solve/leg-ik.ts';
import type { Actor } from './actor.ts';
import { EASE, giveWay, type Sequence } from './give-way.ts';
import { lowOf, type Part } from './surface.ts';
import type { Touch, Touches } from './touches.ts';

/** A knee or a back that touches counts for this many feet in the body's height, since a leg can bend to its foot. */
const BODY_WEIGHT = 20;
/** With nothing near the floor the body keeps its line between take-off and landing, and so its flight. */
const FLYING_WEIGHT = 1e-4;
/** Radians by which the back, and the neck, may bend in all to keep a large head out of the floor. */
const [BACK_GIVE, NECK_GIVE] = [radians(30), radians(40)];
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

const eased = (poses: Sequence, constraints: Parameters<typeof smooth>[0]): Float64Array =>
  smooth(constraints, EASE / poses.interval, poses.cyclic);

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

/** The rise above which a leg could not bring its foot down to `height`. */
function highestFor(posture: Posture, { body, surface }: Actor, i: number, height: number): number {
  const leg = body.legs[i];
  const span = endIn(posture, leg, END).distanceTo(hipIn(posture, leg, HIP));
  END.y += height - lowOf(posture, surface.feet[i]);
  return riseFor(HIP, END, Math.max(span, SOFT_REACH * leg.limb.maxSpan));
}

/** @param solid Parts that bear nothing, and must not sink either. */
function riseToFloor(actor: Actor, poses: Sequence, touches: Touches, props: readonly Prop[], solid: readonly Prop[]) {
  const [values, weights, floors, ceilings] = range(4, () => new Float64Array(poses.count));
  const hard = [...props.filter(({ weight }) => weight > 1), ...solid];
  for (let k = 0; k < poses.count; k++) {
    const posture = poses.load(k);
    const { rise, weight } = wishOf(posture, props, k);
    let [floor, ceiling] = [-Infinity, Infinity];
    for (const { part, touch } of hard) {
      if (touch.floors[k] > -Infinity)
        floor = Math.max(floor, touch.floors[k] - lowOf(posture, part, touch.floors[k] + actor.body.size));
    }
    touches.feet.forEach(({ weights: near, heights }, i) => {
      if (near[k] === 1) ceiling = Math.min(ceiling, highestFor(posture, actor, i, heights[k]));
    });
    values[k] = rise;
    weights[k] = clamp(weight, FLYING_WEIGHT, BODY_WEIGHT);
    floors[k] = floor;
    ceilings[k] = Math.max(floor, ceiling);
  }
  eased(poses, { values, weights, floors, ceilings }).forEach((rise, k) => {
    poses.load(k).translate(actor.body.rig.pelvis, POINT.set(0, rise, 0));
    poses.save(k);
  });
}

/** Bends each leg so that a foot which is near the floor is as near as the source's, and none is under it. */
function fitFeet({ body, surface }: Actor, poses: Sequence, touches: Touches): void {
  const limbs = body.legs.map(({ limb }) => {
    const axes = limb.hinges.length ? limb.hinges.map(({ axis }) => axis) : [limb.normal];
    return new PosedLimb(limb.joints, axes);
  });
  for (let k = 0; k < poses.count; k++) {
    const posture = poses.load(k);
    body.legs.forEach((leg, i) => {
      const { weights, heights, floors } = touches.feet[i];
      const low = lowOf(posture, surface.feet[i]);
      const lift = Math.max(weights[k] * (heights[k] - low), floors[k] - low);
      if (!lift || !Number.isFinite(lift)) return;
      if (leg.raise) {
        posture.translate(leg.limb.joints[0], END.set(0, lift, 0));
        return;
      }
      const limb = limbs[i].read(posture, endIn(posture, leg, END));
      const { ankle } = leg.foot ?? {};
      if (ankle !== undefined) posture.rotationOf(ankle, TURN);
      END.y += lift;
      // A knee is not snapped straight for a foot that is only near the floor.
      const reach = Math.max(limb.span, SOFT_REACH * limb.length);
      END.sub(posture.positionOf(limb.joints[0], HIP)).clampLength(0, reach).add(HIP);
      solveLeg(posture, limb, END);
      if (ankle !== undefined) posture.setRotation(ankle, TURN);
    });
    poses.save(k);
  }
}

/** A head that is larger than the source's is held out of the floor by the neck and the back, before the body rises. */
function liftHead({ body, surface }: Actor, poses: Sequence, { floors }: Touch): void {
  const { rig, armature, legs } = body;
  const bearsLeg = (joint: number): boolean => legs.some(({ limb }) => armature.carriedBy(joint).has(limb.joints[0]));
  const joints = trunkOf(rig).filter((joint) => !bearsLeg(joint));
  const back = joints.filter((joint) => rig.spine.includes(joint));
  const gives = joints.map((joint) => ({
    joint,
    limit: back.includes(joint) ? BACK_GIVE / back.length : NECK_GIVE / (joints.length - back.length),
  }));
  giveWay(poses, gives, (posture, k, push) => {
    const depth = floors[k] - lowOf(posture, surface.head, floors[k], POINT);
    if (depth > 0) push(POINT, UP, depth);
  });
}

export function restOnFloor(actor: Actor, poses: Sequence, touches: Touches): void {
  const props = propsOf(actor, touches);
  if (actor.body.legs.length > 3) pitchToFloor(actor, poses, props);
  riseToFloor(actor, poses, touches, props, []);
  fitFeet(actor, poses, touches);
  liftHead(actor, poses, touches.head);
  // Bending a leg to its foot has moved its knee, so the height is settled once more.
  riseToFloor(actor, poses, touches, props, [
    { part: actor.surface.head, touch: touches.head, weight: 0, isFore: true },
  ]);
  fitFeet(actor, poses, touches);
}
