import { type Axis, measureAxis, rearedLinksOf, slendernessOf } from '../../body/axis.ts';
import { outlineOf } from '../../body/outline.ts';
import { Armature } from '../../core/armature.ts';
import type { FootlessGait } from '../../core/footless.ts';
import type { Arm, Rig } from '../../core/rig.ts';
import type { Pose } from '../../core/skeleton.ts';
import { mean } from '../../math/scalar.ts';
import { Vector3 } from '../../math/three.ts';
import { between, leftOf } from '../../math/vector.ts';
import { attachmentsOf, pinAttachments } from '../attachments.ts';
import { type BodyJoint, type BodyTree, hinted, indexes, longestLine, pathTo } from '../body-tree.ts';
import { buildBodyTree } from '../candidates/build-body-tree.ts';
import type { Candidate } from '../candidates/candidates.ts';
import { joinPieces } from '../candidates/join-pieces.ts';
import { nearestAxis } from '../facing/choose-forward.ts';
import { type Given, givenBySavedRig } from '../formats/given-anatomy.ts';
import type { SavedRig } from '../formats/saved.ts';
import { lengthAlong, levelUnit } from '../geometry.ts';
import { findRoot } from '../to-rig.ts';
import { verifyScales } from '../verify-anatomy.ts';
import { chainUp, findAxis, fromTheHead } from './find-axis.ts';
import { facingOf, headFirst } from './head-end.ts';
import { likelyGait, SLENDER, wingsAmong } from './likely-gait.ts';
import { crookednessOf } from './straighten.ts';
import { findTwins, isVane, middleOf, type Twins, topsOf } from './twins.ts';

/** A body with no legs as one pose shows it, before it is straightened. */
export interface LeglessReading {
  rig: Rig;
  armature: Armature;
  axis: Axis;
  twins: Twins[];
  /** The gait that suits it beyond doubt. */
  likely?: FootlessGait;
  /** Whether little showed which end is the head. */
  isHeadInDoubt: boolean;
  /** How far it is from straight and even: 0 if it is both. */
  asymmetry: number;
}

/** Clues to the head's end that add up to less than this say nothing. */
const MIN_EVIDENCE = 1.2;
/** A line whose ends are nearer than this share of its length is coiled. */
const COILED = 0.6;
/** Twins lie across the body within this cosine. Any others are fins in a row. */
const ALONG = 0.7;

/** Round twins that are shorter than this share of the body are its eyes. */
const EYE = 0.08;

/** The way that a body's forepart leads. A fish swings its tail, a snake winds all along, and a coil has only its head. */
function headingOf(axis: Axis): Vector3 {
  const { stations, distances, length } = axis;
  const towardsNose = (share: number): Vector3 =>
    between(stations[distances.findIndex((distance) => distance >= share * length)], stations[0]).setY(0);
  const whole = towardsNose(1);
  const fromAbove = lengthAlong(stations.map((at) => at.clone().setY(0)));
  if (whole.length() < COILED * fromAbove) return towardsNose(0.08).normalize();
  return (slendernessOf(axis) > SLENDER || rearedLinksOf(axis) ? whole : towardsNose(0.5)).normalize();
}

/** The axis that a saved rig spells out, from the head back. */
function givenLine({ pelvis, spine = [], neck = [], head, tails = [] }: Given): BodyJoint[] | undefined {
  if (!pelvis || !(spine.length || tails.length || head)) return undefined;
  return [...[pelvis, ...spine, ...neck, ...(head ? [head] : [])].reverse(), ...(tails[0] ?? [])];
}

function lineAndTwins(body: BodyTree, given: Given): { line: BodyJoint[]; twins: Twins[] } {
  const found = findTwins(body);
  const lineBetween = (twins: readonly Twins[]): BodyJoint[] => givenLine(given) ?? findAxis(body, topsOf(twins));
  const line = lineBetween(found);
  if (line.length < 2) return { line, twins: found };
  const along = between(middleOf(line[0]), middleOf(line[line.length - 1])).normalize();
  const twins = found.filter(
    ({ across, branches }) =>
      Math.abs(across.dot(along)) < ALONG && !branches.some(({ solids }) => solids.some((at) => line.includes(at))),
  );
  return { line: twins.length < found.length ? lineBetween(twins) : line, twins };
}

