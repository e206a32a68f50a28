import type { Body } from '../core/body.ts';
import type { Character } from '../core/character.ts';
import type { Arm } from '../core/rig.ts';
import { ownerOf, vertexCount, vertexPlacer } from '../core/skinning.ts';
import { turnAbout, turnBetween, UP } from '../math/rotation.ts';
import { clamp, greatest, radians, range, sum } from '../math/scalar.ts';
import { type Quaternion, Vector3 } from '../math/three.ts';

/** How to bring an arm from the way it is modelled to hanging straight down, palm inwards. */
export interface HangingArm {
  arm: Arm;
  /** 1 on the left, -1 on the right. */
  leftward: number;
  /** False for an arm that its owner carries as modelled, such as a dinosaur's. */
  hangs: boolean;
  upperArm: Quaternion;
  forearm: Quaternion;
  hand: Quaternion;
  /** Radians out from the vertical at which the arm clears the body. */
  spread: number;
  /** Degrees of bend that keep a long arm, and what it holds, off the floor. */
  leastElbow: number;
  collar?: { joint: number; drop: Quaternion };
  /** Each finger joint, the axis that curls it, and the radians that it is curled already. */
  knuckles: { joint: number; axis: Vector3; bend: number }[];
}

interface Vertex {
  at: Vector3;
  owner: number;
}

const DOWN = UP.clone().negate();
const LEAST_SPREAD = radians(7);
const MOST_SPREAD = radians(50);
/** The collarbone takes this share of the way down from a T-pose. */
const COLLAR_SHARE = 0.07;
/** In leg lengths, measured in the stance, from which a walker sinks by about half of it. */
const FLOOR_CLEARANCE = 0.14;
const BACK_SWING = radians(10);
/** Enough vertices to see a body's outline. */
const OUTLINE_VERTICES = 2500;

function sampleVertices({ parts }: Character, { armature }: Body): Vertex[] {
  const every = Math.ceil(sum(parts.map(vertexCount)) / OUTLINE_VERTICES);
  return parts.flatMap((part) => {
    const place = vertexPlacer(part, armature.world);
    const vertices: Vertex[] = [];
    for (let i = 0; i < vertexCount(part); i += every)
      vertices.push({ at: place(i, new Vector3()), owner: ownerOf(part, i) });
    return vertices;
  });
}

const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** The angle at which a straight arm of this length and thickness passes the trunk and the thighs. */
function clearingSpread(
  body: Body,
  trunk: Vertex[],
  shoulder: Vector3,
  out: Vector3,
  length: number,
  radius: number,
): number {
  const needs = trunk.map(({ at }) => {
    const offset = at.clone().sub(shoulder);
    const [depth, beyond] = [-offset.y, offset.dot(out)];
    const distance = Math.sqrt(depth * depth + beyond * beyond);
    // The upper arm rests against the ribs; only what lies below them must be cleared.
    const isInTheWay = depth > 0.42 * length && distance < length && Math.abs(offset.dot(body.forward)) < 0.35 * length;
    return isInTheWay ? Math.atan2(beyond, depth) + Math.asin(Math.min(1, radius / distance)) : 0;
  });
  return clamp(greatest(needs), LEAST_SPREAD, MOST_SPREAD);
}

/** The least bend, in degrees, at which the points of a hanging forearm clear the floor. */
function clearingBend(
  { forward, rig, size }: Body,
  shoulderHeight: number,
  upperLength: number,
  spread: number,
  forearm: readonly Vector3[],
): number {
  const room = (shoulderHeight - rig.floor - FLOOR_CLEARANCE * size) / Math.cos(spread) - upperLength;
  const depthAt = (bend: number): number =>
    greatest(forearm.map((point) => -point.y * Math.cos(bend) - point.dot(forward) * Math.sin(bend)));
  // As the arm swings back, the forearm tips down again.
  return range(19, (step) => 5 * step).find((bend) => depthAt(Math.max(0, radians(bend) - BACK_SWING)) <= room) ?? 45;
}

function knucklesOf({ fingers, wrist }: Arm, body: Body, hand: Quaternion, leftward: number): HangingArm['knuckles'] {
  if (wrist === undefined) return [];
  const { origins } = body.armature;
  const inwards = body.forward.clone().multiplyScalar(-leftward).applyQuaternion(hand.clone().conjugate());
  // Fingers curl about the line of the knuckles, towards a palm that faces the thigh or else the back.
  const bases = fingers.map((finger) => origins[finger[0]]);
  const line = bases.flatMap((a) => bases.map((b) => a.clone().sub(b))).sort((a, b) => b.lengthSq() - a.lengthSq())[0];
  const axis = fingers.length > 1 && Math.abs(line.normalize().dot(inwards)) > 0.5 ? line : inwards;
  if (axis.dot(inwards) < 0) axis.negate();
  return fingers.flatMap((finger) => {
    const points = [wrist, ...finger].map((joint) => origins[joint]);
    let bend = 0;
    return finger.slice(0, 3).map((joint, i) => {
      // The last joint has no bone after it to show its curl, so it is taken to match the one before.
      if (points[i + 2]) {
        const [before, after] = [points[i + 1].clone().sub(points[i]), points[i + 2].clone().sub(points[i + 1])];
        bend = Math.atan2(before.clone().cross(after).dot(axis), before.dot(after));
      }
      return { joint, axis, bend: Math.max(0, bend) };
    });
  });
}

