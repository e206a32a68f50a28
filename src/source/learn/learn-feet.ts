import type { Body } from '../../body/body.ts';
import { clamp, degrees, fraction, lerp, mean, range, wrap } from '../../math/scalar.ts';
import { Quaternion, Vector3 } from '../../math/three.ts';
import { between, UP } from '../../math/vector.ts';
import { walkingPlace } from '../../plan/gait/reach.ts';
import type { LearnedFoot } from '../../plan/like/learned.ts';
import { flatSampleOf } from '../../plan/stances.ts';
import type { SourceCycle } from './read-cycle.ts';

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
    stanceShare: clamp((last - first) / samples, MIN_STANCE, MAX_STANCE),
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
