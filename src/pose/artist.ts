import { type Body, bodyRotation } from '../body/body.ts';
import type { BodyLeg } from '../body/leg.ts';
import { ACCIDENTAL_BEND } from '../body/limb.ts';
import { PosedLimb } from '../body/posed-limb.ts';
import { Poses } from '../core/poses.ts';
import { arch } from '../math/curves.ts';
import { clamp, lerp, range, smoothstep, tabulate, wrap } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { UP } from '../math/vector.ts';
import type { ClipFacts } from '../plan/clip/plan-clip.ts';
import { type Footfalls, SOFT_REACH } from '../plan/clip/steps.ts';
import { pitchOnGrade, rollOnGrade } from '../plan/manner/gait-manner.ts';
import type { MotionPlan } from '../plan/motion-plan.ts';
import { flatSampleOf, stancesOn } from '../plan/stances.ts';
import { slotOf } from '../plan/timeline.ts';
import { yawAt } from '../plan/trajectory.ts';
import { clearingAt, endIn, type FootGuide, type Reference, TOE_CLEARANCE } from './reference.ts';

/** An artist's clip in root space, at each sample of one play, both ends included. */
export interface ArtistPoses {
  poses: Poses;
  feet: Footfalls[];
  loops: boolean;
  /** The height in root space of the floor that it was made on. */
  floor: number;
  travelAt: ClipFacts['travelAt'];
  /** Whether a foot that is not planted stays as high as it is posed, and so may drag. Otherwise it is lifted clear. */
  keepsFootwork?: boolean;
}

/** A knee that is within this share of its length of being fully folded snaps at the least change. */
const SOFT_FOLD = 0.05;
/** At mid-swing a foot clears any ground by this share of the artist's lift. */
const KEPT_LIFT = 0.6;
/** Up to this many leg lengths, it leaves the ground as quickly as the artist had it do. */
const QUICK_LIFT = 0.04;
/** However long its swing, it gets clear as soon as in one that takes this share of a cycle. */
const WALKING_SWING = 0.45;

const [ROTATION, TWIST, POINT, OTHER] = [new Quaternion(), new Quaternion(), new Vector3(), new Vector3()];

/** Where the neutral pose is too straight to tell, the clip shows which way each hinge bends. */
function axesOf(leg: BodyLeg, poses: Poses): Vector3[] {
  const { joints, hinges, normal } = leg.limb;
  if (!hinges.length) return [normal];
  const limb = new PosedLimb(
    joints,
    hinges.map(({ axis }) => axis),
  );
  const bends = hinges.map(() => 0);
  for (let k = 0; k < poses.count; k++) {
    const posture = poses.load(k);
    limb.read(posture, endIn(posture, leg, POINT));
    for (let i = 0; i < bends.length; i++) bends[i] += limb.bends[i].dot(limb.axisIn(posture, i, POINT)) / poses.count;
  }
  return hinges.map(({ axis }, i) => axis.clone().multiplyScalar(bends[i] < -ACCIDENTAL_BEND / 2 ? -1 : 1));
}

/** A swinging foot keeps some of the artist's lift above the new ground, and one that skimmed the floor is lifted clear. */
function clearancesOf(
  { length }: BodyLeg,
  index: number,
  { timeline, steps, cycle }: MotionPlan,
  lifts: Float64Array,
): Float64Array {
  const clearances = new Float64Array(timeline.count);
  for (const { last, next } of stancesOn(timeline, steps[index])) {
    for (let sample = last + 1; next && sample < next.first; sample++) {
      const slot = slotOf(timeline, sample);
      const swing = (sample - last) / (next.first - last);
      const away = timeline.interval * Math.min(sample - last, next.first - sample);
      clearances[slot] = Math.max(
        clearingAt(clamp(away / (WALKING_SWING * cycle), Math.min(swing, 1 - swing), 0.5)) *
          clamp(lifts[slot], TOE_CLEARANCE * length, QUICK_LIFT * length),
        KEPT_LIFT * arch(swing) * Math.max(lifts[slot], QUICK_LIFT * length),
      );
    }
  }
  return clearances;
}

