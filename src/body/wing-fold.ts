import type { Arm } from '../core/rig.ts';
import { radians } from '../math/scalar.ts';
import type { Quaternion, Vector3 } from '../math/three.ts';
import { between, rotationAbout, rotationBetween, UP } from '../math/vector.ts';
import type { Body } from './body.ts';
import { meshEnd } from './extent.ts';
import { leftwardOf } from './links.ts';
import type { Outline } from './outline.ts';

/** A wing that is shut like a fan, and still lies level. */
export interface FoldedWing {
  /** The joint at which the fold begins. Any before it stay as they are. */
  root: number;
  leftward: number;
  /** The world rotation of each joint that turns, after its carrier. */
  turns: { joint: number; rotation: Quaternion }[];
  /** Where some of its vertices then are, from the root. */
  points: Vector3[];
}

/** A place along a wing: a joint, or past the last one the end of its mesh. */
interface Station {
  joint?: number;
  at: Vector3;
}

/** A wing is spread when the cosine of its angle to the side is above this. Any other is left as modelled. */
const SPREAD = 0.6;
/** In shares of the leading edge: where the wrist is in birds and bats, and the shortest bone of the arm. */
const WRIST_AT = 0.42;
const LONG_BONE = 0.12;
/** A claw or a last joint that reaches less far than this only rides along. */
const SHORT = 0.06;
/** The arm's zigzag is no wider than this share of the shoulder's height, and its bones are swept at least so far. */
const WIDTH = 0.4;
const MIN_SWEEP = radians(68);
/** Fingers and feathers keep this share of the angles between them. */
const FAN = 0.05;
const JOINT_VERTICES = 24;

/** From each joint to the farthest that it carries. */
function linesOf({ armature }: Body, top: number, verticesOf: (joint: number) => Vector3[]): Map<number, Station[]> {
  const { origins, loads } = armature;
  const lines = new Map<number, Station[]>();
  for (const joint of [...armature.carriedBy(top)].reverse()) {
    const at = origins[joint];
    const onward = loads[joint].map((load) => lines.get(load) ?? []);
    const reachOf = (line: Station[]): number => line[line.length - 1].at.distanceTo(at);
    const [longest = [{ at: meshEnd(at, verticesOf(joint)) }]] = onward.sort((a, b) => reachOf(b) - reachOf(a));
    lines.set(joint, [{ joint, at }, ...longest]);
  }
  return lines;
}

/** Where the shoulder, the elbow and the wrist are along a leading edge. A wing that cannot double back has none. */
function armOf(distances: readonly number[]): number[] {
  const length = distances[distances.length - 1];
  const before = (index: number): number =>
    distances.findLastIndex((distance) => distance <= distances[index] - LONG_BONE * length);
  const miss = (index: number): number => Math.abs(distances[index] - WRIST_AT * length);
  const [wrist] = [...distances.keys()]
    .filter((index) => before(before(index)) >= 0 && distances[index] < (1 - LONG_BONE) * length)
    .sort((a, b) => miss(a) - miss(b) || a - b);
  return wrist === undefined ? [] : [before(before(wrist)), before(wrist), wrist];
}

/**
 * Folds a spread wing by its own bones: the upper arm goes back, the forearm forwards again, and the hand, with every
 * finger and feather, back.
 */
export function foldWing(body: Body, { shoulder, side }: Arm, outline: Outline): FoldedWing | undefined {
  const { origins, carriers } = body.armature;
  const leftward = leftwardOf(side);
  const out = body.left.clone().multiplyScalar(leftward);
  const vertices = new Map(
    [...body.armature.carriedBy(shoulder)].map((at) => [at, outline.ownedBy([at], JOINT_VERTICES)]),
  );
  const lines = linesOf(body, shoulder, (joint) => vertices.get(joint) ?? []);
  const edge = lines.get(shoulder) ?? [];
  if (
    between(edge[0].at, edge[edge.length - 1].at)
      .normalize()
      .dot(out) < SPREAD
  )
    return undefined;

  let length = 0;
  const distances = edge.map(({ at }, i) => (length += at.distanceTo(edge[Math.max(0, i - 1)].at)));
  const [top = 0, elbow = 0, wrist = 0] = armOf(distances);
  const root = edge[top].joint ?? shoulder;
  const width = WIDTH * (origins[root].y - body.rig.floor);
  const sweep = Math.max(MIN_SWEEP, Math.acos(Math.min(1, width / (distances[wrist] - distances[top]))));

  /** Lays a bone level, and turns it to an angle from outwards towards the back. */
  const turnTo = (bone: Vector3, wanted?: number): Quaternion => {
    const angle = Math.atan2(-bone.dot(body.forward), bone.dot(out));
    const swing = (wanted ?? Math.PI / 2 + FAN * angle) - angle;
    return rotationBetween(bone, bone.clone().setY(0)).premultiply(rotationAbout(UP, leftward * swing));
  };
  const turnOf = (joint: number): Quaternion | undefined => {
    const index = edge.findIndex((station) => station.joint === joint);
    if (index >= 0 && index < wrist) {
      if (index === top) return turnTo(between(edge[top].at, edge[elbow].at), sweep);
      return index === elbow ? turnTo(between(edge[elbow].at, edge[wrist].at), -sweep) : undefined;
    }
    const next = lines.get(joint)?.find(({ at }) => at.distanceTo(origins[joint]) > SHORT * length);
    return next && turnTo(between(origins[joint], next.at));
  };

  const folded: FoldedWing = { root, leftward, turns: [], points: [] };
  const posed = new Map<number, { at: Vector3; rotation: Quaternion }>();
  for (const joint of body.armature.carriedBy(root)) {
    const carrier = posed.get(carriers[joint]);
    const at = between(origins[carrier ? carriers[joint] : joint], origins[joint]);
    if (carrier) at.applyQuaternion(carrier.rotation).add(carrier.at);
    const own = turnOf(joint);
    const rotation = own ?? carrier?.rotation;
    if (!rotation) return undefined;
    posed.set(joint, { at, rotation });
    if (own) folded.turns.push({ joint, rotation });
    for (const point of [origins[joint], ...(vertices.get(joint) ?? [])])
      folded.points.push(between(origins[joint], point).applyQuaternion(rotation).add(at));
  }
  return folded;
}
