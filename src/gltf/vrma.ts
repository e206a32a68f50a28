// VRMC_vrm_animation 1.0: one clip on a skeleton of humanoid bones alone, which rests in the T-pose and faces +Z.

import type { Character } from '../core/character.ts';
import type { Clip, ClipMetadata, Track } from '../core/clip.ts';
import { sampleClip } from '../core/interpolate.ts';
import { lineage, type Pose, positionOf, rotationOf, type Skeleton, worldMatrices } from '../core/skeleton.ts';
import { keyStep, snap } from '../math/rounding.ts';
import { Quaternion, Vector3 } from '../math/three.ts';
import { GaitbakeError } from '../support/error.ts';
import { memoize } from '../support/memoize.ts';
import { appendClips } from './append-clips.ts';
import { openAsset } from './asset.ts';
import { type Chunks, joinChunks, writeContainer } from './container.ts';

/** The format leaves the eyes to its look-at extension. */
const EYES = ['leftEye', 'rightEye'];
/** Suits rotations, and positions too, which a VRM has in metres. */
const STEP = keyStep(2);
const rounded = (values: number[]): Float32Array => Float32Array.from(values, (value) => snap(value, STEP));

interface HumanBone {
  name: string;
  joint: number;
  /** Among the human bones; -1 for the hips. */
  parent: number;
  /** The joint, and those between it and the parent, whose motion the bone takes over. */
  drivers: number[];
}

function humanBonesOf({ skeleton, vrm }: Character): HumanBone[] {
  if (!vrm?.bones.has('hips')) {
    throw new GaitbakeError(
      'it has no VRM humanoid, so no .vrma can be made from it',
      'Bake a .vrm file, or leave out --vrma.',
    );
  }
  const bones = [...vrm.bones].filter(([name]) => !EYES.includes(name));
  const indexes = new Map(bones.map(([, joint], index) => [joint, index]));
  return bones.map(([name, joint]) => {
    const line = lineage(skeleton, joint);
    const end = line.findIndex((above) => above !== joint && indexes.has(above));
    return { name, joint, parent: indexes.get(line[end]) ?? -1, drivers: end < 0 ? line : line.slice(0, end) };
  });
}

/** Each bone's world position and rotation, after `facing` has turned the whole character. */
function placesIn(skeleton: Skeleton, pose: Pose, bones: HumanBone[], facing: Quaternion) {
  const world = worldMatrices(skeleton, pose);
  return bones.map(({ joint }) => ({
    position: positionOf(world[joint]).applyQuaternion(facing),
    rotation: rotationOf(world[joint]).premultiply(facing),
  }));
}

function continuous(rotations: Quaternion[]): Float32Array {
  let previous = new Quaternion();
  return rounded(
    rotations.flatMap((rotation) => {
      const sign = rotation.dot(previous) < 0 ? -1 : 1;
      previous = new Quaternion().fromArray(rotation.toArray().map((value) => sign * value));
      return previous.toArray();
    }),
  );
}

function turnedRound({ velocity: [x, y, z], pivot, groundGradient, trajectory, ...same }: ClipMetadata): ClipMetadata {
  const opposite = (pair?: [number, number]): [number, number] | undefined => pair && [-pair[0], -pair[1]];
  return {
    ...same,
    velocity: [-x, y, -z],
    pivot: opposite(pivot),
    groundGradient: opposite(groundGradient),
    trajectory: trajectory?.map(([x, z, turn]) => [-x, -z, turn]),
  };
}

/** A .vrma file that moves any VRM model as `clip` moves `character`. Its bones rest unrotated and unscaled. */
export async function toVrma(character: Character, clip: Clip): Promise<Chunks> {
  const { skeleton } = character;
  const bones = humanBonesOf(character);
  // VRM 0 faces −Z.
  const isLegacy = character.vrm?.version === 0;
  const facing = isLegacy ? new Quaternion(0, 1, 0, 0) : new Quaternion();
  const rest = placesIn(skeleton, skeleton.rest, bones, facing);
  const frames = new Map<number, typeof rest>();
  const frameAt = (time: number): typeof rest =>
    memoize(frames, time, () => placesIn(skeleton, sampleClip(clip, skeleton.rest, time), bones, facing));
  const turnAt = (bone: number, time: number): Quaternion =>
    bone < 0 ? new Quaternion() : frameAt(time)[bone].rotation.clone().multiply(rest[bone].rotation.clone().invert());

  const tracks = bones.flatMap(({ name, parent, drivers }, joint): Track[] => {
    const keys = clip.tracks.filter((track) => drivers.includes(track.joint)).flatMap(({ times }) => [...times]);
    if (!keys.length) return [];
    const times = new Float32Array(new Set(keys)).sort();
    const shared = { joint, interpolation: 'LINEAR', times } as const;
    const turns = [...times].map((time) => turnAt(parent, time).invert().multiply(turnAt(joint, time)));
    const rotation: Track = { ...shared, path: 'rotation', values: continuous(turns) };
    if (name !== 'hips') return [rotation];
    const positions = [...times].flatMap((time) => frameAt(time)[joint].position.toArray());
    return [rotation, { ...shared, path: 'translation', values: rounded(positions) }];
  });

  const childrenOf = (bone: number): number[] => [...bones.keys()].filter((child) => bones[child].parent === bone);
  const humanBones = Object.fromEntries(bones.map(({ name }, node) => [name, { node }]));
  const json = {
    asset: { version: '2.0', generator: 'gaitbake' },
    extensionsUsed: ['VRMC_vrm_animation'],
    extensions: { VRMC_vrm_animation: { specVersion: '1.0', humanoid: { humanBones } } },
    scene: 0,
    scenes: [{ nodes: childrenOf(-1) }],
    nodes: bones.map(({ name, parent }, bone) => ({
      name,
      translation: rest[bone].position
        .clone()
        .sub(rest[parent]?.position ?? new Vector3())
        .toArray()
        .map(Math.fround),
      children: childrenOf(bone).length ? childrenOf(bone) : undefined,
    })),
  };
  const glb = { otherChunks: new Uint8Array(), trailer: new Uint8Array() };
  const bare = joinChunks(writeContainer({ glb }, [new TextEncoder().encode(JSON.stringify(json))]));
  return appendClips(await openAsset(bare), [
    {
      ...clip,
      tracks,
      // What is there for the controller describes the character's own nodes.
      metadata: clip.metadata && {
        ...(isLegacy ? turnedRound(clip.metadata) : clip.metadata),
        body: undefined,
        rootTrajectory: undefined,
      },
    },
  ]);
}
