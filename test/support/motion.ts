import { sampleClip } from '../../src/core/interpolate.ts';
import { positionOf, worldMatrices } from '../../src/core/skeleton.ts';
import { openAsset } from '../../src/gltf/asset.ts';
import { readClips } from '../../src/gltf/read-clips.ts';

/** A file's clips, and where by our own reading each puts a node, given by name or index, at a time. */
export async function motionOf(bytes: Uint8Array) {
  const asset = await openAsset(bytes);
  const { skeleton } = asset.character;
  const clips = await readClips(asset);
  const clip = (name: string) => clips.find((candidate) => candidate.name === name);
  const indexOf = (node) => (typeof node === 'number' ? node : skeleton.joints.findIndex(({ name }) => name === node));
  const matrixAt = (name: string, node: string | number, time: number) =>
    worldMatrices(skeleton, sampleClip(clip(name), skeleton.rest, time))[indexOf(node)];
  return { ...asset, clips, clip, matrixAt, at: (name, node, time) => positionOf(matrixAt(name, node, time)) };
}
