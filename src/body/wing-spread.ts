import type { Armature } from '../core/armature.ts';
import type { Character } from '../core/character.ts';
import { Posture } from '../core/posture.ts';
import type { Arm } from '../core/rig.ts';
import { rotationOf } from '../core/skeleton.ts';
import { principalAxes } from '../math/principal-axes.ts';
import { clamp, max, min, radians, sum } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { angleAbout, between, centroid, rotationAbout, rotationBetween } from '../math/vector.ts';
import type { Body } from './body.ts';
import { meshEnd } from './extent.ts';
import { leftwardOf } from './links.ts';
import type { Outline } from './outline.ts';

/** One bone of a wing's leading edge. */
interface WingBone {
  joint: number;
  /** Where it starts and ends, as shares of the wing's length. */
  from: number;
  to: number;
  /** Its turn in the world from the neutral pose to the spread one, and then the vector to its end. */
  spread: Quaternion;
  reach: Vector3;
}

/** A wing held level and out to the side, or a fin as it was modelled. */
export interface SpreadWing {
  /** 1 on the left, -1 on the right. */
  leftward: number;
  bones: WingBone[];
  /** Its other joints, such as fingers and feathers, parents first: each one's turn, and the bone that it grows from. */
  others: { joint: number; bone: number; spread: Quaternion }[];
  /** Along the bones. */
  length: number;
  shoulder: Vector3;
}

const JOINT_VERTICES = 400;
/** A bone under this share of the wing's length has no direction of its own. */
const SHORT = 0.03;
/** A wing whose tip is nearer than this share of its length is folded, and keeps this share of each bend. */
const FOLDED = { reach: 0.78, kept: 0.25 };
/** A wing is out to the side within this cosine. It then keeps its sweep, within these bounds, and any other gets the last. */
const OUT = 0.75;
const SWEEP = { forward: radians(20), back: radians(25), unfolded: radians(6) };
/** A wing that was not modelled level keeps this share of its arch. */
const ARCH = 0.3;

/** Where a joint's bone ends, in the neutral pose. */
interface Segment {
  joint: number;
  end: Vector3;
}

/** The longest way from a joint to the end of the mesh. Joints that move no mesh count only where there is none. */
function edgeFrom(
  armature: Armature,
  joint: number,
  vertices: ReadonlyMap<number, Vector3[]>,
  isBare: boolean,
): Segment[] {
  const { origins, loads } = armature;
  const at = origins[joint];
  const points = vertices.get(joint) ?? [];
  const onward = loads[joint].flatMap((load) => {
    const edge = edgeFrom(armature, load, vertices, isBare);
    return edge.length || isBare ? [[{ joint, end: origins[load] }, ...edge]] : [];
  });
  const scoreOf = (edge: Segment[]): number =>
    sum(edge.map((bone) => bone.end.distanceTo(origins[bone.joint]))) + edge[edge.length - 1].end.distanceTo(at);
  const own = points.length ? [{ joint, end: meshEnd(at, points) }] : [];
  return onward.sort((a, b) => scoreOf(b) - scoreOf(a))[0] ?? own;
}

/** Gives a wing's joints the bends that they were skinned with. */
function bendAsBound({ skins }: Character, posture: Posture, top: number, weighted: ReadonlySet<number>): void {
  const { armature } = posture;
  const joints = [...armature.carriedBy(top)].filter((joint) => weighted.has(joint));
  const skin = skins.find((bones) => joints.every((joint) => bones.some((bone) => bone.joint === joint)));
  const turns = joints.flatMap((joint) => {
    const bone = skin?.find((each) => each.joint === joint);
    return bone ? rotationOf(armature.world[joint].clone().multiply(bone.inverseBind)) : [];
  });
  turns.forEach((turn, i) => {
    posture.setRotation(joints[i], turns[0].clone().multiply(turn.clone().conjugate()));
  });
}

/** The turn that takes a wing's span out to the side, and lays its skin level behind its bones. */
function levelling(
  { forward }: Body,
  tailward: Vector3,
  out: Vector3,
  edge: readonly Vector3[],
  skin: readonly Vector3[],
): Quaternion {
  const span = between(edge[0], edge[edge.length - 1]).normalize();
  const sweep =
    span.dot(out) > OUT
      ? clamp(Math.atan2(-span.dot(forward), span.dot(out)), -SWEEP.forward, SWEEP.back)
      : SWEEP.unfolded;
  const wanted = out.clone().multiplyScalar(Math.cos(sweep)).addScaledVector(forward, -Math.sin(sweep));
  const aim = rotationBetween(span, wanted);
  const bones = centroid(edge);
  const offsets = skin.map((point) => between(bones, point).applyQuaternion(aim).projectOnPlane(wanted));
  const [{ way: chord, spread }] = principalAxes(offsets);
  if (!spread) return aim;
  // The skin trails behind the bones, and on a wing that is out already, towards the tail of a level or an upright body.
  const usual = chord.dot(tailward.clone().addScaledVector(forward, -0.5).normalize());
  const [skinAt, bonesAt] = [skin, edge].map((points) =>
    points.map((at) => at.clone().applyQuaternion(aim).dot(chord)),
  );
  const overhang = (max(skinAt) - max(bonesAt) - (min(bonesAt) - min(skinAt))) / spread;
  const trailing = overhang + (span.dot(out) > OUT ? 2 : 0.5) * usual;
  if (trailing < 0) chord.negate();
  return aim.premultiply(rotationAbout(wanted, angleAbout(wanted, chord, forward.clone().negate())));
}

