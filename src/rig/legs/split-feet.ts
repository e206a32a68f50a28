import { extentAlong } from '../../body/extent.ts';
import { between } from '../../math/vector.ts';
import { type BodyTree, forkOf, hang, hinted, measure, samplesBelow } from '../body-tree.ts';
import { alongOf, lateral, type Plane } from '../geometry.ts';
import { type LimbLine, tipOf } from './limbs.ts';
import type { Pair } from './weigh-pairs.ts';

/** Meshes within this share of a limb's length touch. */
const TOUCHING = 0.15;
/** The bones of one foot start nearer to each other than this share of the way between the two feet. */
const ONE_FOOT = 0.6;

/** Whether two pairs of limbs are the front and the back of one pair of feet. */
function areOneFoot(body: BodyTree, plane: Plane, a: Pair, b: Pair): boolean {
  const along = alongOf(plane);
  if (a.hip.distanceTo(b.hip) > ONE_FOOT * 2 * Math.abs(lateral(plane, a.hip))) return false;
  const sideOf = ({ line }: LimbLine): number => Math.sign(lateral(plane, line[line.length - 1]));
  const limbs = [a, b].map((pair) => pair.limbs.find((limb) => sideOf(limb) > 0) ?? pair.limbs[0]);
  const fork = forkOf(tipOf(limbs[0]), tipOf(limbs[1]));
  // A crab's legs may start together too, but they reach out to the side.
  const reachesOut = [a, b].some(
    ({ hip, foot, length }) => Math.abs(lateral(plane, foot)) - Math.abs(lateral(plane, hip)) > length / 2,
  );
  if (reachesOut || limbs.some(({ joints }) => joints.filter(({ solid }) => solid).length > 3)) return false;
  if (fork && limbs[0].joints.includes(fork) && limbs[1].joints.includes(fork)) return true;
  if (!body.hasMesh || (hinted([...limbs[0].joints, ...limbs[1].joints], 'hind') && !hinted(limbs[0].joints, 'foot')))
    return false;
  const [one, two] = limbs.map(({ joints }) => extentAlong(samplesBelow(joints[0]), along));
  return Math.max(one.low - two.high, two.low - one.high) < TOUCHING * a.length;
}

/** On very short legs, a heel and a toe pass for two legs. The shorter is hung from the longer, and left out. */
export function withFeetJoined(body: BodyTree, plane: Plane, pairs: Pair[]): Pair[] {
  if (pairs.length !== 2 || !areOneFoot(body, plane, pairs[0], pairs[1])) return pairs;
  const [kept, other] = pairs.toSorted((a, b) => b.length - a.length);
  for (const { joints, line } of other.limbs) {
    const [host] = kept.limbs.toSorted(
      (a, b) => between(a.line[0], line[0]).length() - between(b.line[0], line[0]).length(),
    );
    const [from, to] = [joints, host.joints].map((own, at) =>
      own.find((joint) => !(at ? joints : host.joints).includes(joint)),
    );
    if (from && to) hang(from, to);
  }
  measure(body);
  return [kept];
}