/**
 * By slot, the radians to the left that keep a standing foot from swivelling while a path steers the body over it.
 *
 * @param steerAt How much farther the body has turned by a sample than the artist had it.
 */
function twistsOf(index: number, { timeline, steps }: MotionPlan, steerAt: (sample: number) => number): Float64Array {
  const twists = new Float64Array(timeline.count);
  for (const stance of stancesOn(timeline, steps[index])) {
    const { first, last, next = stance } = stance;
    const [from, to] = [stance, next].map((each) => steerAt(flatSampleOf(each)));
    for (let sample = first; sample <= Math.max(last, next.first - 1); sample++) {
      const swing = sample > last ? smoothstep(last, next.first, sample) : 0;
      twists[slotOf(timeline, sample)] = lerp(from, to, swing) - steerAt(sample);
    }
  }
  return twists;
}

/** An artist's poses on a plan's timeline, standing on the floor that the root carries. Many legs tilt with it. */
export function artistReference(body: Body, plan: MotionPlan, artist: ArtistPoses): Reference {
  const { timeline, root, placement } = plan;
  const { count } = timeline;
  const weight = placement.legCount ? placement.weight : 0;
  const sourceOf = (slot: number): number =>
    artist.loops ? wrap(timeline.first + slot, artist.poses.count - 1) : slot;
  const sources = range(count, sourceOf);
  const steerAt = (sample: number): number => weight * (yawAt(root, sample) - artist.travelAt(sample, POINT));

  const feet = body.legs.map((leg, i) => {
    const lifts = tabulate(count, (slot) => artist.feet[i].lows[3 * sources[slot] + 1] - artist.floor);
    const posed = {
      ends: new Float64Array(3 * count),
      lengths: new Float64Array(count),
      spans: new Float64Array(count),
      folds: new Float64Array(count),
      axes: axesOf(leg, artist.poses),
      swivels: artist.keepsFootwork,
    };
    const [rotations, reaches] = [new Float64Array(4 * count), new Float64Array(count)];
    const clearances = artist.keepsFootwork
      ? lifts.map((lift) => Math.min(lift, QUICK_LIFT * leg.length))
      : clearancesOf(leg, i, plan, lifts);
    const guide = { rotations, reaches, clearances, posed } satisfies FootGuide;
    return { leg, guide, twists: twistsOf(i, plan, steerAt), limb: new PosedLimb(leg.limb.joints, posed.axes) };
  });

  const poses = new Poses(artist.poses.posture, artist.poses.joints, count);
  const tilting = body.legs.length > 2 ? weight : 0;
  for (let slot = 0; slot < count; slot++) {
    const posture = artist.poses.load(sources[slot]);
    for (const { leg, guide, twists } of feet) {
      posture.rotationOf(leg.foot?.ankle ?? -1, ROTATION).premultiply(TWIST.setFromAxisAngle(UP, twists[slot]));
      ROTATION.toArray(guide.rotations, 4 * slot);
    }
    const [ahead, left] = [root.gradeAhead[slot], root.gradeLeft[slot]];
    bodyRotation(body, 0, tilting * pitchOnGrade(ahead), tilting * rollOnGrade(ahead, left), ROTATION);
    posture.positionOf(body.waist, POINT).y += weight * (body.centre.y - artist.floor);
    posture.setPosition(body.waist, POINT.sub(body.centre).applyQuaternion(ROTATION).add(body.centre));
    posture.rotate(body.waist, ROTATION);
    for (const { leg, guide, limb } of feet) {
      const { span, length } = limb.read(posture, endIn(posture, leg, OTHER));
      OTHER.toArray(guide.posed.ends, 3 * slot);
      guide.posed.lengths[slot] = length;
      guide.posed.spans[slot] = span;
      guide.reaches[slot] = Math.max(span, SOFT_REACH * length);
      guide.posed.folds[slot] = Math.min(span, limb.minSpan() + SOFT_FOLD * length);
    }
    poses.save(slot);
  }
  return { poses, feet: feet.map(({ guide }) => guide) };
}
