import type { Vector3 } from '../math/three.ts';
import type { Clip } from './clip.ts';
import type { FootlessGait } from './footless.ts';
import type { Pose } from './skeleton.ts';

/** The character's own side. */
export type Side = 'left' | 'right' | 'centre';

/** The way a hinge points when it bends: 1 forwards, as a knee does, -1 back, as an elbow does, and 0 if not known. */
export type Bend = 1 | -1 | 0;

/** Joints are glTF node indexes throughout. Twist bones and the halves of split limbs may lie between those listed. */
export interface Leg {
  /** As contacts name it: `left`; with two pairs `left_fore`, `left_hind`; with more `left_1`… from the front. */
  name: string;
  side: Side;
  /** 0 for the front pair, counting backwards. */
  pair: number;
  /** The joint at the top of each long bone: the hip, then the knee, then any hock. A kneeless leg has one. */
  hinges: number[];
  /** For each hinge below the hip, as the file's own clips bend it. Absent where they were not needed, or do not say. */
  bends?: Bend[];
  /** The joint at the end of the last long bone. It need carry no vertices. Absent where the mesh alone ends the leg. */
  ankle?: number;
  /** The joint at which the foot bends when the heel lifts. */
  toe?: number;
  /** Where the ground is sampled for this leg. Default: under the sole. */
  probe?: number;
  /** The knee bends towards this joint. Default: as `bends`, the neutral pose or the kind of limb has it. */
  kneeDirection?: number;
}

/** An arm, a wing or a fin. */
export interface Arm {
  side: Side;
  /** The joint at the top of the upper arm, not the collarbone. */
  shoulder: number;
  elbow?: number;
  wrist?: number;
  /** Each from the knuckle outwards, without the bones in the palm. The thumb is left out. */
  fingers: number[][];
}

/** A joint that anatomy hangs from `carrier` although the file hangs it elsewhere: a detached foot, an IK target. */
export interface Attachment {
  joint: number;
  carrier: number;
}

/** How feet meet the ground. Lengths are world units. */
export interface PlacementOptions {
  /** How much of the placement applies, 0 to 1. Default 1. */
  weight: number;
  /** How far the hips may be lowered to bring a foot within reach. Default: half a leg. */
  maxHipDrop: number;
  /** How much of the way to the ground's normal a foot rolls, 0 to 1. Default 1. */
  ankleWeight: number;
  /** Side of the square under a foot whose highest ground counts; 0, the default, is a point. */
  footSize: number;
  /** The waist stays this far above the ground under it; 0, the default, is off. */
  minWaistFloorDistance: number;
  /** The waist stays this far above the highest ankle; 0, the default, is off. */
  minWaistAnkleDistance: number;
  /** Raises the feet. Default 0. */
  footShift: number;
  /** Raises the waist. Default 0. */
  waistShift: number;
  /** How many of the legs, in the rig's order, are placed; 0 is off. Default: all. */
  legCount: number;
}

/** The anatomy of one character. */
export interface Rig {
  /** Level unit vector in world space, along which the character looks in `neutralPose`. */
  forward: Vector3;
  /** World height of the soles in `neutralPose`, or with no legs, of the belly. */
  floor: number;
  /**
   * The neutral pose: upright, left mirroring right, every sole on the floor as it was modelled to stand.
   * Arms and stance width are as modelled. Joints that need no change keep exactly their rest transforms.
   */
  neutralPose: Pose;
  /** The joints that carry the whole character and take root motion: the root bone, or else the pelvis. */
  roots: number[];
  /** The joint that carries the spine, and any hind legs. */
  pelvis: number;
  /** From the joint after the pelvis to the chest, which carries the arms or forelegs and the neck. May be empty. */
  spine: number[];
  /** From the joint after the chest to the one before the head. May be empty. */
  neck: number[];
  head?: number;
  /** Front to back, left before right. A fish, a snake or a winged ball has none. */
  legs: Leg[];
  arms: Arm[];
  wings: Arm[];
  /** Those that come in pairs, on a body with no legs. */
  fins?: Arm[];
  /** How a body with no legs travels. */
  gait?: FootlessGait;
  /** Each from its base to its tip. The first carries on the line of the spine. */
  tails: number[][];
  /** With these, every part of the body descends from the pelvis, and every foot from its leg. */
  attachments: Attachment[];
  /** The joint that placement moves up and down. Default: the pelvis. */
  waist?: number;
  placement: Partial<PlacementOptions>;
}

/** The hinges and the ankle, from the hip down. */
export const legJoints = (leg: Leg): number[] => (leg.ankle === undefined ? leg.hinges : [...leg.hinges, leg.ankle]);

/** The pelvis, the spine, the neck and any head, in that order. */
export const trunkOf = ({ pelvis, spine, neck, head }: Rig): number[] => [pelvis, ...spine, ...neck, head ?? []].flat();

/** The joint that carries the arms or forelegs. */
export const chestOf = ({ spine, pelvis }: Rig): number => spine.at(-1) ?? pelvis;

export const pairedLimbsOf = ({ arms, wings, fins = [] }: Rig): Arm[] => [...arms, ...wings, ...fins];

/** The top joint of each arm, wing and fin. */
export const shouldersOf = (rig: Rig): number[] => pairedLimbsOf(rig).map(({ shoulder }) => shoulder);

/** Animators stand a character either where its rest pose does or at 0. This is the one that is nearer to `height`. */
export const intendedFloor = ({ floor }: Rig, height: number): number =>
  Math.abs(height) < Math.abs(height - floor) ? 0 : floor;

/** Whether a clip is this character's, where a file has several. */
export const movesLegs = ({ tracks }: Clip, rig: Rig): boolean => {
  const joints = rig.legs.length ? rig.legs.flatMap(legJoints) : [...trunkOf(rig), ...rig.tails.flat()];
  return tracks.some(({ joint }) => joints.includes(joint));
};
