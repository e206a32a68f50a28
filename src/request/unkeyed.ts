import type { Body } from '../body/body.ts';
import { linkAbove } from '../body/links.ts';
import { shouldersOf } from '../core/rig.ts';
import { GaitbakeError } from '../support/error.ts';
import { didYouMean } from '../support/suggest.ts';

/** The joints that a group's name stands for, each with all that it carries. */
function groupsOf({ rig, armature }: Body): Record<string, number[]> {
  const arms = shouldersOf(rig).map((shoulder) => linkAbove(shoulder, rig, armature) ?? shoulder);
  const head = [...rig.neck, ...(rig.head === undefined ? [] : [rig.head])];
  return { 'upper-body': [...rig.spine, ...head, ...arms], arms, head, tail: rig.tails.flat() };
}

/** The joints to leave without keys. */
export function unkeyedJoints(body: Body, names: readonly string[] = []): Set<number> {
  if (!names.length) return new Set();
  const { armature, legs } = body;
  const groups = groupsOf(body);
  const jointNames = armature.skeleton.joints.map(({ name }) => name);
  const movesAFoot = (joint: number): boolean =>
    legs.some(({ limb, foot }) => armature.carriedBy(joint).has(foot?.ankle ?? limb.joints[limb.joints.length - 1]));
  const tops = names.flatMap((name) => {
    const group = name.toLowerCase().replace(/[_\s]/g, '-');
    // A group leaves out what carries a leg, such as the spine of a quadruped.
    if (Object.hasOwn(groups, group)) return groups[group].filter((joint) => !movesAFoot(joint));
    const named = jointNames.flatMap((other, joint) => (other.toLowerCase() === name.toLowerCase() ? [joint] : []));
    if (!named.length) {
      throw new GaitbakeError(
        `there is no joint called "${name}" to leave unkeyed`,
        didYouMean(name, [...Object.keys(groups), ...jointNames]),
      );
    }
    if (named.some(movesAFoot)) {
      throw new GaitbakeError(
        `"${name}" cannot be left unkeyed, because it moves a foot`,
        'Name joints outside the legs, or upper-body.',
      );
    }
    return named;
  });
  return new Set(tops.flatMap((joint) => [...armature.carriedBy(joint)]));
}
