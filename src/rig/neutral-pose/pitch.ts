// A body may be modelled nose up or nose down, as a whole. Its own feet then show where the floor would be.

import { clonePose, type Pose, subtree, transformOf } from '../../core/skeleton.ts';
import { degrees, max, mean, min, radians } from '../../math/scalar.ts';
import { Matrix4, type Vector3 } from '../../math/three.ts';
import { angleAbout, between, centroid, UP } from '../../math/vector.ts';
import { endOfLeg, hipsOf } from '../anatomy.ts';
import { type BodyTree, forkOf, hinted, indexes, mainStem, pathTo, positions } from '../body-tree.ts';
import { buildBodyTree } from '../candidates/build-body-tree.ts';
import type { Candidate } from '../candidates/candidates.ts';
import { joinPieces } from '../candidates/join-pieces.ts';
import type { Detection } from '../detect-anatomy.ts';
import { lateral, mirrored, type Plane } from '../geometry.ts';
import { type LimbLine, limbOf, limbPairs, MAX_TIPS } from '../legs/limbs.ts';
import { planeOfSymmetry } from '../legs/symmetry.ts';
import { best, similarity } from '../score.ts';
import { isPlainPerson } from './against-clips.ts';
import { restStart, type StartPose } from './start-poses.ts';

/** A body that is pitched less stands as it was meant to. One that is pitched more lies, or sits with its arms out. */
const PITCH = { least: radians(10), most: radians(70) };
/** The shortest limb that counts, as a share of the body's size. */
const SHORTEST = 0.1;
/** In lengths of a limb: how far its tip is from its twin's mirror image, and from a floor that it stands on. */
const MIRRORED = 0.35;
const ON_FLOOR = 0.1;
/** Two pairs of legs are this alike in length and in height, and their middles are this many lengths apart. */
const ALIKE = { length: 0.6, height: 0.6 };
const WHEELBASE = 0.35;
/** How far legs lean from square to their floor: on average, each of two pairs, and each if one is named as arms. */
const LEAN = { mean: radians(22), each: radians(55), arm: radians(25) };
/** The legs and the trunk of someone who stands straight are in line to within this. */
const IN_LINE = radians(15);

/** A pair of limbs as seen from the side. */
interface SideView {
  limb: LimbLine;
  top: Vector3;
  tip: Vector3;
}

/** The body's pairs of limbs, wherever they point, but for wings and trimmings. A limb with toes comes once for each. */
function sideViews({ joints, size }: BodyTree, plane: Plane): SideView[] {
  const tips = joints.filter(({ solid, branches }) => solid && !branches.length).slice(0, MAX_TIPS);
  const [lefts, rights] = [1, -1].map((side) => tips.filter(({ end }) => side * lateral(plane, end) > 0));
  return lefts.flatMap((left) => {
    const image = mirrored(plane, left.end);
    const right = best(rights, ({ end, depth }) => (depth === left.depth ? -end.distanceTo(image) : -Infinity));
    if (!right) return [];
    const [limb, twin] = [left, right].map((tip) => limbOf(pathTo(tip, forkOf(left, right))));
    if (limb.length < SHORTEST * size || right.end.distanceTo(image) > MIRRORED * limb.length) return [];
    if (hinted(limb.joints, 'wing') || hinted(limb.joints, 'trimming')) return [];
    return { limb, top: centroid([limb.line[0], twin.line[0]]), tip: centroid([left.end, right.end]) };
  });
}

/** How well the body would stand on the floor under two pairs, whose normal is `up`: the more pairs, and the squarer, the better. */
function footingOn(views: readonly SideView[], [a, b]: readonly SideView[], up: Vector3, left: Vector3): number {
  const heightOf = (at: Vector3): number => between(a.tip, at).dot(up);
  const isAlike = ({ limb }: SideView): boolean =>
    [a, b].every((own) => similarity(own.limb.length, limb.length) > ALIKE.length);
  const down = views.filter((view) => isAlike(view) && Math.abs(heightOf(view.tip)) < ON_FLOOR * view.limb.length);
  const legs = [...new Map(down.map((view) => [view.limb.joints[0], view])).values()];
  const [lengths, heights] = [legs.map(({ limb }) => limb.length), legs.map(({ top }) => heightOf(top))];
  const leans = legs.map(({ top, tip }) => angleAbout(left, up, between(tip, top)));
  const places = legs.map(({ top, tip }) => centroid([top, tip]).dot(left.clone().cross(up)));
  const isArm = legs.some(({ limb }) => hinted(limb.joints, 'arm'));
  const isQuadruped =
    legs.length === 2 &&
    similarity(heights[0], heights[1]) > ALIKE.height &&
    max(places) - min(places) > WHEELBASE * mean(lengths) &&
    leans.every((lean) => Math.abs(lean) < LEAN[isArm ? 'arm' : 'each']);
  const stands = (isQuadruped || legs.length > 2) && min(heights) > 0 && Math.abs(mean(leans)) < LEAN.mean;
  return stands ? legs.length - Math.abs(mean(leans)) : -Infinity;
}

