import { mean, sum } from '../math/scalar.ts';
import type { Vector3 } from '../math/three.ts';
import { type BodyArm, type BodyLeg, type Facing, lineOfLeg, type Trunk } from './anatomy.ts';
import { shapeArm, shapeWing } from './arms.ts';
import { type Body, type BodyJoint, below, forkOf, hinted, isUnder, longestLine, pathTo, positions } from './body.ts';
import { best, between, centroid, lateral, lengthAlong, mirrored } from './geometry.ts';

/** A branch that strays this share of its length to one side is off the middle; with a twin, much less will do. */
const LEANING = { alone: 0.36, twin: 0.03 };
/** The shortest arm, the shortest wing of a level body, and the shortest tail, as shares of a leg's length. */
const LEAST = { arm: 0.25, wing: 0.9, tail: 0.15 };

/** A spine or a tail is followed no further. */
const MOST_TRUNK_JOINTS = 100;

interface Scene extends Facing {
  body: Body;
  /** Every joint of a leg, with the links that lead to it from the spine. */
  inLegs: Set<BodyJoint>;
  /** Midway between the hips of the last pair, and of the first. */
  hips: Vector3;
  foreHips: Vector3;
  legLength: number;
}

const lineLength = (line: BodyJoint[]): number => lengthAlong([...positions(line), line[line.length - 1].end]);

/** How far to the left a branch lies, as a share of its length. */
function leaning({ plane }: Scene, top: BodyJoint): number {
  const middle = centroid(below(top, 'branches').flatMap(({ at, end }) => [at, end]));
  return lateral(plane, middle) / (lineLength(longestLine(top)) + (top.parent?.at.distanceTo(top.at) ?? 0)) || 0;
}

/** Whether a branch has a sibling like it on the other side. A posed spine leans too, but alone. */
function isPaired(scene: Scene, top: BodyJoint): boolean {
  const lean = leaning(scene, top);
  const isAlike = (other: BodyJoint): boolean =>
    Math.abs(other.reach - top.reach) <= 0.1 * top.reach ||
    mirrored(scene.plane, top.at).distanceTo(other.at) < top.at.distanceTo(other.at) / 4;
  const isTwin = (other: BodyJoint): boolean => other !== top && isAlike(other) && leaning(scene, other) * lean < 0;
  return Math.abs(lean) > LEANING.alone || (Math.abs(lean) > LEANING.twin && !!top.parent?.branches.some(isTwin));
}

/** The lowest joint that carries all of `joints`, or the first of them if nothing does. */
const hubOf = (joints: BodyJoint[]): BodyJoint => joints.reduce((hub, joint) => forkOf(hub, joint) ?? hub);

/** The topmost joint of the body proper: the legs may hang from the spine, or beside it. */
function findPelvis(body: Body, legs: readonly BodyLeg[]): BodyJoint {
  const hips = legs.map(({ hinges }) => hinges[0]);
  let pelvis = hips.length > 1 ? hubOf(hips) : (hips[0].parent ?? hips[0]);
  const height = ({ at }: BodyJoint): number => at.y - body.bottom;
  const lowest = Math.min(height(pelvis), mean(hips.map(height))) / 2;
  for (
    let at = pelvis, parent = at.parent;
    parent?.isBone && height(parent) >= lowest;
    at = parent, parent = at.parent
  ) {
    const carriesMore = parent.branches.some((branch) => branch !== at && branch.reach > body.size / 10);
    if (carriesMore || (body.hasMesh ? parent.solid : parent.solid && parent.parent?.isBone)) pelvis = parent;
  }
  return pelvis;
}

/** The joints after the pelvis, along the middle of the body to the tip of the head. */
function centreLine(scene: Scene, pelvis: BodyJoint): BodyJoint[] {
  const { forward, inLegs, hips, body } = scene;
  const promise = (top: BodyJoint): number => {
    if (inLegs.has(top) || isPaired(scene, top) || top.hints.has('trimming')) return -Infinity;
    const joints = below(top, 'branches').filter((joint) => !inLegs.has(joint));
    const ahead = joints.map(({ end }) => between(top.parent?.at ?? hips, end)).map((to) => to.dot(forward) + to.y);
    const furthest = ahead.reduce((a, b) => Math.max(a, b)) / body.size;
    if (furthest <= 0 && !hinted(joints, 'head')) return -Infinity;
    return furthest + Number(hinted(joints, 'head')) + Math.min(joints.length, 10) / 50;
  };
  const line: BodyJoint[] = [];
  for (let at = best(pelvis.branches, promise); at && line.length < MOST_TRUNK_JOINTS; at = best(at.branches, promise))
    line.push(at);
  return line;
}

