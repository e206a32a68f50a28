import type { Character } from '../core/character.ts';
import { GaitbakeError } from '../core/error.ts';
import type { Attachment } from '../core/rig.ts';
import { lineage, positionOf, subtree, worldMatrices } from '../core/skeleton.ts';
import { Box3, type Matrix4, Vector3 } from '../math/three.ts';
import { type FleshSample, placeFlesh, sampleFlesh } from './flesh.ts';
import { best } from './geometry.ts';
import type { Subject } from './survey.ts';

/** A copy's joint lies within this share of the skeleton's size from its original. */
const SAME_PLACE = 0.005;
/** A skeleton is a copy when this share of its joints have originals. */
const COPIED = 0.75;
/** Loose meshes within this share of their size of each other are one body. */
const TOUCHING = 0.05;
/** Every two skeletons, or loose meshes, are compared. */
const MOST_GROUPS = 300;

/** The top nodes of each set of bone trees that skins tie together. */
function skinnedGroups({ skeleton, skins, sceneRoots, parts }: Character): number[][] {
  const topOf: number[] = [];
  for (const index of skeleton.order) {
    const { parent, inSkin } = skeleton.joints[index];
    topOf[index] = topOf[parent] ?? (inSkin ? index : undefined);
  }
  const shown = new Set([
    ...sceneRoots.flatMap((root) => subtree(skeleton, root)),
    ...parts.flatMap(({ bones }) => bones.map(({ joint }) => joint)),
  ]);
  const groupOf = new Map<number, Set<number>>();
  for (const skin of skins) {
    const tops = new Set(skin.filter(({ joint }) => shown.has(joint)).map(({ joint }) => topOf[joint]));
    for (const top of tops) for (const other of groupOf.get(top) ?? []) tops.add(other);
    for (const top of tops) groupOf.set(top, tops);
  }
  return [...new Set(groupOf.values())].map((tops) => [...tops]);
}

/** Pairs the joints of `copy` with those of `original` that lie in the same places, if nearly all do. */
function matchCopy(
  { skeleton }: Character,
  at: Vector3[],
  original: number[],
  copy: number[],
): Attachment[] | undefined {
  const near =
    SAME_PLACE *
    new Box3()
      .setFromPoints(original.map((joint) => at[joint]))
      .getSize(new Vector3())
      .length();
  const { joints } = skeleton;
  const originals = new Map<number, number>();
  const bones = copy.filter((joint) => joints[joint].inSkin);
  let missed = 0;
  for (const joint of bones) {
    const fitness = (other: number): number =>
      at[other].distanceTo(at[joint]) > near
        ? -Infinity
        : 2 * Number(joints[other].name === joints[joint].name) +
          Number(joints[other].parent === originals.get(joints[joint].parent));
    const carrier = best(original, fitness);
    if (carrier !== undefined) originals.set(joint, carrier);
    else if (++missed > (1 - COPIED) * bones.length) return undefined;
  }
  return originals.size > 1 ? [...originals].map(([joint, carrier]) => ({ joint, carrier })) : undefined;
}

/** Splits loose nodes into clusters that touch, going down through wrappers that hold several. */
function looseGroups(character: Character, sample: FleshSample, world: Matrix4[]): number[][] {
  const { skeleton } = character;
  const flesh = placeFlesh(sample, world);
  const boxes = skeleton.joints.map(() => new Box3());
  for (const index of skeleton.order.toReversed()) {
    const { children } = skeleton.joints[index];
    const points = character.parts.length
      ? (flesh.get(index) ?? [])
      : children.length
        ? []
        : [positionOf(world[index])];
    for (const point of points) boxes[index].expandByPoint(point);
    for (const child of children) boxes[index].union(boxes[child]);
  }
  const isFlat = (box: Box3): boolean => box.max.y - box.min.y < TOUCHING * (box.max.x - box.min.x);
  let level = character.sceneRoots.filter((top) => !boxes[top].isEmpty());
  while (level.length === 1 && !flesh.has(level[0]))
    level = skeleton.joints[level[0]].children.filter((child) => !boxes[child].isEmpty());
  if (level.length > MOST_GROUPS) return [];
  let clusters: { tops: number[]; box: Box3 }[] = [];
  // The ground touches everyone who stands on it.
  for (const top of level.filter((node) => !isFlat(boxes[node]))) {
    const box = boxes[top].clone().expandByScalar(TOUCHING * boxes[top].getSize(new Vector3()).length());
    const touching = clusters.filter((cluster) => cluster.box.intersectsBox(box));
    for (const cluster of touching) box.union(cluster.box);
    clusters = [
      ...clusters.filter((cluster) => !touching.includes(cluster)),
      { tops: [...touching.flatMap((cluster) => cluster.tops), top], box },
    ];
  }
  const bodies = clusters.filter((cluster) => cluster.tops.flatMap((top) => subtree(skeleton, top)).length > 2);
  return bodies.length > 1 ? bodies.map(({ tops }) => tops) : [];
}

function subjectOf(
  character: Character,
  sample: FleshSample,
  tops: readonly number[],
  copies: Attachment[] = [],
): Subject {
  const { skeleton } = character;
  // The nodes above are members too, for a root that the skin leaves out.
  const above = tops.flatMap((top) => lineage(skeleton, top).reverse());
  const members = new Set([...above, ...tops.flatMap((top) => subtree(skeleton, top))]);
  const parts = sample.parts.filter(({ owners }) => owners.some((owner) => members.has(owner)));
  return { character, sample: { ...sample, parts }, members: [...members], copies };
}

/** Each skeleton, together with any that are copies of it: levels of detail, or clothes. In the file's order. */
function skeletonsOf(character: Character, at: Vector3[]): { tops: number[]; copies: Attachment[] }[] {
  const groups = skinnedGroups(character)
    .map((tops) => ({
      tops,
      joints: tops.flatMap((top) => subtree(character.skeleton, top)),
      copies: [] as Attachment[],
    }))
    .filter(({ joints }) => joints.length > 1);
  if (groups.length > MOST_GROUPS) {
    throw new GaitbakeError(
      `it has ${groups.length} skeletons, and the limit is ${MOST_GROUPS}`,
      'Export the character on its own, without the rest of the scene.',
    );
  }
  const originals: typeof groups = [];
  for (const group of groups.sort((a, b) => b.joints.length - a.joints.length)) {
    const isCopy = originals.some((original) => {
      const copies = matchCopy(character, at, original.joints, group.joints);
      if (copies)
        Object.assign(original, { tops: [...original.tops, ...group.tops], copies: [...original.copies, ...copies] });
      return copies;
    });
    if (!isCopy) originals.push(group);
  }
  return originals.sort((a, b) => a.tops[0] - b.tops[0]);
}

/**
 * The groups of nodes that might each be a character, in rounds: the first round in which any has legs is the answer.
 * Skeletons come first, then clusters of rigid meshes, then the whole scene as one.
 */
export function* subjectsOf(character: Character): Generator<Subject[]> {
  const sample = sampleFlesh(character);
  const world = worldMatrices(character.skeleton, character.skeleton.rest);
  const skeletons = skeletonsOf(character, world.map(positionOf));
  yield skeletons.map(({ tops, copies }) => subjectOf(character, sample, tops, copies));
  if (skeletons.length === 1 && character.parts.every(({ influences }) => influences)) return;
  yield looseGroups(character, sample, world).map((tops) => subjectOf(character, sample, tops));
  yield [subjectOf(character, sample, character.sceneRoots)];
}
