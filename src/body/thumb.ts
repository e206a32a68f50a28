import type { Arm } from '../core/rig.ts';
import { max, radians } from '../math/scalar.ts';
import type { Quaternion, Vector3 } from '../math/three.ts';
import { between } from '../math/vector.ts';
import type { Body } from './body.ts';
import { radiusAbout } from './extent.ts';
import { leftwardOf } from './links.ts';
import type { Outline } from './outline.ts';

export interface Thumb {
  /** From its base outwards. */
  joints: number[];
  /** The axis that closes it on the forefinger. */
  axis: Vector3;
  /** Radians by which it is closed already, from `OPEN`. */
  closed: number;
}

/** An open thumb is this far from the line that a closed one lies along. */
const OPEN = radians(50);
/** That line passes the forefinger's knuckle on the side of the palm, by this share of the way there. */
const PALM_SIDE = 0.45;
/** A branch that reaches this many times as far from the wrist as the knuckles is a prop, not a thumb. */
const LONGEST = 2.2;
const THUMB_JOINTS = 3;
const THUMB_VERTICES = 100;

/**
 * The jointed branch of a hand that is no finger, and ends farthest forwards as the hand hangs.
 *
 * @param hand The turn that hangs the hand straight down with its palm inwards.
 */
export function thumbOf(arm: Arm, body: Body, outline: Outline, hand: Quaternion): Thumb | undefined {
  const { wrist, fingers } = arm;
  if (wrist === undefined || !fingers.length) return undefined;
  const { origins, loads } = body.armature;
  const knuckles = fingers.map(([knuckle]) => knuckle);
  const branchesOf = (joint: number): number[] => {
    if (knuckles.includes(joint)) return [];
    const isPalm = knuckles.some((knuckle) => body.armature.carriedBy(joint).has(knuckle));
    return isPalm ? loads[joint].flatMap(branchesOf) : [joint];
  };
  const chainFrom = (joint: number): number[] => [joint, ...loads[joint].slice(0, 1).flatMap(chainFrom)];
  const reach = LONGEST * max(knuckles.map((knuckle) => origins[knuckle].distanceTo(origins[wrist])));
  const isDigit = (chain: readonly number[]): boolean => {
    if (chain.length < 2) return false;
    const points = outline.below(chain[0], THUMB_VERTICES).concat(chain.map((joint) => origins[joint]));
    return radiusAbout(origins[wrist], points) < reach;
  };

  const toNeutral = hand.clone().conjugate();
  const forward = body.forward.clone().applyQuaternion(toNeutral);
  const foremost = (a: number, b: number): number => between(origins[a], origins[b]).dot(forward);
  const [joints] = branchesOf(wrist)
    .map((joint) => chainFrom(joint).slice(0, THUMB_JOINTS))
    .filter(isDigit)
    .sort((a, b) => foremost(a[1], b[1]));
  if (!joints) return undefined;

  const base = origins[joints[0]];
  const along = between(base, origins[joints[joints.length - 1]]);
  const line = between(base, origins[knuckles.sort(foremost)[0]]);
  const palmward = body.left.clone().multiplyScalar(-leftwardOf(arm.side)).applyQuaternion(toNeutral);
  line.addScaledVector(palmward, PALM_SIDE * line.length());
  const axis = along.clone().cross(line);
  return axis.lengthSq() ? { joints, axis: axis.normalize(), closed: OPEN - along.angleTo(line) } : undefined;
}
