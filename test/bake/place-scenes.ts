import { dress } from '../../fixtures/characters/index.ts';
import { animate } from '../../src/bake/animate.ts';
import { playerOf } from '../../src/core/player.ts';
import { lineage, positionOf } from '../../src/core/skeleton.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { resolveRigs } from '../../src/rig/resolve.ts';

export async function stage(outfit = {}) {
  const { bytes, nodes } = await dress(outfit);
  const asset = await openAsset(bytes);
  const { character } = asset;
  const { rig } = resolveRigs(character, {})[0];
  const { skeleton } = character;
  const clips = new Map();
  return {
    bytes,
    asset,
    character,
    rig,
    nodes,
    baked(options = {}) {
      const key = JSON.stringify(options);
      if (!clips.has(key)) clips.set(key, animate(character, rig, { directions: ['forward'], ...options }).clips[0]);
      return clips.get(key);
    },
    /** A joint's world position at evenly spaced times, both ends included. */
    trail(clip, joint, count = 24) {
      const play = playerOf(skeleton, clip, lineage(skeleton, joint).reverse());
      return Array.from({ length: count + 1 }, (_, k) => positionOf(play((clip.duration * k) / count)[joint]));
    },
  };
}

export const farthest = (a, b) => Math.max(...a.map((point, k) => point.distanceTo(b[k])));
export const meanOf = (points, axis) => points.reduce((total, point) => total + point[axis], 0) / points.length;
