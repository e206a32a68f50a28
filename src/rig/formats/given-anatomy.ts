import type { Character } from '../../core/character.ts';
import type { Skeleton } from '../../core/skeleton.ts';
import { GaitbakeError } from '../../support/error.ts';
import { didYouMean } from '../../support/suggest.ts';
import type { FoundArm, FoundLeg, Trunk } from '../anatomy.ts';
import { type BodyJoint, type BodyTree, isUnder } from '../body-tree.ts';
import type { JointReference, SavedArm, SavedRig } from './saved.ts';

/** What a saved rig or a VRM map settles before detection starts. */
export interface Given extends Partial<Trunk> {
  legs?: FoundLeg[];
  fins?: FoundArm[];
  roots?: BodyJoint[];
  waist?: BodyJoint;
  attachments?: { joint: BodyJoint; carrier: BodyJoint }[];
}

/** Loaders and converters drop or replace punctuation: `mixamorig:Hips` is `mixamorigHips` in three.js. */
const loosely = (name: string): string =>
  name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s\p{P}]/gu, '');

function lookUp(body: BodyTree, skeleton: Skeleton, reference: JointReference): BodyJoint {
  if (typeof reference === 'number') {
    const joint = body.byIndex.get(reference);
    if (joint) return joint;
    throw new GaitbakeError(
      `the rig names node ${reference}, which is not a joint of the character`,
      'Run "gaitbake inspect --joints" to see the joints.',
    );
  }
  const [name, place] =
    typeof reference === 'string' ? [reference, ''] : [reference.name, ` on line ${reference.line}`];
  const nameOf = ({ index }: BodyJoint): string => skeleton.joints[index].name;
  const named = body.joints.filter(nameOf);
  for (const spell of [String, (text: string) => text.toLowerCase(), loosely]) {
    const matches = named.filter((joint) => spell(nameOf(joint)) === spell(name));
    // A mesh often shares its bone's name.
    const bones = matches.filter(({ index }) => skeleton.joints[index].inSkin);
    const found = bones.length ? bones : matches;
    if (found.length === 1) return found[0];
    if (found.length) {
      throw new GaitbakeError(
        `the rig names "${name}"${place}, and ${found.length} joints are called that`,
        `Give a node index instead: ${found.map(({ index }) => index).join(' or ')}.`,
      );
    }
  }
  throw new GaitbakeError(
    `the rig names "${name}"${place}, and the character has no such joint`,
    didYouMean(name, named.map(nameOf)),
  );
}

export function givenBySavedRig(body: BodyTree, skeleton: Skeleton, saved: SavedRig): Given {
  const one = (reference: JointReference): BodyJoint => lookUp(body, skeleton, reference);
  const maybe = (reference?: JointReference | null): BodyJoint | undefined =>
    reference === undefined || reference === null ? undefined : one(reference);
  const arm = ({ shoulder, elbow, wrist, fingers = [] }: SavedArm): FoundArm => ({
    shoulder: one(shoulder),
    elbow: maybe(elbow),
    wrist: maybe(wrist),
    fingers: fingers.map((finger) => finger.map(one)),
  });
  const legs = (saved.legs ?? []).map(({ side, hinges, ankle, toe, probe, kneeDirection }) => ({
    side,
    hinges: hinges.map(one),
    ankle: maybe(ankle),
    toe: maybe(toe),
    probe: maybe(probe),
    kneeDirection: maybe(kneeDirection),
  }));

  const given: Given = {
    legs: legs.length ? legs : undefined,
    roots: saved.roots?.map(one),
    pelvis: maybe(saved.pelvis),
    spine: saved.spine?.map(one),
    neck: saved.neck?.map(one),
    arms: saved.arms?.map(arm),
    wings: saved.wings?.map(arm),
    fins: saved.fins?.map(arm),
    tails: saved.tails?.map((tail) => tail.map(one)),
    waist: maybe(saved.waist),
    attachments: saved.attachments?.map(({ joint, carrier }) => ({ joint: one(joint), carrier: one(carrier) })),
  };
  const settled: Given = Object.fromEntries(Object.entries(given).filter(([, value]) => value));
  return saved.head === undefined ? settled : { ...settled, head: maybe(saved.head) };
}

const VRM_SIDES = ['left', 'right'];
const VRM_FINGERS = ['Index', 'Middle', 'Ring', 'Little'];
const VRM_PHALANGES = ['Proximal', 'Intermediate', 'Distal'];

/** A VRM file's humanoid map, if its legs really lead down from the hips. Geometry still says which side is which. */
export function givenByVrm(body: BodyTree, { vrm }: Character): Given {
  const one = (name: string): BodyJoint | undefined => body.byIndex.get(vrm?.bones.get(name) ?? -1);
  const all = (names: string[]): BodyJoint[] => names.flatMap((name) => one(name) ?? []);
  const pelvis = one('hips');
  const legs = VRM_SIDES.flatMap((side): FoundLeg[] => {
    const [hip, knee, ankle, toe] = ['UpperLeg', 'LowerLeg', 'Foot', 'Toes'].map((part) => one(side + part));
    if (!hip || !knee || !ankle || new Set([hip, knee, ankle]).size < 3) return [];
    const leadsDown = isUnder(knee, hip) && isUnder(ankle, knee) && ankle.at.y < hip.at.y;
    const bends = toe && toe !== ankle && isUnder(toe, ankle) && (toe.solid || toe.branches.length);
    return leadsDown ? [{ hinges: [hip, knee], ankle, toe: bends ? toe : undefined }] : [];
  });
  if (!pelvis || legs.length < 2 || legs[0].hinges[0] === legs[1].hinges[0]) return {};
  const arms = VRM_SIDES.flatMap((side): FoundArm[] => {
    const [shoulder, elbow, wrist] = ['UpperArm', 'LowerArm', 'Hand'].map((part) => one(side + part));
    const fingers = VRM_FINGERS.map((finger) => all(VRM_PHALANGES.map((part) => side + finger + part)));
    return shoulder ? [{ shoulder, elbow, wrist, fingers: fingers.filter((finger) => finger.length) }] : [];
  });
  return { legs, pelvis, spine: all(['spine', 'chest', 'upperChest']), neck: all(['neck']), head: one('head'), arms };
}
