import { extentAlong, meshEnd, radiusAbout } from '../body/extent.ts';
import type { Matrix4, Vector3 } from '../math/three.ts';
import { centroid, UP } from '../math/vector.ts';
import type { ClipEvidence } from './clips/clip-evidence.ts';
import type { Hint } from './names.ts';
import { best } from './score.ts';

/** A joint in one pose, in world space, hung where anatomy rather than the file would have it. */
export interface BodyJoint {
  /** The glTF node. */
  index: number;
  hints: ReadonlySet<Hint>;
  /** False for the objects around a skin, such as its armature. */
  isBone: boolean;
  /** Whether no skin lists it. */
  isRigid: boolean;
  at: Vector3;
  parent?: BodyJoint;
  /** Whether `hang` has taken it from its parent in the file. */
  isMoved: boolean;
  children: BodyJoint[];
  /** A sample of the vertices that it owns, with those of its twist bones and rigid meshes. */
  vertexSamples: Vector3[];
  /** How many vertices the sample stands for. */
  vertices: number;
  /** Whether it is part of the body: it owns vertices, or there is no mesh to say otherwise. */
  solid: boolean;

  /** Where its mesh ends, going away from the joint. */
  end: Vector3;
  /** The lowest height of its mesh, or its own. */
  low: number;
  /** The children that lead to something solid. This and the rest are set by `measure`. */
  branches: BodyJoint[];
  /** The length of the longest way down through `branches`, to the last joint. */
  reach: number;
  depth: number;
}

export interface BodyTree {
  /** Parents before their children. */
  joints: BodyJoint[];
  byIndex: Map<number, BodyJoint>;
  /** The world matrices of this pose, and of the file's rest pose, by node. */
  world: readonly Matrix4[];
  rest: readonly Matrix4[];
  clips: ClipEvidence;
  hasMesh: boolean;
  /** The mean of all its vertices, which lies towards where it is modelled in most detail. It reads the whole mesh. */
  middle(): Vector3;
  /** Whether the pose is the mean of a stride, in which the feet are off the floor. */
  isMean?: boolean;
  /** The diameter of a ball round everything solid. */
  size: number;
  /** The lowest and highest heights of anything solid. */
  bottom: number;
  top: number;
}

/** Joints nearer than this share of the body's size are in one place. */
export const COINCIDENT = 0.003;
/** A twist bone, or a joint of a second chain, lies within this share of a bone's length from that bone. */
export const ON_BONE = 0.04;
/** The share of the solid joints that hang from the main stem. Two arms with all their fingers are fewer. */
const STEM_LOAD = 0.9;

export const heightOf = ({ top, bottom }: BodyTree): number => top - bottom;

/** `joint` and everything below it, parents first. */
export function below(joint: BodyJoint, links: 'children' | 'branches' = 'children'): BodyJoint[] {
  const members = [joint];
  for (let at = 0; at < members.length; at++) {
    const next = members[at][links];
    for (let place = 0; place < next.length; place++) members.push(next[place]);
  }
  return members;
}

export function samplesBelow(joint: BodyJoint): Vector3[] {
  const points: Vector3[] = [];
  for (const { vertexSamples } of below(joint))
    for (let at = 0; at < vertexSamples.length; at++) points.push(vertexSamples[at]);
  return points;
}

/** Where each of some joints is, and where its mesh ends. */
export function endsOf(joints: readonly BodyJoint[]): Vector3[] {
  const points: Vector3[] = [];
  for (const { at, end } of joints) points.push(at, end);
  return points;
}

/** Where the joints of a line are, and then where the last one's mesh ends. */
export const pointsAlong = (line: readonly BodyJoint[]): Vector3[] => [...positions(line), line[line.length - 1].end];

/** Some joints and all that they hang from, short of `top`. */
export function carriersOf(joints: readonly BodyJoint[], top?: BodyJoint): Set<BodyJoint> {
  const carriers = new Set<BodyJoint>();
  for (const joint of joints)
    for (let at: BodyJoint | undefined = joint; at && at !== top && !carriers.has(at); at = at.parent) carriers.add(at);
  return carriers;
}

/** The joints after `top` down to `joint`, inclusive. Without `top`, from the very first. */
export function pathTo(joint: BodyJoint, top?: BodyJoint): BodyJoint[] {
  const path: BodyJoint[] = [];
  for (let at: BodyJoint | undefined = joint; at && at !== top; at = at.parent) path.push(at);
  return path.reverse();
}

/** Whether `joint` is `top` or hangs from it. */
export function isUnder(joint: BodyJoint, top: BodyJoint): boolean {
  let at: BodyJoint | undefined = joint;
  while (at && at !== top) at = at.parent;
  return at === top;
}

