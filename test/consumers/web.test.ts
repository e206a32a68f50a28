// Baked files in the engines' own loaders and players.
import { RootMotionClip } from '@babylonjs/core/Animations/rootMotion.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import '@babylonjs/loaders/glTF/2.0/Extensions/ExtrasAsMetadata.js';
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { createVRMAnimationClip, VRMAnimationLoaderPlugin } from '@pixiv/three-vrm-animation';
import { AnimationMixer, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, it } from 'vitest';
import { dress } from '../../fixtures/characters/index.ts';
import { bake } from '../../src/bake/library/bake.ts';
import { unpack } from '../gltf/samples.ts';
import { motionOf } from '../support/motion.ts';
import { complaintsAbout, newComplaints } from '../support/validate.ts';

const PHASES = [0, 0.13, 0.5, 0.77];
const inThree = (bytes, plugin?) => {
  const loader = new GLTFLoader();
  if (plugin) loader.register((parser) => new plugin(parser));
  return loader.parseAsync(new Uint8Array(bytes).buffer, '');
};

const mixamo = await dress({ convention: 'mixamo' });
const { leftFoot, rightHand } = mixamo.nodes;

describe.each([
  ['in place', {}],
  ['with root motion on an added bone', { rootMotion: true, addRoot: true }],
])('a Mixamo rig baked %s', async (_, options) => {
  const { bytes } = await bake(mixamo.bytes, { directions: ['forward', 'left'], ...options });
  const ours = await motionOf(bytes);
  const { duration, metadata } = ours.clip('walk_forward');

  it('gives the Khronos validator nothing new to say', async () => {
    expect(await newComplaints(mixamo.bytes, bytes)).toEqual([]);
  });

  it('plays in three.js, where the skinned sole stands still at the declared velocity', async () => {
    const { scene, animations, parser } = await inThree(bytes);
    expect(animations.map((clip) => clip.duration)).toEqual([duration, duration]);
    expect(animations[0].userData.gaitbake).toEqual(metadata);
    const nodes = await parser.getDependencies('node');
    const mixer = new AnimationMixer(scene);
    mixer.clipAction(animations[0]).play();
    const pose = (time) => {
      mixer.setTime(time);
      scene.updateMatrixWorld(true);
    };
    for (const phase of PHASES) {
      pose(phase * duration);
      for (const node of [leftFoot, rightHand]) {
        expect(
          nodes[node].getWorldPosition(new Vector3()).distanceTo(ours.at('walk_forward', node, phase * duration)),
        ).toBeLessThan(1e-4);
      }
    }

    const meshes = scene.getObjectsByProperty('isSkinnedMesh', true);
    const verticesAt = (time) => {
      pose(time);
      const travel = new Vector3(...metadata.velocity).multiplyScalar(metadata.rootMotion ? 0 : time);
      return meshes.flatMap((part) =>
        Array.from({ length: part.geometry.attributes.position.count }, (_, at) =>
          part.localToWorld(part.getVertexPosition(at, new Vector3())).add(travel),
        ),
      );
    };
    const [early, late] = [verticesAt(0.2 * duration), verticesAt(0.28 * duration)];
    const lowest = early.reduce((best, vertex, at) => (vertex.y < early[best].y ? at : best), 0);
    expect(Math.abs(early[lowest].y)).toBeLessThan(3e-3);
    expect(early[lowest].distanceTo(late[lowest])).toBeLessThan(3e-3);
  });

  it('plays in Babylon.js, whose RootMotionClip reads the speed back', async () => {
    Logger.LogLevels = Logger.ErrorLogLevel;
    const scene = new Scene(new NullEngine());
    scene.useRightHandedSystem = true;
    const pluginOptions = { gltf: { skipMaterials: true, animationStartMode: 0 } };
    const container = await LoadAssetContainerAsync(bytes, scene, { pluginExtension: '.glb', pluginOptions });
    container.addAllToScene();
    const [group] = container.animationGroups;
    expect([group.name, group.getLength(), group.metadata.gltf.extras.gaitbake]).toEqual([
      'walk_forward',
      expect.closeTo(duration, 5),
      metadata,
    ]);
    const speed = new Vector3(...metadata.velocity).length();
    expect(new RootMotionClip(group).averageSpeed / speed).toBeCloseTo(1, metadata.rootMotion ? 3 : 1);
    group.start().pause();
    for (const phase of PHASES) {
      group.goToFrame(phase * group.to);
      const foot = scene.getTransformNodeByName(ours.character.skeleton.joints[leftFoot].name);
      expect(
        ours.at('walk_forward', leftFoot, phase * duration).distanceTo(foot.computeWorldMatrix(true).getTranslation()),
      ).toBeLessThan(1e-4);
    }
    scene.getEngine().dispose();
  });
});

describe.each([{ convention: 'vrm0' }, { convention: 'vrm1', axes: 2 }])('a .vrma from %j', async (outfit) => {
  const model = await dress(outfit);
  const { bytes, extraFiles } = await bake(model.bytes, {
    engine: 'vrm',
    gait: ['walk', 'turn'],
    directions: 'forward-left',
    rootMotion: true,
  });
  const ours = await motionOf(bytes);

  it('is valid, rests unrotated, faces +Z and moves only the hips', async () => {
    const vrma = extraFiles['.walk_forward_left.vrma'];
    const { nodes, animations } = unpack(vrma).json;
    expect(await complaintsAbout(vrma)).toEqual([]);
    expect(nodes.filter((node) => node.rotation || node.scale)).toEqual([]);
    expect(nodes.find(({ name }) => name === 'leftUpperLeg').translation[0]).toBeGreaterThan(0);
    expect(
      animations
        .flatMap(({ channels }) => channels)
        .filter(({ target }) => target.path !== 'rotation')
        .map(({ target }) => [nodes[target.node].name, target.path]),
    ).toEqual([['hips', 'translation']]);
    expect(animations[0].extras.gaitbake.velocity.map(Math.sign)).toEqual([1, 0, 1]);
  });

  it.each(['walk_forward_left', 'turn_left'])('moves the model in three-vrm as %s does', async (name) => {
    const { vrm } = (await inThree(model.bytes, VRMLoaderPlugin)).userData;
    const [animation] = (await inThree(extraFiles[`.${name}.vrma`], VRMAnimationLoaderPlugin)).userData.vrmAnimations;
    const mixer = new AnimationMixer(vrm.scene);
    mixer.clipAction(createVRMAnimationClip(animation, Object.assign(vrm, { lookAt: undefined }))).play();
    expect(animation.duration).toBeCloseTo(ours.clip(name).duration, 5);
    for (const phase of PHASES) {
      mixer.setTime(phase * animation.duration);
      vrm.humanoid.update();
      for (const bone of ['leftToes', 'rightFoot', 'head', 'leftHand']) {
        const position = vrm.humanoid.getRawBoneNode(bone).getWorldPosition(new Vector3());
        expect(position.distanceTo(ours.at(name, model.nodes[bone], phase * animation.duration))).toBeLessThan(1e-3);
      }
    }
  });
});
