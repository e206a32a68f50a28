import { principalAxes } from '../../math/principal-axes.ts';
import { max, min, sum } from '../../math/scalar.ts';
import type { Vector3 } from '../../math/three.ts';
import { between, centroid } from '../../math/vector.ts';
import {
  type BodyJoint,
  type BodyTree,
  below,
  endsOf,
  forkOf,
  hinted,
  isUnder,
  samplesBelow,
  solidsOf,
} from '../body-tree.ts';
import { similarity } from '../score.ts';

/** All that hangs from one joint, where the skeleton forks. */
export interface Branch {
  top: BodyJoint;
  solids: BodyJoint[];
  /** Along its bones, to the end of its mesh. */
  length: number;
  middle: Vector3;
  vertices: number;
  /** How broad it is across its length, as a standard deviation. */
  breadth: number;
  /** The thickness of its parts over their breadth: near 1 for an arm, and near 0 for a sheet. */
  roundness: number;
}

/** Two branches that mirror each other: wings, fins or arms. */
export interface Twins {
  branches: [Branch, Branch];
  /** Level unit vector from the second to the first. */
  across: Vector3;
  /** How far they are from mirroring each other, in their own lengths. */
  misfit: number;
}

/** Twins are at least this alike in length and in their numbers of vertices, and their misfit is no more than this. */
const ALIKE = { length: 0.75, vertices: 0.6, misfit: 0.5 };
/** One twin is not above the other by more than this sine, and all pairs lie across one way within this cosine. */
const [LEVEL, PARALLEL] = [0.5, 0.8];
/** Places nearer than this share of the body's size show no direction. */
const APART = 0.02;
/** The two halves of a trunk can pass for twins, but they leave less than this share of the volume to the rest. */
const MIN_TRUNK = 0.15;
/** Only the longest are compared, so that a whole scene does not take long. */
const MAX_BRANCHES = 120;

/** The middle of a joint's own mesh, which unlike its origin is always in the body. */
export const middleOf = ({ at, vertexSamples }: BodyJoint): Vector3 =>
  vertexSamples.length ? centroid(vertexSamples) : at;

/** In proportion to the volume of a joint's mesh. */
export const volumeOf = ({ vertexSamples }: BodyJoint): number =>
  principalAxes(vertexSamples).reduce((volume, { spread }) => volume * spread, 1);

const lengthOf = (joint: BodyJoint): number =>
  max([joint.at.distanceTo(joint.end), ...joint.branches.map((next) => next.at.distanceTo(joint.at) + lengthOf(next))]);

function roundnessOf(joints: readonly BodyJoint[]): number {
  const sections = joints.map(({ at, end, branches, vertexSamples }) => {
    const bone = between(at, branches.length === 1 ? branches[0].at : end);
    return principalAxes(vertexSamples.map((point) => point.clone().projectOnPlane(bone)));
  });
  const weighed = (axis: number): number => sum(sections.map((axes) => axes[0].spread * axes[axis].spread));
  return weighed(1) / weighed(0) || 0;
}

export function branchOf(top: BodyJoint): Branch {
  const solids = solidsOf(top);
  const samples = samplesBelow(top);
  const breadth = principalAxes(samples)[1].spread;
  const middle = centroid(endsOf(solids));
  const vertices = sum(solids.map((joint) => joint.vertices));
  return { top, solids, length: lengthOf(top), middle, vertices, breadth, roundness: roundnessOf(solids) };
}

const namesSides = (a: Branch, b: Branch): boolean => hinted(a.solids, 'left') && hinted(b.solids, 'right');

function twinsOf({ size }: BodyTree, a: Branch, b: Branch): Twins {
  const [tops, middles] = [between(b.top.at, a.top.at), between(b.middle, a.middle)];
  // A pose moves the limbs more than it does their tops.
  const across = (tops.length() > APART * size ? tops : middles).clone().normalize();
  const fork = forkOf(a.top, b.top) ?? a.top;
  const offCentre = min(
    [fork.at, middleOf(fork)].map((hub) => Math.abs(between(hub, a.top.at).add(between(hub, b.top.at)).dot(across))),
  );
  const misfit = (middles.clone().projectOnPlane(across).length() + offCentre) / a.length;
  const isBeside = Math.abs(across.y) < LEVEL && middles.dot(across) > APART * size;
  return { branches: [a, b], across: across.setY(0).normalize(), misfit: isBeside ? misfit : Infinity };
}

/** The pairs of limbs, the longest first. None is part of another. */
export function findTwins(body: BodyTree): Twins[] {
  const branches = body.joints
    .flatMap((joint) => (joint.branches.length > 1 ? joint.branches : []))
    .sort((a, b) => b.reach - a.reach)
    .slice(0, MAX_BRANCHES)
    .map(branchOf);
  const volumes = new Map(body.joints.map((joint) => [joint, volumeOf(joint)]));
  const volumeIn = (joints: readonly BodyJoint[]): number => sum(joints.map((joint) => volumes.get(joint) ?? 0));
  const whole = volumeIn(body.joints);
  const areAlike = (a: Branch, b: Branch): boolean => {
    if (isUnder(a.top, b.top) || isUnder(b.top, a.top) || similarity(a.length, b.length) < ALIKE.length) return false;
    if (namesSides(a, b) !== namesSides(b, a)) return true;
    const both = [...a.solids, ...b.solids];
    return (
      Math.abs(a.solids.length - b.solids.length) <= 1 &&
      (!body.hasMesh || similarity(a.vertices, b.vertices) > ALIKE.vertices) &&
      hinted(a.solids, 'head') === hinted(b.solids, 'head') &&
      volumeIn(both) <= (1 - MIN_TRUNK) * whole
    );
  };
  const worth = ({ branches: [a], misfit }: Twins): number => a.length * (1 - misfit);
  const fitting = branches
    .flatMap((a, i) => branches.slice(i + 1).flatMap((b) => (areAlike(a, b) ? twinsOf(body, a, b) : [])))
    .filter(({ misfit }) => misfit < ALIKE.misfit)
    .sort((a, b) => worth(b) - worth(a));
  const taken = new Set<BodyJoint>();
  return fitting.filter(({ branches: pair, across }) => {
    const joints = pair.flatMap(({ top }) => below(top));
    if (Math.abs(across.dot(fitting[0].across)) < PARALLEL || joints.some((joint) => taken.has(joint))) return false;
    for (const joint of joints) taken.add(joint);
    return true;
  });
}

export const topsOf = (twins: readonly Twins[]): BodyJoint[] =>
  twins.flatMap(({ branches }) => branches.map(({ top }) => top));

/** The cosine between the way that a pair's limbs point and the side. */
export const outwardsOf = ({ branches: [{ top, middle }], across }: Twins): number =>
  between(top.at, middle).normalize().dot(across);

/** A wing or a fin is at least this broad for its length, and no rounder than this. */
const VANE = { breadth: 0.04, roundness: 0.45 };

/** Whether a branch is broad and thin, as a wing or a flipper is and an arm is not. */
export const isVane = ({ length, breadth, roundness }: Branch): boolean =>
  breadth > VANE.breadth * length && roundness > 0 && roundness < VANE.roundness;
