import { ACCIDENTAL_BEND, CLEAR_BEND } from '../body/limb.ts';
import { bendBetween, PosedLimb } from '../body/posed-limb.ts';
import { Armature } from '../core/armature.ts';
import type { Ground } from '../core/ground.ts';
import { LocalPose } from '../core/local-pose.ts';
import { Posture } from '../core/posture.ts';
import type { PlacementOptions } from '../core/rig.ts';
import { createSkeleton, lineage } from '../core/skeleton.ts';
import { max, mean, min, radians, smoothstep } from '../math/scalar.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { between, UP } from '../math/vector.ts';
import { normalAt, rollOnto } from '../plan/ground/foothold.ts';
import { placementFor, surfaceUnderFoot } from '../plan/ground/footing.ts';
import { GaitbakeError } from '../support/error.ts';
import { HipRange } from './hips-first.ts';
import { normalTowards, solveLeg } from './leg-ik.ts';
import {
  checkInput,
  type FootChain,
  type GroundContact,
  type PlaceFeetInput,
  type PoseJoint,
} from './place-feet-input.ts';

export interface PlacedFeet {
  /** A new pose, in the order of the given one. */
  pose: PoseJoint[];
  /** World units by which the pelvis has risen: 0 or less, but for a waist minimum or `waistShift`. */
  hipOffset: number;
}

const copyOf = ({ translation, rotation, scale, ...rest }: PoseJoint): PoseJoint => ({
  ...rest,
  translation: [...translation],
  rotation: [...rotation],
  ...(scale && { scale: [...scale] }),
});

/** The ground under a probe. */
interface GroundPlane {
  height: number;
  normal: Vector3;
}

/** A foot that is lifted by this share of its leg no longer pulls the hips down. */
const SWING_LIFT = 0.1;
/** A steeper face is the edge of a step, on which a foot stands level. */
const STEEPEST = radians(65);

function armatureOf({ pose, pelvis, feet }: PlaceFeetInput): Armature {
  const skeleton = createSkeleton(
    pose.map(({ parent, translation, rotation, scale = [1, 1, 1] }) => ({
      name: '',
      parent,
      inSkin: true,
      rest: {
        translation: new Vector3(...translation),
        rotation: new Quaternion(...rotation).normalize(),
        scale: new Vector3(...scale),
      },
    })),
  );
  if (skeleton.order.length < pose.length)
    throw new GaitbakeError('a joint of the pose is its own ancestor', 'Check the parents.');
  const isBelow = (joint: number, top: number): boolean => lineage(skeleton, joint).indexOf(top) > 0;
  feet.forEach(({ hip, knee, ankle }, i) => {
    if (isBelow(hip, pelvis) && isBelow(knee, hip) && !lineage(skeleton, knee).includes(ankle)) return;
    throw new GaitbakeError(`feet[${i}] is no leg`, 'Give a hip below the pelvis, a knee below it, and then an ankle.');
  });
  const detached = feet.filter(({ knee, ankle }) => !isBelow(ankle, knee));
  const attachments = detached.map(({ knee, ankle }) => ({ joint: ankle, carrier: knee }));
  const armature = new Armature(skeleton, skeleton.rest, attachments);
  const flat = feet.findIndex(({ knee, ankle }) => [knee, ankle].some((joint) => !armature.world[joint].determinant()));
  if (flat >= 0) throw new GaitbakeError(`feet[${flat}] is scaled to nothing`, 'Leave it out.');
  return armature;
}

/** A knee that is clearly bent keeps its way. One that is nearly straight bends towards the toes, or else +Z. */
function limbOf({ origins, skeleton }: Armature, { hip, knee, ankle, probe, kneeDirection }: FootChain): PosedLimb {
  const line = between(origins[hip], origins[ankle]).normalize();
  const towards = (from: number, to?: number): Vector3 => between(origins[from], origins[to ?? from]);
  const hints = [
    towards(knee, kneeDirection),
    ...[probe, ...skeleton.joints[ankle].children].map((toe) => towards(ankle, toe)),
    new Vector3(0, 0, 1),
    UP.clone(),
  ].map((hint) => hint.normalize().cross(line));
  const across = hints.find((hint) => hint.lengthSq() > 1e-4) ?? new Vector3(1, 0, 0);
  const bend = bendBetween(towards(hip, knee), towards(knee, ankle));
  const doubt = smoothstep(CLEAR_BEND, ACCIDENTAL_BEND, bend.length());
  const axis = bend.addScaledVector(across.normalize(), doubt * ACCIDENTAL_BEND);
  return new PosedLimb([hip, knee], [axis.normalize()]);
}

const standable = (normal: Vector3): Vector3 => (normal.angleTo(UP) <= STEEPEST ? normal.normalize() : UP.clone());

