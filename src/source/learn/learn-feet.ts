import type { Body } from '../../body/body.ts';
import type { Knots } from '../../math/curves.ts';
import { clamp, degrees, fraction, lerp, mean, range, smoothstep, wrap } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { between, UP } from '../../math/vector.ts';
import { SOFT_REACH } from '../../plan/clip/steps.ts';
import { walkingPlace } from '../../plan/gait/reach.ts';
import type { LearnedFoot } from '../../plan/like/learned.ts';
import type { SwingCourse } from '../../plan/motion-plan.ts';
import { flatSampleOf } from '../../plan/stances.ts';
import { plantingOf, pointAt } from './planting.ts';
import type { SourceCycle } from './read-cycle.ts';

/** A stance and a swing are each read at this many points. */
const POINTS = 10;
const MAX_LAG = 0.4;
/** In shares of the body's size. */
const SHORTEST_SWING = 0.1;
const COURSE_POINTS = 12;
/** In leg lengths. A sole that is flung higher is level with the hips as they come down. */
const HIGHEST_LIFT = 0.6;
/** The share of a swing, at each end, over which a planted foot returns to the artist's course. */
const RETURN = 0.22;

/** A foot at one sample. Angles are radians. */
interface Moment {
  end: Vector3;
  hip: Vector3;
  pitch: number;
  yaw: number;
  lift: number;
}

function momentAt(body: Body, { poses, feet, stances, samples }: SourceCycle, index: number, sample: number): Moment {
  const leg = body.legs[index];
  const { ends, hips, lows, yaws } = feet[index];
  const k = wrap(Math.round(sample), samples);
  const rotation = poses.load(k).rotationOf(leg.foot?.ankle ?? -1, new Quaternion());
  const [ahead, across] = [body.forward, body.left].map((axis) =>
    axis.clone().applyAxisAngle(UP, leg.heading).applyQuaternion(rotation),
  );
  return {
    end: new Vector3().fromArray(ends, 3 * k),
    hip: new Vector3().fromArray(hips, 3 * k),
    yaw: leg.foot ? yaws[k] : 0,
    pitch: Math.atan2(ahead.y, ahead.dot(across.cross(UP).normalize())),
    lift: Math.max(0, lows[3 * k + 1] - stances[index].floor),
  };
}

/**
 * How one leg steps.
 *
 * @param centre Where the middle of the hips is in root space, on average, seen from above.
 */
export function learnFoot(body: Body, cycle: SourceCycle, index: number, centre: Vector3): LearnedFoot {
  const { samples, start, stances, feet } = cycle;
  const leg = body.legs[index];
  const { first, last } = stances[index];
  const next = first + samples;
  const at = (sample: number): Moment => momentAt(body, cycle, index, sample);
  const moments = range(2 * POINTS, (k) =>
    at(k < POINTS ? lerp(first, last, k / POINTS) : lerp(last, next, k / POINTS - 1)),
  );
  const home = between(walkingPlace(body, leg), stances[index].home).sub(between(body.centre, centre));
  const [from, middle, to] = [last, (last + next) / 2, next].map((sample) => at(sample).end.dot(body.forward));
  const hasKnee = leg.build === 'upright' && leg.limb.hinges.length > 0;
  return {
    strike: fraction((first - start) / samples),
    stanceShare: (last - first) / samples,
    ahead: home.dot(body.forward) / body.size,
    out: (home.dot(body.left) * leg.leftward) / body.size,
    toeOut: leg.leftward * degrees(at(flatSampleOf({ first, last })).yaw),
    hipHeight:
      (mean(range(samples, (k) => feet[index].hips[3 * k + 1])) - mean(stances.map(({ floor }) => floor))) /
      (leg.hip.y - body.rig.floor),
    lag: clamp(0.5 - (middle - from) / (to - from) || 0, -MAX_LAG, MAX_LAG),
    pitch: moments.map(({ pitch }) => degrees(pitch)),
    lift: moments.map(({ lift }, k) => (k > POINTS ? lift / body.size : 0)),
    ...(hasKnee && { knee: moments.map(({ hip, end }) => degrees(leg.limb.flexFor(hip.distanceTo(end)))) }),
  };
}

/**
 * An artist's swing between the two ends that the foot has once it is planted, which are not the artist's if that slid
 * or hovered. It is soon back where the artist had it.
 */
export function courseOf(body: Body, cycle: SourceCycle, index: number): SwingCourse {
  const { samples, stride, feet, stances } = cycle;
  const [foot, { first, last, floor }] = [feet[index], stances[index]];
  const step = body.forward.clone().multiplyScalar(stride / samples);
  const [leaving, landing] = [last, first].map(plantingOf(foot, stances[index], step));
  const reach = SOFT_REACH * body.legs[index].limb.maxSpan;
  const places = range(COURSE_POINTS + 1, (k) => {
    const at = k / COURSE_POINTS;
    const sample = lerp(last, first + samples, at);
    const [before, after] = [0, 1].map((later) => pointAt(foot.ends, Math.floor(sample) + later));
    const hip = pointAt(foot.hips, Math.round(sample));
    const place = before
      .lerp(after, fraction(sample))
      .addScaledVector(leaving, smoothstep(RETURN, 0, at))
      .addScaledVector(landing, smoothstep(1 - RETURN, 1, at));
    place.y -= Math.max(0, pointAt(foot.lows, Math.round(sample)).y - floor - HIGHEST_LIFT * body.legLength);
    // An artist may stretch a leg, or let its foot come loose.
    return k % COURSE_POINTS ? place.sub(hip).clampLength(0, reach).add(hip) : place;
  });
  const line = between(places[0], places[COURSE_POINTS]);
  const knotsAlong = (axis: Vector3, unit: number): Knots =>
    range(COURSE_POINTS, (k) => [
      k / COURSE_POINTS,
      (between(places[0], places[k]).dot(axis) - (line.dot(axis) * k) / COURSE_POINTS) / unit,
    ]);
  const length = Math.max(line.dot(body.forward), SHORTEST_SWING * body.size);
  return { ahead: knotsAlong(body.forward, length), up: knotsAlong(UP, 1) };
}
