import { type Body, bodyRotation } from '../body/body.ts';
import type { BodyLeg } from '../body/leg.ts';
import { ACCIDENTAL_BEND } from '../body/limb.ts';
import { PosedLimb } from '../body/posed-limb.ts';
import { Poses } from '../core/poses.ts';
import type { Posture } from '../core/posture.ts';
import { arch } from '../math/curves.ts';
import { clamp, lerp, range, smoothstep, wrap } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { store, storeRotation, UP } from '../math/vector.ts';
import type { ClipFacts } from '../plan/clip/plan-clip.ts';
import { type Footfalls, SOFT_REACH } from '../plan/clip/steps.ts';
import { pitchOnGrade, rollOnGrade } from '../plan/manner/gait-manner.ts';
import type { MotionPlan } from '../plan/motion-plan.ts';
import { flatSampleOf, stancesOn } from '../plan/stances.ts';
import { slotOf, type Timeline } from '../plan/timeline.ts';
import { yawAt } from '../plan/trajectory.ts';
import { clearingAt, endIn, type FootGuide, type PosedLeg, type Reference, TOE_CLEARANCE } from './reference.ts';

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

/** So many of a clip's poses show which way a hinge bends. */
const HINGE_LOOKS = 16;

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
  const looks = Math.min(poses.count, HINGE_LOOKS);
  for (let look = 0; look < looks; look++) {
    const posture = poses.load(Math.floor((poses.count * look) / looks));
    limb.read(posture, endIn(posture, leg, POINT));
    for (let i = 0; i < bends.length; i++) bends[i] += limb.bends[i].dot(limb.axisIn(posture, i, POINT)) / looks;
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

/** How much farther the body has turned by a sample than the artist had it. */
const steerAt = ({ root }: MotionPlan, { travelAt }: ArtistPoses, sample: number): number =>
  yawAt(root, sample) - travelAt(sample, POINT);

/** By slot, the radians to the left that keep a standing foot from swivelling while a path steers the body over it. */
function twistsOf(index: number, plan: MotionPlan, artist: ArtistPoses): Float64Array {
  const { timeline, steps } = plan;
  const twists = new Float64Array(timeline.count);
  for (const stance of stancesOn(timeline, steps[index])) {
    const { first, last, next = stance } = stance;
    const from = steerAt(plan, artist, flatSampleOf(stance));
    const to = steerAt(plan, artist, flatSampleOf(next));
    for (let sample = first; sample <= Math.max(last, next.first - 1); sample++) {
      const swing = sample > last ? smoothstep(last, next.first, sample) : 0;
      twists[slotOf(timeline, sample)] = lerp(from, to, swing) - steerAt(plan, artist, sample);
    }
  }
  return twists;
}

/** The sample of the artist's that a slot plays. */
const sampleIn = ({ loops, poses }: ArtistPoses, { first }: Timeline, slot: number): number =>
  loops ? wrap(first + slot, poses.count - 1) : slot;

/** A foot's guide while it is filled in. */
interface GuidedFoot {
  leg: BodyLeg;
  guide: FootGuide & { posed: PosedLeg };
  twists: Float64Array;
  limb: PosedLimb;
}

function guidedFoot(leg: BodyLeg, index: number, plan: MotionPlan, artist: ArtistPoses): GuidedFoot {
  const { count } = plan.timeline;
  const [lifts, lengths, spans, folds, reaches] = range(5, () => new Float64Array(count));
  for (let slot = 0; slot < count; slot++) {
    const lift = artist.feet[index].lows[3 * sampleIn(artist, plan.timeline, slot) + 1] - artist.floor;
    lifts[slot] = artist.keepsFootwork ? Math.min(lift, QUICK_LIFT * leg.length) : lift;
  }
  const axes = axesOf(leg, artist.poses);
  const posed = { ends: new Float64Array(3 * count), lengths, spans, folds, axes, swivels: artist.keepsFootwork };
  const clearances = artist.keepsFootwork ? lifts : clearancesOf(leg, index, plan, lifts);
  const guide = { rotations: new Float64Array(4 * count), reaches, clearances, posed };
  return { leg, guide, twists: twistsOf(index, plan, artist), limb: new PosedLimb(leg.limb.joints, axes) };
}

function noteLeg(posture: Posture, { leg, guide, limb }: GuidedFoot, slot: number): void {
  const { span, length } = limb.read(posture, endIn(posture, leg, OTHER));
  store(guide.posed.ends, 3 * slot, OTHER);
  guide.posed.lengths[slot] = length;
  guide.posed.spans[slot] = span;
  guide.reaches[slot] = Math.max(span, SOFT_REACH * length);
  guide.posed.folds[slot] = Math.min(span, limb.minSpan() + SOFT_FOLD * length);
}

/** Tilts a body on many legs with the ground, by `weight` of its slope. */
function tiltWithGround(posture: Posture, body: Body, { root }: MotionPlan, slot: number, weight: number): void {
  const [ahead, left] = [root.gradeAhead[slot], root.gradeLeft[slot]];
  if (!ahead && !left) return;
  bodyRotation(body, 0, weight * pitchOnGrade(ahead), weight * rollOnGrade(ahead, left), ROTATION);
  posture.positionOf(body.waist, POINT).sub(body.centre).applyQuaternion(ROTATION).add(body.centre);
  posture.setPosition(body.waist, POINT);
  posture.rotate(body.waist, ROTATION);
}

/** An artist's poses on a plan's timeline, standing on the floor that the root carries. Many legs tilt with it. */
export function artistReference(body: Body, plan: MotionPlan, artist: ArtistPoses): Reference {
  const { timeline, placement } = plan;
  const weight = placement.legCount ? placement.weight : 0;
  const feet = body.legs.map((leg, i) => guidedFoot(leg, i, plan, artist));
  const poses = new Poses(artist.poses.posture, artist.poses.joints, timeline.count);
  for (let slot = 0; slot < timeline.count; slot++) {
    const posture = artist.poses.load(sampleIn(artist, timeline, slot));
    for (let i = 0; i < feet.length; i++) {
      const { leg, guide, twists } = feet[i];
      posture.rotationOf(leg.foot?.ankle ?? -1, ROTATION);
      if (twists[slot]) ROTATION.premultiply(TWIST.setFromAxisAngle(UP, weight * twists[slot]));
      storeRotation(guide.rotations, 4 * slot, ROTATION);
    }
    if (artist.floor !== body.centre.y)
      posture.translate(body.waist, POINT.set(0, weight * (body.centre.y - artist.floor), 0));
    if (feet.length > 2) tiltWithGround(posture, body, plan, slot, weight);
    for (let i = 0; i < feet.length; i++) noteLeg(posture, feet[i], slot);
    poses.save(slot);
  }
  return { poses, feet: feet.map(({ guide }) => guide) };
}
