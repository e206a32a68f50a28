import type { PreparedBody } from '../../body/prepare.ts';
import { nameSays } from '../../core/clip-names.ts';
import { added, fitHarmonics } from '../../math/harmonics.ts';
import { clamp, mean, phaseBetween, range, square, unwrap, wrap } from '../../math/scalar.ts';
import { between, centroid } from '../../math/vector.ts';
import { isRun } from '../../plan/gait/gaits.ts';
import { gravityFor } from '../../plan/gait/pace.ts';
import { type LearnedFoot, type LearnedGait, meanStanceShare, toStored } from '../../plan/like/learned.ts';
import type { MannerChannel } from '../../plan/manner/manner.ts';
import { readManner } from '../../pose/read-manner.ts';
import { learnFoot } from './learn-feet.ts';
import { phaseSamples, type SourceCycle } from './read-cycle.ts';

/** Harmonics kept of each channel. */
const ORDERS = 4;
/** Froude numbers above which a clip is a run: whatever its stances, and if they leave a flight. */
const [RUNNING_FROUDE, JOGGING_FROUDE] = [0.65, 0.4];
/** Diagonal feet that land within this share of a cycle of each other are trotting. */
const TROT_SKEW = 0.1;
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
function fallOf({ feet, stances, samples, duration }: SourceCycle): number | undefined {
  const heightAt = (sample: number): number => mean(feet.map(({ hips }) => hips[3 * wrap(sample, samples) + 1]));
  const flying = range(samples, (k) => k).filter((k) =>
    stances.every(({ first, last }) => wrap(k - first, samples) > last - first),
  );
  if (!flying.length) return undefined;
  return mean(flying.map((at) => 2 * heightAt(at) - heightAt(at - 1) - heightAt(at + 1))) / square(duration / samples);
}

/** Radians by which a person leans in the neutral pose. That of a recording may be one of its own frames. */
function neutralLeanOf({ rig, armature, legs, forward }: PreparedBody): number {
  const top = rig.neck[0] ?? rig.head;
  if (top === undefined || legs[0].build !== 'upright') return 0;
  const trunk = between(centroid(legs.map(({ hip }) => hip)), armature.origins[top]);
  return Math.atan2(trunk.dot(forward), trunk.y);
}

/** Every number of a stored value, to as many places as matter. */
const rounded = <Value>(value: Value, places: number): Value =>
  JSON.parse(JSON.stringify(value, (_, each) => (typeof each === 'number' ? Number(each.toFixed(places)) + 0 : each)));

/** The gait that a cycle shows. `name` is its clip's. */
export function learnGait(body: PreparedBody, cycle: SourceCycle, name: string): LearnedGait {
  const { poses, stride, duration, isBare } = cycle;
  const { size, forward, left } = body;
  const read = phaseSamples(cycle).map((sample) => readManner(body, poses.load(sample)));
  const curves = new Map(
    (Object.keys(read[0]) as MannerChannel[]).map((channel) => {
      const values = read.map((all) => unwrap(all[channel] ?? 0, read[0][channel] ?? 0));
      return [channel, fitHarmonics(values, ORDERS)];
    }),
  );
  for (const channel of isBare ? (['hipsPitch', 'chestPitch'] as const) : [])
    curves.set(channel, added(curves.get(channel) ?? 0, neutralLeanOf(body)));
  const centre = body.centre.clone().addScaledVector(forward, size * (curves.get('pelvisAhead')?.[0] ?? 0));
  centre.addScaledVector(left, size * (curves.get('pelvisLeft')?.[0] ?? 0));
  const feet = body.legs.map((_, i) => learnFoot(body, cycle, i, centre));
  const gravity = gravityFor(body);
  const stored = [...curves].map(([channel, curve]) => [
    channel,
    rounded(toStored(channel, SWING_ONLY.test(channel) ? [0, ...curve.slice(1)] : curve), 2),
  ]);
  const gait = gaitOf(name, feet, square(stride / duration) / (gravity * size));
  const fall = fallOf(cycle) ?? gravity;
  return {
    gait,
    ...rounded({ stride: stride / size, cycle: duration * Math.sqrt(gravity / size) }, 4),
    fall: rounded(clamp(fall / gravity, MIN_FALL, MAX_FALL), 2),
    feet: feet.map(({ pitch, knee, ...foot }) => ({ ...rounded(foot, 3), ...rounded({ pitch, knee }, 1) })),
    body: Object.fromEntries(stored),
  };
}
