import { type AnimationClip, type Object3D, PropertyBinding } from 'three';
import type { NodeRef, StoredBody } from '../../core/stored-body.ts';
import type { Figure } from './figure.ts';

const follow = (top: Object3D, path: readonly number[]): Object3D | undefined =>
  path.reduce<Object3D | undefined>((node, place) => node?.children.at(-1 - place), top);

/** The loader changes names that it cannot bind or that repeat, and keeps the file's own in `userData`. */
export function jointNamed({ nodes }: Figure, name: string): number {
  const named = nodes.filter((node) => (node.userData.name ?? node.name) === name || node.name === name);
  return nodes.indexOf(named.find((node) => 'isBone' in node) ?? named[0]);
}

/** The joint for each reference, or -1. The file's scene may lie some way inside `scene`. */
export function jointsOf(refs: readonly NodeRef[], scene: Object3D, figure: Figure): number[] {
  const paths = refs.filter((ref) => typeof ref !== 'string');
  const top = [scene, ...figure.nodes].find((node) => paths.every((path) => follow(node, path)));
  return refs.map((ref) =>
    typeof ref === 'string' ? jointNamed(figure, ref) : figure.nodes.indexOf((top && follow(top, ref)) as Object3D),
  );
}

const targetOf = (track: { name: string }): string => PropertyBinding.parseTrackName(track.name).nodeName;

/**
 * The joint that each name in a track stands for. Tracks go by UUID where a node has no name, and a clone has other
 * UUIDs, so the clips that hold a body say which nodes those are.
 */
export function targetsOf(
  scene: Object3D,
  figure: Figure,
  hosts: readonly { clip: AnimationClip; body: StoredBody }[],
): Map<string, number> {
  const targets = new Map<string, number>();
  for (const [joint, { name, uuid }] of figure.nodes.entries())
    for (const key of [name, uuid]) if (key && !targets.has(key)) targets.set(key, joint);
  for (const { clip, body } of hosts) {
    const { nameless = [], nodes } = body;
    const joints = nameless.length ? jointsOf(nodes, scene, figure) : [];
    const names = [...new Set(joints.length ? clip.tracks.map(targetOf) : [])];
    // A nameless node that shows a mesh is bound by the name that the loader gave that.
    const [unbound, free] = [
      names.filter((name) => !targets.has(name)),
      nameless.map((at) => joints[at]).filter((joint) => !figure.nodes[joint]?.name),
    ];
    // `--match-channels` adds tracks after those that the body lists.
    if (unbound.length >= free.length) for (const [at, joint] of free.entries()) targets.set(unbound[at], joint);
  }
  return targets;
}
