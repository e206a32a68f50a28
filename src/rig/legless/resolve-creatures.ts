import { slendernessOf } from '../../body/axis.ts';
import type { Character } from '../../core/character.ts';
import { nameSays } from '../../core/clip-names.ts';
import { type FootlessGait, footlessGaitOf } from '../../core/footless.ts';
import { legJoints, type Rig } from '../../core/rig.ts';
import { subtree } from '../../core/skeleton.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';
import { type Candidate, candidatesOf } from '../candidates/candidates.ts';
import { isSprawled } from '../legs/find-ankle.ts';
import { hintsOf } from '../names.ts';
import { WRITE_A_RIG } from '../refusals.ts';
import { choose, type DetectedRig, nameAll, type RigChoice, resolveRigs } from '../resolve.ts';
import { detectLegless, type Legless } from './detect-legless.ts';
import {
  hasFlippers,
  isLongBody,
  MIN_SLITHERING_LINKS,
  mayBeWing,
  SLENDER,
  STOUT_SNAKE,
  wingsAmong,
} from './likely-gait.ts';

/**
 * What a rig is wanted for: to walk; for this gait, asked for by name; for whichever gait suits it beyond doubt; or to
 * show and measure, where what was baked into the file counts too.
 */
export type Purpose = 'legs' | FootlessGait | 'auto' | 'show';

type Found = Legless & { candidate: Candidate };

const LACKS: Record<FootlessGait, string> = {
  swim: 'it has no long body of two joints or more, and no pair of fins',
  fly: 'no pair of its limbs is named as wings, or is long, broad and thin',
  slither: `it has no long, thin spine of ${MIN_SLITHERING_LINKS} joints or more`,
};

/** Whether a body has what its gait takes. */
function isAble({ rig, reading: { axis, likely, twins } }: Legless): boolean {
  if (rig.gait === 'fly') return rig.wings.length > 0 && (likely !== 'swim' || hasFlippers(twins, 2 * axis.length));
  if (rig.gait === 'swim') return Boolean(rig.fins?.length) || isLongBody(axis);
  return (
    rig.gait === 'slither' &&
    likely !== 'fly' &&
    axis.links.length >= MIN_SLITHERING_LINKS &&
    slendernessOf(axis) > (likely && likely !== 'slither' ? SLENDER : STOUT_SNAKE)
  );
}

/** The bodies in a file that can do `asked`, or with no gait asked for, that one suits beyond doubt. */
function findLegless(character: Character, { saved = {}, stance }: RigChoice, asked?: FootlessGait): Found[] {
  let isFirstRound = true;
  for (const round of candidatesOf(character)) {
    // Loose meshes are no creature unless they are asked to be, or the file has no skeleton.
    if (!isFirstRound && !asked && character.skins.length) break;
    isFirstRound = false;
    const tried = round.map((candidate) =>
      attempt(() => {
        const legless = detectLegless(candidate, saved, stance, asked);
        return legless && isAble(legless) ? [{ ...legless, candidate }] : [];
      }),
    );
    const found = tried.flatMap((each) => (each instanceof GaitbakeError ? [] : each));
    // Seaweed beside a fish could swim too.
    const likely = found.filter(({ reading }) => reading.likely);
    if (found.length) return likely.length ? likely : found;
    const refusal = tried.find((each) => each instanceof GaitbakeError);
    if (refusal) throw refusal;
  }
  return [];
}

function chosen(character: Character, found: readonly Found[], wanted?: string): DetectedRig[] {
  const names = nameAll(character, found);
  return choose(names, wanted).map((index) => {
    const { rig, reasons, warnings } = found[index];
    const name = names[index];
    return { name, ...(found.length > 1 && { label: name }), rig, reasons, warnings, alternatives: () => [] };
  });
}

/** The gait of the clips that an earlier bake left. With `byName`, no keys are read but of clips that are named so. */
function bakedGaitOf({ clips = [] }: Character, byName: boolean): FootlessGait | undefined {
  for (const clip of clips) {
    if (!clip.isBaked || (byName && !nameSays(clip.name, 'swim|fly|slither'))) continue;
    const read = attempt(clip.read);
    const gait = read instanceof GaitbakeError ? undefined : footlessGaitOf(read.metadata?.gait);
    if (gait) return gait;
  }
  return undefined;
}

function hasNamedLegs({ skeleton }: Character, { legs }: Rig): boolean {
  const hints = hintsOf(skeleton.joints.map(({ name }) => name));
  return legs.some((leg) => legJoints(leg).some((joint) => hints[joint].has('leg')));
}

