import type { PlacementOptions } from '../core/rig.ts';
import type { Knots } from '../math/curves.ts';
import type { Vector3 } from '../math/three.ts';
import type { GroundSetup } from './ground/ground-setup.ts';
import type { MannerTrack } from './manner/manner.ts';
import type { Seconds, Timeline } from './timeline.ts';
import type { Trajectory } from './trajectory.ts';

/** Where a swinging foot is against a steady one on a straight line, by the share of the swing that has passed. */
export interface SwingCourse {
  /** In shares of the swing's length. */
  ahead: Knots;
  /** In world units. */
  up: Knots;
}

/**
 * How a foot comes to a footstep: its push-off from the one before, its swing, and its landing. Curves are radians by
 * progress, which runs from 0 to 1 over a stance and from 1 to 2 over the swing. Lengths are world units.
 */
export interface StepShape {
  /** The share of a cycle that a stance of this shape lasts. */
  stanceShare: number;
  /** Of the sole against the ground, toes up. */
  pitch: Knots;
  /** The limb's flexion, which then gives a swing its height. */
  flex?: Knots;
  /** How much the standing leg vaults over its foot as `flex` has it, 0 to 1. For the rest it holds `hipHeight`. */
  vault: number;
  /** Above the foothold. */
  hipHeight: number;
  /** How far the standing leg lets the hip sink below that: as it lands and leaves, and in between. */
  endDip: number;
  middleDip: number;
  /** The limb is never straighter than this: near full stretch, a hair's breadth snaps the knee. */
  minFlex: number;
  /** The least height of the sole above the ground at mid-swing. */
  stepHeight: number;
  /** How high a fast gait draws a paw's ankle up, and how far through the swing that and `lag` are most. */
  tuck: number;
  tuckAt: number;
  /** The share of that which it has, by progress. Default: an arch. */
  lift?: Knots;
  /** How far the foot trails an even swing at mid-swing, as a share of the swing's length. */
  lag: number;
  /** An artist's own swing, and how much it counts against all of the above, 0 to 1. */
  course?: SwingCourse;
  onCourse: number;
  /** How far the foot is thrown past its foothold, 0 to 1. */
  overreach: number;
  /** The share of the swing in which the sole comes down from clearing the ground. Default: gently. */
  setDown?: number;
  /** Whether the whole body flies with this swing, so that the foot never holds the hips down. */
  leaps?: boolean;
  /** Up to 1 where the swing goes up a riser, and down to -1 where it goes down one. */
  riser?: number;
}

/** What a stride asks of one leg. */
export interface LegStride {
  /** The phase at which the foot lands. */
  strike: number;
  /** Where the limb's end is at mid-stance, in root space, seen from above. */
  home: Vector3;
  /** Of the foot, in radians to the left of the body's forward. */
  yaw: number;
  /** On level ground. */
  shape: StepShape;
}

/** One time that a foot is down. Its times are on samples. */
export interface Footstep {
  land: Seconds;
  lift: Seconds;
  /** World position of the ground under the limb's end while the foot lies flat. */
  place: Vector3;
  /** World unit normal of the ground there. */
  normal: Vector3;
  /** Radians by which the foot is turned to the left of the neutral pose's forward, in the world. Not wrapped. */
  yaw: number;
  /** Absent where an artist's clip gives the foot its motion. */
  shape?: StepShape;
  /** In a long stance: the span for which the foot keeps still in a standing shape, between its landing and push-off. */
  rest?: { shape: StepShape; from: Seconds; to: Seconds };
  /** For a foot that is held in the air under a falling body: how far its sole is above `place`. It then bears nothing. */
  hang?: number;
}

/** Radians by which the line from the feet to the centre of mass tilts at each slot: forwards, and to the left. */
export interface Tilts {
  ahead: Float64Array;
  left: Float64Array;
}

/** What a character is to do, as plain data. Planners make it, one solver takes it, and nothing changes it in between. */
export type MotionPlan = Readonly<PlanParts>;

interface PlanParts {
  timeline: Timeline;
  root: Trajectory;
  /**
   * For each leg, in order of time. On a cyclic timeline the last is the first again, one loop later, unless the foot
   * never lifts.
   */
  steps: Footstep[][];
  /** What the body does above the legs. Absent where an artist's clip gives that. */
  manner?: MannerTrack;
  /** Absent where the trajectory never accelerates. The manner and the footsteps have it in them already. */
  lean?: Tilts;
  /** From one strike of a foot to its next, which sets how quickly the hips may move. */
  cycle: Seconds;
  /** Units per second², at which the centre of mass falls while no foot is down. At 0 it stays as it is posed. */
  gravity: number;
  /**
   * Present where the manner holds all of the hips' rise and fall, as an artist posed it, and no one leg carries them:
   * how firmly they keep to it, against smoothness. A walker's keep to their vault by 1.
   */
  posesHips?: number;
  ground: GroundSetup;
  placement: PlacementOptions;
}

/** A plan that needs no artist's clip. */
export type GaitMotionPlan = MotionPlan & Required<Pick<MotionPlan, 'manner'>>;

/** What the layers need besides the manner's curves. */
export interface LayerSettings {
  /** Degrees by which each arm was asked to be held out from the body, or into it if negative. */
  armSpread: { left: number; right: number };
  /** Whether the arms move as their own artist made them, and so are not kept out of the body. */
  keepsArms: boolean;
  /** How much tails, ears and hair trail, where 1 is as much as their length gives. */
  followThrough: number;
}

/** A plan with all that it takes to pose the whole body. */
export type PosedPlan = GaitMotionPlan & { readonly layers: LayerSettings };
