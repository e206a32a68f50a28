import type { Body } from '../body/body.ts';
import type { BodyLeg } from '../body/leg.ts';
import { PosedLimb } from '../body/posed-limb.ts';
import type { SkinPoint } from '../core/skinning.ts';
import { lerp, max, min, smoothstep } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { storeRotation, turnLevel, UP } from '../math/vector.ts';
import { rollOnto } from '../plan/ground/foothold.ts';
import { type Footing, footingOf } from '../plan/ground/footing.ts';
import type { MotionPlan } from '../plan/motion-plan.ts';
import { type Stance, stancesOn } from '../plan/stances.ts';
import { slotOf, type Timeline } from '../plan/timeline.ts';
import { riseAt, type Trajectory, yawAt } from '../plan/trajectory.ts';
import type { FootGuide } from '../pose/reference.ts';
import { memoize } from '../support/memoize.ts';
import { type Plane, planeUnder } from './plane.ts';

/** The points of a sole that the leg drags about. The others keep their places on the foot, however it is reached. */
interface Dragged {
  points: SkinPoint[];
  /** Of each one's x among the whole sole's numbers. */
  places: Uint16Array;
  /** Where the last pass left them at each slot, from the limb's end. */
  skinned: Float64Array;
}

/** One foot at each sample that is solved, in root space. The solve changes its arrays in place. */
export interface FootTrack {
  /** Of its leg among the body's. */
  index: number;
  leg: BodyLeg;
  guide: FootGuide;
  /** Of an artist's leg. */
  posedLimb: PosedLimb | undefined;
  footing: Footing;
  /** How much of the way from an artist's foot to the solved one it goes. 1 for any other. */
  blend: number;
  timeline: Timeline;
  root: Trajectory;
  stances: Stance[];
  /** How far through its swing it is, between 0 and 1, or 0 while it is down. */
  swings: Float64Array;
  /** The height of the foothold, while it is down. */
  floors: Float64Array;
  /** As x, y, z, w. */
  rotations: Float64Array;
  /** The farthest that the limb's end may be from the hip. */
  reaches: Float64Array;
  /** Where the limb's end should be, and where the hip is before it has risen, as x, y, z. */
  ends: Float64Array;
  hips: Float64Array;
  /** All the points of the sole as they are taken to be, from the limb's end. */
  soles: Float64Array;
  dragged: Dragged;
  /** Where the footing is one. */
  plane: Plane | undefined;
  /** Which point of the sole holds the ground while the foot is down. */
  holders: Uint16Array;
  /** Whether those stay as the last pass chose them. */
  keepsHolders: boolean;
  /** How far the limb's end fell short of its place. */
  misses: Float64Array;
}

const [ROTATION, TILT, NORMAL] = [new Quaternion(), new Quaternion(), new Vector3()];

/** A list of points is packed when it is first skinned, so each leg keeps its own. */
const draggedPoints = new WeakMap<BodyLeg, SkinPoint[]>();

export function layFootTrack(body: Body, index: number, plan: MotionPlan, guide: FootGuide): FootTrack {
  const { timeline, root, placement } = plan;
  const { count } = timeline;
  const leg = body.legs[index];
  const { surface, isPlane, weight } = footingOf(plan.ground, placement, index);
  // A leg that an artist stretches shears its foot, and differently as it bends.
  const isStretched = guide.posed && max(guide.posed.lengths) - min(guide.posed.lengths) > 1e-3 * leg.length;
  const isRigid = !isStretched && leg.foot && !body.armature.shears[leg.foot.ankle];
  const dragged = leg.grip.flatMap((grip, point) => (isRigid && grip >= 1 - 1e-4 ? [] : point));
  const footing = { surface, isPlane, weight: guide.posed ? 1 : weight };
  const track: FootTrack = {
    index,
    leg,
    guide,
    posedLimb: guide.posed && new PosedLimb(leg.limb.joints, guide.posed.axes),
    footing,
    blend: guide.posed ? weight : 1,
    timeline,
    root,
    stances: stancesOn(timeline, plan.steps[index]),
    // Before its first stance and after its last, a foot is in mid-swing.
    swings: new Float64Array(count).fill(0.5),
    floors: new Float64Array(count),
    rotations: guide.rotations.slice(),
    reaches: guide.reaches.slice(),
    ends: new Float64Array(3 * count),
    hips: new Float64Array(3 * count),
    soles: new Float64Array(3 * leg.sole.length * count),
    dragged: {
      points: isRigid ? memoize(draggedPoints, leg, () => dragged.map((point) => leg.sole[point])) : leg.sole,
      places: new Uint16Array(dragged.map((point) => 3 * point)),
      skinned: new Float64Array(3 * dragged.length * count),
    },
    plane: isPlane ? planeUnder(footing, root, timeline) : undefined,
    holders: new Uint16Array(count),
    keepsHolders: false,
    misses: new Float64Array(count),
  };

  for (const { step, first, last, next } of track.stances) {
    const isLevel = step.normal.equals(UP) && (next?.step.normal.equals(UP) ?? true);
    for (let sample = first; sample < (next?.first ?? Math.min(last + 1, first + count)); sample++) {
      const slot = slotOf(timeline, sample);
      const swing = next && sample > last ? (sample - last) / (next.first - last) : 0;
      track.swings[slot] = swing;
      track.floors[slot] = lerp(root.anchor.y, step.place.y - riseAt(root, sample), track.footing.weight);
      if (isLevel) continue;
      // The foot rolls onto the slope of each foothold, and eases from one to the next.
      NORMAL.lerpVectors(step.normal, (next?.step ?? step).normal, smoothstep(0, 1, swing));
      rollOnto(turnLevel(NORMAL, -yawAt(root, sample)), placement.ankleWeight * weight, TILT);
      storeRotation(track.rotations, 4 * slot, ROTATION.fromArray(guide.rotations, 4 * slot).premultiply(TILT));
    }
  }
  return track;
}
