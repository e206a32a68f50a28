import { Armature } from '../core/armature.ts';
import type { Character } from '../core/character.ts';
import { type Rig, trunkOf } from '../core/rig.ts';
import { max, mean } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { between, centroid, leftOf, thenRotate, UP } from '../math/vector.ts';
import { memoize } from '../support/memoize.ts';
import { type BodyLeg, measureLeg } from './leg.ts';
import { solesOf } from './sole.ts';

/** A rig with its measurements, taken in the neutral pose. */
export interface Body {
  rig: Rig;
  armature: Armature;
  forward: Vector3;
  left: Vector3;
  /** The point of the floor under the middle of the hips, or with no legs, under the pelvis. */
  centre: Vector3;
  legs: BodyLeg[];
  /** Along the bones from hip to sole, as a mean over the legs. With no legs, a share of the size. */
  legLength: number;
  /** The joint that moves up and down: the rig's waist if the legs hang from it, or else the pelvis. */
  waist: number;
  /**
   * The length by which gaits scale: the hips' height, or part of a leg's length where the body hangs low. With no
   * legs, how far the body reaches from its pelvis.
   */
  size: number;
  /** World units to a metre, where the user has said how tall the character is. */
  metre?: number;
}

/** A sprawled leg strides like an upright one of this share of its length. */
const SPRAWLED_SHARE = 0.55;

/** Tolerances go by a leg. A spine is a longer lever on more joints, so this share of its reach stands in for one. */
const LEGLESS_SHARE = 0.1;

const bodies = new WeakMap<Rig, Body>();

/** Measured once for each rig: finding the soles reads the whole mesh. */
export const measureBody = (character: Character, rig: Rig): Body =>
  memoize(bodies, rig, () => measure(character, rig));

/** From the pelvis to the farthest joint of the trunk, the tails and the wings. */
function reachOf(rig: Rig, { origins }: Armature): number {
  const wings = rig.wings.map(({ shoulder, elbow, wrist }) => wrist ?? elbow ?? shoulder);
  return max([...trunkOf(rig), ...rig.tails.flat(), ...wings].map((at) => origins[at].distanceTo(origins[rig.pelvis])));
}

function measure(character: Character, rig: Rig): Body {
  const armature = new Armature(character.skeleton, rig.neutralPose, rig.attachments);
  const soles = solesOf(character, rig, armature);
  const legs = rig.legs.map((leg, i) => measureLeg(leg, soles[i], rig, armature));
  const centre = centroid(legs.length ? legs.map(({ hip }) => hip) : [armature.origins[rig.pelvis]]);
  const sizeOf = ({ build, length, hip, hold }: BodyLeg): number =>
    hold * (build === 'upright' ? length : Math.max(hip.y - rig.floor, SPRAWLED_SHARE * length));
  const size = legs.length ? mean(legs.map(sizeOf)) : reachOf(rig, armature);
  const { waist = rig.pelvis } = rig;
  return {
    rig,
    armature,
    forward: rig.forward,
    left: leftOf(rig.forward),
    centre: centre.setY(rig.floor),
    legs,
    legLength: legs.length ? mean(legs.map(({ length }) => length)) : LEGLESS_SHARE * size,
    waist: rig.legs.every(({ hinges }) => armature.carriedBy(waist).has(hinges[0])) ? waist : rig.pelvis,
    size,
  };
}

/** A rotation in the body's own terms, in radians: roll to the right, then pitch forwards, then yaw to the left. */
export function bodyRotation(
  { forward, left }: Body,
  yaw: number,
  pitch: number,
  roll: number,
  target: Quaternion = new Quaternion(),
): Quaternion {
  return thenRotate(thenRotate(target.setFromAxisAngle(UP, yaw), left, pitch), forward, roll);
}

/** The point that a character turns about: the file's origin, as in an engine, if it stands there. */
export function pivotOf({ centre, size }: Body): Vector3 {
  const origin = new Vector3(0, centre.y, 0);
  return origin.distanceTo(centre) < size / 2 ? origin : centre;
}

/** From the middle of the hips to the foremost of them, along the body. 0 for a biped. */
export const halfWheelbase = ({ legs, centre, forward }: Body): number =>
  max([0, ...legs.map(({ hip }) => Math.abs(between(centre, hip).dot(forward)))]);

/** Whatever is attached to a leg, such as an IK target. */
export const legAttachments = ({ legs, armature, rig }: Body): number[] =>
  rig.attachments
    .map(({ joint }) => joint)
    .filter((joint) => legs.some(({ limb }) => armature.carriedBy(limb.joints[0]).has(joint)));

const bearing = new WeakMap<Body, number[]>();

/** The joints that place the feet, or with no legs the belly, parents first. */
export const bearingJoints = (body: Body): readonly number[] =>
  memoize(bearing, body, () =>
    body.armature.withAncestors([
      ...(body.legs.length ? [] : [...trunkOf(body.rig), ...body.rig.tails.flat()]),
      ...body.legs.flatMap(({ soleJoints }) => [body.rig.pelvis, ...soleJoints]),
      ...legAttachments(body),
    ]),
  );
