import type { Body } from '../body/body.ts';
import { MASKS, maskOf, movesAFoot } from '../body/masks.ts';
import { GaitbakeError } from '../support/error.ts';
import { didYouMean } from '../support/suggest.ts';

/** The joints to leave without keys. */
export function unkeyedJoints(body: Body, names: readonly string[] = []): Set<number> {
  if (!names.length) return new Set();
  const { armature } = body;
  const jointNames = armature.skeleton.joints.map(({ name }) => name);
  const tops = names.flatMap((name) => {
    const mask = MASKS.find((each) => each === name.toLowerCase().replace(/[_\s]/g, '-'));
    if (mask) return [...maskOf(body, mask)];
    const named = jointNames.flatMap((other, joint) => (other.toLowerCase() === name.toLowerCase() ? [joint] : []));
    if (!named.length) {
      throw new GaitbakeError(
        `there is no joint called "${name}" to leave unkeyed`,
        didYouMean(name, [...MASKS, ...jointNames]),
      );
    }
    if (named.some((joint) => movesAFoot(body, joint))) {
      throw new GaitbakeError(
        `"${name}" cannot be left unkeyed, because it moves a foot`,
        'Name joints outside the legs, or upper-body.',
      );
    }
    return named;
  });
  return new Set(tops.flatMap((joint) => [...armature.carriedBy(joint)]));
}
