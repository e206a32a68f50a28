import type { CyclicCurve } from '../math/curves.ts';
import type { Vector3 } from '../math/three.ts';

/** What a gait asks of one leg. Curves take the phase since the leg's own strike. Angles are radians. */
export interface LegCycle {
  /** The sample of each cycle at which the foot lands, and for how many more it stays down. */
  strike: number;
  stance: number;
  /** Where the limb's end is at mid-stance, in root space, seen from above. */
  home: Vector3;
  /** Of the foot, to the left of the body's forward. */
  yaw: number;
  /** Of the sole against the ground, toes up. */
  pitch: CyclicCurve;
  /** The knee's flexion, for a leg that vaults over its foot. Other legs carry the body at `hipHeight`. */
  knee?: CyclicCurve;
  /** Above the ground. */
  hipHeight: number;
  /** How far the standing leg lets the hip sink below what `knee` or `hipHeight` would give. */
  dip: CyclicCurve;
  /** The limb is never straighter than this: near full stretch, a hair's breadth snaps the knee. */
  leastFlex: number;
  /** The least height of the sole above the ground at mid-swing. */
  stepHeight: number;
  /** How far the foot trails an even swing at mid-swing, as a share of the swing's length. */
  lag: number;
  /** How far the foot is thrown past its foothold, 0 to 1. */
  overreach: number;
}
