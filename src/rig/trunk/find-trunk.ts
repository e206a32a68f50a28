import { max } from '../../math/scalar.ts';
import { between } from '../../math/vector.ts';
import {
  type Facing,
  type FoundArm,
  type FoundLeg,
  hipsOf,
  jointsOfArm,
  jointsOfParts,
  type Trunk,
} from '../anatomy.ts';
import { type BodyJoint, type BodyTree, below, COINCIDENT, carriersOf, hinted, isUnder, pathTo } from '../body-tree.ts';
import { girth } from '../geometry.ts';
import { best, scoreOf } from '../score.ts';
import { follow, isSided, lineLength, type Standing, standingOn } from './branches.ts';
import { findArms } from './find-arms.ts';
import { findPelvis } from './find-pelvis.ts';

/** A tail starts within this share of a leg's length of the hips' height, and ends at least this far behind them. */
const TAIL = { rise: { biped: 1 / 3, other: 1 / 2 }, behind: 0.15 };
/**
 * What speaks for a branch as the way on to the head, in body sizes of advance: a joint named so, having as many
 * joints as `JOINTED_LINE`, and (against it) hanging there by our guess alone, as the loose bones of a face do.
 */
const PROMISE = { advance: 1, head: 1, jointed: 0.2, moved: -0.3 };
const JOINTED_LINE = 10;
/** The joint right after the chest is more likely a neck, so it counts this much as a head. */
const FIRST_AS_HEAD = 0.5;

/** Converters from FBX put weightless pivot nodes in the same place as each bone. */
const withoutPivots = (body: BodyTree, line: BodyJoint[]): BodyJoint[] =>
  line.filter(
    ({ solid, at, branches }, place) =>
      solid || branches.length > 1 || !line[place + 1] || at.distanceTo(line[place + 1].at) > COINCIDENT * body.size,
  );

/** The joints after the pelvis, up and forwards along the middle of the body to the tip of the head. */
function centreLine(standing: Standing, pelvis: BodyJoint): BodyJoint[] {
  const { forward, inLegs, body } = standing;
  const promise = (from: BodyJoint, top: BodyJoint): number => {
    if (inLegs.has(top) || top.hints.has('trimming') || isSided(standing, top)) return -Infinity;
    const joints = below(top, 'branches').filter((joint) => !inLegs.has(joint));
    const advance = max(joints.map(({ end }) => between(from.at, end).dot(forward) + end.y - from.at.y));
    const hasHead = hinted(joints, 'head');
    if (advance <= 0 && !hasHead) return -Infinity;
    return scoreOf(PROMISE, {
      advance: advance / body.size,
      head: hasHead,
      jointed: Math.min(1, joints.length / JOINTED_LINE),
      moved: top.isMoved,
    });
  };
  return follow(pelvis, (from) => best(from.branches, (branch) => promise(from, branch)));
}

/** Of the joints after the chest, the one that carries the skull: it is large, finely modelled, and forks. */
function findHead(line: BodyJoint[]): BodyJoint | undefined {
  const named = line.find(
    ({ hints, solid, branches }) => (solid || branches.length) && hints.has('head') && !hints.has('marker'),
  );
  if (named || line.length < 2) return named ?? line[0];
  const face = line.findIndex(({ hints }) => hints.has('face'));
  if (face > 0) return line[face - 1];
  if (line.some(({ vertices }) => vertices))
    return best(
      line,
      (joint) =>
        joint.vertices *
        girth(joint.vertexSamples) *
        (2 + joint.branches.length) *
        (joint === line[0] ? FIRST_AS_HEAD : 1),
    );
  return line.slice(1).find(({ branches }) => branches.length > 1) ?? line[Math.max(1, line.length - 2)];
}

/** Chains that trail from the trunk and lead to none of the `taken` joints. */
function findTails(standing: Standing, trunk: BodyJoint[], taken: BodyJoint[]): BodyJoint[][] {
  const { forward, hips, legLength, inLegs } = standing;
  // Where the skeleton starts in mid-back, the tail hangs from a joint that carries the hind legs too.
  const carriers = new Set([...trunk, ...[...inLegs].flatMap(({ parent }) => parent ?? [])]);
  const busy = carriersOf(taken);
  const onward = ({ branches }: BodyJoint): BodyJoint | undefined =>
    best(branches, (branch) => (branches.length > 1 && isSided(standing, branch) ? -Infinity : branch.reach));
  const isTail = (line: BodyJoint[]): boolean => {
    const behind = between(line[line.length - 1].end, hips).dot(forward);
    if (hinted(line, 'trimming') || behind <= 0) return false;
    const isAtHips = Math.abs(line[0].at.y - hips.y) < TAIL.rise[standing.isBiped ? 'biped' : 'other'] * legLength;
    // On two legs, what hangs straight down is a coat's tail.
    const trails = behind > Math.max(TAIL.behind * legLength, lineLength(line) / (standing.isBiped ? 2 : 4));
    return hinted(line, 'tail') || (isAtHips && trails && !isSided(standing, line[0]));
  };
  return [...carriers]
    .flatMap(({ branches }) => branches.filter((top) => !inLegs.has(top) && !busy.has(top)))
    .map((top) => withoutPivots(standing.body, [top, ...follow(top, onward)]))
    .filter(isTail);
}

/** Everything but the legs, which are given from front to back. */
export function findTrunk(body: BodyTree, legs: readonly FoundLeg[], facing: Facing, given: Partial<Trunk>): Trunk {
  const pelvis = given.pelvis ?? findPelvis(body, legs, facing.forward);
  const standing = standingOn(body, legs, facing, pelvis);
  const path = given.head && isUnder(given.head, pelvis) ? pathTo(given.head, pelvis) : centreLine(standing, pelvis);
  const namedHead = path.findIndex(({ hints }) => hints.has('head'));
  const found = findArms(standing, [pelvis, ...(namedHead < 0 ? path : path.slice(0, namedHead))]);
  const claimed = new Set([...jointsOfParts(given), ...standing.inLegs]);
  const isFree = (arm: FoundArm): boolean => !jointsOfArm(arm).some((joint) => claimed.has(joint));
  const { arms = found.arms.filter(isFree), wings = found.wings.filter(isFree) } = given;

  const line = withoutPivots(body, path);
  const hips = hipsOf(legs);
  const forelimbs = [...(standing.isBiped ? [] : hips.slice(0, 2)), ...[...arms, ...wings].map((arm) => arm.shoulder)];
  let chest = line.findLastIndex((joint) => forelimbs.some((limb) => isUnder(limb, joint)));
  const beyondChest = line
    .slice(forelimbs.length ? chest + 1 : (line.length - 1) >> 1)
    .filter((joint) => !given.spine?.includes(joint) && !given.neck?.includes(joint));
  const head = 'head' in given ? given.head : findHead(beyondChest);
  const end = head && line.includes(head) ? line.indexOf(head) : line.length;
  if (!forelimbs.length) chest = end - (end > 2 ? 2 : 1);
  // 3ds Max hangs the collarbones from the neck.
  else if (chest > 1 && line[chest + 1] === head && line[chest].at.y > (arms[0]?.shoulder.at.y ?? Infinity)) chest--;

  const spine = given.spine ?? line.slice(0, Math.min(chest + 1, end)).filter((joint) => !given.neck?.includes(joint));
  const neck = given.neck ?? line.slice(line.findLastIndex((joint) => spine.includes(joint)) + 1, end);
  const tails = given.tails ?? findTails(standing, [pelvis, ...spine], [...hips, ...forelimbs, ...line, ...spine]);
  return { pelvis, spine, neck, head, arms, wings, tails };
}
