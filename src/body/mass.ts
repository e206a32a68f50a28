import type { Posture } from '../core/posture.ts';
import { chestOf, shouldersOf } from '../core/rig.ts';
import { mean, sum } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';
import { between, centroid, UP } from '../math/vector.ts';
import type { Body } from './body.ts';
import { extentAlong } from './extent.ts';
import type { Outline } from './outline.ts';

/** A rigid part of the body. */
export interface Mass {
  /** The joint that carries it. */
  joint: number;
  /** Of the whole body's mass. */
  share: number;
  /** World position in the neutral pose. */
  centre: Vector3;
}

/** A part as the joints give it: where its bone runs, and a person's share of mass for it. */
interface Segment {
  /** The same for a part and its twin on the other side, which weigh alike. */
  kind: string;
  joint: number;
  to: Vector3;
  share: number;
  /** What it carries from here on, such as a sword, is left out. */
  stop?: number;
}

/** After de Leva (1996, Journal of Biomechanics 29:1223). The forearm has its hand, and the shin its foot. */
const PERSON = { head: 0.069, trunk: 0.435, upperArm: 0.027, forearm: 0.022, thigh: 0.142, shin: 0.057 };
const SEGMENT_VERTICES = 120;
const MIN_VERTICES = 4;

function segmentsOf({ rig, armature: { origins }, legs }: Body): Segment[] {
  const { pelvis, head, spine, neck } = rig;
  const chest = chestOf(rig);
  const hips = legs.length ? centroid(legs.slice(-2).map(({ hip }) => hip)) : origins[pelvis];
  const trunk = [...new Set([pelvis, chest])].map((joint, _, all) => ({
    kind: `trunk ${joint}`,
    joint,
    to: joint === chest ? origins[neck[0] ?? head ?? chest] : spine.length ? origins[chest] : hips,
    share: PERSON.trunk / all.length,
  }));
  const upperLimbs = [...rig.arms, ...rig.wings];
  const arms = upperLimbs.flatMap(({ side, shoulder, elbow, wrist }, i) => {
    const pair = upperLimbs.slice(0, i).filter((other) => other.side === side).length;
    const upper = {
      kind: `upper arm ${pair}`,
      joint: shoulder,
      to: origins[elbow ?? shoulder],
      share: PERSON.upperArm,
      stop: wrist,
    };
    if (elbow === undefined) return upper;
    return [
      upper,
      { kind: `forearm ${pair}`, joint: elbow, to: origins[wrist ?? elbow], share: PERSON.forearm, stop: wrist },
    ];
  });
  const limbs = legs.flatMap(({ leg, limb: { joints }, end }) =>
    joints.map((joint, i) => ({
      kind: `leg ${leg.pair} ${i}`,
      joint,
      to: origins[joints[i + 1]] ?? end,
      share: ((i ? PERSON.shin / (joints.length - 1) : PERSON.thigh) * 2) / Math.max(2, legs.length),
    })),
  );
  const skull =
    head === undefined || head === chest ? [] : [{ kind: 'head', joint: head, to: origins[head], share: PERSON.head }];
  return [...trunk, ...skull, ...arms, ...limbs];
}

/** The box round some points, with one axis along a bone. */
function boxOf(points: readonly Vector3[], bone: Vector3, left: Vector3): { volume: number; centre: Vector3 } {
  const along = bone.lengthSq() ? bone.clone().normalize() : UP;
  const across = (Math.abs(along.dot(left)) > Math.SQRT1_2 ? UP : left).clone().cross(along).normalize();
  const centre = new Vector3();
  let volume = 1;
  for (const axis of [along, across, along.clone().cross(across)]) {
    const { low, high } = extentAlong(points, axis);
    centre.addScaledVector(axis, (high + low) / 2);
    volume *= high - low;
  }
  return { volume, centre };
}

/**
 * The body's parts with their masses. Hair, cloth and armour fill more room than they weigh, so each share is the
 * geometric mean of the skin's volume and a person's share. A part with no skin has a person's alone.
 */
export function measureMasses(body: Body, outline: Outline): Mass[] {
  const { armature, rig, left } = body;
  const segments = segmentsOf(body);
  const stops = new Set([
    ...segments.flatMap(({ joint, stop }) => [joint, stop]),
    ...shouldersOf(rig),
    ...rig.tails.map(([base]) => base),
  ]);
  const boxes = segments.map(({ joint, to }) => {
    const from = armature.origins[joint];
    const points = outline.upTo(joint, stops, SEGMENT_VERTICES);
    const bare = { volume: 0, centre: from.clone().lerp(to, 0.5) };
    return points.length < MIN_VERTICES ? bare : boxOf(points.concat(from), between(from, to), left);
  });
  const skinned = sum(segments.map(({ share }, i) => (boxes[i].volume > 0 ? share : 0)));
  const density = skinned / sum(boxes.map(({ volume }) => volume));
  const own = segments.map(({ share }, i) => Math.sqrt(share * (density * boxes[i].volume || share)));
  const weights = segments.map(({ kind }) => mean(own.filter((_, i) => segments[i].kind === kind)));
  const total = sum(weights);
  return segments.map(({ joint }, i) => ({ joint, share: weights[i] / total, centre: boxes[i].centre }));
}

const POINT = new Vector3();

export function centreOfMass(masses: readonly Mass[], posture: Posture, target: Vector3): Vector3 {
  target.set(0, 0, 0);
  for (let i = 0; i < masses.length; i++)
    target.addScaledVector(posture.carried(masses[i].joint, masses[i].centre, POINT), masses[i].share);
  return target;
}

/** How far the centre of mass moves for each radian that all above the hips leans, in world units. */
export function trunkLeverOf({ legs, armature }: Body, masses: readonly Mass[]): number {
  const hips = centroid(legs.map(({ hip }) => hip));
  const isLeg = (joint: number): boolean => legs.some(({ limb }) => armature.carriedBy(limb.joints[0]).has(joint));
  return sum(masses.map(({ joint, share, centre }) => (isLeg(joint) ? 0 : share * (centre.y - hips.y))));
}
