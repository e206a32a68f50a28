import * as v from 'valibot';
import { FOOTLESS_GAITS } from '../../core/footless.ts';
import type { Arm, Leg, Rig } from '../../core/rig.ts';
import type { Skeleton } from '../../core/skeleton.ts';
import { checkFormat, finite, validate } from '../../support/validate.ts';

export const RIG_FORMAT = 1;

const SUBJECT = 'the saved rig';
const length = v.pipe(finite, v.minValue(0));
const share = v.pipe(length, v.maxValue(1));
const whole = v.pipe(length, v.integer());
const side = v.pipe(v.string(), v.toLowerCase(), v.picklist(['left', 'right', 'centre']));

const joint = v.union(
  [v.string(), whole, v.strictObject({ name: v.string(), line: whole })],
  "a joint's name or its node index",
);
const joints = v.array(joint);
const someJoints = v.pipe(joints, v.nonEmpty());

const leg = v.strictObject({
  side: v.optional(side),
  hinges: someJoints,
  ankle: v.optional(joint),
  toe: v.optional(joint),
  probe: v.optional(joint),
  kneeDirection: v.optional(joint),
});

const arm = v.strictObject({
  shoulder: joint,
  elbow: v.optional(joint),
  wrist: v.optional(joint),
  fingers: v.optional(v.array(someJoints)),
});

const placement = v.strictObject({
  weight: v.optional(share),
  maxHipDrop: v.optional(length),
  ankleWeight: v.optional(share),
  footSize: v.optional(length),
  minWaistFloorDistance: v.optional(length),
  minWaistAnkleDistance: v.optional(length),
  footShift: v.optional(finite),
  waistShift: v.optional(finite),
  legCount: v.optional(whole),
});

const direction = v.pipe(
  v.array(finite),
  v.check((xyz) => xyz.length === 3 && (xyz[0] !== 0 || xyz[2] !== 0), 'a level direction such as [0, 0, 1]'),
);

const savedRig = v.strictObject({
  format: v.optional(v.literal(RIG_FORMAT)),
  gait: v.optional(v.pipe(v.string(), v.toLowerCase(), v.picklist(FOOTLESS_GAITS))),
  forward: v.optional(direction),
  floor: v.optional(finite),
  roots: v.optional(someJoints),
  pelvis: v.optional(joint),
  spine: v.optional(joints),
  neck: v.optional(joints),
  head: v.optional(v.nullable(joint)),
  legs: v.optional(v.array(leg)),
  arms: v.optional(v.array(arm)),
  wings: v.optional(v.array(arm)),
  fins: v.optional(v.array(arm)),
  tails: v.optional(v.array(someJoints)),
  attachments: v.optional(v.array(v.strictObject({ joint, carrier: joint }))),
  waist: v.optional(joint),
  placement: v.optional(placement),
});

/** A name in any letter case, a glTF node index, or a name with the line of the file that gave it, for errors. */
export type JointReference = v.InferOutput<typeof joint>;

/** Legs may be listed in any order. Without `side`, geometry says which side a leg is on. */
export type SavedLeg = v.InferOutput<typeof leg>;
export type SavedArm = v.InferOutput<typeof arm>;

/** A `Rig` as a user writes it. Whatever is left out is detected; an empty list, or a null head, means "none". */
export type SavedRig = v.InferOutput<typeof savedRig>;

/** Checks parsed JSON. Joint names are looked up later, against a character. */
export function parseSavedRig(value: unknown): SavedRig {
  checkFormat(value, RIG_FORMAT, SUBJECT);
  return validate(savedRig, value, SUBJECT);
}

/** A rig in the form that users edit. The floor is left out, so that it goes on following the mesh. */
export function toSavedRig(skeleton: Skeleton, rig: Rig): SavedRig {
  const uses = new Map<string, number>();
  for (const { name } of skeleton.joints) uses.set(name, (uses.get(name) ?? 0) + 1);
  const refer = (index: number): JointReference => {
    const { name } = skeleton.joints[index];
    return name && uses.get(name) === 1 ? name : index;
  };
  const maybe = (index?: number): JointReference | undefined => (index === undefined ? undefined : refer(index));
  const saveLeg = ({ side, hinges, ankle, toe, probe, kneeDirection }: Leg): SavedLeg => ({
    side,
    hinges: hinges.map(refer),
    ankle: maybe(ankle),
    toe: maybe(toe),
    probe: maybe(probe),
    kneeDirection: maybe(kneeDirection),
  });
  const saveArm = ({ shoulder, elbow, wrist, fingers }: Arm): SavedArm => ({
    shoulder: refer(shoulder),
    elbow: maybe(elbow),
    wrist: maybe(wrist),
    fingers: fingers.map((finger) => finger.map(refer)),
  });
  return {
    format: RIG_FORMAT,
    ...(rig.gait && { gait: rig.gait }),
    forward: rig.forward.toArray(),
    roots: rig.roots.map(refer),
    pelvis: refer(rig.pelvis),
    spine: rig.spine.map(refer),
    neck: rig.neck.map(refer),
    head: maybe(rig.head) ?? null,
    legs: rig.legs.map(saveLeg),
    arms: rig.arms.map(saveArm),
    wings: rig.wings.map(saveArm),
    ...(rig.fins && { fins: rig.fins.map(saveArm) }),
    tails: rig.tails.map((tail) => tail.map(refer)),
    attachments: rig.attachments.map(({ joint, carrier }) => ({ joint: refer(joint), carrier: refer(carrier) })),
    waist: maybe(rig.waist),
    placement: rig.placement,
  };
}
