import { readBvh } from '../bvh/read-bvh.ts';
import { appendClips } from '../gltf/append-clips.ts';
import { openAsset } from '../gltf/asset.ts';
import { joinChunks } from '../gltf/container.ts';
import { skeletonAsGlb } from '../gltf/skeleton-as-glb.ts';

/** A recording as a GLB with no mesh, for the commands that show a file. */
export async function bvhAsGlb(bytes: Uint8Array, name: string): Promise<Uint8Array> {
  const { skeleton, clips = [] } = readBvh(bytes, name);
  const takes = clips.map((clip) => clip.read());
  return joinChunks(await appendClips(await openAsset(skeletonAsGlb(skeleton)), takes));
}
