// Automatic weights often leave the soles of short legs mostly to the body. They are still what is seen to touch.
import type { MeshPart } from '../core/character.ts';
import { ownedVertices, type Patch } from '../core/owners.ts';
import { vertexCount, vertexPlacer } from '../core/skinning.ts';
import { sum } from '../math/scalar.ts';
import { type Matrix4, Vector3 } from '../math/three.ts';

/** A vertex is a leg's if it has this much weight on it, and this many times as much as on all the other legs. */
const HELD = { weight: 0.12, lead: 3 };
/** About this many vertices are looked at. */
const SEARCHED = 4000;

/**
 * For each leg, given as its joints, the vertices under its ceiling that follow it in part, though another joint has
 * more weight on them. A patch's owner is the leg's first joint.
 */
export function looseSkinOf(
  parts: readonly MeshPart[],
  world: readonly Matrix4[],
  legs: readonly (readonly number[])[],
  ceilings: readonly number[],
): Patch[][] {
  const legOf = new Map(legs.flatMap((joints, leg) => joints.map((joint) => [joint, leg] as const)));
  const step = Math.ceil(sum(parts.map(vertexCount)) / SEARCHED) | 1;
  const patches = legs.map((): Patch[] => []);
  const [shares, point] = [new Float64Array(legs.length), new Vector3()];
  for (const part of parts) {
    const legOfBone = part.bones.map(({ joint }) => legOf.get(joint) ?? -1);
    if (!part.influences || legOfBone.every((leg) => leg < 0)) continue;
    const { perVertex, bones, weights } = part.influences;
    const held = legs.map((): number[] => []);
    for (const [owner, vertices] of ownedVertices(part)) {
      if (legOf.has(owner)) continue;
      for (let at = 0; at < vertices.length; at += step) {
        let total = 0;
        let leg = -1;
        for (let slot = vertices[at] * perVertex; slot < (vertices[at] + 1) * perVertex; slot++) {
          const own = legOfBone[bones[slot]];
          if (own < 0 || !weights[slot]) continue;
          if (!total) shares.fill(0);
          total += weights[slot];
          shares[own] += weights[slot];
          if (leg < 0 || shares[own] > shares[leg]) leg = own;
        }
        if (total && shares[leg] > Math.max(HELD.weight, HELD.lead * (total - shares[leg])))
          held[leg].push(vertices[at]);
      }
    }
    if (!held.some(({ length }) => length)) continue;
    const place = vertexPlacer(part, world);
    for (const [leg, vertices] of held.entries()) {
      const low = vertices.filter((vertex) => place(vertex, point).y < ceilings[leg]);
      if (low.length) patches[leg].push({ part, owner: legs[leg][0], vertices: Uint32Array.from(low), place });
    }
  }
  return patches;
}
