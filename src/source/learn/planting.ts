import { wrap } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { between } from '../../math/vector.ts';
import type { Footfalls } from '../../plan/clip/steps.ts';
import { flatSampleOf } from '../../plan/stances.ts';

/** How a foot stands in one cycle: from the sample `first` to `last`, which may run past the cycle's ends. */
export interface CycleStance {
  first: number;
  last: number;
  /** Where the limb's end would be at mid-stance if the foot lay flat, in root space. */
  home: Vector3;
  /** The height at which the sole stands. */
  floor: number;
}

/** Each foot's stance in one cycle, and the cycle's travel in world units. */
export interface CycleFootwork {
  stances: CycleStance[];
  stride: number;
}

/** The point of a cycle's `points` at any sample. */
export const pointAt = (points: Float64Array, sample: number): Vector3 =>
  new Vector3().fromArray(points, 3 * wrap(sample, points.length / 3 - 1));

/** How far a foot has slipped by each sample of a stance. `step` is one sample's travel. */
export function slipsOf({ lows, lowsAfter }: Footfalls, first: number, last: number, step: Vector3): Vector3[] {
  const slips = [new Vector3()];
  for (let k = first; k < last; k++)
    slips.push(
      between(pointAt(lows, k), pointAt(lowsAfter, k))
        .add(step)
        .add(slips[k - first]),
    );
  return slips;
}

/** For a sample of a stance: from where the artist has the foot, which may slide or hover, to where it is once planted. */
export function plantingOf(foot: Footfalls, stance: CycleStance, step: Vector3): (sample: number) => Vector3 {
  const { first, last, home, floor } = stance;
  const [flat, slips] = [flatSampleOf(stance), slipsOf(foot, first, last, step)];
  const shift = between(pointAt(foot.ends, flat), home).addScaledVector(step, (first + last) / 2 - flat);
  return (sample) =>
    between(slips[sample - first], slips[flat - first])
      .add(shift)
      .setY(floor - pointAt(foot.lows, sample).y);
}

/** The same foothold for other samples. */
export const retimed = (stance: CycleStance, first: number, last: number, step: Vector3): CycleStance => ({
  ...stance,
  first,
  last,
  home: stance.home.clone().addScaledVector(step, (stance.first + stance.last - first - last) / 2),
});