/** Measures a fin or a wing. Given the unit vector down the trunk, it works out how a wing spreads. */
export function spreadWing(
  character: Character,
  body: Body,
  outline: Outline,
  { shoulder, side }: Arm,
  tailward?: Vector3,
): SpreadWing | undefined {
  const { armature } = body;
  const { origins, carriers } = armature;
  const joints = [...armature.carriedBy(shoulder)];
  const vertices = new Map(joints.map((joint) => [joint, outline.ownedBy([joint], JOINT_VERTICES)]));
  const isBare = joints.every((joint) => !vertices.get(joint)?.length);
  const whole = edgeFrom(armature, shoulder, vertices, isBare);
  const lengthOf = ({ joint, end }: Segment): number => end.distanceTo(origins[joint]);
  const edge = whole.filter((bone) => lengthOf(bone) > SHORT * sum(whole.map(lengthOf)));
  if (!edge.length) return undefined;
  const length = sum(edge.map(lengthOf));
  const leftward = leftwardOf(side) || 1;
  const out = body.left.clone().multiplyScalar(leftward);

  let posture = new Posture(armature);
  const boneIn = (pose: Posture, { joint, end }: Segment): Vector3 =>
    between(origins[joint], end).applyQuaternion(pose.rotationOf(joint));
  const spanIn = (pose: Posture): Vector3 =>
    centroid(edge.map((bone) => boneIn(pose, bone))).multiplyScalar(edge.length);
  if (tailward) {
    const wasLevel = spanIn(posture).normalize().dot(out) > Math.cos(SWEEP.back);
    const bound = new Posture(armature);
    bendAsBound(character, bound, shoulder, outline.weighted);
    if (spanIn(bound).length() > spanIn(posture).length() - SHORT * length) posture = bound;
    if (spanIn(posture).length() < FOLDED.reach * length) {
      for (let i = 1; i < edge.length; i++) {
        const straight = rotationBetween(boneIn(posture, edge[i]), boneIn(posture, edge[i - 1]));
        posture.rotate(edge[i].joint, straight.slerp(new Quaternion(), FOLDED.kept));
      }
    }
    const line = [posture.positionOf(edge[0].joint), ...edge.map(({ joint, end }) => posture.carried(joint, end))];
    const skin = joints.flatMap((joint) => vertices.get(joint)?.map((at) => posture.carried(joint, at)) ?? []);
    posture.rotate(edge[0].joint, levelling(body, tailward, out, line, skin));
    const turns = edge.map((bone) => {
      const reach = boneIn(posture, bone);
      const flat = rotationBetween(reach, reach.clone().setY((wasLevel ? 1 : ARCH) * reach.y));
      return flat.multiply(posture.rotationOf(bone.joint));
    });
    for (const [i, { joint }] of edge.entries()) posture.setRotation(joint, turns[i]);
  }

  let along = 0;
  const bones = edge.map((bone) => {
    const from = along / length;
    along += lengthOf(bone);
    const { joint } = bone;
    return { joint, from, to: along / length, spread: posture.rotationOf(joint), reach: boneIn(posture, bone) };
  });
  const boneOf = new Map(bones.map(({ joint }, i) => [joint, i]));
  const others = [...armature.carriedBy(edge[0].joint)].flatMap((joint) => {
    if (boneOf.has(joint)) return [];
    const bone = boneOf.get(carriers[joint]) ?? 0;
    boneOf.set(joint, bone);
    return { joint, bone, spread: posture.rotationOf(joint) };
  });
  return { leftward, bones, others, length, shoulder: origins[edge[0].joint] };
}

/** From a spread wing's shoulder to the place at a share of its length. */
const reachTo = ({ bones }: SpreadWing, share: number): Vector3 =>
  bones.reduce(
    (total, { from, to, reach }) => total.addScaledVector(reach, clamp((share - from) / (to - from), 0, 1)),
    new Vector3(),
  );

/** A right wing whose bones lie along the mirror image of the left one, even if it has other joints. */
export function mirroring({ left }: Body, wing: SpreadWing, twin: SpreadWing): SpreadWing {
  const spans = wing.bones.length === twin.bones.length ? twin.bones : wing.bones;
  const turns = wing.bones.map(({ reach }, i) =>
    rotationBetween(reach, between(reachTo(twin, spans[i].from), reachTo(twin, spans[i].to)).reflect(left)),
  );
  return {
    ...wing,
    bones: wing.bones.map(({ joint, spread, reach }, i) => ({
      ...spans[i],
      joint,
      spread: spread.clone().premultiply(turns[i]),
      reach: reach.clone().applyQuaternion(turns[i]),
    })),
    others: wing.others.map((other) => ({ ...other, spread: other.spread.clone().premultiply(turns[other.bone]) })),
  };
}
