// Changes to a character, in memory, that must not change what is detected.
import type { Bone, Character } from '../../src/core/character.ts';
import { clonePose, createSkeleton, type Pose } from '../../src/core/skeleton.ts';
import { radians } from '../../src/math/scalar.ts';
import { Matrix4, Quaternion, Vector3 } from '../../src/math/three.ts';
import { rotationAbout, UP } from '../../src/math/vector.ts';

const nodesOf = ({ skeleton }: Character) =>
  clonePose(skeleton.rest).map((rest, index) => ({ ...skeleton.joints[index], rest }));

function withBones(character: Character, change: (bone: Bone) => Bone): Character {
  return {
    ...character,
    skins: character.skins.map((skin) => skin.map(change)),
    parts: character.parts.map((part) => ({ ...part, bones: part.bones.map(change) })),
  };
}

/** Without names, or a VRM map. */
export const nameless = (character: Character): Character => ({
  ...character,
  vrm: undefined,
  skeleton: createSkeleton(nodesOf(character).map((node) => ({ ...node, name: '' }))),
});

export const meshless = (character: Character): Character => ({ ...character, parts: [] });

export const restingIn = (character: Character, rest: Pose): Character => ({
  ...character,
  skeleton: { ...character.skeleton, rest },
});

/** Under one more node, the last, which turns, scales, mirrors and moves it. */
export function placed(character: Character, { yaw = 0, scale = 1, mirror = false, offset = [0, 0, 0] }) {
  const nodes = nodesOf(character);
  const rest = {
    translation: new Vector3(...offset).multiplyScalar(scale),
    rotation: rotationAbout(UP, radians(yaw)),
    scale: new Vector3(mirror ? -scale : scale, scale, scale),
  };
  const skeleton = createSkeleton([
    ...nodes.map((node) => (node.parent < 0 ? { ...node, parent: nodes.length } : node)),
    { name: '', parent: -1, inSkin: false, rest },
  ]);
  const matrix = new Matrix4().compose(rest.translation, rest.rotation, rest.scale);
  return { character: { ...character, skeleton, sceneRoots: [nodes.length] }, matrix };
}

/** Modelled nose down by so many degrees, in its rest pose and its bind pose alike. It must face +Z, and be bound at rest. */
export function pitched(character: Character, degrees: number): Character {
  const turn = rotationAbout(new Vector3(1, 0, 0), radians(degrees));
  const nodes = nodesOf(character);
  for (const { parent, inSkin, rest } of nodes) {
    if (parent >= 0 || !inSkin) continue;
    rest.translation.applyQuaternion(turn);
    rest.rotation.premultiply(turn);
  }
  const undo = new Matrix4().makeRotationFromQuaternion(turn).invert();
  const parts = character.parts.map((part) => {
    const positions = part.positions.slice();
    for (let at = 0; at < positions.length; at += 3)
      new Vector3().fromArray(positions, at).applyQuaternion(turn).toArray(positions, at);
    return { ...part, positions };
  });
  return withBones({ ...character, parts, skeleton: createSkeleton(nodes) }, ({ joint, inverseBind }) => ({
    joint,
    inverseBind: inverseBind.clone().multiply(undo),
  }));
}

/** With every bone's own axes turned, and nothing moved in the world. Its clips no longer fit, and go. */
export function reoriented(character: Character, seed: number): Character {
  const nodes = nodesOf(character);
  const turns = nodes.map(({ inSkin }, index) => {
    const wave = (step: number) => Math.sin((seed + 1) * 12.9898 + index * 78.233 + step * index * 37.719 + step);
    return inSkin ? new Quaternion(wave(1), wave(2), wave(3), wave(4)).normalize() : new Quaternion();
  });
  for (const [index, { parent, rest }] of nodes.entries()) {
    const undo = turns[parent]?.clone().invert() ?? new Quaternion();
    rest.translation.applyQuaternion(undo);
    rest.rotation.premultiply(undo).multiply(turns[index]);
  }
  return withBones({ ...character, skeleton: createSkeleton(nodes), clips: [] }, ({ joint, inverseBind }) => ({
    joint,
    inverseBind: new Matrix4().makeRotationFromQuaternion(turns[joint].clone().invert()).multiply(inverseBind),
  }));
}

/** With its nodes in the opposite order. */
export function reversed(character: Character): Character {
  const flip = (index: number) => (index < 0 ? index : character.skeleton.joints.length - 1 - index);
  const nodes = nodesOf(character).map((node) => ({ ...node, parent: flip(node.parent) }));
  const { vrm, parts } = withBones(character, (bone) => ({ ...bone, joint: flip(bone.joint) }));
  return {
    skeleton: createSkeleton(nodes.reverse()),
    sceneRoots: character.sceneRoots.map(flip),
    skins: character.skins.map((skin) => skin.map((bone) => ({ ...bone, joint: flip(bone.joint) }))),
    parts: parts.map((part) => ({ ...part, node: flip(part.node) })),
    vrm: vrm && { ...vrm, bones: new Map([...vrm.bones].map(([name, joint]) => [name, flip(joint)])) },
  };
}
