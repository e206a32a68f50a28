import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';
import { idOf, readFbx } from '../../src/host/fbx/records.ts';

/** An FBX as three.js reads it, which shares no code with our reader or Blender's. Places are in metres, with Y up. */
export function playFbx(bytes: Uint8Array) {
  const { warn } = console;
  console.warn = () => {};
  const scene = new FBXLoader().parse(Uint8Array.from(bytes).buffer, '');
  console.warn = warn;
  const nodeOf = (name: string) => scene.getObjectByName(name.replace(/[:.]/g, '').replace(/\s/g, '_'));
  const at = (clip: string, node: string, time: number) => {
    const mixer = new AnimationMixer(scene);
    const action = mixer.clipAction(scene.animations.find(({ name }) => name === clip));
    Object.assign(action, { loop: LoopOnce, clampWhenFinished: true }).play();
    mixer.setTime(time);
    const place = nodeOf(node).getWorldPosition(new Vector3());
    mixer.stopAllAction();
    return place.multiplyScalar((scene.userData.unitScaleFactor ?? 1) / 100);
  };
  return { scene, nodeOf, at };
}

/** The objects of `before` that `after` lacks, or has with other bytes. */
export function objectsLost(before: Uint8Array, after: Uint8Array) {
  const [was, is] = [before, after].map(
    (bytes) => readFbx(bytes).records.find(({ name }) => name === 'Objects').children,
  );
  const kept = new Map(is.map((object) => [idOf(object.values[0]), JSON.stringify(object)]));
  return was.filter((object) => kept.get(idOf(object.values[0])) !== JSON.stringify(object)).map(({ name }) => name);
}