/** Limbs that leave the trunk to one side, also by way of a shared joint on the middle. */
function sideBranches(scene: Scene, trunk: BodyJoint[]): BodyJoint[] {
  const tops: BodyJoint[] = [];
  const queue = trunk.flatMap(({ branches }) => branches).filter((branch) => !trunk.includes(branch));
  for (const top of queue) {
    if (scene.inLegs.has(top)) continue;
    if (isPaired(scene, top)) tops.push(top);
    else if (top.branches.length > 1) queue.push(...top.branches);
  }
  return tops;
}

function findArms(scene: Scene, trunk: BodyJoint[], isBiped: boolean): Pick<Trunk, 'arms' | 'wings'> {
  const { body, plane, forward, hips, legLength } = scene;
  const limbs = sideBranches(scene, trunk).flatMap((top) => {
    const line = longestLine(top);
    const length = lineLength(line);
    const isTrimming = hinted(line.slice(0, 2), 'trimming') || hinted(line, 'tail');
    // Skirts and pouches hang from the hips.
    if (isTrimming || length < LEAST.arm * legLength || (isBiped && top.parent === trunk[0] && trunk.length > 2))
      return [];
    const arm = shapeArm(body, top, plane);
    const rise = between(hips, line[Math.min(1, line.length - 1)].at.clone().setY(top.at.y));
    const isUpright = rise.y > Math.abs(rise.dot(forward)) / 2 && rise.y > legLength / 4;
    const named = hinted(line, 'arm') ? 'arm' : undefined;
    const kind = hinted(line, 'wing')
      ? 'wing'
      : (named ?? (!isUpright && length > LEAST.wing * legLength ? 'wing' : 'arm'));
    if (kind === 'arm' && !named && !isBiped && !isUpright) return [];
    // Feelers and horns start well ahead of the forelegs.
    if (!isBiped && !isUpright && between(scene.foreHips, top.at).dot(forward) > legLength / 5) return [];
    const width =
      Math.abs(lateral(plane, arm.shoulder.at)) -
      Math.abs(between(top.parent?.at ?? hips, arm.shoulder.at).dot(forward));
    const hasHand = arm.fingers.length > 1;
    const score =
      (Math.min(length, legLength) + 4 * width) / legLength + Number(hasHand) + Number(!!named) + Number(!!arm.elbow);
    return [
      {
        arm: kind === 'wing' ? shapeWing(body, top, plane) : arm,
        kind,
        score,
        isSure: !!named && (hasHand || !!arm.wrist),
        side: Math.sign(leaning(scene, top)),
      },
    ];
  });
  limbs.sort((a, b) => b.score - a.score);
  const pick = (kind: string): BodyArm[] =>
    [1, -1].flatMap((side) =>
      limbs
        .filter((limb) => limb.kind === kind && limb.side === side)
        .filter(({ isSure }, rank) => !rank || isSure)
        .map(({ arm }) => arm),
    );
  return { arms: pick('arm'), wings: pick('wing') };
}

/** Of the joints after the chest, the one that carries the skull. */
function findHead(line: BodyJoint[]): BodyJoint | undefined {
  const named = line.filter(({ hints, solid }) => solid && hints.has('head') && !hints.has('marker'));
  if (named.length) return named[0];
  if (!line.some(({ flesh }) => flesh.length))
    return (
      line.find(({ branches }, index) => index && branches.length > 1) ??
      line[Math.max(Math.min(1, line.length - 1), line.length - 2)]
    );
  const weight = (joint: BodyJoint, index: number): number =>
    joint.vertices * (1 + joint.branches.length) * (index || line.length === 1 ? 1 : 0.5);
  return best(line, (joint) => weight(joint, line.indexOf(joint)));
}