/** A legged rig with the wings that were taken for its arms, or for nothing. Undefined if they were taken for legs. */
function withWings({ skeleton }: Character, detected: DetectedRig, { wings }: Rig): DetectedRig | undefined {
  const { rig } = detected;
  const joints = new Set(wings.flatMap(({ shoulder }) => subtree(skeleton, shoulder)));
  if (rig.legs.some(({ hinges }) => joints.has(hinges[0]))) return undefined;
  const arms = rig.arms.filter(({ shoulder }) => !joints.has(shoulder));
  return { ...detected, rig: { ...rig, wings, arms }, alternatives: () => [] };
}

/** A rig that has legs by detection, which takes a fish's fins or a bat's wings for legs now and then. */
function secondLook(character: Character, choice: RigChoice, detected: DetectedRig, asked?: FootlessGait): DetectedRig {
  const { rig } = detected;
  const walks = character.clips?.some(({ name, isBaked }) => !isBaked && nameSays(name, 'walk|run'));
  const isSure =
    asked === 'fly'
      ? rig.wings.length && (walks || hasNamedLegs(character, rig))
      : walks || (!asked && hasNamedLegs(character, rig));
  if (isSure || character.vrm || choice.saved?.legs?.length) return detected;
  const found = findLegless(character, choice, asked).find(({ candidate }) => candidate.members.includes(rig.pelvis));
  if (!found) return detected;
  const legless = {
    ...detected,
    rig: found.rig,
    reasons: found.reasons,
    warnings: found.warnings,
    alternatives: () => [],
  };
  const { likely, twins, axis } = found.reading;
  // Wings show which way a body faces better than legs that may be its plumes.
  if (asked === 'fly' && rig.wings.length)
    return found.rig.forward.dot(rig.forward) < 0 && !found.reading.isHeadInDoubt ? legless : detected;
  if (asked === 'fly') {
    // Arms and legs can be broad too, so it takes thin limbs, or a file that speaks of flying, to overrule detection.
    const areThin = wingsAmong(twins, axis.length).every(({ branches }) =>
      branches.every((limb) => mayBeWing(limb, axis.length)),
    );
    const isBesideArms = withWings(character, detected, found.rig)?.rig.arms.length;
    if ((!areThin || isBesideArms) && likely !== 'fly') return detected;
    return withWings(character, detected, found.rig) ?? (walks ? detected : legless);
  }
  const isTurtle = asked === 'swim' && rig.legs.length > 2 && !rig.wings.length && hasFlippers(twins, axis.length);
  // A long-tailed beast has the outline of a fish or a snake, but no fin has a knee, and an ankle under its hip.
  const { origins } = found.reading.armature;
  const hasFeet = rig.legs.some(
    ({ hinges: [hip, knee], ankle }) =>
      knee !== undefined && ankle !== undefined && !isSprawled(origins[hip], origins[ankle], origins[ankle].y),
  );
  return isTurtle || ((likely === 'swim' || likely === 'slither') && (asked || !hasFeet)) ? legless : detected;
}

/** The rig of a file's character, which may have no legs if its `purpose` allows. One entry, unless `character` is `all`. */
export function resolveCreatures(character: Character, choice: RigChoice, purpose: Purpose): DetectedRig[] {
  const stated = choice.saved?.gait;
  const legged = stated ? undefined : attempt(() => resolveRigs(character, choice));
  if (Array.isArray(legged) && purpose === 'legs') return legged;
  const baked = purpose === 'show' ? bakedGaitOf(character, Array.isArray(legged)) : undefined;
  const asked = footlessGaitOf(purpose) ?? stated ?? baked;
  if (Array.isArray(legged)) return legged.map((detected) => secondLook(character, choice, detected, asked));
  if (legged && (choice.saved?.legs?.length || (!asked && legged.code !== 'no-legs'))) throw legged;

  const found = findLegless(character, choice, asked);
  if (found.length && purpose !== 'legs') return chosen(character, found, choice.character);
  if (found.length) {
    // In the reason, which is all that a batch prints of a file that it skips.
    const reason = `${legged ? 'no legs were found' : 'its saved rig has no legs'}, but its body suits --gait ${found[0].rig.gait}`;
    const remedy = `Bake it with that: a walk, --retarget, place and learn need legs. ${legged?.remedy ?? ''}`.trim();
    throw new GaitbakeError(reason, remedy, { code: 'no-legs' });
  }
  if (asked && (!legged || (legged.code === 'no-legs' && character.skins.length))) {
    const remedy = `If it can, ${WRITE_A_RIG}, name its ${asked === 'fly' ? 'wings' : 'spine'} in it and pass it with --rig.`;
    throw new GaitbakeError(`it cannot ${asked}: ${LACKS[asked]}`, remedy, { code: 'no-legs' });
  }
  if (legged?.code !== 'no-legs' || purpose !== 'auto') throw legged;
  const remedy = `If it swims, flies or slithers, name that --gait. ${legged.remedy}`;
  throw new GaitbakeError(legged.reason, remedy, { code: 'no-legs' });
}
