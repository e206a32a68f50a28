// The same reading and writing for a glTF-Transform Document. Joints are indexes into `root.listNodes()`.

import type { Accessor, Animation, Document, Property } from '@gltf-transform/core';
import type { Visibility } from '@gltf-transform/extensions';
import type { Character } from '../core/character.ts';
import type { Clip } from '../core/clip.ts';
import { memoize } from '../support/memoize.ts';
import type { AccessorData } from './accessors.ts';
import { isOurs } from './clip-metadata.ts';
import { type AddOptions, slotsFor } from './clip-slots.ts';
import { readCharacter } from './read-character.ts';
import { clipAt, clipName, TRACK_TYPES } from './read-clips.ts';
import { inverseBindsWith, type NewRoot } from './root-bone.ts';
import { type ElementType, isObject } from './schema.ts';

/** Describes the document in glTF's JSON terms, so that one reader serves files and documents alike. */
export async function characterFromDocument(document: Document, scene?: string): Promise<Character> {
  const root = document.getRoot();
  const accessors = root.listAccessors();
  const lists: Property[][] = [accessors, root.listNodes(), root.listMeshes(), root.listSkins(), root.listScenes()];
  const indexes = new Map(lists.flatMap((list) => list.map((item, index) => [item, index] as const)));
  const indexOf = (item: Property | null): number | undefined => (item ? indexes.get(item) : undefined);
  const attributesOf = (holder: { listSemantics(): string[]; getAttribute(name: string): Accessor | null }) =>
    Object.fromEntries(holder.listSemantics().map((name) => [name, indexOf(holder.getAttribute(name))]));
  const json = {
    asset: root.getAsset(),
    scene: indexOf(root.getDefaultScene()),
    scenes: root.listScenes().map((each) => ({ name: each.getName(), nodes: each.listChildren().map(indexOf) })),
    nodes: root.listNodes().map((node) => ({
      name: node.getName(),
      children: node.listChildren().map(indexOf),
      translation: node.getTranslation(),
      rotation: node.getRotation(),
      scale: node.getScale(),
      mesh: indexOf(node.getMesh()),
      skin: indexOf(node.getSkin()),
      extensions: {
        KHR_node_visibility: { visible: node.getExtension<Visibility>('KHR_node_visibility')?.getVisible() },
      },
      weights: node.getWeights().length ? node.getWeights() : undefined,
    })),
    skins: root.listSkins().map((skin) => ({
      joints: skin.listJoints().map(indexOf),
      inverseBindMatrices: indexOf(skin.getInverseBindMatrices()),
    })),
    meshes: root.listMeshes().map((mesh) => ({
      weights: mesh.getWeights(),
      primitives: mesh.listPrimitives().map((primitive) => ({
        attributes: attributesOf(primitive),
        indices: indexOf(primitive.getIndices()),
        mode: primitive.getMode(),
        targets: primitive.listTargets().map(attributesOf),
      })),
    })),
  };
  const data = accessors.map(
    (accessor) =>
      ({
        array: accessor.getArray() ?? new Float32Array(),
        type: accessor.getType(),
        normalized: accessor.getNormalized(),
      }) as AccessorData,
  );
  const { character } = await readCharacter(json, async (index) => data[index], scene);
  const clips = root.listAnimations().map((animation, index) => ({
    name: clipName(animation.getName(), index),
    isBaked: isObject(animation.getExtras().gaitbake),
    read: (): Clip => {
      const channels = animation.listChannels();
      const described = {
        name: clipName(animation.getName(), index),
        extras: animation.getExtras(),
        channels: channels.map((channel, sampler) => ({
          sampler,
          target: { node: indexOf(channel.getTargetNode()), path: channel.getTargetPath() ?? '' },
        })),
        samplers: channels
          .map((channel) => channel.getSampler())
          .map((sampler) => ({
            input: indexOf(sampler?.getInput() ?? null),
            output: indexOf(sampler?.getOutput() ?? null),
            interpolation: sampler?.getInterpolation(),
          })),
      };
      return clipAt({ ...json, animations: [described] }, 0, (at) => data[at]);
    },
  }));
  return { ...character, clips };
}

/** Empties an animation, and disposes of the accessors that only it used. */
function clear(animation: Animation): void {
  const accessors = animation.listSamplers().flatMap((sampler) => [sampler.getInput(), sampler.getOutput()]);
  for (const part of [...animation.listChannels(), ...animation.listSamplers()]) part.dispose();
  for (const accessor of new Set(accessors)) {
    if (accessor?.listParents().every((parent) => parent.propertyType === 'Root')) accessor.dispose();
  }
}

/** As `appendClips`, for a document. If it throws, the document is unchanged. */
export function addClipsToDocument(document: Document, clips: readonly Clip[], options: AddOptions = {}): void {
  const root = document.getRoot();
  const animations = root.listAnimations();
  const existing = animations.map((clip) => ({ name: clip.getName(), ours: isOurs(clip.getName(), clip.getExtras()) }));
  const slots = slotsFor(existing, clips, options);
  const nodes = root.listNodes();
  const buffer = root.listBuffers()[0] ?? document.createBuffer();
  const accessors = new Map<Float32Array, Accessor>();
  const accessorOf = (values: Float32Array, type: ElementType): Accessor =>
    memoize(accessors, values, () => document.createAccessor('', buffer).setType(type).setArray(values.slice()));

  for (const [slot, { name, tracks, metadata }] of slots) {
    const animation = animations[slot] ?? document.createAnimation(name);
    clear(animation);
    animation.setExtras({ ...(existing[slot]?.ours && animation.getExtras()), gaitbake: metadata });
    for (const { joint, path, interpolation, times, values } of tracks) {
      const sampler = document
        .createAnimationSampler()
        .setInput(accessorOf(times, 'SCALAR'))
        .setOutput(accessorOf(values, TRACK_TYPES[path]))
        .setInterpolation(interpolation);
      const channel = document.createAnimationChannel().setTargetNode(nodes[joint]).setTargetPath(path);
      animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
    }
  }
  for (const [slot, { name, ours }] of existing.entries()) {
    if (!ours || !options.remove?.includes(name)) continue;
    clear(animations[slot]);
    animations[slot].dispose();
  }
}

/** As `appendRoot`, for the document that `character` was read from. */
export function addRootToDocument(document: Document, character: Character, root: NewRoot): void {
  const nodes = document.getRoot().listNodes();
  const children = root.children.map((child) => nodes[child]);
  const scenes = document.getRoot().listScenes();
  const parents =
    root.parent < 0
      ? scenes.filter((scene) => scene.listChildren().some((node) => children.includes(node)))
      : [nodes[root.parent]];
  const node = document.createNode(root.name);
  for (const child of children) node.addChild(child);
  for (const parent of parents) parent.addChild(node);
  for (const index of root.skins) {
    const skin = document.getRoot().listSkins()[index];
    const matrices = document
      .createAccessor('', skin.getInverseBindMatrices()?.getBuffer())
      .setType('MAT4')
      .setArray(inverseBindsWith(character, root, character.skins[index]));
    skin.addJoint(node).setInverseBindMatrices(matrices);
    if (skin.getSkeleton()) skin.setSkeleton(node);
  }
}
