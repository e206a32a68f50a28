import type { Armature } from '../core/armature.ts';
import type { Character } from '../core/character.ts';
import { type Patch, patchesOf } from '../core/owners.ts';
import { sum } from '../math/scalar.ts';
import { Vector3 } from '../math/three.ts';

/** Samples of a character's vertices in the neutral pose, each drawn from its own part of the body. */
export interface Outline {
  /** The joints of skins that have the most weight on some vertex. */
  weighted: ReadonlySet<number>;
  /** The joints that one carries directly, and that lead to any of those. */
  branchesOf(joint: number): number[];
  /** Of those on which these joints have the most weight: about `most`. */
  ownedBy(joints: readonly number[], most: number): Vector3[];
  /** Of all that a joint carries: about `most`, or enough to show how far it reaches. */
  below(joint: number, most?: number): Vector3[];
  /** Of all that a joint carries, short of the `stops`: about `most`. */
  upTo(joint: number, stops: ReadonlySet<number | undefined>, most: number): Vector3[];
  /** Of all that none of these joints carries. */
  outside(joints: readonly number[]): Vector3[];
}

/** Enough vertices to find the farthest places of a limb, and the widest of a trunk. */
const LIMB_VERTICES = 1000;
const TRUNK_VERTICES = 2500;

/** Adds every `step`th vertex of a patch from `first` on, and gives the first to take of the next patch. */
function placeEvery(step: number, first: number, { vertices, place }: Patch, points: Vector3[]): number {
  let next = first;
  for (; next < vertices.length; next += step) points.push(place(vertices[next], new Vector3()));
  return next - vertices.length;
}

function sample(patches: readonly Patch[], most: number): Vector3[] {
  const step = Math.round(sum(patches.map(({ vertices }) => vertices.length)) / most) || 1;
  const points: Vector3[] = [];
  let first = 0;
  for (const patch of patches) first = placeEvery(step, first, patch, points);
  return points;
}

export function outlineOf({ parts }: Character, armature: Armature): Outline {
  const all = patchesOf(parts, armature.world, () => true);
  const patchesIn = (owners: ReadonlySet<number>): Patch[] => all.filter(({ owner }) => owners.has(owner));
  const weighted = new Set(all.filter(({ part }) => part.influences).map(({ owner }) => owner));
  const leadToSkin = armature.carriersOf(weighted);
  return {
    weighted,
    branchesOf: (joint) => armature.loads[joint].filter((load) => leadToSkin.has(load)),
    ownedBy: (joints, most) => sample(patchesIn(new Set(joints)), most),
    below: (joint, most = LIMB_VERTICES) => sample(patchesIn(armature.carriedBy(joint)), most),
    upTo(joint, stops, most) {
      const owners = new Set([joint]);
      for (const owner of owners) for (const load of armature.loads[owner]) if (!stops.has(load)) owners.add(load);
      return sample(patchesIn(owners), most);
    },
    outside(joints) {
      const left = new Set(joints.flatMap((joint) => [...armature.carriedBy(joint)]));
      return sample(
        all.filter(({ owner }) => !left.has(owner)),
        TRUNK_VERTICES,
      );
    },
  };
}
