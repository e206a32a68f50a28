import type { Body } from '../../body/body.ts';
import { indexIn } from '../../math/curves.ts';
import { clamp, degrees, fraction, lerp, max, mean, range, TAU } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { between, UP } from '../../math/vector.ts';
import { walkingPlace } from '../../plan/gait/reach.ts';
import type { LearnedFoot } from '../../plan/like/learned.ts';
import { flatSampleOf, type Stance } from '../../plan/stances.ts';
import { slotOf } from '../../plan/timeline.ts';
import { toRoot } from '../../plan/trajectory.ts';
import { endIn } from '../../pose/reference.ts';
import { clearanceOf } from '../../solve/clearance.ts';
import type { Study } from './study.ts';

/** A stance and a swing are each read at this many points. */
const POINTS = 10;
const MAX_LAG = 0.4;
const [MIN_STANCE, MAX_STANCE] = [0.15, 0.88];

/** A foot at one sample. Angles are radians. */
interface Moment {
  end: Vector3;
  hip: Vector3;
  pitch: number;
  yaw: number;
  lift: number;
}

function momentAt(body: Body, { poses, feet, plan }: Study, index: number, sample: number): Moment {
  const { leg, rotations } = feet[index];
  const slot = slotOf(plan.timeline, sample);
  const posture = poses.load(slot);
  const rotation = new Quaternion().fromArray(rotations, 4 * slot);
  const [ahead, across] = [body.forward, body.left].map((axis) =>
    axis.clone().applyAxisAngle(UP, leg.heading).applyQuaternion(rotation),
  );
  const end = endIn(posture, leg, new Vector3());
  return {
    end,
    hip: posture.positionOf(leg.limb.joints[0]),
    // A foot's pitch does not move the axis across it.
    yaw: Math.atan2(-across.dot(body.forward), across.dot(body.left)),
    pitch: Math.atan2(ahead.y, ahead.dot(across.cross(UP).normalize())),
    lift: Math.max(0, clearanceOf(feet[index], sample, end)),
  };
}

/** A foot's whole strides within the cycles. One that stumbles has short ones too, which are left out. */
function stridesOf({ feet, strikes, plan }: Study, index: number): (Stance & { next: Stance })[] {
  const all = feet[index].stances.filter((stance): stance is Stance & { next: Stance } => stance.next !== undefined);
  const isWithin = ({ first }: Stance): boolean =>
    first > 0 && first >= strikes[0] && first < strikes[strikes.length - 1];
  const whole = plan.timeline.cyclic ? all : all.filter(isWithin);
  const some = whole.length ? whole : all;
  const longest = max(some.map(({ first, last }) => last - first));
  return some.filter(({ first, last }) => last - first >= longest / 2);
}

/**
 * How one leg steps, on average.
 *
 * @param centre Where the middle of the hips is in root space, on average, seen from above.
 * @param leastStance A shorter stance is read as going on for this share of the cycle.
 */
export function learnFoot(body: Body, study: Study, index: number, centre: Vector3, leastStance = 0): LearnedFoot {
  const { strikes, plan } = study;
  const leg = body.legs[index];
  const strides = stridesOf(study, index).map((stance) => {
    const { first, last, next } = stance;
    return { ...stance, last: Math.max(last, Math.round(lerp(first, next.first, leastStance))) };
  });
  const at = (sample: number): Moment => momentAt(body, study, index, Math.round(sample));
  const moments = strides.map(({ first, last, next }) =>
    range(2 * POINTS, (k) => at(k < POINTS ? lerp(first, last, k / POINTS) : lerp(last, next.first, k / POINTS - 1))),
  );
  const curveOf = (read: (moment: Moment) => number): number[] =>
    range(2 * POINTS, (k) => mean(moments.map((own) => read(own[k]))));
  const meanOf = (read: (stride: (typeof strides)[number]) => number): number => mean(strides.map(read));

  const phaseOf = (sample: number): number => indexIn(strikes, sample);
  const [cos, sin] = [Math.cos, Math.sin].map((wave) => meanOf(({ first }) => wave(TAU * phaseOf(first))));
  const homeAlong = (axis: Vector3): number =>
    meanOf(({ first, last, step }) => {
      const home = toRoot(plan.root, (first + last) / 2, step.place.clone());
      return between(walkingPlace(body, leg), home).sub(between(body.centre, centre)).dot(axis) / body.size;
    });
  const lagOf = ({ last, next }: (typeof strides)[number]): number => {
    const [from, middle, to] = [last, (last + next.first) / 2, next.first].map((sample) =>
      at(sample).end.dot(body.forward),
    );
    return clamp(0.5 - (middle - from) / (to - from) || 0, -MAX_LAG, MAX_LAG);
  };
  const hasKnee = leg.build === 'upright' && leg.limb.hinges.length > 0;
  return {
    strike: fraction(Math.atan2(sin, cos) / TAU + 1e-9),
    stanceShare: clamp(
      meanOf(({ first, last, next }) => (last - first) / (next.first - first)),
      MIN_STANCE,
      MAX_STANCE,
    ),
    ahead: homeAlong(body.forward),
    out: homeAlong(body.left) * leg.leftward,
    toeOut: leg.leftward * degrees(meanOf((stance) => at(flatSampleOf(stance)).yaw)),
    hipHeight:
      (mean(range(study.poses.count, (k) => study.posed.load(k).positionOf(leg.limb.joints[0]).y)) - body.rig.floor) /
      (leg.hip.y - body.rig.floor),
    lag: meanOf(lagOf),
    pitch: curveOf(({ pitch }) => degrees(pitch)),
    lift: curveOf(({ lift }) => lift / body.size),
    ...(hasKnee && { knee: curveOf(({ hip, end }) => degrees(leg.limb.flexFor(hip.distanceTo(end)))) }),
  };
}
