import type { Character } from '../core/character.ts';
import type { Rig } from '../core/rig.ts';
import { attempt, GaitbakeError } from '../support/error.ts';
import { didYouMean } from '../support/suggest.ts';
import { candidatesOf } from './candidates/candidates.ts';
import { withPassengers } from './candidates/passengers.ts';
import type { Detection } from './detect-anatomy.ts';
import { detectCharacter, type Examined, foundNoLegs } from './detect-character.ts';
import type { SavedRig } from './formats/saved.ts';
import { noCharacter } from './refusals.ts';
import { toRig } from './to-rig.ts';

export interface RigChoice {
  /** Corrections. Whatever it leaves out is detected. */
  saved?: SavedRig;
  /** Which of several characters: a name, a number from 1, or `all`. */
  character?: string;
  /** The pose to start from: `rest`, `bind` or `CLIP@SECONDS`. */
  stance?: string;
}

export interface DetectedRig {
  /** Unique in the file, as `character` takes it. */
  name: string;
  /** The name again where the file has several characters, to keep their clips apart. */
  label?: string;
  rig: Rig;
  /** Why it was read this way, a sentence each. */
  reasons: string[];
  warnings: string[];
  /** Other readings of the same character, best first, to try if this one poses badly. Each is worked out on demand. */
  alternatives(): Iterable<DetectedRig>;
}

const isDetected = ({ outcome }: Examined): boolean => !(outcome instanceof GaitbakeError);

/** Whatever has legs, by detection or by the saved rig. So a rig for one character does not renumber the others. */
function findCharacters(character: Character, saved: SavedRig, stance?: string): Examined[] {
  const refusals: GaitbakeError[] = [];
  for (const round of candidatesOf(character)) {
    const all = round.map((candidate) => detectCharacter(candidate, saved, stance));
    const found = all.filter(
      (entry) =>
        isDetected(entry) ||
        !(foundNoLegs(entry.outcome) || foundNoLegs(detectCharacter(entry.candidate, {}, stance).outcome)),
    );
    if (found.length) return found;
    for (const { outcome } of all.sort((a, b) => b.candidate.members.length - a.candidate.members.length))
      if (outcome instanceof GaitbakeError) refusals.push(outcome);
  }
  throw refusals.find((refusal) => !foundNoLegs(refusal)) ?? noCharacter(character, refusals[0]);
}

/** Each character's name: that of the outermost node which is its alone, with its number if another has the same. */
export function nameAll({ skeleton }: Character, found: readonly Pick<Examined, 'candidate'>[]): string[] {
  const uses = new Map<number, number>();
  for (const { candidate } of found) for (const joint of candidate.members) uses.set(joint, (uses.get(joint) ?? 0) + 1);
  // A root bone tells no character from another, and adding one must not rename its clips.
  const isTelling = (name: string): boolean => !/^(root(_\d+)?)?$/.test(name);
  const names = found.map(({ candidate }) => {
    const own = candidate.members.find((joint) => uses.get(joint) === 1 && isTelling(skeleton.joints[joint].name));
    return own === undefined ? 'character' : skeleton.joints[own].name;
  });
  const lowered = names.map((name) => name.toLowerCase());
  const isDoubled = (index: number): boolean => lowered.indexOf(lowered[index]) !== lowered.lastIndexOf(lowered[index]);
  return names.map((name, index) => (isDoubled(index) ? `${name}_${index + 1}` : name));
}

export function choose(names: readonly string[], wanted?: string): number[] {
  const choice = wanted?.trim().toLowerCase();
  if (choice === 'all' || (choice === undefined && names.length === 1)) return [...names.keys()];
  const list = names.map((name, index) => `${index + 1} "${name}"`).join(', ');
  const remedy = 'Pick one with --character and its name or number, or take them all with --character all.';
  if (choice === undefined) throw new GaitbakeError(`the file has ${names.length} characters: ${list}`, remedy);
  const isNumber = /^\d+$/.test(choice);
  if (isNumber && names[Number(choice) - 1]) return [Number(choice) - 1];
  const named = names.findIndex((name) => name.toLowerCase() === choice);
  if (named >= 0) return [named];
  throw new GaitbakeError(
    `there is no character "${wanted}": the file has ${list}`,
    isNumber ? remedy : didYouMean(choice, names),
  );
}

/** The rig of a file's character: one entry, unless `character` is `all`. */
export function resolveRigs(
  character: Character,
  { saved = {}, character: wanted, stance }: RigChoice = {},
): DetectedRig[] {
  const all = findCharacters(character, saved, stance);
  const bearer = wanted === undefined ? withPassengers(all) : undefined;
  const found = bearer ? [bearer] : all;
  const names = nameAll(character, found);
  // Legs that only one character has say which is meant.
  const fitting = [...found.keys()].filter((index) => isDetected(found[index]));
  const isImplied = wanted === undefined && saved.legs?.length && fitting.length < 2;
  return (isImplied ? [fitting[0] ?? 0] : choose(names, wanted)).map((index) => {
    const { outcome, others } = found[index];
    if (outcome instanceof GaitbakeError) throw outcome;
    const name = names[index];
    const reported = (detection: Detection): DetectedRig => ({
      name,
      ...(found.length > 1 && { label: name }),
      ...toRig(character, detection, saved),
      *alternatives() {
        if (detection !== outcome) return;
        for (const other of others()) {
          const alternative = attempt(() => reported(other));
          if (!(alternative instanceof GaitbakeError)) yield alternative;
        }
      },
    });
    return reported(outcome);
  });
}