/** The lowest joint that carries both. */
export function forkOf(first: BodyJoint, second: BodyJoint): BodyJoint | undefined {
  let [a, b]: (BodyJoint | undefined)[] = [first, second];
  while (a && b && a !== b) {
    if (a.depth > b.depth) a = a.parent;
    else b = b.parent;
  }
  return a && b;
}

/** From `joint` down its longest way. */
export function longestLine(joint: BodyJoint): BodyJoint[] {
  const line: BodyJoint[] = [];
  for (let at: BodyJoint | undefined = joint; at; ) {
    const from: Vector3 = at.at;
    line.push(at);
    at = best(at.branches, (branch) => branch.at.distanceTo(from) + branch.reach);
  }
  return line;
}

/** The joints that carry most of what is solid, from the top down. */
export function mainStem({ joints }: BodyTree): BodyJoint[] {
  const loads = new Map<BodyJoint | undefined, number>();
  for (const joint of joints.toReversed()) {
    const load = (loads.get(joint) ?? 0) + Number(joint.solid);
    loads.set(joint, load).set(joint.parent, (loads.get(joint.parent) ?? 0) + load);
  }
  const whole = loads.get(undefined) ?? 0;
  return joints.filter((joint) => (loads.get(joint) ?? 0) > STEM_LOAD * whole);
}

export const hinted = (joints: readonly BodyJoint[], hint: Hint): boolean =>
  joints.some(({ hints }) => hints.has(hint));

export const positions = (joints: readonly BodyJoint[]): Vector3[] => joints.map(({ at }) => at);

export const indexes = (joints: readonly BodyJoint[]): number[] => joints.map(({ index }) => index);

export function unhang(joint: BodyJoint): void {
  joint.parent?.children.splice(joint.parent.children.indexOf(joint), 1);
  joint.parent = undefined;
  joint.isMoved = true;
}

/** Moves `joint` under `carrier`, unless that would make a cycle. Call `measure` after the last move. */
export function hang(joint: BodyJoint, carrier: BodyJoint): boolean {
  if (isUnder(carrier, joint)) return false;
  unhang(joint);
  joint.parent = carrier;
  carrier.children.push(joint);
  return true;
}

/** Gives the vertices of some joints to the joint that really moves them. */
export function fold(joints: readonly BodyJoint[], into: BodyJoint): void {
  for (const joint of joints) {
    for (const point of joint.vertexSamples) into.vertexSamples.push(point);
    into.vertices += joint.vertices;
    into.solid ||= joint.solid;
    strip(joint);
  }
  if (joints.length) measureSamples(into);
}

/** Takes a joint out of the body. */
export function strip(joint: BodyJoint): void {
  Object.assign(joint, { vertexSamples: [], vertices: 0, solid: false, end: joint.at, low: joint.at.y });
}

/** Brings `end` and `low` up to date with the vertex samples. */
export function measureSamples(joint: BodyJoint): void {
  const { at, vertexSamples } = joint;
  joint.low = vertexSamples.length ? extentAlong(vertexSamples, UP).low : at.y;
  joint.end = meshEnd(at, vertexSamples);
}

/** Brings the derived fields up to date with the links and the vertex samples. */
export function measure(body: BodyTree): void {
  body.joints = body.joints.filter(({ parent }) => !parent).flatMap((top) => below(top));
  const points: Vector3[] = [];
  body.bottom = Infinity;
  for (const joint of body.joints) {
    joint.depth = joint.parent ? joint.parent.depth + 1 : 0;
    joint.branches = [];
    joint.reach = 0;
    if (!joint.solid) continue;
    points.push(joint.at, joint.end);
    body.bottom = Math.min(body.bottom, joint.low);
  }
  // Backwards, each joint is complete before its parent hears of it.
  for (const joint of body.joints.toReversed()) {
    const { parent } = joint;
    joint.branches.reverse();
    if (!parent || !(joint.solid || joint.branches.length)) continue;
    parent.branches.push(joint);
    parent.reach = Math.max(parent.reach, joint.at.distanceTo(parent.at) + joint.reach);
  }
  body.size = 2 * radiusAbout(centroid(points), points);
  body.top = extentAlong(points, UP).high;
}

/** No character has more loose pieces than this, and a whole scene would take long to join up. */
export const MAX_PIECES = 500;

/** The solid joints that hang from nothing solid. */
export function piecesOf(body: BodyTree): BodyJoint[] {
  const carried = new Set<BodyJoint | undefined>();
  for (const joint of body.joints) if (joint.solid || carried.has(joint.parent)) carried.add(joint);
  return body.joints.filter((joint) => joint.solid && !carried.has(joint.parent));
}

export const solidsOf = (piece: BodyJoint): BodyJoint[] => below(piece).filter(({ solid }) => solid);