function findTails(scene: Scene, trunk: BodyJoint[], taken: BodyJoint[]): BodyJoint[][] {
  const { forward, hips, legLength, inLegs } = scene;
  // Where the skeleton starts in mid-back, the tail hangs from a joint that carries the hind legs too.
  const carriers = [
    ...new Set([...trunk, ...[...inLegs].flatMap(({ parent }) => (parent && !inLegs.has(parent) ? parent : []))]),
  ];
  const leadsToLeg = (top: BodyJoint): boolean => taken.some((joint) => isUnder(joint, top));
  return carriers
    .flatMap(({ branches }) => branches)
    .filter((top) => !inLegs.has(top) && !trunk.includes(top) && !leadsToLeg(top))
    .flatMap((top) => {
      const line = [top];
      for (let at: BodyJoint | undefined = top; at; ) {
        at = best(at.branches, (branch) =>
          at?.branches.length === 1 || !isPaired(scene, branch) ? branch.reach : -Infinity,
        );
        if (at && line.length < MOST_TRUNK_JOINTS) line.push(at);
        else break;
      }
      const behind = between(line[line.length - 1].end, hips).dot(forward);
      const isAtHips = Math.abs(top.at.y - hips.y) < legLength / 3;
      const looksIt =
        isAtHips && behind > Math.max(LEAST.tail * legLength, lineLength(line) / 2) && !isPaired(scene, top);
      const isNamed = hinted(line, 'tail') && behind > 0;
      return !hinted(line, 'trimming') && (isNamed || looksIt) ? [line] : [];
    });
}

/** Everything but the legs, which are given from front to back. */
export function findTrunk(body: Body, legs: readonly BodyLeg[], facing: Facing, given: Partial<Trunk>): Trunk {
  const pelvis = given.pelvis ?? findPelvis(body, legs);
  const hips = legs.map(({ hinges }) => hinges[0]);
  const inLegs = new Set(hips.flatMap((hip) => below(hip)));
  for (const hip of hips)
    for (
      let link = hip.parent;
      link?.branches.every((branch) => inLegs.has(branch)) && link !== pelvis;
      link = link.parent
    )
      inLegs.add(link);
  const legLength = sum(legs.map((leg) => lengthAlong(lineOfLeg(leg)))) / legs.length;
  const scene: Scene = {
    ...facing,
    body,
    inLegs,
    hips: centroid(positions(hips.slice(-2))),
    foreHips: centroid(positions(hips.slice(0, 2))),
    legLength,
  };

  const line = given.head && isUnder(given.head, pelvis) ? pathTo(given.head, pelvis) : centreLine(scene, pelvis);
  const isBiped = legs.length <= 2;
  const namedHead = line.findIndex(({ hints }) => hints.has('head'));
  const bearers = [pelvis, ...line.slice(0, namedHead < 0 ? line.length : namedHead)];
  const found = findArms(scene, bearers, isBiped);
  const [arms, wings] = [given.arms ?? found.arms, given.wings ?? found.wings];

  const limbs = [...(isBiped ? [] : hips.slice(0, 2)), ...[...arms, ...wings].map(({ shoulder }) => shoulder)];
  let chest = line.findLastIndex((joint) => limbs.some((limb) => isUnder(limb, joint)));
  const head = 'head' in given ? given.head : findHead(line.slice(limbs.length ? chest + 1 : (line.length - 1) >> 1));
  const end = head && line.includes(head) ? line.indexOf(head) : line.length;
  if (!limbs.length) chest = end - (end > 2 ? 2 : 1);
  // 3ds Max hangs the collarbones from the neck.
  else if (chest > 1 && chest === end - 1 && head && arms.length && line[chest].at.y > arms[0].shoulder.at.y) chest--;
  const spine = given.spine ?? line.slice(0, Math.min(chest + 1, end));
  const neck = given.neck ?? line.slice(chest + 1, end).filter((joint) => !spine.includes(joint));
  const tails = given.tails ?? findTails(scene, [pelvis, ...spine], [...hips, ...limbs, ...line]);
  return { pelvis, spine, neck, head, arms, wings, tails };
}
