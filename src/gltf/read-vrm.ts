import type { Character } from '../core/character.ts';
import { dig, isObject, type JsonObject, listOf } from './schema.ts';

/** VRM 1.0 named the thumb's bones one joint nearer the wrist. */
const modernName = (name: string): string =>
  name.replace('ThumbProximal', 'ThumbMetacarpal').replace('ThumbIntermediate', 'ThumbProximal');

export function readVrm(json: JsonObject): Character['vrm'] {
  const nodeCount = listOf(json, 'nodes').length;
  // Exporters list the bones that a model lacks, with node -1.
  const mapOf = (entries: [string, unknown][]): Map<string, number> =>
    new Map(
      entries.flatMap(([name, bone]) => {
        const node = dig(bone, 'node') as number;
        return Number.isInteger(node) && node >= 0 && node < nodeCount ? [[name, node]] : [];
      }),
    );
  const extension = dig(json, 'extensions', 'VRMC_vrm') ?? dig(json, 'extensions', 'VRMC_vrm_animation');
  const modern = dig(extension, 'humanoid', 'humanBones');
  if (isObject(modern)) return { version: 1, bones: mapOf(Object.entries(modern)) };
  const legacy = dig(json, 'extensions', 'VRM', 'humanoid', 'humanBones');
  if (!Array.isArray(legacy)) return undefined;
  const named = legacy.filter((bone) => typeof dig(bone, 'bone') === 'string');
  return { version: 0, bones: mapOf(named.map((bone) => [modernName(bone.bone), bone])) };
}

function listAt(value: unknown, ...path: string[]): unknown[] {
  const list = dig(value, ...path);
  return Array.isArray(list) ? list : [];
}

/** Spring bones and constrained nodes. VRM 0 lists only the top of each spring, and 1.0 every joint. */
export function readDrivenNodes(json: JsonObject): Set<number> {
  const nodes = listOf(json, 'nodes');
  const groups = listAt(json, 'extensions', 'VRM', 'secondaryAnimation', 'boneGroups');
  const driven = new Set(groups.flatMap((group) => listAt(group, 'bones')));
  for (const node of driven) for (const child of listAt(nodes[node as number], 'children')) driven.add(child);
  for (const spring of listAt(json, 'extensions', 'VRMC_springBone', 'springs'))
    for (const joint of listAt(spring, 'joints')) driven.add(dig(joint, 'node'));
  nodes.forEach((node, index) => {
    if (dig(node, 'extensions', 'VRMC_node_constraint')) driven.add(index);
  });
  return new Set([...driven].filter((node): node is number => Number.isInteger(node)));
}
