// three.js's and Babylon.js's retargeting, each given a bone map and its best options, from files' bytes to clips.
import { AnimatorAvatar } from '@babylonjs/core/Animations/animatorAvatar.js';
import '@babylonjs/core/Animations/animatable.js';
import { EngineStore } from '@babylonjs/core/Engines/engineStore.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import { Matrix4, PropertyBinding, Quaternion, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { retargetClip } from 'three/addons/utils/SkeletonUtils.js';

/** A clip whose tracks go by the names of nodes. */
export interface NamedClip {
  name: string;
  tracks: { node: string; path: string; times: number[]; values: number[] }[];
}

/** From the library's bones to the character's. The first is the hips, and `foot` is the library's left foot. */
export interface BoneMap {
  bones: [string, string][];
  foot: string;
}

interface Target {
  bytes: Uint8Array;
  map: BoneMap;
}

export async function withBabylon(library: Uint8Array, characters: Target[]): Promise<(() => NamedClip[])[]> {
  Logger.LogLevels = Logger.ErrorLogLevel;
  const scene = new Scene(new NullEngine());
  scene.useRightHandedSystem = true;
  const options = { pluginExtension: '.glb', pluginOptions: { gltf: { skipMaterials: true, animationStartMode: 0 } } };
  const load = async (bytes: Uint8Array) => {
    const container = await LoadAssetContainerAsync(bytes, scene, options);
    container.addAllToScene();
    return container;
  };
  const source = await load(library);
  return Promise.all(characters.map(async ({ bytes, map }) => retargetInBabylon(source, await load(bytes), map)));
}

export function disposeOfBabylon(): void {
  for (const engine of [...EngineStore.Instances]) engine.dispose();
}

function retargetInBabylon(source, target, map: BoneMap): () => NamedClip[] {
  const avatar = new AnimatorAvatar('avatar', target.meshes[0]);
  avatar.showWarnings = false;
  const groups = source.animationGroups.map((group) =>
    avatar.retargetAnimationGroup(group, {
      mapNodeNames: new Map(map.bones),
      rootNodeName: map.bones[0][0],
      groundReferenceNodeName: map.foot,
      groundReferenceVerticalAxis: 'Y',
      fixGroundReference: true,
      fixGroundReferenceDynamicRefNode: true,
    }),
  );
  const paths = { position: 'translation', rotationQuaternion: 'rotation', scaling: 'scale' };
  return () =>
    groups.map(({ name, targetedAnimations }) => ({
      name,
      tracks: targetedAnimations.map(({ animation, target: { name: node } }) => ({
        node,
        path: paths[animation.targetProperty],
        times: animation.getKeys().map(({ frame }) => frame / animation.framePerSecond),
        values: animation.getKeys().flatMap(({ value }) => value.asArray()),
      })),
    }));
}

async function loadInThree(bytes: Uint8Array) {
  const loader = new GLTFLoader().register((parser) => {
    parser.assignTexture = async () => null;
    return { name: 'no textures' };
  });
  const gltf = await loader.parseAsync(Uint8Array.from(bytes).buffer, '');
  gltf.scene.updateMatrixWorld(true);
  return { ...gltf, mesh: gltf.scene.getObjectByProperty('isSkinnedMesh', true) };
}

export async function withThree(library: Uint8Array, characters: Target[]): Promise<(() => NamedClip[])[]> {
  const source = await loadInThree(library);
  return Promise.all(characters.map(async ({ bytes, map }) => retargetInThree(source, await loadInThree(bytes), map)));
}

function retargetInThree(source, target, map: BoneMap): () => NamedClip[] {
  const boneOf = ({ mesh }, name) => mesh.skeleton.getBoneByName(PropertyBinding.sanitizeNodeName(name));
  const pairs = map.bones.map(([theirs, ours]) => [boneOf(source, theirs), boneOf(target, ours)]);
  // It copies world rotations, so each bone is given the difference between the two rest poses.
  const restOf = (bone) => bone.getWorldQuaternion(new Quaternion());
  const offsetOf = ([theirs, ours]) =>
    new Matrix4().makeRotationFromQuaternion(restOf(theirs).invert().multiply(restOf(ours)));
  const [theirHeight, ourHeight] = pairs[0].map((bone) => bone.getWorldPosition(new Vector3()).y);
  const options = {
    hip: pairs[0][0].name,
    scale: ourHeight / theirHeight,
    names: Object.fromEntries(pairs.map(([theirs, ours]) => [ours.name, theirs.name])),
    localOffsets: Object.fromEntries(pairs.map((pair) => [pair[1].name, offsetOf(pair)])),
  };
  source.scene.skeleton = source.mesh.skeleton;
  const clips = source.animations.map((clip) => retargetClip(target.mesh, source.scene, clip, { ...options }));
  const nodeOf = (track) => map.bones[pairs.findIndex(([, ours]) => track.name.includes(`[${ours.name}]`))]?.[1];
  source.mesh.skeleton.pose();
  return () =>
    clips.map(({ name, tracks }) => ({
      name,
      tracks: tracks.filter(nodeOf).map((track) => ({
        node: nodeOf(track),
        path: track.name.endsWith('position') ? 'translation' : 'rotation',
        times: [...track.times],
        values: [...track.values],
      })),
    }));
}
