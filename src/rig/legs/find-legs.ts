import { jointLabel, type Skeleton } from '../../core/skeleton.ts';
import { GaitbakeError } from '../../support/error.ts';
import type { FoundLeg } from '../anatomy.ts';
import { type BodyJoint, type BodyTree, below, forkOf, hinted, pathTo } from '../body-tree.ts';
import { bonesOf, type Plane } from '../geometry.ts';
import { noLegs, WRITE_A_RIG } from '../refusals.ts';
import { best } from '../score.ts';
import { choosePairs, LEVEL } from './choose-pairs.ts';
import { cannotStand, otherUse } from './false-legs.ts';
import { shapePair } from './leg-joints.ts';
import { type LimbLine, limbOf, limbPairs, tipOf } from './limbs.ts';
import { planeOfSymmetry } from './symmetry.ts';
import { FIRST_PAIR_LIFT, type Pair, weighPairs } from './weigh-pairs.ts';

/** A leg with no twin ends further than this share of its length from the others. */
const ODD_APART = 0.1;

/** The legs of the chosen pairs, each cut off where it parts from the others. */
function legsOf(body: BodyTree, plane: Plane, pairs: readonly Pair[]): FoundLeg[] {
  const tips = pairs.flatMap(({ limbs }) => limbs.map(tipOf));
  const cut = (tip: BodyJoint): LimbLine => {
    const forks = tips.flatMap((other) => (other === tip ? [] : (forkOf(tip, other) ?? [])));
    const nearest = best(forks, ({ depth }) => depth);
    return limbOf(pathTo(tip, nearest));
  };
  return pairs.flatMap(({ limbs }) => shapePair(body, limbs.map(tipOf).map(cut), plane, pairs.length === 1));
}

/** A limb that stands on the floor as the legs do, and is built like them, but has no twin. */
function oddLeg(pairs: readonly Pair[]): BodyJoint | undefined {
  const [{ limbs, low, length }] = pairs;
  const taken = new Set(pairs.flatMap((pair) => pair.limbs.flatMap(({ joints }) => joints)));
  const bones = ({ line }: LimbLine): number[] => bonesOf(line).map((bone) => bone.length());
  const model = bones(limbs[0]);
  const tops = pairs.flatMap((pair) => pair.limbs[0].joints[0].parent?.branches ?? []);
  return tops.find((top) => {
    const joints = below(top, 'branches');
    if (taken.has(top) || joints.length !== limbs[0].joints.length || joints.length < 2) return false;
    if (hinted(joints, 'tail') || hinted(joints, 'trimming')) return false;
    const limb = limbOf(joints);
    const isAlike = bones(limb).every((bone, index) => Math.abs(bone - model[index]) < LEVEL * length);
    const isApart = [...taken].every(({ at }) => at.distanceTo(tipOf(limb).at) > ODD_APART * length);
    return isAlike && isApart && Math.abs(limb.low - low) < LEVEL * length;
  });
}

/** A body's legs, and the plane that they mirror in. No limb with a `claimed` joint is one. */
export function findLegs(
  body: BodyTree,
  skeleton: Skeleton,
  claimed: ReadonlySet<BodyJoint>,
): { legs: FoundLeg[]; plane: Plane; reason: string } {
  const isFree = ({ joints }: LimbLine): boolean => !joints.some((joint) => claimed.has(joint));
  const candidates = limbPairs(body).filter((pair) => pair.every(isFree));
  const plane = planeOfSymmetry(body, candidates);
  const weighed = plane ? weighPairs(body, plane, candidates) : [];
  if (!plane || !weighed.length) throw noLegs('no two limbs mirror each other and reach down to the floor');
  const turnedDown = ({ legs }: Pair, why: string): GaitbakeError =>
    noLegs(`${legs.map(({ hinges }) => `"${jointLabel(skeleton, hinges[0].index)}"`).join(' and ')} ${why}`);

  const pairs = choosePairs(
    body,
    plane,
    weighed.filter((pair) => !otherUse(body, pair, plane)),
  );
  if (!pairs.length) {
    const lowest = best(weighed, ({ lift }) => -lift) ?? weighed[0];
    const why = lowest.lift < FIRST_PAIR_LIFT ? 'are too unlike to be a pair' : 'do not reach the floor';
    throw turnedDown(lowest, otherUse(body, lowest, plane) ?? why);
  }
  const odd = oddLeg(pairs);
  if (odd) {
    throw new GaitbakeError(
      `"${jointLabel(skeleton, odd.index)}" looks like a leg, but has no twin on the other side`,
      `To say which the legs are, ${WRITE_A_RIG}, list them in it and pass it with --rig.`,
    );
  }
  const fault = cannotStand(body, plane, pairs);
  if (fault) throw turnedDown(pairs[0], fault);
  const isLifted = pairs[0].lift > FIRST_PAIR_LIFT;
  const evidence = isLifted ? 'are named or built as legs' : 'reach the floor';
  return {
    legs: legsOf(body, plane, pairs),
    plane,
    reason: `${2 * pairs.length} limbs that mirror each other and ${evidence}`,
  };
}