function planeOfContact(
  { hit, position, normal: given = [0, 1, 0] }: GroundContact,
  probe: Vector3,
): GroundPlane | undefined {
  if (!hit || !position) return undefined;
  const normal = standable(new Vector3(...given));
  return { height: probe.y + new Vector3(...position).sub(probe).dot(normal) / normal.y, normal };
}

function planeOfGround(
  ground: Ground,
  probe: Vector3,
  { footSize }: PlacementOptions,
  reach: number,
): GroundPlane | undefined {
  const height = ground.heightAt(probe.x, probe.z);
  if (height === undefined) return undefined;
  const surface = surfaceUnderFoot((x, z) => ground.heightAt(x, z) ?? height, footSize, 0);
  return { height: surface(probe.x, probe.z), normal: standable(normalAt(surface, probe, reach)) };
}

/**
 * Puts the feet of one pose on ground that it was not made for. The hips go down as far as the lowest standing foot
 * must; each leg then takes its foot to the ground, at the lift that it had; and each ankle rolls onto the slope.
 * The input is not changed.
 *
 * @example
 * const { pose: placed, hipOffset } = placeFeet({ pose, pelvis: 0, feet: [{ hip: 1, knee: 2, ankle: 3 }], ground });
 */
export function placeFeet(input: PlaceFeetInput): PlacedFeet {
  checkInput(input);
  const { pose: given, pelvis, feet, contacts, ground, floor = 0, ...asked } = input;
  const armature = armatureOf(input);
  const { origins } = armature;
  const posture = new Posture(armature);
  const limbs = feet.map((foot) => limbOf(armature, foot).read(posture, origins[foot.ankle]));
  const options = placementFor(mean(limbs.map(({ length }) => length)), asked);
  const { weight } = options;
  const pose = given.map(copyOf);
  if (!weight || !feet.length || !options.legCount) return { pose, hipOffset: 0 };

  const lowestAnkle = min(feet.map(({ ankle }) => origins[ankle].y)) - floor;
  const steps = feet.slice(0, options.legCount).flatMap((foot, i) => {
    const { ankle, probe = ankle, ankleHeight = lowestAnkle } = foot;
    const plane = ground
      ? planeOfGround(ground, origins[probe], options, limbs[i].length)
      : contacts && planeOfContact(contacts[i], origins[probe]);
    if (!plane) return [];
    // The roll swings the sole about the ankle, which makes way so that the point under the probe stays on the plane.
    const sole = between(origins[ankle], origins[probe]).setY(-ankleHeight);
    const swung = sole.clone().applyQuaternion(rollOnto(plane.normal, options.ankleWeight)).sub(sole);
    const rise = plane.height + options.footShift - floor - swung.dot(plane.normal) / plane.normal.y;
    const lift = origins[ankle].y - floor - ankleHeight;
    const standing = lift > 0 ? smoothstep(SWING_LIFT * limbs[i].length, 0, lift) : 1;
    return [{ foot, limb: limbs[i], plane, rise, pull: standing * rise }];
  });

  const waist = origins[pelvis];
  const underWaist =
    ground?.heightAt(waist.x, waist.z) ?? (steps.length ? mean(steps.map(({ plane }) => plane.height)) : -Infinity);
  const ankles = steps.map(({ foot, rise }) => origins[foot.ankle].y + rise);
  const hips = new HipRange().begin(options, waist.y, underWaist, max(ankles));
  for (const { pull } of steps) hips.allow(pull + options.waistShift);
  const hipOffset = weight * hips.nearest(options.waistShift) + 0;

  if (hipOffset) posture.translate(pelvis, new Vector3(0, hipOffset, 0));
  for (const { foot, limb, plane, rise } of steps) {
    const target = origins[foot.ankle].clone().addScaledVector(UP, weight * rise);
    limb.read(posture, posture.positionOf(foot.ankle));
    solveLeg(posture, limb, target, normalTowards(posture, limb, target, weight, foot.kneeDirection));
    posture.setRotation(foot.ankle, rollOnto(plane.normal, weight * options.ankleWeight));
  }
  const moved = [
    ...(hipOffset ? [pelvis] : []),
    ...steps.flatMap(({ foot }) => [foot.hip, foot.knee, foot.ankle]),
    ...feet.filter(({ ankle }) => hipOffset && posture.unseated[ankle]).map(({ ankle }) => ankle),
  ];
  const local = new LocalPose(posture, moved).update();
  for (const joint of moved) {
    const { translation, rotation } = local.transformOf(joint);
    pose[joint] = { ...pose[joint], translation: translation.toArray(), rotation: rotation.toArray() };
  }
  return { pose, hipOffset };
}
