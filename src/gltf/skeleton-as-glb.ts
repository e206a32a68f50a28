import type { Skeleton } from '../core/skeleton.ts';
import { joinChunks, writeContainer } from './container.ts';

/** A GLB with no mesh and no clips, whose nodes are the skeleton's joints in their order. */
export function skeletonAsGlb({ joints, rest, order }: Skeleton): Uint8Array {
  const bones = [...joints.keys()].filter((joint) => joints[joint].inSkin);
  const json = {
    asset: { version: '2.0', generator: 'gaitbake' },
    scene: 0,
    scenes: [{ nodes: order.filter((joint) => joints[joint].parent < 0) }],
    nodes: joints.map(({ name, children }, joint) => ({
      name: name || undefined,
      children: children.length ? children : undefined,
      translation: rest[joint].translation.toArray(),
      rotation: rest[joint].rotation.toArray(),
      scale: rest[joint].scale.toArray(),
    })),
    skins: bones.length ? [{ joints: bones }] : undefined,
  };
  const glb = { otherChunks: new Uint8Array(), trailer: new Uint8Array() };
  return joinChunks(writeContainer({ glb }, [new TextEncoder().encode(JSON.stringify(json))]));
}
