import { shouldersOf } from '../core/rig.ts';
import type { Body } from './body.ts';
import { linkAbove } from './links.ts';

/** The parts of a body that may be left to other clips. */
export const MASKS = ['upper-body', 'arms', 'head', 'tail'] as const;
export type Mask = (typeof MASKS)[number];

export const movesAFoot = ({ armature, legs }: Body, joint: number): boolean =>
  legs.some(({ limb, foot }) => armature.carriedBy(joint).has(foot?.ankle ?? limb.joints[limb.joints.length - 1]));

/** The joints of a part, with all that they carry. It leaves out what carries a leg, such as the spine of a quadruped. */
export function maskOf(body: Body, mask: Mask): Set<number> {
  const { rig, armature } = body;
  const arms = shouldersOf(rig).map((shoulder) => linkAbove(shoulder, rig, armature) ?? shoulder);
  const head = [...rig.neck, ...(rig.head === undefined ? [] : [rig.head])];
  const tops = { 'upper-body': [...rig.spine, ...head, ...arms], arms, head, tail: rig.tails.flat() }[mask];
  return new Set(tops.filter((joint) => !movesAFoot(body, joint)).flatMap((joint) => [...armature.carriedBy(joint)]));
}