/** Which of a rig's lists each pair of limbs is in. */
function limbsOf(
  twins: readonly Twins[],
  rig: Rig,
  length: number,
  given: Given,
): Pick<Rig, 'wings' | 'fins' | 'arms'> {
  const left = leftOf(rig.forward);
  const armAt = (top: BodyJoint, isLeft: boolean): Arm => {
    const [shoulder, elbow, wrist] = indexes(longestLine(top));
    return { side: isLeft ? 'left' : 'right', shoulder, elbow, wrist, fingers: [] };
  };
  const listed = (pairs: readonly Twins[]): Arm[] =>
    pairs.flatMap(({ branches, across }) =>
      (across.dot(left) > 0 ? branches : branches.toReversed()).map(({ top }, i) => armAt(top, i === 0)),
    );
  const stated = (arms: Given['wings']): Arm[] | undefined => {
    const reaches = (arms ?? []).map(({ shoulder }) => longestLine(shoulder).at(-1)?.end.dot(left) ?? 0);
    return arms?.map(({ shoulder }, i) => armAt(shoulder, reaches[i] > mean(reaches)));
  };
  const wings = rig.gait === 'fly' ? wingsAmong(twins, length) : [];
  const named = new Set([given.wings, given.fins, given.arms].flatMap((arms = []) => arms.map((arm) => arm.shoulder)));
  const others = twins.filter(
    (pair) => !wings.includes(pair) && !named.has(pair.branches[0].top) && !hinted(pair.branches[0].solids, 'face'),
  );
  const isArm = ({ branches: [limb] }: Twins): boolean =>
    rig.gait === 'fly' && (hinted(limb.solids, 'arm') || hinted(limb.solids, 'leg'));
  const isEye = ({ branches: [limb] }: Twins): boolean =>
    !isVane(limb) && limb.roundness > 0 && limb.length < EYE * length;
  return {
    wings: stated(given.wings) ?? listed(wings),
    fins: stated(given.fins) ?? (rig.gait === 'swim' ? listed(others.filter((pair) => !isEye(pair))) : []),
    arms: stated(given.arms) ?? listed(others.filter(isArm)),
  };
}

/** Reads a candidate in one pose as a body with no legs. `asked` is the gait that it is wanted for, if one is. */
export function readLegless(
  candidate: Candidate,
  pose: Pose,
  saved: SavedRig,
  asked?: FootlessGait,
): LeglessReading | undefined {
  const { character, members, sample } = candidate;
  const { skeleton } = character;
  const hasMesh = members.some((joint) => sample.counts[joint]);
  const body = buildBodyTree(candidate, pose, hasMesh);
  const given = givenBySavedRig(body, skeleton, saved);
  joinPieces(body);
  pinAttachments(body, skeleton, given.attachments ?? []);
  const { line: found, twins } = lineAndTwins(body, given);
  if (!found.length || (found.length < 2 && !twins.length)) return undefined;

  verifyScales(
    skeleton,
    body.world,
    found.flatMap((joint) => pathTo(joint)),
  );
  const stated = saved.forward && levelUnit(saved.forward);
  const isSettled = found.length < 2 || givenLine(given);
  const evidence = isSettled ? Infinity : headFirst(body, found, twins, { head: given.head, forward: stated });
  const line = isSettled ? found : fromTheHead(evidence < 0 ? found.toReversed() : found, topsOf(twins));
  const pelvis = chainUp(body, line, given.pelvis && line.includes(given.pelvis) ? given.pelvis : undefined);
  const [fore, tail] = [line.slice(0, line.indexOf(pelvis)).reverse(), line.slice(line.indexOf(pelvis) + 1)];
  const trunk: Rig = {
    gait: asked,
    forward: stated ?? (twins.length ? facingOf(body, line, twins) : new Vector3(0, 0, 1)),
    floor: body.bottom,
    neutralPose: pose,
    roots: indexes(given.roots ?? [findRoot(character, { pelvis, body })]),
    pelvis: pelvis.index,
    spine: indexes(fore.slice(0, -1)),
    neck: [],
    head: fore.at(-1)?.index,
    legs: [],
    arms: [],
    wings: [],
    tails: tail.length ? [indexes(tail)] : [],
    attachments: attachmentsOf(body, skeleton),
    placement: {},
  };
  const armature = new Armature(skeleton, pose, trunk.attachments);
  const tops = topsOf(twins).map((top): Arm => ({ side: 'centre', shoulder: top.index, fingers: [] }));
  const axis = measureAxis({ ...trunk, fins: tops }, armature, outlineOf(character, armature));
  if (!(axis.length > 0)) return undefined;
  const likely = saved.gait ?? likelyGait(candidate, axis, twins);
  const gait = asked ?? likely;

  const isLong =
    lengthAlong(line.map((joint) => middleOf(joint).clone().setY(0))) > 2 * (twins[0]?.branches[0].length ?? 0);
  const rough = stated ?? (gait !== 'fly' && isLong ? headingOf(axis) : trunk.forward);
  const asymmetry = crookednessOf(axis, rough) + (twins[0]?.misfit ?? 0) / 2;
  const frames = pathTo(pelvis).flatMap(({ solid, index }) => (solid ? [] : body.world[index]));
  const forward = (stated ?? nearestAxis(rough, frames, asymmetry) ?? rough).addScalar(0);
  const faced = { ...trunk, gait, forward };
  const rig = { ...faced, ...limbsOf(twins, faced, axis.length, given) };
  return { rig, armature, axis, twins, likely, isHeadInDoubt: Math.abs(evidence) < MIN_EVIDENCE, asymmetry };
}