function fitArm(arm: Arm, body: Body, vertices: Vertex[], trunk: Vertex[]): HangingArm {
  const { origins, carriers } = body.armature;
  const leftward = arm.side === 'right' ? -1 : 1;
  const out = body.left.clone().multiplyScalar(leftward);
  const shoulder = origins[arm.shoulder];
  const carried = body.armature.carriedBy(arm.shoulder);
  const own = vertices.filter(({ owner }) => carried.has(owner)).map(({ at }) => at);
  // Where there is no next joint, the bone runs through the middle of its vertices.
  const boneFrom = (joint: number, next?: number): Vector3 | undefined => {
    if (next !== undefined) return origins[next].clone().sub(origins[joint]);
    const below = body.armature.carriedBy(joint);
    const points = vertices.filter(({ owner }) => below.has(owner));
    if (!points.length) return undefined;
    return points.reduce(
      (total, { at }) => total.addScaledVector(at.clone().sub(origins[joint]), 2 / points.length),
      new Vector3(),
    );
  };
  const upper = boneFrom(arm.shoulder, arm.elbow) ?? out;
  const lower = arm.elbow === undefined ? new Vector3() : (boneFrom(arm.elbow, arm.wrist) ?? upper);

  const upperArm = turnBetween(upper, DOWN);
  // A clearly bent elbow shows its hinge: turn the arm so that it bends forwards.
  const bent = lower.clone().applyQuaternion(upperArm).setY(0);
  if (bent.length() > 0.4 * lower.length()) {
    upperArm.premultiply(turnAbout(UP, clamp(-Math.atan2(bent.dot(body.left), bent.dot(body.forward)), -1, 1)));
  }
  const straightened = (bone: Vector3, before: Quaternion): Quaternion =>
    turnBetween(bone.clone().applyQuaternion(before), DOWN).multiply(before);
  const forearm = arm.elbow === undefined ? upperArm : straightened(lower, upperArm);
  const palm = new Vector3();
  if (arm.wrist !== undefined) for (const [base] of arm.fingers) palm.add(origins[base]).sub(origins[arm.wrist]);
  const hand = palm.angleTo(lower) > radians(20) && arm.fingers.length > 1 ? straightened(palm, forearm) : forearm;

  const elbow = shoulder.clone().add(upper);
  const offAxis = (at: Vector3, from: Vector3, bone: Vector3): number =>
    at.clone().sub(from).cross(bone).length() / bone.length();
  const radius = median(
    own.map((at) =>
      Math.min(offAxis(at, shoulder, upper), arm.elbow === undefined ? Infinity : offAxis(at, elbow, lower)),
    ),
  );
  const length = (upper.length() + lower.length()) * (arm.wrist === undefined ? 1 : 1.3);
  const spread = clearingSpread(body, trunk, shoulder, out, length, Math.min(radius, 0.2 * length) + 0.03 * length);

  const belowElbow = arm.elbow === undefined ? undefined : body.armature.carriedBy(arm.elbow);
  const hanging = vertices
    .filter(({ owner }) => belowElbow?.has(owner))
    .map(({ at }) => at.clone().sub(elbow).applyQuaternion(forearm));

  const link = carriers[arm.shoulder];
  const isCollar = link >= 0 && origins[link].distanceTo(shoulder) > 0.05 * length && !carriesOthers(body, link, arm);
  const lowering = Math.max(0, upper.angleTo(DOWN) - spread);
  const drop = turnAbout(body.forward, -leftward * COLLAR_SHARE * lowering);
  const rise = shoulder
    .clone()
    .sub(body.centre)
    .setY(shoulder.y - body.legs[0].hip.y);
  return {
    arm,
    leftward,
    hangs: rise.y > Math.abs(rise.dot(body.forward)) || body.legs.every(({ build }) => build === 'upright'),
    upperArm,
    forearm,
    hand,
    spread,
    leastElbow: clearingBend(body, shoulder.y, upper.length(), spread, hanging),
    collar: isCollar ? { joint: link, drop } : undefined,
    knuckles: knucklesOf(arm, body, hand, leftward),
  };
}

function carriesOthers({ armature, rig }: Body, joint: number, own: Arm): boolean {
  const others = [rig.pelvis, ...rig.spine, ...rig.arms.filter((arm) => arm !== own).map((arm) => arm.shoulder)];
  return [...others, rig.head ?? -1].some((other) => armature.carriedBy(joint).has(other));
}

export function fitArms(character: Character, body: Body): HangingArm[] {
  const { arms, legs } = body.rig;
  if (!arms.length) return [];
  const vertices = sampleVertices(character, body);
  // Legs that are modelled apart come in under the hips, so below the knees they are not in the way.
  const limbs = [...arms.map(({ shoulder }) => shoulder), ...legs.flatMap(({ hinges }) => hinges.slice(1, 2))];
  const trunk = vertices.filter(({ owner }) => !limbs.some((limb) => body.armature.carriedBy(limb).has(owner)));
  const fits = arms.map((arm) => fitArm(arm, body, vertices, trunk));
  // A scabbard on one hip or the luck of the sampling must not make the walk lopsided.
  const spread = sum(fits.map((fit) => fit.spread)) / fits.length;
  return fits.map((fit) => ({ ...fit, spread: Math.max(spread, fit.spread - radians(4)) }));
}
