import type { Character } from '../core/character.ts';
import { footlessGaitOf } from '../core/footless.ts';
import type { Rig } from '../core/rig.ts';
import { ALL_GAIT_NAMES } from '../plan/gait/gaits.ts';
import { parseSavedRig, toSavedRig } from '../rig/formats/saved.ts';
import { type Purpose, resolveCreatures } from '../rig/legless/resolve-creatures.ts';
import { type DetectedRig, resolveRigs } from '../rig/resolve.ts';
import { GaitbakeError } from '../support/error.ts';
import { didYouMean, pickName } from '../support/suggest.ts';
import type { MotionOptions } from './motion-options.ts';
import { type RigOptions, withoutBlanks } from './options.ts';

/** The rig with the joints that options name. They go through its saved form, where names are looked up. */
function withJoints(character: Character, rig: Rig, { waist, probe, kneeDirection, stance }: RigOptions): DetectedRig {
  const saved = toSavedRig(character.skeleton, rig);
  const names = rig.legs.map(({ name }) => name);
  for (const [key, joints] of [
    ['probe', probe],
    ['kneeDirection', kneeDirection],
  ] as const) {
    for (const [name, joint] of Object.entries(joints ?? {})) {
      const leg = saved.legs?.[names.indexOf(name.toLowerCase().replace(/[-\s]/g, '_'))];
      if (!leg) throw new GaitbakeError(`there is no leg called "${name}"`, didYouMean(name, names));
      leg[key] = joint;
    }
  }
  return resolveRigs(character, { saved: { ...saved, floor: rig.floor, waist: waist ?? saved.waist }, stance })[0];
}

/** What a bake of these motions wants a rig for. */
export function purposeOf(motions: readonly MotionOptions[]): Purpose {
  const names = motions.flatMap(({ like, gaits = [like ? 'auto' : 'walk'] }) =>
    gaits.map((typed) => pickName(typed, ALL_GAIT_NAMES, 'gait')),
  );
  const footless = names.flatMap((name) => footlessGaitOf(name) ?? []);
  if (footless.includes('fly')) return 'fly';
  if (names.includes('auto') || motions.some(({ suitedOnly }) => suitedOnly)) return footless[0] ?? 'auto';
  const walks = names.some((name) => !footlessGaitOf(name) && name !== 'idle' && name !== 'turn');
  return (!walks && footless[0]) || 'legs';
}

/** The rig of each character that the options choose. */
export function rigsFor(character: Character, given: RigOptions, purpose: Purpose = 'legs'): DetectedRig[] {
  const options = withoutBlanks(given);
  const rigs = resolveCreatures(
    character,
    {
      saved: options.rig && parseSavedRig(options.rig),
      character: options.character,
      stance: options.stance,
    },
    purpose,
  );
  if (!(options.waist || options.probe || options.kneeDirection)) return rigs;
  // The joints are named for the legs of this reading, so no other is offered.
  return rigs.map((detected) => {
    if (!detected.rig.legs.length) return detected;
    const { rig, warnings } = withJoints(character, detected.rig, options);
    return { ...detected, rig, warnings: [...new Set([...detected.warnings, ...warnings])], alternatives: () => [] };
  });
}
