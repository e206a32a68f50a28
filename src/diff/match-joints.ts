import type { Skeleton } from '../core/skeleton.ts';
import { digestOf } from './digest.ts';

/**
 * What a node is called whichever place it has in the file's list, since repacking tools reorder that: its name if no
 * other node has it, or else its parent's label, its own name and its rank among its namesakes there.
 */
export function labelsOf({ joints, order }: Skeleton): string[] {
  const uses = new Map<string, number>();
  for (const { name } of joints) uses.set(name, (uses.get(name) ?? 0) + 1);
  const labels = new Array<string>(joints.length);
  const ranks = new Map<string, number>();
  for (const joint of order) {
    const { name, parent } = joints[joint];
    const place = `${parent < 0 ? '' : labels[parent]}/${name}`;
    const rank = (ranks.get(place) ?? 0) + 1;
    ranks.set(place, rank);
    // A long label is cut short, or a deep chain of unnamed nodes would take quadratic space.
    const short = place.length > 60 ? `…${digestOf(place)}/${name}` : place;
    labels[joint] = name && uses.get(name) === 1 ? name : `${short}[${rank}]`;
  }
  return labels;
}

/** For each node of `after` that `before` has too, its index in both. */
export function matchJoints(before: Skeleton, after: Skeleton): [before: number, after: number][] {
  const earlier = new Map(labelsOf(before).map((label, joint) => [label, joint]));
  const labels = labelsOf(after);
  return after.order.flatMap((joint): [number, number][] => {
    const match = earlier.get(labels[joint]);
    return match === undefined ? [] : [[match, joint]];
  });
}
