import type { Character } from '../core/character.ts';
import { GaitbakeError } from '../core/error.ts';
import type { Arm, Attachment, Leg, Rig } from '../core/rig.ts';
import { lineage } from '../core/skeleton.ts';
import { didYouMean } from '../core/suggest.ts';
import type { BodyArm } from './anatomy.ts';
import { type BodyJoint, pathTo } from './body.ts';
import { noLegs, type Reading, readAnatomy } from './detect.ts';
import { lateral } from './geometry.ts';
import type { SavedRig } from './saved.ts';
import { findStance, readNeutral } from './stance.ts';
import { subjectsOf } from './subjects.ts';
import type { Subject } from './survey.ts';

export interface RigOptions {
  /** Corrections. Whatever it leaves out is detected. */
  saved?: SavedRig;
  /** Which of several characters: a name, a number from 1, or `all`. */
  character?: string;
}

export interface DetectedRig {
  name: string;
  rig: Rig;
  /** Why it was read this way, a sentence each. */
  reasons: string[];
  warnings: string[];
}

const indexes = (joints: readonly BodyJoint[]): number[] => joints.map(({ index }) => index);

/** The joints that are there, as node indexes. */
const optional = <Key extends string>(joints: Record<Key, BodyJoint | undefined>): Partial<Record<Key, number>> =>
  Object.fromEntries(
    Object.entries<BodyJoint | undefined>(joints).flatMap(([key, joint]) => (joint ? [[key, joint.index]] : [])),
  ) as Partial<Record<Key, number>>;

function findRoots({ skeleton, parts }: Character, { pelvis, body }: Reading): number[] {
  const above = pathTo(pelvis).slice(0, -1);
  const holdsMesh = ({ index }: BodyJoint): boolean => parts.some(({ node }) => skeleton.joints[node].parent === index);
  const isSkinned = body.joints.some(({ index }) => skeleton.joints[index].inSkin);
  // Some exporters leave a root without weights out of the skin.
  const root = isSkinned
    ? (above.find(({ isBone }) => isBone) ??
      above.findLast(
        (joint) =>
          joint.hints.has('root') &&
          joint.parent &&
          !holdsMesh(joint) &&
          joint.children.length === 1 &&
          joint === pelvis.parent,
      ))
    : above.findLast(
        ({ index, children }) =>
          skeleton.joints[index].children.length <= children.length + body.joints.length &&
          skeleton.joints[index].children.every((child) => body.byIndex.has(child)),
      );
  return [(root ?? pelvis).index];
}

function toRig(character: Character, reading: Reading, saved: SavedRig): Pick<DetectedRig, 'rig' | 'reasons'> {
  const { body, given, plane } = reading;
  const pairs = reading.legs[reading.legs.length - 1].pair + 1;
  const legs = reading.legs.map(({ side, pair, hinges, ankle, toe, probe, kneeDirection }): Leg => {
    const name = pairs === 1 ? side : `${side}_${pairs === 2 ? ['fore', 'hind'][pair] : pair + 1}`;
    return { name, side, pair, hinges: indexes(hinges), ...optional({ ankle, toe, probe, kneeDirection }) };
  });
  const toArm = ({ shoulder, elbow, wrist, fingers }: BodyArm): Arm => ({
    side: lateral(plane, shoulder.at) + lateral(plane, (elbow ?? shoulder).end) / 10 > 0 ? 'left' : 'right',
    shoulder: shoulder.index,
    ...optional({ elbow, wrist }),
    fingers: fingers.map(indexes),
  });
  const attachments = body.joints
    .flatMap(({ index, parent }): Attachment[] =>
      parent && parent.index !== character.skeleton.joints[index].parent
        ? [{ joint: index, carrier: parent.index }]
        : [],
    )
    .sort((a, b) => a.joint - b.joint);
  const { stance, floor, reason } = findStance(character, reading);
  const rig: Rig = {
    // Adding 0 turns −0 into 0, which a saved rig could not hold.
    forward: reading.forward.clone().addScalar(0),
    floor: saved.floor ?? floor,
    stance,
    roots: given.roots ? indexes(given.roots) : findRoots(character, reading),
    pelvis: reading.pelvis.index,
    spine: indexes(reading.spine),
    neck: indexes(reading.neck),
    ...optional({ head: reading.head, waist: given.waist }),
    legs,
    arms: reading.arms.map(toArm),
    wings: reading.wings.map(toArm),
    tails: reading.tails.map(indexes),
    attachments,
    placement: saved.placement ?? {},
  };
  return { rig, reasons: [...reading.reasons, reason] };
}

