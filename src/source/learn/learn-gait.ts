import type { PreparedBody } from '../../body/prepare.ts';
import { nameSays } from '../../core/clip-names.ts';
import { added } from '../../math/harmonics.ts';
import { clamp, mean, phaseBetween, range, square, sum, unwrap } from '../../math/scalar.ts';
import { between, centroid } from '../../math/vector.ts';
import { isRun } from '../../plan/gait/gaits.ts';
import { gravityFor } from '../../plan/gait/pace.ts';
import { type LearnedFoot, type LearnedGait, meanStanceShare, toStored } from '../../plan/like/learned.ts';
import type { MannerChannel } from '../../plan/manner/manner.ts';
import { slotOf } from '../../plan/timeline.ts';
import { toWorld } from '../../plan/trajectory.ts';
import { readManner } from '../../pose/read-manner.ts';
import { learnFoot } from './learn-feet.ts';
import { cyclesOf, meanCycle, type Study } from './study.ts';

/** Harmonics kept of each channel. */
const ORDERS = 4;
/** Froude numbers above which a clip is a run: whatever its stances, and if they leave a flight. */
const [RUNNING_FROUDE, JOGGING_FROUDE] = [0.65, 0.4];
/** Diagonal feet that land within this share of a cycle of each other are trotting. */
const TROT_SKEW = 0.1;
const MIN_WALKING_STANCE = 0.58;
const [MIN_FALL, MAX_FALL] = [0.05, 2];
/** These are read against the root, or against a pose that differs from rig to rig, so only their swing is kept. */
const SWING_ONLY = /^(pelvis|tail)/;

/** The gait that a clip stands in for. Artists' stances are often short, so its name comes first. */
function gaitOf(name: string, feet: readonly LearnedFoot[], froude: number): string {
  const says = (words: string): boolean => nameSays(name, words);
  const flies = isRun(meanStanceShare(feet));
  const runs =
    says('run|jog|sprint|gallop|trot|canter') || (!says('walk') && froude > (flies ? JOGGING_FROUDE : RUNNING_FROUDE));
  if (!runs) return 'walk';
  const isDiagonal = feet.length === 4 && Math.abs(phaseBetween(feet[3].strike, feet[0].strike)) < TROT_SKEW;
  return isDiagonal && says('trot') ? 'trot' : 'run';
}

/** The hips' mean downward acceleration while no foot is down, in world units per second², if that ever happens. */
function fallOf({ legs }: PreparedBody, { plan, poses, feet, strikes }: Study): number | undefined {
  const { timeline } = plan;
  const heightAt = (sample: number): number => {
    const posture = poses.load(slotOf(timeline, sample));
    return mean(legs.map(({ limb }) => posture.positionOf(limb.joints[0]).y));
  };
  const flying = range(strikes[strikes.length - 1] - strikes[0], (k) => strikes[0] + k).filter((sample) =>
    feet.every(({ swings }) => swings[slotOf(timeline, sample)]),
  );
  if (!flying.length) return undefined;
  return mean(flying.map((at) => 2 * heightAt(at) - heightAt(at - 1) - heightAt(at + 1))) / square(timeline.interval);
}

/** Radians by which a person leans in the neutral pose. That of a recording may be one of its own frames. */
function leanOf({ rig, armature, legs, forward }: PreparedBody): number {
  const top = rig.neck[0] ?? rig.head;
  if (top === undefined || legs[0].build !== 'upright') return 0;
  const trunk = between(centroid(legs.map(({ hip }) => hip)), armature.origins[top]);
  return Math.atan2(trunk.dot(forward), trunk.y);
}

/** Every number of a stored value, to as many places as matter. */
const rounded = <Value>(value: Value, places: number): Value =>
  JSON.parse(JSON.stringify(value, (_, each) => (typeof each === 'number' ? Number(each.toFixed(places)) + 0 : each)));

/**
 * The gait that a study shows.
 *
 * @param isBare Bones with no mesh have no tip to the toe, so a walker's feet seem to lift early.
 */
export function learnGait(body: PreparedBody, study: Study, name: string, isBare: boolean): LearnedGait {
  const { plan, posed, strikes } = study;
  const { size, forward, left } = body;
  const read = cyclesOf(study).map((slots) => slots.map((slot) => readManner(body, posed.load(slot))));
  const channels = Object.keys(read[0][0]) as MannerChannel[];
  const curves = new Map(
    channels.map((channel) => {
      const cycles = read.map((cycle) => cycle.map((values) => unwrap(values[channel] ?? 0, read[0][0][channel] ?? 0)));
      return [channel, meanCycle(cycles, ORDERS)];
    }),
  );
  for (const channel of isBare ? (['hipsPitch', 'chestPitch'] as const) : [])
    curves.set(channel, added(curves.get(channel) ?? 0, leanOf(body)));
  const centre = body.centre.clone().addScaledVector(forward, size * (curves.get('pelvisAhead')?.[0] ?? 0));
  centre.addScaledVector(left, size * (curves.get('pelvisLeft')?.[0] ?? 0));
  const feetOf = (leastStance?: number): LearnedFoot[] =>
    body.legs.map((_, i) => learnFoot(body, study, i, centre, leastStance));

  const places = strikes.map((sample) => toWorld(plan.root, sample, body.centre.clone()));
  const count = strikes.length - 1;
  const stride = sum(range(count, (i) => places[i].distanceTo(places[i + 1]))) / count;
  const duration = ((strikes[count] - strikes[0]) / count) * plan.timeline.interval;
  const gravity = gravityFor(body);
  const stored = [...curves].map(([channel, curve]) => [
    channel,
    rounded(toStored(channel, SWING_ONLY.test(channel) ? [0, ...curve.slice(1)] : curve), 2),
  ]);
  const gait = gaitOf(name, feetOf(), square(stride / duration) / (gravity * size));
  const isGrounded = isBare && gait === 'walk';
  const feet = feetOf(isGrounded ? MIN_WALKING_STANCE : 0);
  const fall = (isGrounded ? undefined : fallOf(body, study)) ?? gravity;
  return {
    gait,
    ...rounded({ stride: stride / size, cycle: duration * Math.sqrt(gravity / size) }, 4),
    fall: rounded(clamp(fall / gravity, MIN_FALL, MAX_FALL), 2),
    feet: feet.map(({ pitch, knee, ...foot }) => ({ ...rounded(foot, 3), ...rounded({ pitch, knee }, 1) })),
    body: Object.fromEntries(stored),
  };
}
