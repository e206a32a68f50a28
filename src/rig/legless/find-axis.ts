import { principalAxes } from '../../math/principal-axes.ts';
import { max, mean, sum } from '../../math/scalar.ts';
import { between } from '../../math/vector.ts';
import {
  type BodyJoint,
  type BodyTree,
  below,
  forkOf,
  hang,
  hinted,
  isUnder,
  measure,
  pathTo,
  samplesBelow,
} from '../body-tree.ts';
import { lengthAlong } from '../geometry.ts';
import { best } from '../score.ts';
import { middleOf, volumeOf } from './twins.ts';

/** Only this many of the skeleton's ends are tried. */
const MAX_ENDS = 40;
/** A line through the hierarchy that holds less than this share of the trunk's volume is not its spine. */
const MIN_HELD = 0.65;
/** A joint with less than this share of the bulkiest one's volume is no part of a spine that its file does not chain. */
const SLIGHT = 0.02;
/** What is thinner than this share of the joints behind it is a snout, a horn or a fin, and not the head. */
const SNOUT = 0.4;
/** Jaws are within this share of the body, and one reaches this share as far forwards as the other. */
const JAWS = { share: 0.3, reach: 0.8 };
/** A joint with this share of the axis's vertices is a head, however small. */
const HEAD_DETAIL = 0.1;

/** The solid joints that are no part of a limb or of the face. */
function trunkJoints(body: BodyTree, limbs: readonly BodyJoint[]): BodyJoint[] {
  const carriesLittle = (joint: BodyJoint): boolean => below(joint).length < body.joints.length / 3;
  const faces = body.joints.filter(
    (joint) => joint.hints.has('face') && !hinted(below(joint), 'head') && carriesLittle(joint),
  );
  const left = new Set([...limbs, ...faces].flatMap((top) => below(top)));
  return body.joints.filter((joint) => joint.solid && !left.has(joint));
}

/** The solid joints on the way from one joint to another. */
function wayBetween(from: BodyJoint, to: BodyJoint): BodyJoint[] {
  const fork = forkOf(from, to);
  return [...pathTo(from, fork).reverse(), ...(fork ? [fork] : []), ...pathTo(to, fork)].filter(({ solid }) => solid);
}

/** The joints in their order along the body, however the file hangs them. */
function inOrder(joints: readonly BodyJoint[]): BodyJoint[] {
  const [{ way }] = principalAxes(joints.map(middleOf));
  const gap = (a: BodyJoint, b: BodyJoint): number => middleOf(a).distanceTo(middleOf(b));
  const left = new Set(joints);
  const line: BodyJoint[] = [];
  for (let at = best(left, (joint) => middleOf(joint).dot(way)); at; ) {
    const last: BodyJoint = at;
    line.push(last);
    left.delete(last);
    at = best(left, (joint) => -gap(last, joint));
  }
  return line;
}

/** The joints that run through a body from one end to the other, either way round. `limbs` are their top joints. */
export function findAxis(body: BodyTree, limbs: readonly BodyJoint[]): BodyJoint[] {
  const trunk = trunkJoints(body, limbs);
  const volumes = new Map(trunk.map((joint) => [joint, volumeOf(joint)]));
  const whole = sum([...volumes.values()]);
  const held = (line: readonly BodyJoint[]): number =>
    whole ? sum(line.map((joint) => volumes.get(joint) ?? 0)) / whole : 1;
  const carriers = new Set(trunk.flatMap((joint) => pathTo(joint).slice(0, -1)));
  const ends = trunk
    .filter(
      (joint) =>
        !carriers.has(joint) ||
        !pathTo(joint)
          .slice(0, -1)
          .some(({ solid }) => solid),
    )
    .sort((a, b) => b.vertices - a.vertices)
    .slice(0, MAX_ENDS);
  const line = best(
    ends.flatMap((from, i) => ends.slice(i).map((to) => wayBetween(from, to))),
    (way) => {
      const middles = way.map(middleOf);
      return 2 * held(way) + (lengthAlong(middles) + middles[0].distanceTo(middles[way.length - 1])) / body.size;
    },
  );
  if (!line || held(line) >= MIN_HELD) return line ?? [];
  const bulkiest = max([...volumes.values()]);
  const bulky = trunk.filter((joint) => (volumes.get(joint) ?? 0) > SLIGHT * bulkiest);
  const [long, broad] = principalAxes(bulky.map(middleOf));
  return broad.spread < long.spread / 2 ? inOrder(bulky) : line;
}

const radiusOf = ({ vertexSamples }: BodyJoint): number =>
  mean(principalAxes(vertexSamples).map(({ spread }) => spread));

/** Where in a line that starts with the head's end it forks into two jaws, or -1. */
function skullIn(line: readonly BodyJoint[], limbs: readonly BodyJoint[]): number {
  const middles = line.map(middleOf);
  return line.findLastIndex((joint, i) => {
    if (!i || lengthAlong(middles.slice(0, i + 1)) > JAWS.share * lengthAlong(middles)) return false;
    const behind = middles[Math.min(i + 1, line.length - 1)];
    const ahead = between(behind, middles[i]).normalize();
    const [own] = joint.branches.filter((branch) => isUnder(line[i - 1], branch));
    const others = joint.branches.filter(
      (branch) => !limbs.includes(branch) && !line.some((at) => isUnder(at, branch)),
    );
    const jaws = [own ? samplesBelow(own) : [], [...joint.vertexSamples, ...others.flatMap(samplesBelow)]];
    const [first, second] = jaws.map((points) => max(points.map((at) => between(behind, at).dot(ahead))));
    const [firstEnd, secondEnd] = jaws.map((points) => max(points.map((at) => at.distanceTo(behind))));
    return own && second > JAWS.reach * first && secondEnd > JAWS.reach * firstEnd;
  });
}

/** A line that starts with the head's end, less whatever is in front of the head. */
export function fromTheHead(line: readonly BodyJoint[], limbs: readonly BodyJoint[]): BodyJoint[] {
  const fore = line.slice(0, Math.ceil(line.length / 2));
  const vertices = sum(line.map((joint) => joint.vertices));
  const named = fore.findLastIndex(({ hints }) => hints.has('head') && !hints.has('marker'));
  const first = fore.findIndex(
    (joint, i) =>
      radiusOf(joint) >= SNOUT * max([0, ...line.slice(i + 1, i + 3).map(radiusOf)]) ||
      joint.vertices > HEAD_DETAIL * vertices,
  );
  return line.slice(Math.max(0, named < 0 ? Math.max(first, skullIn(line, limbs)) : named));
}

/**
 * Hangs a line of joints outwards from its topmost, and every other piece of the body from the nearest of them.
 * Gives that topmost joint.
 */
export function chainUp(body: BodyTree, line: readonly BodyJoint[], given?: BodyJoint): BodyJoint {
  const pelvis = given ?? best(line, (joint) => below(joint).length / body.joints.length - joint.depth) ?? line[0];
  const at = line.indexOf(pelvis);
  for (const half of [line.slice(at), line.slice(0, at + 1).reverse()])
    for (let i = 1; i < half.length; i++) if (!isUnder(half[i], half[i - 1])) hang(half[i], half[i - 1]);
  const above = new Set(pathTo(pelvis));
  for (const piece of body.joints) {
    const isLoose = piece.parent && above.has(piece.parent) && piece.parent !== pelvis && !above.has(piece);
    if (!isLoose || !below(piece).some(({ solid }) => solid)) continue;
    hang(piece, best(line, (joint) => -between(piece.at, middleOf(joint)).length()) ?? pelvis);
  }
  measure(body);
  return pelvis;
}