function read(subject: Subject, saved: SavedRig): Reading {
  const { sample, members, character } = subject;
  const bones = members.filter((joint) => character.skeleton.joints[joint].inSkin);
  const solid = members.filter((joint) => sample.counts[joint]);
  const readWith = (useMesh: boolean): Reading =>
    readNeutral(subject, (pose) => readAnatomy(subject, pose, saved, useMesh));
  try {
    return readWith(solid.length > 0);
  } catch (error) {
    // A head or a pair of gloves may come on a whole skeleton, whose legs then carry nothing.
    const isMostlyBare = solid.length > 0 && solid.length < bones.length / 2;
    if (isMostlyBare && error instanceof GaitbakeError && error.code === 'no-legs') return readWith(false);
    throw error;
  }
}

interface Found {
  subject: Subject;
  outcome: Reading | GaitbakeError;
}

/** The characters with legs, each with its anatomy or the doubt that it raised. */
function findCharacters(character: Character, saved: SavedRig): Found[] {
  let fault: GaitbakeError | undefined;
  for (const round of subjectsOf(character)) {
    const found = round.flatMap((subject): Found[] => {
      try {
        return [{ subject, outcome: read(subject, saved) }];
      } catch (error) {
        if (!(error instanceof GaitbakeError)) throw error;
        return error.code === 'no-legs' ? [] : [{ subject, outcome: error }];
      }
    });
    // A saved rig that fits one skeleton says nothing of the props beside it.
    const fitting = found.filter(({ outcome }) => !(outcome instanceof GaitbakeError));
    if (fitting.length) return saved.legs?.length ? fitting : found;
    fault ??= found.map(({ outcome }) => outcome).find((outcome) => outcome instanceof GaitbakeError);
  }
  throw fault ?? noLegs();
}

/** Each character's name: that of the outermost node which is its alone. */
function nameAll({ skeleton }: Character, found: readonly Found[]): string[] {
  const uses = new Map<number, number>();
  for (const { subject } of found) for (const joint of subject.members) uses.set(joint, (uses.get(joint) ?? 0) + 1);
  return found.map(({ subject, outcome }, index) => {
    const nodes =
      outcome instanceof GaitbakeError ? subject.members : lineage(skeleton, outcome.pelvis.index).reverse();
    // A root bone tells no character from another, and adding one must not rename its clips.
    const isTelling = (name: string): boolean => !/^(root(_\d+)?)?$/.test(name);
    const own = nodes.find((joint) => uses.get(joint) === 1 && isTelling(skeleton.joints[joint].name));
    return own === undefined ? `character ${index + 1}` : skeleton.joints[own].name;
  });
}

function choose(names: readonly string[], wanted?: string): number[] {
  const choice = wanted?.trim().toLowerCase();
  if (choice === 'all' || (choice === undefined && names.length === 1)) return [...names.keys()];
  const list = names.map((name, index) => `${index + 1} "${name}"`).join(', ');
  const remedy = 'Pick one with --character and its name or number, or take them all with --character all.';
  if (choice === undefined) throw new GaitbakeError(`the file has ${names.length} characters: ${list}`, remedy);
  if (/^\d+$/.test(choice) && names[Number(choice) - 1]) return [Number(choice) - 1];
  const matches = [...names.keys()].filter((index) => names[index].toLowerCase() === choice);
  if (matches.length === 1) return matches;
  if (matches.length)
    throw new GaitbakeError(`${matches.length} characters are called "${wanted}": ${list}`, 'Pick one by its number.');
  throw new GaitbakeError(
    `there is no character "${wanted}": the file has ${list}`,
    /^\d+$/.test(choice) ? remedy : didYouMean(choice, names),
  );
}

/** The rig of a file's character: one entry, unless `character` is `all`. */
export function resolveRigs(character: Character, { saved = {}, character: wanted }: RigOptions = {}): DetectedRig[] {
  const found = findCharacters(character, saved);
  const names = nameAll(character, found);
  return choose(names, wanted).map((index) => {
    const { outcome } = found[index];
    if (outcome instanceof GaitbakeError) throw outcome;
    return { name: names[index], ...toRig(character, outcome, saved), warnings: outcome.warnings };
  });
}
