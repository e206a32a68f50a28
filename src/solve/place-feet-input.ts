import * as v from 'valibot';
import type { Ground } from '../core/ground.ts';
import type { PlacementOptions } from '../core/rig.ts';
import { GaitbakeError } from '../support/error.ts';
import { memoize } from '../support/memoize.ts';
import { finite, validate } from '../support/validate.ts';

type Triple = readonly [x: number, y: number, z: number];

/** One joint of a pose, in its parent's space, as a glTF node has it. */
export interface PoseJoint {
  /** Index into the pose, or -1 at the top, where the parent's space is the world, with Y up. Any order will do. */
  parent: number;
  translation: Triple;
  rotation: readonly [x: number, y: number, z: number, w: number];
  /** Default [1, 1, 1]. The joints from the pelvis to the ankles and above them must be scaled evenly. */
  scale?: Triple;
}

/** One leg, as indexes into the pose. Other joints may lie between these; they keep their local transforms. */
export interface FootChain {
  hip: number;
  knee: number;
  /** If it does not hang from the knee, it is moved as if it did. */
  ankle: number;
  /** The joint under which the foot meets the ground. Default: the ankle. */
  probe?: number;
  /** The knee turns to point from itself towards this joint. Default: as it is bent, or if straight, to the toes. */
  kneeDirection?: number;
  /**
   * World height of the ankle above `floor` when this foot stands; the rest of its height is its lift.
   * Default: that of the lowest ankle in the pose, which is right unless all feet are in the air or they differ.
   */
  ankleHeight?: number;
}

/** What a ray straight down through a foot's probe found. */
export interface GroundContact {
  /** False leaves the leg as it is posed. */
  hit: boolean;
  /** World position. Needed on a hit. */
  position?: Triple;
  /** World direction out of the ground, of any length. Default: up. */
  normal?: Triple;
}

/** Lengths are world units. Give either `contacts` or `ground`. */
export interface PlaceFeetInput extends Partial<PlacementOptions> {
  pose: readonly PoseJoint[];
  /** The joint that is moved up and down: the pelvis or waist. Every hip hangs from it. */
  pelvis: number;
  feet: readonly FootChain[];
  /** One for each foot. The ground under the waist is taken to be at their mean height; `footSize` has no effect. */
  contacts?: readonly GroundContact[];
  /** Sampled under each probe, over `footSize`, and under the waist. Off its edge there is no hit. */
  ground?: Ground;
  /** World height of the level floor that the pose was made on. Default 0. */
  floor?: number;
}

const length = v.optional(v.pipe(v.number(), v.minValue(0)));
const size = v.optional(v.pipe(finite, v.minValue(0)));
const share = v.optional(v.pipe(finite, v.minValue(0), v.maxValue(1)));
const triple = v.strictTuple([finite, finite, finite]);

function schemaFor(jointCount: number): v.GenericSchema {
  const from = (lowest: number) => v.pipe(v.number(), v.integer(), v.minValue(lowest), v.maxValue(jointCount - 1));
  const joint = from(0);
  const rotation = v.strictTuple([finite, finite, finite, finite]);
  return v.strictObject({
    pose: v.array(v.object({ parent: from(-1), translation: triple, rotation, scale: v.optional(triple) })),
    pelvis: joint,
    feet: v.array(
      v.strictObject({
        hip: joint,
        knee: joint,
        ankle: joint,
        probe: v.optional(joint),
        kneeDirection: v.optional(joint),
        ankleHeight: v.optional(finite),
      }),
    ),
    contacts: v.optional(
      v.array(
        v.variant('hit', [
          v.object({ hit: v.literal(false) }),
          v.object({ hit: v.literal(true), position: triple, normal: v.optional(triple) }),
        ]),
      ),
    ),
    ground: v.optional(v.custom((value) => typeof Object(value).heightAt === 'function', 'what readGround returns')),
    floor: v.optional(finite),
    ...({
      weight: share,
      maxHipDrop: length,
      ankleWeight: share,
      footSize: size,
      minWaistFloorDistance: size,
      minWaistAnkleDistance: size,
      footShift: v.optional(finite),
      waistShift: v.optional(finite),
      legCount: length,
    } satisfies Record<keyof PlacementOptions, unknown>),
  });
}

/** By the number of joints. A game calls this for every frame. */
const schemas = new Map<number, v.GenericSchema>();

export function checkInput(input: PlaceFeetInput): void {
  const count = input?.pose?.length ?? 0;
  validate(
    memoize(schemas, count, () => schemaFor(count)),
    input,
    'the input of placeFeet',
  );
  const { contacts, ground, feet } = input;
  if (!contacts === !ground) {
    throw new GaitbakeError(
      `placeFeet has ${ground ? 'both contacts and' : 'neither contacts nor'} ground`,
      'Give one.',
    );
  }
  if (contacts && contacts.length !== feet.length) {
    throw new GaitbakeError(
      `placeFeet has ${feet.length} feet, and contacts for ${contacts.length}`,
      'Give one for each foot, with hit: false where there is no ground.',
    );
  }
}
