import { readBvh } from '../bvh/read-bvh.ts';
import { appendClips } from '../gltf/append-clips.ts';
import { openAsset } from '../gltf/asset.ts';
import { joinChunks, writeContainer } from '../gltf/container.ts';

/** A recording as a GLB with no mesh, whose nodes are its joints in their order, for the commands that show a file. */
export async function bvhAsGlb(bytes: Uint8Array, name: string): Promise<Uint8Array> {
  const { skeleton, sceneRoots, clips = [] } = readBvh(bytes, name);
  const json = {
    asset: { version: '2.0', generator: 'gaitbake' },
    scene: 0,
    scenes: [{ nodes: sceneRoots }],
    nodes: skeleton.joints.map((joint, i) => ({
      name: joint.name || undefined,
      children: joint.children.length ? joint.children : undefined,
      translation: skeleton.rest[i].translation.toArray(),
      rotation: skeleton.rest[i].rotation.toArray(),
    })),
    skins: [{ joints: [...skeleton.joints.keys()] }],
  };
  const glb = { otherChunks: new Uint8Array(), trailer: new Uint8Array() };
  const bare = joinChunks(writeContainer({ glb }, [new TextEncoder().encode(JSON.stringify(json))]));
  const takes = clips.map((clip) => clip.read());
  return joinChunks(await appendClips(await openAsset(bare), takes));
}
