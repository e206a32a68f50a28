import type { Character } from '../core/character.ts';
import { positionOf, worldMatrices } from '../core/skeleton.ts';
import { GaitbakeError } from '../support/error.ts';
import { anyOf } from '../support/suggest.ts';

export const WRITE_A_RIG = 'write a rig with "gaitbake inspect FILE --write-rig rig.json"';

const NAME_THE_LEGS = `If it has legs, ${WRITE_A_RIG}, name their joints in it and pass it with --rig.`;

/** `why` says what was found, and why it was turned down. A batch skips a file that is refused so. */
export const noLegs = (why: string, remedy: string = NAME_THE_LEGS): GaitbakeError =>
  new GaitbakeError(`no legs were found: ${why}`, remedy, { code: 'no-legs' });

/** A body and two legs. */
const MIN_PARTS = 3;

/** Whether all the meshes of a file have their origins in one place, so that none could turn at a hip. */
function hasNoPivots({ skeleton, parts }: Character): boolean {
  const world = worldMatrices(skeleton, skeleton.rest);
  const origins = parts.map(({ node }) => positionOf(world[node]));
  return origins.every((origin) => origin.distanceTo(origins[0]) < 1e-6);
}

/** Why a whole file has no character, given the refusal of the likeliest thing in it. */
export function noCharacter(character: Character, likeliest?: GaitbakeError): GaitbakeError {
  const { skins, parts, otherScenes = [] } = character;
  const skinned = otherScenes.filter(({ hasSkin }) => hasSkin);
  if (skinned.length) {
    const names = anyOf(skinned.map(({ name }) => `"${name}"`));
    return new GaitbakeError(
      `this scene has no legs, and the scene ${names} has a skeleton`,
      'Choose it with --scene.',
    );
  }
  const meshes = new Set(parts.map(({ node }) => node)).size;
  const isUnrigged = !likeliest || (!skins.length && meshes > 0 && (meshes < MIN_PARTS || hasNoPivots(character)));
  const refusal = isUnrigged
    ? noLegs(
        'it has no rig, neither a skeleton nor parts that turn at their joints',
        'Rig it first, and export it with its skin: gaitbake animates joints, and does not add them.',
      )
    : likeliest;
  if (!otherScenes.length) return refusal;
  const names = anyOf(otherScenes.map(({ name }) => `"${name}"`));
  return new GaitbakeError(refusal.reason, `If the character is in ${names}, give --scene. ${refusal.remedy}`, refusal);
}