/** The normal of the floor that two or more pairs of limbs would stand on, if there is one. */
function floorOfFeet(body: BodyTree, plane: Plane): Vector3 | undefined {
  const views = sideViews(body, plane);
  const floors = views.flatMap((view, at) =>
    views.slice(at + 1).map((other) => {
      const up = between(view.tip, other.tip).cross(plane.normal).normalize();
      return { pairs: [view, other], up: up.y < 0 ? up.negate() : up };
    }),
  );
  return best(floors, ({ pairs, up }) => footingOn(views, pairs, up, plane.normal))?.up;
}

/** The way up a body whose two legs are in line with its trunk, as a person's are. */
function lineOfBody({ legs, wings, head, plane }: Detection): Vector3 | undefined {
  // A bird in flight is in line too.
  if (legs.length !== 2 || wings.length || !head) return undefined;
  const [feet, hips] = [centroid(legs.map(endOfLeg)), centroid(positions(hipsOf(legs)))];
  const isInLine = Math.abs(angleAbout(plane.normal, between(feet, hips), between(hips, head.at))) < IN_LINE;
  return isInLine ? between(feet, head.at) : undefined;
}

/** The pose that `body` is in, turned about `left` through its middle. The roots above the body stay as they are. */
function pitchedBy(
  { character, members, sample }: Candidate,
  start: Pose,
  body: BodyTree,
  left: Vector3,
  angle: number,
): Pose {
  const { skeleton } = character;
  const stem = mainStem(body);
  const top = stem.find(({ solid }) => solid) ?? stem.at(-1) ?? body.joints[0];
  const stays = new Set([-1, ...indexes(pathTo(top).slice(0, -1))]);
  const turn = new Matrix4().makeRotationAxis(left, angle);
  turn.setPosition(between(top.at.clone().applyMatrix4(turn), top.at));
  const pose = clonePose(start);
  const isPart = (node: number): boolean => skeleton.joints[node].inSkin || sample.counts[node] > 0;
  for (const joint of members) {
    const { parent } = skeleton.joints[joint];
    if (stays.has(joint) || !stays.has(parent) || !subtree(skeleton, joint).some(isPart)) continue;
    const toParent = body.world[parent]?.clone().invert() ?? new Matrix4();
    const { translation, rotation } = transformOf(toParent.multiply(turn).multiply(body.world[joint]));
    Object.assign(pose[joint], { translation, rotation });
  }
  return pose;
}

/** A pose in which a body is level, and how many legs it should then show at least. */
interface Levelled extends StartPose {
  legs: number;
}

function levelled(
  candidate: Candidate,
  start: StartPose,
  body: BodyTree,
  { normal }: Plane,
  up: Vector3,
  legs: number,
): Levelled | undefined {
  const angle = angleAbout(normal, up, UP);
  if (Math.abs(angle) < PITCH.least || Math.abs(angle) > PITCH.most) return undefined;
  const source = `${start.source}, levelled by ${Math.round(Math.abs(degrees(angle)))}°`;
  return { pose: pitchedBy(candidate, start.pose, body, normal, angle), source, legs };
}

/** The level pose of a detected body, if it is pitched as a whole. */
export function levelledStart(candidate: Candidate, detection: Detection): Levelled | undefined {
  const { body, plane, legs } = detection;
  // Someone who holds both arms out in front is no beast that rears.
  const floor = isPlainPerson(detection) && !detection.wings.length ? undefined : floorOfFeet(body, plane);
  const up = floor ?? lineOfBody(detection);
  return up && levelled(candidate, detection, body, plane, up, Math.max(legs.length, floor ? 4 : 2));
}

/** The same for a body that shows no legs at rest, since a wing or a tail hangs lower than they do. */
export function levelledRest(candidate: Candidate): Levelled | undefined {
  const start = restStart(candidate.character);
  const body = buildBodyTree(candidate, start.pose, true);
  joinPieces(body);
  const plane = planeOfSymmetry(body, limbPairs(body));
  const up = plane && floorOfFeet(body, plane);
  return up && levelled(candidate, start, body, plane, up, 4);
}
