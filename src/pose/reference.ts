import type { Body } from '../body/body.ts';
import type { BodyLeg } from '../body/leg.ts';
import type { Mass } from '../body/mass.ts';
import type { Poses } from '../core/poses.ts';
import type { Posture } from '../core/posture.ts';
import { smoothstep } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import type { Layer } from './layer.ts';

/** What one foot should do at each sample that is solved, before it is fitted to the ground. All in root space. */
export interface FootGuide {
  /** Of the foot on level ground, as x, y, z, w. */
  rotations: Float64Array;
  /** The farthest that the limb's end may be from the hip. */
  reaches: Float64Array;
  /** The least height of the sole above the ground while it swings. */
  clearances: Float64Array;
  /** From the footsteps' shapes, which pose the leg afresh. */
  shaped?: ShapedLeg;
  /** From an artist's clip, whose leg is changed as little as will do. */
  posed?: PosedLeg;
}

interface ShapedLeg {
  /** Radians: of the foot to the left of the body's forward, of the toes up from the foot, and the limb's flexion. */
  yaws: Float64Array;
  toeBends: Float64Array;
  flexes: Float64Array;
  /**
   * Weights in the hips' height: of the standing leg's flexion, and of `hipHeights`, its hip's height above the
   * foothold.
   */
  vaults: Float64Array;
  carries: Float64Array;
  hipHeights: Float64Array;
  /** How far it lets the hip sink below what those would give. */
  dips: Float64Array;
  /** 1 while the foot flies with the whole body. */
  leaps: Float64Array;
  /** Whether it has a shoulder blade that no artist has posed. */
  swingsBlade: boolean;
}

export interface PosedLeg {
  /** Where the limb ends, as x, y, z. */
  ends: Float64Array;
  /** Of the limb, along its bones, which a clip may stretch, and straight from its top to its end. */
  lengths: Float64Array;
  spans: Float64Array;
  /** The nearest that the end may come to the hip. */
  folds: Float64Array;
  /** The axis of each hinge in the neutral pose, with the sign that makes the artist's bends positive. */
  axes: Vector3[];
  /** Whether a standing foot may turn on the spot, as in a punch. In a walk it rolls. */
  swivels?: boolean;
}

/** What it takes to find the centre of mass. */
export interface Weight {
  masses: readonly Mass[];
  /** They have mass, though the solver leaves them alone. */
  arms: readonly Layer[];
}

/** What the solver starts from: the body in root space with its legs and height still to be solved. */
export interface Reference {
  poses: Poses;
  feet: FootGuide[];
  /** Without it, the waist stands for the centre of mass. */
  weight?: Weight;
}

/** The joints that the solver may move. */
export const solvedJoints = ({ legs, waist }: Body): number[] => [
  waist,
  ...legs.flatMap(({ limb, foot, blade }) =>
    [blade, ...limb.joints, foot?.ankle, foot?.toe].filter((joint) => joint !== undefined),
  ),
];

/** Where a limb ends in a posture. */
export const endIn = (posture: Posture, { limb, foot, end }: BodyLeg, target: Vector3): Vector3 =>
  foot ? posture.positionOf(foot.ankle, target) : posture.carried(limb.joints[limb.joints.length - 1], end, target);

/** A swinging sole is this far clear, in leg lengths, within this share of the swing from either end. */
export const TOE_CLEARANCE = 0.013;
const CLEARING_SHARE = 0.17;

/** How much of its clearance a foot has, by how far through its swing it is. */
export const clearingAt = (swing: number, setDown: number = CLEARING_SHARE): number =>
  smoothstep(0, 1, Math.min(swing / CLEARING_SHARE, (1 - swing) / setDown));
