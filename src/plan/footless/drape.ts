import { arch } from '../../math/curves.ts';
import { fraction, lerp, max, min, range, square, sum } from '../../math/scalar.ts';
import { memoize } from '../../support/memoize.ts';

/** A value by the distance along a track. */
export type Profile = (along: number) => number;

/** In body lengths: the tightest hollow that a body sinks into, how far it can bridge, and the spacing of the samples. */
const [RADIUS, REACH, STEP] = [0.4, 0.25, 0.01];

const OFFSETS = range(2 * Math.round(REACH / STEP) + 1, (i) => i - Math.round(REACH / STEP));

/** A profile between its values at nodes that are `step` apart. */
const through =
  (valueAt: (node: number) => number, step: number): Profile =>
  (along) =>
    lerp(valueAt(Math.floor(along / step)), valueAt(Math.floor(along / step) + 1), fraction(along / step));

function remembered(valueAt: (node: number) => number): (node: number) => number {
  const known = new Map<number, number>();
  return (node) => memoize(known, node, () => valueAt(node));
}

/**
 * The height at which a long body lies on the ground: on it, but across the foot of a step and over a crack. It is where
 * a wheel's rim can get to, so hills and gentle hollows are kept exactly.
 */
export function draped(ground: Profile, length: number): Profile {
  const step = STEP * length;
  const rim = (offset: number): number => square(offset * step) / (2 * RADIUS * length);
  const heightAt = remembered((node) => ground(node * step));
  const wheelAt = remembered((node) => max(OFFSETS.map((offset) => heightAt(node + offset) - rim(offset))));
  const bodyAt = remembered((node) => min(OFFSETS.map((offset) => wheelAt(node + offset) + rim(offset))));
  return through(bodyAt, step);
}

/** A profile's mean over the stretch that a body of this length can bridge, with the middle counting most. */
export function evened(profile: Profile, length: number): Profile {
  const step = STEP * length;
  const weights = OFFSETS.map((offset) => arch(0.5 + (offset * STEP) / (2 * REACH)));
  const valueAt = remembered((node) => profile(node * step));
  return through(
    remembered((node) => sum(OFFSETS.map((offset, i) => weights[i] * valueAt(node + offset))) / sum(weights)),
    step,
  );
}
