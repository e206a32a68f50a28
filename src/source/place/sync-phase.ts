import type { Body } from '../../body/body.ts';
import { Poses } from '../../core/poses.ts';
import { max, range, tabulate, wrap } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { turnLevel } from '../../math/vector.ts';
import type { MotionPlan } from '../../plan/motion-plan.ts';
import { sampleAt } from '../../plan/timeline.ts';
import { GaitbakeError } from '../../support/error.ts';
import type { Source } from '../source.ts';

/** The sample of a loop at which its hindmost left foot strikes, which is where baked loops start. */
export function leftStrikeOf({ rig }: Body, { timeline, steps }: MotionPlan, { clip, samples, loops }: Source): number {
  const remedy = 'Leave out --sync-phase.';
  if (!loops) throw new GaitbakeError(`the clip "${clip.name}" is no loop, so it cannot start elsewhere`, remedy);
  const hindmost = max(rig.legs.map(({ pair }) => pair));
  const leg = rig.legs.findIndex(({ pair, side }) => pair === hindmost && side !== 'right');
  const stances = (steps[leg] ?? [])
    .map(({ land, lift }) => ({ first: sampleAt(timeline, land), length: sampleAt(timeline, lift - land) }))
    .filter(({ first, length }) => first >= 0 && length < samples);
  // A foot that brushes the floor in its swing has not struck it.
  const strike = stances.find(({ length }) => 2 * length > max(stances.map((stance) => stance.length)));
  if (!strike) throw new GaitbakeError(`the left foot takes no step in the clip "${clip.name}"`, remedy);
  return wrap(strike.first, samples);
}

/** A loop that starts at another of its samples, from the same place. */
export function startingAt(source: Source, first: number): Source {
  const { samples, travelAt } = source;
  const sourceOf = (sample: number): number => wrap(first + sample, samples);
  const poses = new Poses(source.poses.posture, source.poses.joints, samples + 1);
  for (let sample = 0; sample <= samples; sample++) {
    source.poses.load(sourceOf(sample));
    poses.save(sample);
  }
  const rolled = (values: Float64Array, size = 3): Float64Array =>
    tabulate(values.length, (at) => values[size * sourceOf(Math.floor(at / size)) + (at % size)]);
  const feet = source.feet.map(({ down, hips, ends, lows, lowsAfter, slips, yaws }) => ({
    down: range(down.length, (sample) => down[sourceOf(sample)]),
    hips: rolled(hips),
    ends: rolled(ends),
    lows: rolled(lows),
    lowsAfter: rolled(lowsAfter),
    slips: rolled(slips, 1),
    yaws: rolled(yaws, 1),
  }));
  const [home, from] = [new Vector3(), new Vector3()];
  const turn = travelAt(0, home) - travelAt(first, from);
  return {
    ...source,
    poses,
    feet,
    travelAt(sample, target) {
      const yaw = travelAt(first + sample, target);
      turnLevel(target.sub(from), turn).add(home);
      return yaw + turn;
    },
  };
}
